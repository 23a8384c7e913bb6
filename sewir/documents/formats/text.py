"""Reads plain text, and writes it back in the encoding that it was saved in."""

from dataclasses import dataclass
from typing import BinaryIO

from sewir.documents.formats.source import ReadOptions
from sewir.encoding import DecodedText, decode_stream
from sewir.structure.changes import Changes, changed
from sewir.structure.layout import Segment
from sewir.values import Note


@dataclass(frozen=True, slots=True)
class TextFile(DecodedText):
    """A plain text file, all of which is one segment."""

    notes: tuple[Note, ...] = ()

    @property
    def segments(self) -> list[Segment]:
        """The one segment."""
        return [Segment(self.text)]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the text with its changes."""
        stream.write(self.encode(changed(self.text, changes[0])))


def read(stream: BinaryIO, options: ReadOptions) -> TextFile:
    """Read a plain text file."""
    decoded = decode_stream(stream, options.name)
    return TextFile(decoded.text, decoded.encoding, decoded.mark)
