"""Joins words into blocks: a column of a page, or a cell, as one text whose characters know their places."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, groupby, pairwise
from operator import itemgetter
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.documents.formats.scans.layout import (
    CELL_GAP,
    CellPosition,
    Line,
    PageImage,
    Table,
    columns_of,
    lines_of,
    ruled_tables,
    unruled_table,
)
from sewir.documents.formats.scans.words import Box, Word

# In ems.
_SPACE = 0.12
_NARROWEST_PROSE = 10
_WIDEST_LEADING = 3.2
_PADDING = 1.8  # on both sides of a cell, with the letter that did not fit

_LONGEST_NUMBER = 16


class LineSpan(NamedTuple):
    """The part of a span that lies on one line, or between two tabs of it."""

    start: int
    end: int
    box: Box
    baseline: int
    size: int


@dataclass(frozen=True, slots=True)
class Block:
    """The text of a column or a table's cell, with the place of each character on the page."""

    text: str = field(repr=False)
    angle: float
    places: NDArray[np.int32] = field(repr=False)
    """A row for each character: its box, baseline and size, in a table its `CellPosition`, and last the number of its
    line or of its stretch between tabs. Between words, all are -1."""

    @property
    def position(self) -> CellPosition | None:
        """Where the block stands in a table, or None if it is prose."""
        numbers = self.places[0, 6:-1].tolist()
        return CellPosition(*numbers) if numbers else None

    def line_spans(self, start: int, end: int) -> Iterator[LineSpan]:
        """Cut a span at the ends of lines and at tabs. Rotating a box by `angle` gives its place on the page."""
        inked = [(*row, offset) for offset, row in enumerate(self.places[start:end].tolist(), start) if row[-1] >= 0]
        for _, run in groupby(inked, itemgetter(-2)):
            lefts, tops, rights, bottoms, baselines, sizes, *_, offsets = zip(*run, strict=True)
            box, size = Box(min(lefts), min(tops), max(rights), max(bottoms)), max(sizes)
            yield LineSpan(offsets[0], offsets[-1] + 1, box, baselines[sizes.index(size)], size)

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """Widen a span to the characters that share a box with its ends, since OCR places words and not letters."""
        while 0 < start < len(self.text) and self._share_a_box(start):
            start -= 1
        while 0 < end < len(self.text) and self._share_a_box(end):
            end += 1
        return start, end

    def _share_a_box(self, offset: int) -> bool:
        return bool(self.places[offset, -1] >= 0 and (self.places[offset - 1] == self.places[offset]).all())


def blocks_of(words: Iterable[Word], page: PageImage | None = None) -> list[Block]:
    """Return the words as blocks in reading order. With the picture of the `page`, each cell of a table is a block."""
    by_angle: dict[float, list[Word]] = {}
    for word in words:
        by_angle.setdefault(word.angle, []).append(word)
    groups = sorted(by_angle.values(), key=len, reverse=True)
    if page is None or not groups:
        return [_prose(lines) for group in groups for lines in columns_of(group)]
    blocks, numbers = list[Block](), count()
    for part in _parts(groups[0], page):
        blocks += [part] if isinstance(part, Block) else _cells(part, next(numbers))
    return blocks + blocks_of(word for group in groups[1:] for word in group)


def _parts(words: list[Word], page: PageImage) -> Iterator[Block | Table]:
    """Yield a page's prose and its tables, from the top down."""
    tables = ruled_tables(words, page)
    taken = {id(word) for table in tables for row in table for cell in row for word in cell.words}
    free = [word for word in words if id(word) not in taken]
    for table in tables:
        foot = max(cell.box.bottom for cell in table[-1])
        yield from _unruled([word for word in free if word.baseline <= foot])
        yield table
        free = [word for word in free if word.baseline > foot]
    yield from _unruled(free)


def _unruled(words: list[Word]) -> Iterator[Block | Table]:
    for lines in columns_of(words):
        start = n = 0
        while n < len(lines):
            if table := unruled_table(lines, n):
                if start < n:
                    yield _prose(lines[start:n])
                yield table
                start = n + len(table)
            n += len(table) or 1
        if start < n:
            yield _prose(lines[start:])


def _cells(table: Table, number: int) -> Iterator[Block]:
    for n, row in enumerate(table):
        for box, words in row:
            position = CellPosition(number, n, box.left, box.right)
            yield _block(lines_of(words), partial(_cell_break, width=box.width), position)


def _prose(lines: Sequence[Line]) -> Block:
    ends = sorted(line[-1].box.right for line in lines)
    starts = sorted(line[0].box.left for line in lines)
    margins = starts[len(lines) // 10], ends[-1 - len(lines) // 10]  # a header may be wider than the text
    leading = median([line[0].baseline - above[0].baseline for above, line in pairwise(lines)] or [0])
    return _block(lines, partial(_line_break, margins=margins, leading=leading))


def _block(lines: Sequence[Line], between: Callable[[Line, Line], str], position: tuple[int, ...] = ()) -> Block:
    words = [word for line in lines for word in line]
    texts, facts, cell = list[str](), list[tuple[int, ...]](), 0
    for above, line in pairwise([[], *lines]):
        gaps = [between(above, line) if above else "", *_gaps(line)]
        for n, (gap, word) in enumerate(zip(gaps, line, strict=True)):
            cell += n == 0 or gap == "\t"
            texts += [gap, word.text]
            facts.append((word.baseline, word.size, *position, cell))
    lengths = list(map(len, texts))
    places = np.full((sum(lengths), 7 + len(position)), -1, np.int32)
    is_in_word = np.repeat([False, True] * len(words), lengths)
    places[is_in_word] = np.hstack([np.concatenate([word.boxes for word in words]), np.repeat(facts, lengths[1::2], 0)])
    return Block("".join(texts), words[0].angle, places)


def _gaps(line: Line) -> list[str]:
    """Return what stands between each two words of a line: a tab, a space or nothing."""
    widths = [(word.box.left - before.box.right) / max(word.size, before.size) for before, word in pairwise(line)]
    # A justified line may have wide spaces, but all alike.
    is_justified = len(widths) > 1 and max(widths) < min(1.3 * min(widths), 2 * CELL_GAP)
    return [
        "\t" if width > CELL_GAP and not is_justified else " " if before.is_spaced or abs(width) > _SPACE else ""
        for before, width in zip(line, widths, strict=False)
    ]


def _line_break(above: Line, line: Line, margins: tuple[int, int], leading: float) -> str:
    """Return what joins two lines of prose.

    A line that ended only because the next word did not fit goes on with a space, so a name on two lines stays one.
    """
    em, last = median(word.size for word in above), above[-1]
    step, width = line[0].baseline - above[0].baseline, last.box.right - above[0].box.left
    if step > _WIDEST_LEADING * em:
        return "\n\n"
    is_full = last.box.right + line[0].box.width + em > margins[1] and 2 * width > margins[1] - margins[0]
    is_alike = step < 1.6 * leading and 0.7 < median(word.size for word in line) / em < 1.4
    if not is_full or not is_alike or width < _NARROWEST_PROSE * em or "\t" in _gaps(above)[1:]:
        return "\n"
    return "" if len(last.text) > 1 and last.text.endswith("-") else " "


def _cell_break(above: Line, line: Line, width: int) -> str:
    """Return what joins two lines of a cell. A narrow cell may break even a number or an address."""
    last, word = above[-1], line[0]
    room = width - (last.box.right - above[0].box.left) - _PADDING * last.size
    whole = last.text + word.text
    is_number = (last.text[-1] + word.text[0]).isdigit() and len(whole) <= _LONGEST_NUMBER
    if room < 0 and len(above) == 1 and (is_number or whole.count("@") == 1):
        return ""
    return " " if room < word.box.width else "\n"
