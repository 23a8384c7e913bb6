"""Gathers a file's segments, each with the way to write its changes back."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from urllib.parse import unquote_plus

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.office.xml import Element, set_text, writable
from sewir.documents.formats.source import Source, within
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Column, Segment
from sewir.values import PERSON, Note

NOWHERE = "about:blank"

_WEB_OR_CONTACT = re.compile(r"(?:https?|ftp)://(?![^/]*@)|(?P<contact>mailto:|tel:|sms:|callto:)", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_]+(?:[ ,./'’-]{1,2}[^\W\d_]+){1,5}\.?")


class Texts:
    def __init__(self) -> None:
        self.segments: list[Segment] = []
        self.notes: list[Note] = []
        self._writers: list[tuple[int, int, Callable[[Changes], object]]] = []
        self._persons: set[str] = set()

    def add(self, segment: Segment, write: Callable[[Sequence[Change]], object] | None = None) -> None:
        """`write` is called only if there are changes. A blank segment is left out."""
        if not segment.text.strip():
            return
        if write:
            index = len(self.segments)
            self._writers.append((index, index + 1, lambda changes: changes[0] and write(changes[0])))
        self.segments.append(segment)

    def together(self, segments: Sequence[Segment], write: Callable[[Changes], object]) -> None:
        """Segments whose changes are written at once. `write` is always called."""
        self._writers.append((len(self.segments), len(self.segments) + len(segments), write))
        self.segments += segments

    def runs(
        self, elements: Sequence[Element | str], place: str, *, is_shown: bool = True, column: Column | None = None
    ) -> None:
        """One segment from the texts of several elements. A string among them stands for a tab or a break."""
        pieces = [one if isinstance(one, str) else one.text or "" for one in elements]

        def write(changes: Sequence[Change]) -> None:
            fixed = {index for index, one in enumerate(elements) if isinstance(one, str)}
            for index, own in spread(pieces, changes, fixed).items():
                if not isinstance(element := elements[index], str):
                    set_text(element, changed(pieces[index], own))

        self.add(Segment("".join(pieces), place, column=column, is_shown=is_shown), write)

    def attribute(self, element: Element, name: str, place: str, *, is_shown: bool = False) -> None:
        text = element.get(name, "")
        segment = Segment(text, place, is_shown=is_shown)
        self.add(segment, lambda changes: element.set(name, writable(changed(text, changes))))

    def person(self, name: str | None, place: str) -> None:
        """An author whom the caller removes: the name's other mentions go too, unless it is an account's."""
        name = (name or "").strip()
        if name not in self._persons and _NAME.fullmatch(name) and is_person(name):
            self._persons.add(name)
            self.add(Segment(name, place, PERSON, is_shown=False))

    def address(self, address: str, place: str, write: Callable[[str], object]) -> None:
        """A link leads nowhere if it has something to hide, or if it is a path on somebody's computer."""
        if not (scheme := _WEB_OR_CONTACT.match(address)):
            write(NOWHERE)
            return
        text = address[scheme.end() :].replace("+", "%2B") if scheme["contact"] else address
        self.add(Segment(writable(unquote_plus(text)), place, is_shown=False), lambda _: write(NOWHERE))

    def inner(self, source: Source, place: str, write: Callable[[bytes], object], *, is_shown: bool = False) -> None:
        """A file inside this one, which is always written anew."""

        def write_file(changes: Changes) -> None:
            source.write(changes, stream := io.BytesIO())
            write(stream.getvalue())
            self.notes += [replace(note, place=within(place, note.place)) for note in source.notes]

        segments = [
            replace(segment, place=within(place, segment.place), is_shown=is_shown and segment.is_shown)
            for segment in source.segments
        ]
        self.together(segments, write_file)

    def apply(self, changes: Changes) -> None:
        for start, end, write in self._writers:
            write(changes[start:end])


def spread(
    pieces: Sequence[str], changes: Sequence[Change], fixed: set[int] | frozenset[int] = frozenset()
) -> dict[int, list[Change]]:
    """Each piece's share of the changes. A replacement goes whole into the first piece that is not `fixed`."""
    starts = list(accumulate(map(len, pieces), initial=0))
    shares: dict[int, list[Change]] = {}
    for change in changes:
        replacement = change.replacement
        for index in _touched(starts, change):
            start, end = max(change.start - starts[index], 0), min(change.end - starts[index], len(pieces[index]))
            shares.setdefault(index, []).append(Change(start, end, "" if index in fixed else replacement, change.token))
            replacement = replacement if index in fixed else ""
    return shares


def _touched(starts: list[int], change: Change) -> Iterator[int]:
    index = bisect_right(starts, change.start) - 1
    while index < len(starts) - 1 and starts[index] < change.end:
        if starts[index] < starts[index + 1]:
            yield index
        index += 1
