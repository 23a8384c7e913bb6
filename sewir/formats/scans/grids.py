"""Finds the tables on a page: by their rules, or else by the gaps that their lines share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from sewir.formats.scans.columns import CELL_GAP, Line, lines_of
from sewir.formats.scans.words import Box, Word

Extent = tuple[int, int]

# In ems.
_WALL = 2.2  # taller than any letter
_GUTTER = 0.7
_WIDEST_STEP = 6

_EM = 16  # pixels, at least, of the picture in which rules are sought
_EDGE = 14  # grey levels
_UNBROKEN = 0.9
_TALLEST_CELL = 15  # lines; more are a column of prose in a frame
_LONGEST_OPEN_CELL = 8  # words
_LEAST_OPEN = 3  # rows and columns of a table without rules


class Slot(NamedTuple):
    """Where a cell stands among a page's tables."""

    table: int
    row: int
    left: int
    right: int


class Cell(NamedTuple):
    box: Box
    words: list[Word]


Table = list[list[Cell]]
"""By rows."""


class _Rules:
    def __init__(self, page: Image.Image, angle: float, em: float) -> None:
        self._scale = max(int(em // _EM), 1)
        self._em = em / self._scale
        self._left, self._top, _, _ = Box(0, 0, *page.size).turned(-angle)
        small = page.convert("L").reduce(self._scale)
        small = small.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor="white")
        tones = np.pad(np.asarray(small, np.int16), 1, "edge")
        upright = abs(np.diff(tones[1:-1], axis=1)) > _EDGE
        level = abs(np.diff(tones[:, 1:-1], axis=0)) > _EDGE
        self._upright = (upright[:, 1:] | upright[:, :-1]).cumsum(0, np.int32)
        self._level = level[1:] | level[:-1]

    def around(self, x: int, y: int) -> Box | None:
        scale, (height, width) = self._scale, self._upright.shape
        x, y, run = (x - self._left) // scale, (y - self._top) // scale, round(_WALL * self._em)
        if not (0 <= x < width and 0 <= y < height and 0 < run < height):
            return None
        tops = np.clip([y - round(share * run) for share in (0.2, 0.5, 0.8)], 0, height - run - 1)
        sides = _nearest((self._upright[tops + run] - self._upright[tops]).max(0) > _UNBROKEN * run, x)
        if not sides or sides[1] - sides[0] < self._em:
            return None
        if not (ends := _nearest(self._level[:, slice(*sides)].mean(1) > _UNBROKEN, y)):
            return None
        left, right = (side * scale + self._left for side in sides)
        top, bottom = (end * scale + self._top for end in ends)
        return Box(left, top, right, bottom)


def ruled_tables(words: Sequence[Word], page: Image.Image) -> list[Table]:
    """For words of one angle, from the top down."""
    em = median(word.size for word in words)
    rules, cells = _Rules(page, words[0].angle, em), list[Cell]()
    for word in sorted(words, key=lambda word: word.baseline):
        x, y = (word.box.left + word.box.right) // 2, word.baseline - word.size // 3
        own = (
            one for one in reversed(cells) if one.box.left <= x <= one.box.right and one.box.top <= y <= one.box.bottom
        )
        if cell := next(own, None):
            cell.words.append(word)
        elif box := rules.around(x, y):
            cells.append(Cell(box, [word]))
    tables: list[Table] = []
    for row in _rows([cell for cell in cells if len(lines_of(cell.words)) <= _TALLEST_CELL], em):
        above, top = max(cell.box.bottom for cell in tables[-1][-1]) if tables else -np.inf, row[0].box.top
        if top - above > _WIDEST_STEP * em or any(above + em / 2 < word.baseline < top for word in words):
            tables.append([])
        tables[-1].append(row)
    return [table for table in tables if len(table) > 1 and max(map(len, table)) > 1]


def open_table(lines: Sequence[Line], first: int) -> Table:
    """The table without rules that begins at a line, a row for each of its lines. Empty if there is none."""
    em = median(word.size for word in lines[first])
    columns, sizes = list[Extent](), list[int]()
    for n in range(first, len(lines)):
        spans = _joined((word.box[::2] for word in lines[n]), _GUTTER * em)
        merged, is_full = _joined([*columns, *spans], _GUTTER * em), len(spans) >= _LEAST_OPEN
        is_far = n > first and lines[n][0].baseline - lines[n - 1][0].baseline > _WIDEST_STEP * em
        is_prose = any(len(_within(lines[n], span)) > _LONGEST_OPEN_CELL for span in spans)
        if is_far or is_prose or len(merged) < max(len(columns) - is_full, _LEAST_OPEN):
            break
        columns, sizes = merged, [*sizes, len(spans)]
    while sizes and sizes[-1] == 1:
        sizes.pop()
    rows = lines[first : first + len(sizes)]
    # The wide spaces of justified lines may fall under each other, but they are not this wide.
    has_gap = any(word.box.left - last.box.right > CELL_GAP * em for row in rows for last, word in pairwise(row))
    if not has_gap or sum(size >= _LEAST_OPEN for size in sizes) < max(_LEAST_OPEN, len(sizes) / 2):
        return []
    return [
        [Cell(Box(left, 0, right, 0), own) for left, right in columns if (own := _within(row, (left, right)))]
        for row in rows
    ]


def _nearest(marks: np.ndarray, at: int) -> Extent | None:
    before, after = np.flatnonzero(marks[:at]), np.flatnonzero(marks[at:])
    return (int(before[-1]), at + int(after[0])) if len(before) and len(after) else None


def _rows(cells: Sequence[Cell], em: float) -> Iterator[list[Cell]]:
    row: list[Cell] = []
    for cell in sorted(cells, key=lambda cell: cell.box.top):
        if row and cell.box.top - row[-1].box.top > em / 2:
            yield sorted(row, key=lambda cell: cell.box.left)
            row = []
        row.append(cell)
    if row:
        yield sorted(row, key=lambda cell: cell.box.left)


def _joined(extents: Iterable[tuple[int, ...]], gap: float) -> list[Extent]:
    joined: list[Extent] = []
    for left, right in sorted(extents):
        if joined and left - joined[-1][1] < gap:
            joined[-1] = joined[-1][0], max(joined[-1][1], right)
        else:
            joined.append((left, right))
    return joined


def _within(line: Line, extent: Extent) -> list[Word]:
    return [word for word in line if extent[0] <= word.box.left <= extent[1]]
