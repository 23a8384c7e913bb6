"""E-mail. It is put together anew from the parts and headers that are understood."""

from collections.abc import Sequence
from typing import BinaryIO

from sewir.documents.formats.mail.mime import Part
from sewir.documents.formats.mail.parts import Parts
from sewir.documents.formats.markup.contents import Contents
from sewir.documents.formats.markup.echoes import Echoes
from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note

_MOST_BYTES = 200_000_000


class _Mail:
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._has_returns = data[: data.find(b"\n")].endswith(b"\r")
        self._contents = Contents(options)
        self._render = Parts(self._contents).read(Part.parse_message(data, options.name))

    @property
    def segments(self) -> Sequence[Segment]:
        return self._contents.segments

    @property
    def notes(self) -> Sequence[Note]:
        return self._contents.notes

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        data = self._render(changes, Echoes(self.segments, changes))
        stream.write(data.replace(b"\n", b"\r\n") if self._has_returns else data)


def read(stream: BinaryIO, options: ReadOptions) -> _Mail:
    if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"{options.name} is larger than {_MOST_BYTES // 10**6} MB: detach its largest files")
    return _Mail(data, options)
