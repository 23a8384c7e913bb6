"""Puts back the letters that a damaged font has shifted.

A font shifts each row from its first letter up to some point, and that point differs from file to file. So the font
is worked out from the text, and then which lines are in it.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, islice, pairwise
from math import log, prod

import regex

from sewir.tokenize.script import Repair, Shifts, StandIns
from sewir.tokenize.viterbi import in_runs

_SAMPLE = 400  # words
_OTHER_FONT = 0.01  # the share of undamaged words in a damaged line
_STRAY_SIGN = 0.01  # how likely a sign is a mere slip
# The evidence, as log odds, that sets a row apart from the other rows, and a line from the one before it.
_ODD_ROW = 5.0
_ODD_LINE = 3.0
_LISTED_SHARE = 0.4
_UNSEEN_PAIRS = 100
_LONGEST_WORD = 20

_Probability = Callable[[str], float]


class _Font:
    """One hypothesis on which letters a font has shifted."""

    def __init__(self, rows: Mapping[str, str], reach: Mapping[str, int]) -> None:
        """`reach` has how many letters of each row are shifted."""
        written = "".join(row[: reach[row]] for row in rows)
        meant = "".join(rows[row][: reach[row]] for row in rows)
        self.meant = str.maketrans(written, meant)
        self._never_written = frozenset(meant) - frozenset(written)

    def probability(self, word: str, probability: _Probability) -> float:
        return probability(word.translate(self.meant)) if self._never_written.isdisjoint(word) else 0


class ShiftMender:
    """Mends text in which letters stand for their neighbours in the same script."""

    def __init__(self, shifts: Shifts, word: str) -> None:
        self.signs = frozenset(shifts.signs)
        self._shifts, self._word_source = shifts, word
        self._only_signs = {row: int(row[0] in self.signs) for row in shifts.rows}
        self._whole_rows = {row: len(row) for row in shifts.rows}
        self._slips = _Font(shifts.rows, self._only_signs).meant

    def readings(self, text: str) -> list[str]:
        """Return the text with its damaged lines mended, and the text with all lines mended."""
        lines = [self._word.split(line) for line in text.split("\n")]
        probability = cache(self._word_model.probability)
        # One sign may be a slip, so its line alone must not settle the font.
        is_lone = sum(map(text.count, self.signs)) < 2
        telling = (line for line in lines if is_lone or not self.signs.isdisjoint("".join(line)))
        font = self._font_of(chain.from_iterable(line[1::2] for line in telling), probability)
        odds = cache(lambda word: self._odds(word, font, probability))
        verdicts = in_runs([sum(map(odds, line[1::2])) for line in lines], [_ODD_LINE] * len(lines))
        for line, is_damaged in zip(lines, verdicts, strict=True):
            if is_damaged:
                line[1::2] = [
                    word.translate(font.meant) if odds(word) > log(2 * _OTHER_FONT) else word for word in line[1::2]
                ]
        return ["\n".join(map("".join, lines)), text.translate(font.meant)]

    def _font_of(self, words: Iterable[str], probability: _Probability) -> _Font:
        """Infer the font. Most shift whole rows or the signs alone, so any other row needs good evidence."""
        rows, sample = self._shifts.rows, list(islice(dict.fromkeys(words), _SAMPLE))

        def fit(reach: Mapping[str, int], words: Sequence[str]) -> float:
            font = _Font(rows, reach)
            return sum(self._odds(word, font, probability) for word in words)

        usual = max(self._only_signs, self._whole_rows, key=lambda reach: fit(reach, sample))
        reach = dict(usual)
        for row, meant in rows.items():
            if telling := [word for word in sample if not frozenset(row + meant).isdisjoint(word)]:
                fits = [fit(reach | {row: n}, telling) - _ODD_ROW * (n != usual[row]) for n in range(len(row) + 1)]
                reach[row] = fits.index(max(fits))
        return _Font(rows, reach)

    def _odds(self, word: str, font: _Font, probability: _Probability) -> float:
        """Return the log odds that a word is in a line of this font and not in an undamaged one."""
        word = word[:_LONGEST_WORD]
        as_written = probability(word.translate(self._slips)) * _STRAY_SIGN ** sum(map(self.signs.__contains__, word))
        return log(_OTHER_FONT + (1 - _OTHER_FONT) * font.probability(word, probability) / as_written)

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        return regex.compile(f"({self._word_source})")

    @cached_property
    def _word_model(self) -> "_WordModel":
        return _WordModel(self._shifts.words)


class _WordModel:
    """A small language model: a word's probability comes from its rank and from its pairs of letters."""

    def __init__(self, words: Sequence[str]) -> None:
        harmonic = log(len(words) + 1) + 1
        self._listed = {word: _LISTED_SHARE / (rank * harmonic) for rank, word in enumerate(words, 1)}
        self._pairs = Counter(pair for word in words for pair in pairwise(f" {word} "))
        self._letters = Counter("".join(f"{word} " for word in words))
        self._size = self._letters.total() + len(self._letters) + 1

    def probability(self, word: str) -> float:
        return self._listed.get(word, 0) + prod(map(self._follows, pairwise(f" {word} ")))

    def _follows(self, pair: tuple[str, str]) -> float:
        alone = (self._letters[pair[1]] + 3) / self._size
        return (self._pairs[pair] + _UNSEEN_PAIRS * alone) / (self._letters[pair[0]] + _UNSEEN_PAIRS)


_REACH = 600  # characters; about ten lines
_LEAST_SIGNS = 2


class StandInMender:
    """Mends text in which letters of another script stand for some of the pack's."""

    def __init__(self, stand_ins: StandIns) -> None:
        self.signs = frozenset("".join(stand_ins.letters))
        self._meant = str.maketrans("".join(stand_ins.letters), "".join(stand_ins.letters.values()))
        self._sure, self._likely = regex.compile(stand_ins.sure), regex.compile(stand_ins.likely or "(?!)")
        self._repairs = [repairer(repair) for repair in stand_ins.repairs]

    def readings(self, text: str) -> list[str]:
        """Return the mended text in a list, which is empty if the text is not damaged."""
        if not (places := [match.start() for match in self._sure.finditer(text)]):
            return []
        lines, start = [], 0
        for line in self._sure.sub(self._put_back, text).split("\n"):
            end = start + len(line)
            if bisect_right(places, end + _REACH) - bisect_left(places, start - _REACH) >= _LEAST_SIGNS:
                for repair in self._repairs:
                    line = repair(line)
                line = self._likely.sub(self._put_back, line)
            lines.append(line)
            start = end + 1
        return ["\n".join(lines)]

    def _put_back(self, match: regex.Match[str]) -> str:
        return match[0].translate(self._meant)


def repairer(repair: Repair) -> Callable[[str], str]:
    """Return a function that applies a repair to a text."""
    pattern, new = regex.compile(repair.regex), repair.replacement
    return lambda text: pattern.sub(lambda match: new.rjust(len(match[0]))[: len(match[0])], text)
