"""Puts words in reading order: column by column where there are columns of prose, else line by line."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from sewir.documents.formats.scans.words import ETHIOPIC, Word

Line = list[Word]

# Lengths are in ems. Two languages side by side are columns on far less evidence than one.
_GUTTER, _BILINGUAL_GUTTER = 0.8, 0.4
_LINES, _BILINGUAL_LINES = 5, 2
_PROSE_WIDTH = 7
_PROSE_WORDS = 3
CELL_GAP = 3
_TRIALS = 12
_DEEPEST = 8
_MOST_PLACES = 600
_AT_ONCE = 1_000_000  # pairs of a place and a word


def columns_of(words: Sequence[Word], depth: int = 0) -> Iterator[list[Line]]:
    if parts := depth < _DEEPEST and len(words) >= 4 * _PROSE_WORDS and _split(words):
        for part in parts:
            yield from columns_of(part, depth + 1)
    elif words:
        yield lines_of(words)


def lines_of(words: Sequence[Word]) -> list[Line]:
    """Each word follows the line that ends nearest its height, so a line may slope."""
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
    """What is above two columns, the columns, and what is below."""
    em = median(word.size for word in words)
    for x, top, bottom in _gutters(words, em)[:_TRIALS]:
        parts: list[list[Word]] = [[], [], [], []]
        for word in words:
            parts[0 if word.baseline <= top else 3 if word.baseline >= bottom else 1 + (word.box.left > x)].append(word)
        if _are_columns(parts[1], parts[2], em):
            return parts
    return None


def _gutters(words: Sequence[Word], em: float) -> list[tuple[float, float, float]]:
    """Upright lines that cross no word, those with most words on both sides first."""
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
    if abs(_ethiopic_share(left) - _ethiopic_share(right)) > 0.6:
        return prose >= _BILINGUAL_LINES
    return prose >= _LINES and gap >= _GUTTER


def _is_prose(line: Line, em: float) -> bool:
    is_row = any(word.box.left - before.box.right > CELL_GAP * em for before, word in pairwise(line))
    return len(line) >= _PROSE_WORDS and line[-1].box.right - line[0].box.left >= _PROSE_WIDTH * em and not is_row


def _ethiopic_share(words: list[Word]) -> float:
    lettered = [word.text for word in words if any(map(str.isalpha, word.text))]
    return sum(bool(ETHIOPIC.search(text)) for text in lettered) / len(lettered) if lettered else 0.5
