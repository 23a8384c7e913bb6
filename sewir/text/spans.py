"""Spans of text, and how overlapping mentions are settled."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import itemgetter, not_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Span = tuple[int, int]

_ENDS, _START, _END = itemgetter(0, 1), itemgetter(0), itemgetter(1)
_MANY_SPANS, _SPANS_IN_ARRAYS = 100, 2000
_BEFORE_ALL = -(1 << 29)


class Mention(NamedTuple):
    """A span that names or identifies something, with its type, its score and the detector that found it."""

    start: int
    end: int
    type: str
    score: float
    source: str


class SpanSet:
    """The stretches of text that some spans cover. Spans that overlap or adjoin become one."""

    _starts: Sequence[int]
    _ends: Sequence[int]

    def __init__(self, spans: Iterable[Span | Mention]) -> None:
        if len(spans := list(spans)) > _SPANS_IN_ARRAYS:
            self._starts, self._ends = _joined(*_sides(spans))
            return
        starts, ends, reach = list[int](), list[int](), _BEFORE_ALL
        for start, end in sorted(map(_ENDS, spans)):
            if start > reach:
                starts.append(start)
                ends.append(reach := end)
            elif end > reach:
                ends[-1] = reach = end
        self._starts, self._ends = starts, ends

    def __or__(self, other: "SpanSet") -> "SpanSet":
        return SpanSet(chain(self, other)) if self and other else self or other

    def __iter__(self) -> Iterator[Span]:
        return zip(self._starts, self._ends, strict=True)

    def __bool__(self) -> bool:
        return bool(self._ends)

    def touches(self, start: int, end: int) -> bool:
        """Tell whether any character of a span is covered."""
        index = bisect_right(self._ends, start)
        return index < len(self._ends) and self._starts[index] < end

    def contains(self, start: int, end: int) -> bool:
        """Tell whether all of a span is covered."""
        index = bisect_right(self._ends, start)
        return index < len(self._ends) and self._starts[index] <= start and end <= self._ends[index]

    def touches_each(self, spans: Sequence[Span | Mention]) -> list[bool]:
        """Return `touches` for each span, far faster than one by one."""
        if len(spans) < _MANY_SPANS:
            return [self.touches(span[0], span[1]) for span in spans]
        starts, ends = _sides(spans)
        following = np.append(self._starts, ends.max())[np.searchsorted(self._ends, starts, "right")]
        return list((following < ends).tolist())

    def contains_each(self, spans: Sequence[Span | Mention]) -> list[bool]:
        """Return `contains` for each span, far faster than one by one."""
        if len(spans) < _MANY_SPANS:
            return [self.contains(span[0], span[1]) for span in spans]
        starts, ends = _sides(spans)
        return list((ends <= np.append(-1, self._ends)[np.searchsorted(self._starts, starts, "right")]).tolist())

    def untouched(self, spans: Sequence[Span]) -> "SpanSet":
        """Return the set of those spans of which no character is covered."""
        return SpanSet(compress(spans, map(not_, self.touches_each(spans))))

    def outside(self, start: int, end: int) -> Iterator[Span]:
        """Yield the parts of a span that are not covered."""
        index = bisect_right(self._ends, start)
        while index < len(self._ends) and self._starts[index] < end:
            if start < self._starts[index]:
                yield start, self._starts[index]
            start, index = self._ends[index], index + 1
        if start < end:
            yield start, end


def _sides(spans: Sequence[Span | Mention]) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    return np.fromiter(map(_START, spans), np.intc, len(spans)), np.fromiter(map(_END, spans), np.intc, len(spans))


def _joined(starts: NDArray[np.intc], ends: NDArray[np.intc]) -> tuple[Sequence[int], Sequence[int]]:
    order = starts.argsort(kind="stable")
    starts, reaches = starts[order], np.maximum.accumulate(ends[order])
    is_apart = starts[1:] > reaches[:-1]
    firsts, lasts = starts[np.append(True, is_apart)], reaches[np.append(is_apart, True)]
    return array("i", firsts.tobytes()), array("i", lasts.tobytes())


class SpanList:
    """Spans in their order, held in one array."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._offsets = array("i", chain.from_iterable(spans))

    def __iter__(self) -> Iterator[Span]:
        return zip(self._offsets[::2], self._offsets[1::2], strict=True)


NO_SPANS = SpanSet(())


def unite(mentions: Iterable[Mention]) -> list[Mention]:
    """Join overlapping mentions into their union, which gets the type of the surest."""
    united: list[Mention] = []
    for mention in sorted(mentions):
        if united and mention.start < united[-1].end:
            last = united[-1]
            best = max(last, mention, key=lambda either: (either.score, either.end - either.start))
            united[-1] = best._replace(start=last.start, end=max(last.end, mention.end))
        else:
            united.append(mention)
    return united


def cut_around(mentions: Iterable[Mention], cover: SpanSet, text: str) -> list[Mention]:
    """Return what is left of the mentions outside the cover, where that holds a letter or a digit."""
    if not cover:
        return list(mentions)
    left, mentions = [], list(mentions)
    for mention, is_touched in zip(mentions, cover.touches_each(mentions), strict=True):
        if not is_touched:
            left.append(mention)
            continue
        for start, end in cover.outside(mention.start, mention.end):
            if inside := [offset for offset in range(start, end) if text[offset].isalnum()]:
                left.append(mention._replace(start=inside[0], end=inside[-1] + 1))
    return left
