"""A file without its seams. They repeat a cut sentence for the models, and a correction in one would change nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO, TypeVar

from sewir.documents.formats.source import Source
from sewir.review.doubts import Doubt
from sewir.structure.changes import Changes
from sewir.structure.layout import Layout
from sewir.text.spans import Span, SpanSet
from sewir.values import Finding, Flag, Note

_Placed = TypeVar("_Placed", Finding, Flag, Doubt)


class Seams:
    """Takes offsets from a layout to the same one without seams, and drops what lies in them."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._shifts, shift = layout, [], 0
        for segment, start, following in zip(layout.segments, layout.starts, [*layout.starts[1:], 0], strict=True):
            self._shifts.append(shift)
            shift += following - start if segment.quotes else 0
        self.cover = SpanSet(layout.span(n) for n, segment in enumerate(layout.segments) if segment.quotes)

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        return [self._moved(*span) for span in spans if not self.cover.touches(*span)]

    def placed(self, values: Iterable[_Placed]) -> list[_Placed]:
        moved = ((one, span) for one in values for span in self.spans([(one.start, one.end)]))
        return [replace(one, start=start, end=end) for one, (start, end) in moved]

    def _moved(self, start: int, end: int) -> Span:
        shift = self._shifts[self._layout.index_at(start)]
        return start - shift, end - shift


class _Seamless:
    def __init__(self, source: Source) -> None:
        self._source, self.segments = source, [one for one in source.segments if not one.quotes]

    @property
    def notes(self) -> Sequence[Note]:
        return self._source.notes

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        remaining = iter(changes)
        self._source.write([() if one.quotes else next(remaining) for one in self._source.segments], stream)


def seamless(source: Source) -> Source:
    return _Seamless(source) if any(one.quotes for one in source.segments) else source
