"""Word documents."""

from sewir.formats.word.document import read

__all__ = ["read"]
