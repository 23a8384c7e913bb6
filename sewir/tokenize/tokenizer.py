"""Tokens and sentences. Only white space lies between tokens, so together they give the view back exactly."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, groupby, pairwise

import regex

from sewir.tokenize.normalizer import Normalizer
from sewir.tokenize.script import Script

_NUMBER = r"[0-9]+(?:[.,:/][0-9]+)*"
# A single line break is usually a wrapped line. It ends a sentence only before a list item or a form's label.
_LAYOUT_END = r"\n(?=[^\S\n]*(?:\n|[-*•] |[0-9]{1,2}\p{L}?[.)/](?![0-9])|\p{L}{2,15}(?: \p{L}{1,15})? ?[:፦]))"


@dataclass(frozen=True, slots=True)
class Tokens:
    words: list[str] = field(repr=False)
    gaps: list[str]
    """The white space before each token."""
    starts: list[int]
    ends: list[int]

    def touching(self, start: int, end: int) -> range:
        return range(bisect_left(self.ends, start + 1), bisect_left(self.starts, end))

    def breaks(self) -> list[bool]:
        """Whether each token begins a line or a column."""
        return ["\n" in gap or "\t" in gap for gap in self.gaps]


class Tokenizer:
    """Reads text in any mix of the given scripts."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self.normalizer = Normalizer(scripts)
        covered = "".join(rf"\p{{{script.name}}}" for script in scripts)
        uncovered_word = rf"(?:[^\P{{L}}{covered}]\p{{M}}*)+"
        words = "|".join(f"(?:{script.word})" for script in scripts)
        self._token = Splitter(rf"(?=\S)({words}|{_NUMBER}|{uncovered_word}|\S)")
        self._ends = [regex.compile(end) for end in (_LAYOUT_END, *(script.sentence_end for script in scripts))]
        self._abbreviations = {self.normalizer.letters(word).lower() for s in scripts for word in s.abbreviations}

    def tokens(self, view: str) -> Tokens:
        pieces = self._token.for_text(view).split(view)
        offsets = list(accumulate(map(len, pieces)))
        return Tokens(pieces[1::2], pieces[:-1:2], offsets[:-1:2], offsets[1::2])

    def words(self, text: str) -> list[str]:
        view = self.normalizer.view(text).text
        return self._token.for_text(view).findall(view)

    def sentences(self, view: str, tokens: Tokens) -> list[range]:
        """Each sentence as a range of tokens."""
        cuts = {0, len(tokens.words)}
        for pattern in self._ends:
            for match in pattern.finditer(view):
                before = bisect_left(tokens.starts, match.start()) - 1
                if not (match[0] == "." and before >= 0 and tokens.words[before].lower() in self._abbreviations):
                    cuts.add(bisect_left(tokens.starts, match.end()))
        return [range(first, last) for first, last in pairwise(sorted(cuts))]


_PIECE = regex.compile(r"\\[pP]\{\w+\}|\\.|\[(?:\\.|[^\]\\])+\]", regex.DOTALL)
_LIMIT = 0x2100
"""Past Latin, Ethiopic and general punctuation."""
_IS_OUTSIDE = re.compile(rf"[^\x00-\x1b\x20-\u{_LIMIT - 1:04x}]")  # the engines differ on whether \x1c is a space


class Splitter:
    def __init__(self, source: str) -> None:
        self._whole = regex.compile(source)
        try:
            self._quick: re.Pattern[str] | None = re.compile(_PIECE.sub(_spelled_out, source))
        except re.error:
            self._quick = None

    def for_text(self, text: str) -> re.Pattern[str] | regex.Pattern[str]:
        return self._quick if self._quick and not _IS_OUTSIDE.search(text) else self._whole


def _spelled_out(piece: regex.Match[str]) -> str:
    return _ranges(piece[0]) if regex.search(r"\\[pPwWdD]", piece[0]) else piece[0]


@cache
def _ranges(characters: str) -> str:
    points = [match.start() for match in regex.finditer(characters, _everything())]
    runs = ([point for _, point in run] for _, run in groupby(enumerate(points), lambda pair: pair[1] - pair[0]))
    return f"[{''.join(f'{re.escape(chr(run[0]))}-{re.escape(chr(run[-1]))}' for run in runs)}]" if points else "(?!)"


@cache
def _everything() -> str:
    return "".join(map(chr, range(_LIMIT)))
