"""The segments and notes of a file, with those of the files inside it."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sewir.documents.formats.kinds import OFFICE, Kind
from sewir.documents.formats.libreoffice import Converted
from sewir.documents.formats.pictures import readable_as, without_metadata
from sewir.documents.formats.source import ReadOptions, Source, within
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note

_OTHER_PICTURES = (b"GIF87a", b"GIF89a")


class Enclosure(NamedTuple):
    """What is written for a file inside another."""

    written: Callable[[Changes], bytes]
    converted: Kind | None = None
    """The kind that LibreOffice has converted it to."""

    @property
    def media_type(self) -> str:
        """The new one of a converted file, and else empty."""
        return OFFICE[self.converted] if self.converted else ""


class Contents:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.segments: list[Segment] = []
        self._notes: list[Note] = []
        self._inner: list[tuple[str, Source]] = []
        self._unseen: dict[Segment, int] = {}

    @property
    def notes(self) -> list[Note]:
        inner = [replace(n, place=within(place, n.place)) for place, source in self._inner for n in source.notes]
        return self._notes + inner

    def note(self, place: str, what: str, action: str, *, check: bool = False) -> None:
        self._notes.append(Note(place, what, action, check))

    def offer(self, segment: Segment) -> int:
        """The index of its changes. What is not shown is read once, however often it is repeated."""
        index = len(self.segments)
        if not segment.is_shown:
            index = self._unseen.setdefault(replace(segment, place=""), index)
        if index == len(self.segments):
            self.segments.append(segment)
        return index

    def enclose(self, data: bytes, suffix: str, media_type: str, place: str, what: str) -> Enclosure | None:
        """What to write for a file inside this one, or None if it is to be removed."""
        readable = readable_as(data)
        if readable or media_type.startswith("image/") or data.startswith(_OTHER_PICTURES):
            if self.options.pictures == "read" and readable and (read := self._open(data, f".{readable}", place)):
                self.note(place, "picture", "read", check=True)
                return read
            return self.unread(without_metadata(data), place, "picture", keep=self.options.pictures == "keep")
        if suffix and (read := self._open(data, suffix, place)):
            self.note(place, what, "anonymized")
            return read
        return self.unread(data, place, f"unreadable {what}", keep=self.options.objects == "keep")

    def unread(self, data: bytes, place: str, what: str, *, keep: bool) -> Enclosure | None:
        self.note(place, what, "kept" if keep else "removed", check=keep)
        return Enclosure(lambda _: data) if keep else None

    def _open(self, data: bytes, suffix: str, place: str) -> Enclosure | None:
        try:
            source = self.options.open_inner(data, f"file{suffix}", self.options)
        except InputError:
            return None
        first = len(self.segments)
        self.segments += [replace(segment, place=within(place, segment.place)) for segment in source.segments]
        last = len(self.segments)
        self._inner.append((place, source))

        def written(changes: Changes) -> bytes:
            source.write(changes[first:last], stream := io.BytesIO())
            return stream.getvalue()

        return Enclosure(written, source.kind if isinstance(source, Converted) else None)
