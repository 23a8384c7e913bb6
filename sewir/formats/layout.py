"""Segments as one text, and that text's edits as each segment's."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from sewir.formats.source import Segment

_BETWEEN = "\n\n"


class Layout:
    """Segments, and the one text in which each has its span."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.text = _BETWEEN.join(segment.text for segment in segments)
        self.starts = list(accumulate((len(segment.text) + len(_BETWEEN) for segment in segments), initial=0))[:-1]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Layout":
        return cls([Segment(text) for text in texts])

    def span(self, index: int) -> tuple[int, int]:
        return self.starts[index], self.starts[index] + len(self.segments[index].text)

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """What each segment has of a span."""
        for index in range(self.index_at(start), self.index_at(end - 1) + 1):
            first, last = self.span(index)
            if max(start, first) < min(end, last):
                yield max(start, first), min(end, last)

    def place_at(self, offset: int) -> str:
        """Plain text has no places but its lines."""
        segment = self.segments[self.index_at(offset)]
        if segment.place or self.index_at(offset):
            return segment.place or "the text"
        line = bisect_right(self._line_starts, offset)
        return f"line {line}, column {offset - self._line_starts[line - 1] + 1}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]
