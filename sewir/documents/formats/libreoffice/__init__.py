"""Old Office files, RTF and OpenDocument. LibreOffice converts them, and the result is read as DOCX, XLSX or PPTX."""

import io
from collections.abc import Sequence
from typing import BinaryIO

from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.libreoffice.fields import frozen
from sewir.documents.formats.libreoffice.program import convert
from sewir.documents.formats.source import ReadOptions, Source
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note


def converted(kind: Kind, stream: BinaryIO, options: ReadOptions) -> BinaryIO:
    """Return the file as its `kind.written`."""
    return io.BytesIO(convert(frozen(stream.read(), options), kind, options.name))


class Converted:
    """A file of some `kind` that has been converted to `stream`, and then read as `source`."""

    def __init__(self, kind: Kind, stream: BinaryIO, source: Source) -> None:
        self.kind, self.stream, self._source = kind.written, stream, source
        self._note = Note("file", f"{kind.suffixes[0]} file", f"converted to {kind.written.suffixes[0]} by LibreOffice")

    @property
    def segments(self) -> Sequence[Segment]:
        """The converted file's segments."""
        return self._source.segments

    @property
    def notes(self) -> Sequence[Note]:
        """The note of the conversion, and the converted file's notes."""
        return [self._note, *self._source.notes]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the converted file with the changes."""
        self._source.write(changes, stream)
