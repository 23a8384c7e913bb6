"""Word documents."""

from sewir.documents.formats.word.document import read

__all__ = ["read"]
