"""Collects a file's segments, each with the function that writes its changes back."""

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
from sewir.packs.pack import Pack
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Column, Segment, Segments
from sewir.values import PERSON, Note

NOWHERE = "about:blank"

_WEB_OR_CONTACT = re.compile(r"(?:https?|ftp)://(?![^/]*@)|(?P<contact>mailto:|tel:|sms:|callto:)", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_]+(?:[ ,./'’-]{1,2}[^\W\d_]+){1,5}\.?")


class SegmentCollector:
    """The segments and notes of a file that is being read, and the functions that apply their changes."""

    def __init__(self, packs: tuple[Pack, ...]) -> None:
        self._packs = packs
        self.segments = Segments()
        self.notes: list[Note] = []
        self._writers: list[tuple[int, int, Callable[[Changes], object]]] = []
        self._persons: set[str] = set()

    def add(self, segment: Segment, write: Callable[[Sequence[Change]], object] | None = None) -> None:
        """Add a segment, unless it is blank. `write` is called only if the segment has changes."""
        if not segment.text.strip():
            return
        if write:
            index = len(self.segments)
            self._writers.append((index, index + 1, lambda changes: changes[0] and write(changes[0])))
        self.segments.append(segment)

    def add_group(self, segments: Sequence[Segment], write: Callable[[Changes], object]) -> None:
        """Add segments whose changes are written at once. `write` is called even if there are none."""
        self._writers.append((len(self.segments), len(self.segments) + len(segments), write))
        self.segments.extend(segments)

    def add_runs(
        self, elements: Sequence[Element | str], place: str, *, is_shown: bool = True, column: Column | None = None
    ) -> None:
        """Add the texts of several elements as one segment. A string among them stands for a tab or a break."""
        pieces = [element if isinstance(element, str) else element.text or "" for element in elements]

        def write(changes: Sequence[Change]) -> None:
            fixed = {index for index, element in enumerate(elements) if isinstance(element, str)}
            for index, share in split_changes(pieces, changes, fixed).items():
                if not isinstance(element := elements[index], str):
                    set_text(element, changed(pieces[index], share))

        self.add(Segment("".join(pieces), place, column=column, is_shown=is_shown), write)

    def add_attribute(self, element: Element, name: str, place: str, *, is_shown: bool = False) -> None:
        """Add an attribute's value as a segment."""
        text = element.get(name, "")
        segment = Segment(text, place, is_shown=is_shown)
        self.add(segment, lambda changes: element.set(name, writable(changed(text, changes))))

    def add_author(self, name: str | None, place: str) -> None:
        """Add an author whom the caller removes, so that the name is hidden elsewhere too. Accounts are ignored."""
        name = (name or "").strip()
        if name not in self._persons and _NAME.fullmatch(name) and is_person(name, self._packs):
            self._persons.add(name)
            self.add(Segment(name, place, PERSON, is_shown=False))

    def add_address(self, address: str, place: str, write: Callable[[str], object]) -> None:
        """Add a link's address. It is blanked if it has something to hide, or is a path on somebody's computer."""
        if not (scheme := _WEB_OR_CONTACT.match(address)):
            write(NOWHERE)
            return
        text = address[scheme.end() :].replace("+", "%2B") if scheme["contact"] else address
        self.add(Segment(writable(unquote_plus(text)), place, is_shown=False), lambda _: write(NOWHERE))

    def add_file(self, source: Source, place: str, write: Callable[[bytes], object], *, is_shown: bool = False) -> None:
        """Add the segments of a file inside this one. `write` always gets that file's new bytes."""

        def write_file(changes: Changes) -> None:
            source.write(changes, stream := io.BytesIO())
            write(stream.getvalue())
            self.notes += [replace(note, place=within(place, note.place)) for note in source.notes]

        segments = [
            replace(segment, place=within(place, segment.place), is_shown=is_shown and segment.is_shown)
            for segment in source.segments
        ]
        self.add_group(segments, write_file)

    def apply(self, changes: Changes) -> None:
        """Write the changes of all segments back into their elements."""
        for start, end, write in self._writers:
            write(changes[start:end])


def split_changes(
    pieces: Sequence[str], changes: Sequence[Change], fixed: set[int] | frozenset[int] = frozenset()
) -> dict[int, list[Change]]:
    """Split the changes to a joined text among its pieces, and return them by the piece's index.

    A replacement goes whole into the first piece that it touches and that is not `fixed`.
    """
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
    """Yield the indexes of the pieces that a change overlaps."""
    index = bisect_right(starts, change.start) - 1
    while index < len(starts) - 1 and starts[index] < change.end:
        if starts[index] < starts[index + 1]:
            yield index
        index += 1
