"""PDF. Nothing of the input's structure is copied: each page becomes a picture with a new text layer."""

from sewir.documents.formats.pdf.source import read

__all__ = ["read"]
