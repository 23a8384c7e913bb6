"""Finds the tables on a page: by their rules, or else by the gaps that their lines share."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sewir.documents.formats.scans.columns import CELL_GAP, Line, lines_of
from sewir.documents.formats.scans.words import Box, Word

Extent = tuple[int, int]
Page = Image.Image | NDArray[np.uint8]
"""A picture, or the pixels of a grey one."""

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
    def __init__(self, page: NDArray[np.uint8], angle: float, em: float) -> None:
        self._scale = max(int(em // _EM), 1)
        self._em = em / self._scale
        self._run = round(_WALL * self._em)
        self._left, self._top, _, _ = Box(0, 0, *page.shape[::-1]).turned(-angle)
        small = Image.fromarray(page).reduce(self._scale)
        tones = np.asarray(small.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor="white"))
        upright, self._level = _edges(tones.T).T, _edges(tones)
        self._walls = np.flatnonzero(upright.sum(0, np.uint16) > _UNBROKEN * self._run)
        self._upright = upright[:, self._walls].cumsum(0, np.int32)
        self._crossed: dict[int, list[int]] = {}
        self._spanned: dict[Extent, list[int]] = {}

    def _walls_at(self, y: int) -> list[int]:
        if y not in self._crossed:
            run, last = self._run, len(self._level) - self._run - 1
            tops = np.array([min(max(y - round(share * run), 0), last) for share in (0.2, 0.5, 0.8)])
            lengths = (self._upright[tops + run] - self._upright[tops]).max(0)
            self._crossed[y] = self._walls[lengths > _UNBROKEN * run].tolist()
        return self._crossed[y]

    def _floors_between(self, sides: Extent) -> list[int]:
        if sides not in self._spanned:
            lengths = self._level[:, slice(*sides)].sum(1, np.uint16)
            self._spanned[sides] = np.flatnonzero(lengths / (sides[1] - sides[0]) > _UNBROKEN).tolist()
        return self._spanned[sides]

    def around(self, x: int, y: int) -> Box | None:
        """The ruled cell that a point lies in."""
        scale, (height, width) = self._scale, self._level.shape
        x, y = (x - self._left) // scale, (y - self._top) // scale
        if not (0 <= x < width and 0 <= y < height and 0 < self._run < height):
            return None
        sides = _nearest(self._walls_at(y), x)
        if not sides or sides[1] - sides[0] < self._em:
            return None
        if not (ends := _nearest(self._floors_between(sides), y)):
            return None
        left, right = (side * scale + self._left for side in sides)
        top, bottom = (end * scale + self._top for end in ends)
        return Box(left, top, right, bottom)


def ruled_tables(words: Sequence[Word], page: Page) -> list[Table]:
    """Find the tables with rules among words of one angle, from the top down."""
    em, angle = median(word.size for word in words), words[0].angle
    grey = np.asarray(page.convert("L")) if isinstance(page, Image.Image) else page
    if not angle and not _may_have_walls(grey, em):
        return []
    rules, cells = _Rules(grey, angle, em), list[Cell]()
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


def _may_have_walls(page: NDArray[np.uint8], em: float) -> bool:
    """Whether some of a page's rows cross upright edges that could be the two sides of a cell."""
    rows = page[:: max(int(em / 3), 1)]
    walls = np.flatnonzero((rows[:, 1:] != rows[:, :-1]).sum(0, np.uint16) > 1)
    return bool(len(walls) and walls[-1] - walls[0] > em / 2)


def _edges(tones: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The pixels that differ from the one above or below."""
    steps = np.maximum(tones[1:], tones[:-1]) - np.minimum(tones[1:], tones[:-1]) > _EDGE
    edges = np.zeros_like(tones, bool)
    edges[1:] = steps
    edges[:-1] |= steps
    return edges


def _nearest(marks: Sequence[int], at: int) -> Extent | None:
    n = bisect_left(marks, at)
    return (marks[n - 1], marks[n]) if 0 < n < len(marks) else None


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
