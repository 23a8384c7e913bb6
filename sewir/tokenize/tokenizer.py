"""Splits normalized text into tokens and sentences. Only white space lies between tokens."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, compress, count, groupby
from typing import overload

import numpy as np
import regex

from sewir.region import REGION
from sewir.tokenize.normalizer import Normalizer
from sewir.tokenize.script import Script

_TEXTS_AT_ONCE = 64
_NUMBER = r"[0-9]+(?:[.,:/][0-9]+)*"
# A single line break is usually a wrapped line. It ends a sentence only before a list item or a form's label.
_LABEL = rf"\p{{L}}{{2,15}}(?: \p{{L}}{{1,15}})? ?[:{REGION.colons}]"
_LINE_END = regex.compile(rf"\n(?=[^\S\n]*(?:[-*•] |[0-9]{{1,2}}\p{{L}}?[.)/](?![0-9])|{_LABEL}))")
_MANY_TOKENS = 30_000
"""From this number on, tokens and sentences are held in arrays, which are smaller than lists but slower to read."""
_BLOCK = 16  # characters


@dataclass(slots=True)
class Tokens:
    """The tokens of a text, with their offsets."""

    words: list[str] = field(repr=False)
    gaps: list[str]
    """The white space before each token."""
    starts: MutableSequence[int]
    ends: MutableSequence[int]

    def touching(self, start: int, end: int) -> range:
        """Return the indexes of the tokens that overlap a span."""
        return range(bisect_left(self.ends, start + 1), bisect_left(self.starts, end))

    def breaks(self) -> list[bool]:
        """Return whether each token begins a line or a column."""
        breaking = {gap for gap in set(self.gaps) if "\n" in gap or "\t" in gap}
        return list(map(breaking.__contains__, self.gaps))

    def extend(self, other: "Tokens", offset: int) -> None:
        """Append the tokens of a text that begins at an offset."""
        self.words.extend(other.words)
        self.gaps.extend(other.gaps)
        self.starts.extend(offset + start for start in other.starts)
        self.ends.extend(offset + end for end in other.ends)


class _ManyTokens(Tokens):
    """Tokens with an index by offset, since a search through a whole long array is slow."""

    def __init__(self, words: list[str], gaps: list[str], offsets: "array[int]") -> None:
        super().__init__(words, gaps, offsets[:-1:2], offsets[1::2])
        self._length = offsets[-1]
        blocks = np.arange(0, self._length + 2 * _BLOCK, _BLOCK)
        self._ended = array("i", np.searchsorted(self.ends, blocks).tolist())
        self._begun = array("i", np.searchsorted(self.starts, blocks).tolist())

    def touching(self, start: int, end: int) -> range:
        if not 0 <= start < end <= self._length:
            return super().touching(start, end)
        first, last = start // _BLOCK, end // _BLOCK
        return range(
            bisect_right(self.ends, start, self._ended[first], self._ended[first + 1]),
            bisect_left(self.starts, end, self._begun[last], self._begun[last + 1]),
        )


class _Ranges(Sequence[range]):
    """The ranges between some sorted bounds, each of which is made when it is asked for."""

    def __init__(self, bounds: Iterable[int]) -> None:
        self._starts = array("i", bounds)
        self._stops = self._starts[1:]
        self._starts.pop()

    def __len__(self) -> int:
        return len(self._stops)

    def __iter__(self) -> Iterator[range]:
        return map(range, self._starts, self._stops)

    @overload
    def __getitem__(self, index: int) -> range: ...
    @overload
    def __getitem__(self, index: slice) -> list[range]: ...
    def __getitem__(self, index: int | slice) -> range | list[range]:
        if isinstance(index, slice):
            return list(map(range, self._starts[index], self._stops[index]))
        return range(self._starts[index], self._stops[index])


class Tokenizer:
    """Tokenizes text in any mix of the given scripts."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self.normalizer = Normalizer(scripts)
        covered = "".join(rf"\p{{{script.name}}}" for script in scripts)
        uncovered_word = rf"(?:[^\P{{L}}{covered}]\p{{M}}*)+"
        words = "|".join(f"(?:{script.word})" for script in scripts)
        self._token = _Splitter(rf"(?=\S)({words}|{_NUMBER}|{uncovered_word}|\S)")
        self._ends = [regex.compile(script.sentence_end) for script in scripts]
        self._abbreviations = {self.normalizer.letters(word).lower() for s in scripts for word in s.abbreviations}

    def tokens(self, view: str) -> Tokens:
        """Split a normalized text into tokens."""
        pieces = self._token.for_text(view).split(view)
        if len(pieces) > 2 * _MANY_TOKENS:
            pieces = list(map(dict[str, str]().setdefault, pieces, pieces))  # equal pieces share one string
            return _ManyTokens(pieces[1::2], pieces[:-1:2], array("i", accumulate(map(len, pieces))))
        offsets = list(accumulate(map(len, pieces)))
        return Tokens(pieces[1::2], pieces[:-1:2], offsets[:-1:2], offsets[1::2])

    def words(self, text: str) -> list[str]:
        """Normalize a text, and return its tokens alone."""
        view = self.normalizer.view(text).text
        return self._token.for_text(view).findall(view)

    def words_of_many(self, texts: list[str]) -> Iterator[list[str]]:
        """Yield the `words` of each text. Texts of bare words are normalized together, unless they are damaged."""
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[first : first + _TEXTS_AT_ONCE]
            bare = [text for text in some if text.replace(" ", "").isalpha()]
            view = self.normalizer.view("\n\n".join(bare))
            views = {} if view.rivals else dict(zip(bare, view.text.split("\n\n"), strict=False))
            split = self._token.for_text(view.text).findall
            yield from (split(views[text]) if text in views else self.words(text) for text in some)

    def sentences(self, view: str, tokens: Tokens, known: Iterable[int] = ()) -> Sequence[range]:
        """Return each sentence as a range of tokens. One also begins at each `known` offset."""
        cuts, lines = {0, len(tokens.words)}, {gap: gap.count("\n") for gap in set(tokens.gaps)}
        cuts.update(bisect_left(tokens.starts, offset) for offset in known)
        if blank := {gap for gap, number in lines.items() if number > 1}:
            cuts.update(compress(count(), map(blank.__contains__, tokens.gaps)))
        for pattern in [_LINE_END, *self._ends] if 1 in lines.values() else self._ends:
            for match in pattern.finditer(view):
                before = bisect_left(tokens.starts, match.start()) - 1
                if not (match[0] == "." and before >= 0 and tokens.words[before].lower() in self._abbreviations):
                    cuts.add(bisect_left(tokens.starts, match.end()))
        bounds = sorted(cuts)
        return _Ranges(bounds) if len(tokens.words) > _MANY_TOKENS else list(map(range, bounds, bounds[1:]))


_PIECE = regex.compile(r"\\[pP]\{\w+\}|\\.|\[(?:\\.|[^\]\\])+\]", regex.DOTALL)
_LIMIT = 0x2100
"""The characters below this one are spelled out. They include the scripts of the packs and general punctuation."""
_IS_OUTSIDE = re.compile(rf"[^\x00-\x1b\x20-\u{_LIMIT - 1:04x}]")  # the engines differ on whether \x1c is a space


class _Splitter:
    """Runs an expression on the standard library's engine where it can, which is twice as fast as `regex`.

    That engine knows no Unicode properties, so they are spelled out as ranges.
    """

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
