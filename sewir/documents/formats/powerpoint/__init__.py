"""PowerPoint presentations."""

from sewir.documents.formats.powerpoint.presentation import read

__all__ = ["read"]
