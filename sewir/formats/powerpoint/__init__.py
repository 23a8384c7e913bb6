"""PowerPoint presentations."""

from sewir.formats.powerpoint.presentation import read

__all__ = ["read"]
