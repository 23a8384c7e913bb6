"""Releases a stored review of a file that a later release cuts into other segments."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import BinaryIO

from sewir.documents.formats.source import Source
from sewir.errors import InputError
from sewir.review.draft import whole
from sewir.structure.changes import Change, Changes
from sewir.structure.layout import Segment
from sewir.values import Note

READS_OTHERWISE = "the file no longer reads as it did when the review began: begin the review anew"


class Aligned:
    """A file with the segments that were reviewed. Each of its own gets the changes of one with the same text.

    A segment that the reviewer has not seen is replaced by `label`.
    """

    def __init__(self, source: Source, reviewed: Sequence[Segment], label: str) -> None:
        self.segments, self._source, self._label = reviewed, source, label
        places = defaultdict[tuple[str, bool], deque[int]](deque)
        for index, one in enumerate(reviewed):
            places[one.text, one.is_shown].append(index)
        self._indexes = [_next_of(places[whole(one.text), one.is_shown]) for one in source.segments]
        found = sum(len(reviewed[index].text) for index in set(self._indexes) if index is not None)
        if 2 * found < sum(len(one.text) for one in reviewed):
            raise InputError(READS_OTHERWISE)

    @property
    def notes(self) -> Sequence[Note]:
        """The file's notes, and one for each place with text that was not reviewed."""
        unseen = (one.place for one, index in zip(self._source.segments, self._indexes, strict=True) if index is None)
        notes = [Note(place, "text that the review did not show", "removed", True) for place in dict.fromkeys(unseen)]
        return [*self._source.notes, *notes]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the file with the changes of the reviewed segments."""
        own = [
            [Change(0, len(one.text), self._label, "[OTHER]")] if index is None else changes[index]
            for one, index in zip(self._source.segments, self._indexes, strict=True)
        ]
        self._source.write(own, stream)


def _next_of(indexes: deque[int]) -> int | None:
    """The last stays, for a text that is now read more often."""
    return indexes.popleft() if len(indexes) > 1 else next(iter(indexes), None)
