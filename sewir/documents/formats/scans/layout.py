"""Finds a page's layout from the places of its words: lines, columns of prose, and tables with or without rules."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sewir.documents.formats.scans.words import LOCAL_SCRIPT, Box, Word

Line = list[Word]

# Columns of prose. Lengths are in ems. Two languages side by side are columns on far less evidence than one.
_GUTTER, _BILINGUAL_GUTTER = 0.8, 0.4
_LINES, _BILINGUAL_LINES = 5, 2
_PROSE_WIDTH = 7
_PROSE_WORDS = 3
CELL_GAP = 3
_TRIALS = 12
_DEEPEST = 8
_MOST_PLACES = 600
_AT_ONCE = 1_000_000  # pairs of a place and a word

Extent = tuple[int, int]
PageImage = Image.Image | NDArray[np.uint8]
"""A picture, or the pixels of a grey one."""

# Tables. These three are in ems.
_SHORTEST_UPRIGHT_RULE = 2.2  # taller than any letter
_TABLE_GUTTER = 0.7
_WIDEST_STEP = 6

_EM = 16  # pixels, at least, of the picture in which rules are sought
_EDGE = 14  # grey levels
_UNBROKEN = 0.9
_TALLEST_CELL = 15  # lines; more are a column of prose in a frame
_LONGEST_UNRULED_CELL = 8  # words
_LEAST_UNRULED = 3  # rows and columns of a table without rules


def columns_of(words: Sequence[Word], depth: int = 0) -> Iterator[list[Line]]:
    """Yield the lines of each column in reading order. Words that form no columns of prose are one column."""
    if parts := depth < _DEEPEST and len(words) >= 4 * _PROSE_WORDS and _split(words):
        for part in parts:
            yield from columns_of(part, depth + 1)
    elif words:
        yield lines_of(words)


def lines_of(words: Sequence[Word]) -> list[Line]:
    """Group words into lines. Each word joins the line that ends nearest its height, so a line may slope."""
    lines: list[Line] = []
    heights, sizes = np.zeros(len(words)), np.zeros(len(words))
    for word in sorted(words, key=lambda word: word.box.left):
        n = int(abs(heights[: len(lines)] - word.baseline).argmin()) if lines else 0
        if not lines or abs(heights[n] - word.baseline) > min(sizes[n], 1.8 * word.size) / 2:
            n = len(lines)
            lines.append([])
        lines[n].append(word)
        if word.size > 0.75 * sizes[n] or len(word.text) > 3:  # a superscript does not lift its line
            heights[n], sizes[n] = word.baseline, word.size
    return sorted(lines, key=lambda line: median(word.baseline for word in line))


def _split(words: Sequence[Word]) -> list[list[Word]] | None:
    """Split words into those above two columns, the two columns, and those below, if there are columns."""
    em = median(word.size for word in words)
    for x, top, bottom in _gutters(words, em)[:_TRIALS]:
        parts: list[list[Word]] = [[], [], [], []]
        for word in words:
            parts[0 if word.baseline <= top else 3 if word.baseline >= bottom else 1 + (word.box.left > x)].append(word)
        if _are_columns(parts[1], parts[2], em):
            return parts
    return None


def _gutters(words: Sequence[Word], em: float) -> list[tuple[float, float, float]]:
    """Return the x, top and bottom of upright lines that cross no word, those with most words on both sides first."""
    ordered = sorted(words, key=lambda word: word.baseline)
    lefts, rights, baselines = np.array([(word.box.left, word.box.right, word.baseline) for word in ordered]).T
    start, end, reach = lefts.min() + _PROSE_WIDTH * em, rights.max() - _PROSE_WIDTH * em, _BILINGUAL_GUTTER * em / 2
    found: dict[tuple[int, int, int], tuple[int, tuple[float, float, float]]] = {}
    # Above and below all words stands one that crosses every line.
    tops, bottoms = (np.concatenate([[-np.inf], baselines + side * em / 2, [np.inf]]) for side in (1, -1))
    firsts, lasts = np.searchsorted(baselines, tops, "right"), np.searchsorted(baselines, bottoms)
    places = np.arange(start, end, max(em / 6, (end - start) / _MOST_PLACES))
    for xs in np.array_split(places, len(places) * len(words) // _AT_ONCE + 1) if len(places) else ():
        is_crossed = np.pad(
            (lefts < xs[:, None] + reach) & (rights > xs[:, None] - reach), ((0, 0), (1, 1)), constant_values=True
        )
        before = np.pad(lefts <= xs[:, None], ((0, 0), (1, 0))).cumsum(1, np.int32)
        lines, crossed = np.nonzero(is_crossed)
        line, above, below = lines[:-1], crossed[:-1], crossed[1:]
        on_left, both = before[line, lasts[below]] - before[line, firsts[above]], lasts[below] - firsts[above]
        weights = np.where(both > 0, np.minimum(on_left, both - on_left), 0)
        heaviest = np.maximum.reduceat(weights, np.flatnonzero(above == 0))[line]
        chosen = np.flatnonzero((weights == heaviest) & (weights >= _BILINGUAL_LINES * _PROSE_WORDS))
        for n in chosen[np.diff(line[chosen], prepend=-1) > 0].tolist():
            gutter = xs[line[n]], tops[above[n]], bottoms[below[n]]
            found[firsts[above[n]], lasts[below[n]], on_left[n]] = both[n] + weights[n], gutter
    return [gutter for _, gutter in sorted(found.values(), reverse=True)]


def _are_columns(left: list[Word], right: list[Word], em: float) -> bool:
    gap = (min(word.box.left for word in right) - max(word.box.right for word in left)) / em
    prose = min(sum(_is_prose(line, em) for line in lines_of(side)) for side in (left, right))
    if abs(_local_script_share(left) - _local_script_share(right)) > 0.6:
        return prose >= _BILINGUAL_LINES
    return prose >= _LINES and gap >= _GUTTER


def _is_prose(line: Line, em: float) -> bool:
    is_row = any(word.box.left - before.box.right > CELL_GAP * em for before, word in pairwise(line))
    return len(line) >= _PROSE_WORDS and line[-1].box.right - line[0].box.left >= _PROSE_WIDTH * em and not is_row


def _local_script_share(words: list[Word]) -> float:
    lettered = [word.text for word in words if any(map(str.isalpha, word.text))]
    return sum(bool(LOCAL_SCRIPT.search(text)) for text in lettered) / len(lettered) if lettered else 0.5


class CellPosition(NamedTuple):
    """Where a cell stands among a page's tables."""

    table: int
    row: int
    left: int
    right: int


class PageCell(NamedTuple):
    """A cell of a table on a page, with the words in it."""

    box: Box
    words: list[Word]


Table = list[list[PageCell]]
"""A table's cells, row by row."""


class _Rules:
    """The upright and level edges in the picture of a page, which may be the rules of tables."""

    def __init__(self, page: NDArray[np.uint8], angle: float, em: float) -> None:
        self._scale = max(int(em // _EM), 1)
        self._em = em / self._scale
        self._run = round(_SHORTEST_UPRIGHT_RULE * self._em)
        self._left, self._top, _, _ = Box(0, 0, *page.shape[::-1]).rotated(-angle)
        small = Image.fromarray(page).reduce(self._scale)
        tones = np.asarray(small.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor="white"))
        upright, self._level = _edges(tones.T).T, _edges(tones)
        self._rule_columns = np.flatnonzero(upright.sum(0, np.uint16) > _UNBROKEN * self._run)
        self._upright = upright[:, self._rule_columns].cumsum(0, np.int32)
        self._crossed: dict[int, list[int]] = {}
        self._spanned: dict[Extent, list[int]] = {}

    def _upright_rules_at(self, y: int) -> list[int]:
        if y not in self._crossed:
            run, last = self._run, len(self._level) - self._run - 1
            tops = np.array([min(max(y - round(share * run), 0), last) for share in (0.2, 0.5, 0.8)])
            lengths = (self._upright[tops + run] - self._upright[tops]).max(0)
            self._crossed[y] = self._rule_columns[lengths > _UNBROKEN * run].tolist()
        return self._crossed[y]

    def _level_rules_between(self, sides: Extent) -> list[int]:
        if sides not in self._spanned:
            lengths = self._level[:, slice(*sides)].sum(1, np.uint16)
            self._spanned[sides] = np.flatnonzero(lengths / (sides[1] - sides[0]) > _UNBROKEN).tolist()
        return self._spanned[sides]

    def around(self, x: int, y: int) -> Box | None:
        """Return the ruled cell that a point lies in, if there is one."""
        scale, (height, width) = self._scale, self._level.shape
        x, y = (x - self._left) // scale, (y - self._top) // scale
        if not (0 <= x < width and 0 <= y < height and 0 < self._run < height):
            return None
        sides = _nearest(self._upright_rules_at(y), x)
        if not sides or sides[1] - sides[0] < self._em:
            return None
        if not (ends := _nearest(self._level_rules_between(sides), y)):
            return None
        left, right = (side * scale + self._left for side in sides)
        top, bottom = (end * scale + self._top for end in ends)
        return Box(left, top, right, bottom)


def ruled_tables(words: Sequence[Word], page: PageImage) -> list[Table]:
    """Find the tables with rules among words of one angle, from the top down."""
    em, angle = median(word.size for word in words), words[0].angle
    grey = np.asarray(page.convert("L")) if isinstance(page, Image.Image) else page
    if not angle and not _may_have_upright_rules(grey, em):
        return []
    rules, cells = _Rules(grey, angle, em), list[PageCell]()
    for word in sorted(words, key=lambda word: word.baseline):
        x, y = (word.box.left + word.box.right) // 2, word.baseline - word.size // 3
        holding = (
            candidate
            for candidate in reversed(cells)
            if candidate.box.left <= x <= candidate.box.right and candidate.box.top <= y <= candidate.box.bottom
        )
        if cell := next(holding, None):
            cell.words.append(word)
        elif box := rules.around(x, y):
            cells.append(PageCell(box, [word]))
    tables: list[Table] = []
    for row in _rows([cell for cell in cells if len(lines_of(cell.words)) <= _TALLEST_CELL], em):
        above, top = max(cell.box.bottom for cell in tables[-1][-1]) if tables else -np.inf, row[0].box.top
        if top - above > _WIDEST_STEP * em or any(above + em / 2 < word.baseline < top for word in words):
            tables.append([])
        tables[-1].append(row)
    return [table for table in tables if len(table) > 1 and max(map(len, table)) > 1]


def unruled_table(lines: Sequence[Line], first: int) -> Table:
    """Return the table without rules that begins at a line, with a row for each line. It is empty if there is none."""
    em = median(word.size for word in lines[first])
    columns, sizes = list[Extent](), list[int]()
    for n in range(first, len(lines)):
        spans = _joined((word.box[::2] for word in lines[n]), _TABLE_GUTTER * em)
        merged, is_full = _joined([*columns, *spans], _TABLE_GUTTER * em), len(spans) >= _LEAST_UNRULED
        is_far = n > first and lines[n][0].baseline - lines[n - 1][0].baseline > _WIDEST_STEP * em
        is_prose = any(len(_within(lines[n], span)) > _LONGEST_UNRULED_CELL for span in spans)
        if is_far or is_prose or len(merged) < max(len(columns) - is_full, _LEAST_UNRULED):
            break
        columns, sizes = merged, [*sizes, len(spans)]
    while sizes and sizes[-1] == 1:
        sizes.pop()
    rows = lines[first : first + len(sizes)]
    # The wide spaces of justified lines may fall under each other, but they are not this wide.
    has_gap = any(word.box.left - last.box.right > CELL_GAP * em for row in rows for last, word in pairwise(row))
    if not has_gap or sum(size >= _LEAST_UNRULED for size in sizes) < max(_LEAST_UNRULED, len(sizes) / 2):
        return []
    return [
        [PageCell(Box(left, 0, right, 0), words) for left, right in columns if (words := _within(row, (left, right)))]
        for row in rows
    ]


def _may_have_upright_rules(page: NDArray[np.uint8], em: float) -> bool:
    """Tell whether some of a page's rows cross upright edges that could be the two sides of a cell."""
    rows = page[:: max(int(em / 3), 1)]
    edges = np.flatnonzero((rows[:, 1:] != rows[:, :-1]).sum(0, np.uint16) > 1)
    return bool(len(edges) and edges[-1] - edges[0] > em / 2)


def _edges(tones: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Return the pixels that differ from the one above or below."""
    steps = np.maximum(tones[1:], tones[:-1]) - np.minimum(tones[1:], tones[:-1]) > _EDGE
    edges = np.zeros_like(tones, bool)
    edges[1:] = steps
    edges[:-1] |= steps
    return edges


def _nearest(marks: Sequence[int], at: int) -> Extent | None:
    """Return the nearest marks before and after a position, if it has both."""
    n = bisect_left(marks, at)
    return (marks[n - 1], marks[n]) if 0 < n < len(marks) else None


def _rows(cells: Sequence[PageCell], em: float) -> Iterator[list[PageCell]]:
    row: list[PageCell] = []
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
