"""Finds text that was typed in a font older than Unicode, and has come out as other letters and symbols: ›uu ŸuÅ."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.region import REGION

_SURE_WORDS = 2
_SURE_SHARE = 0.25
_SURE_SIGNS = 5  # in one word
_REACH = 3  # lines
_TELLING_WORD = 4  # letters; noise spells a shorter word by chance

_WORD = regex.compile(r"\S+")
_GLYPH_NUMBERS = regex.compile(r"(?:\(cid:[0-9]++\))++")
_LETTER = regex.compile(r"\p{L}")
_WELL_CASED = r"(?<!\p{L})(?:\p{Lu}?\p{Ll}++(?:\p{Lu}\p{Ll}{2,}+)*+|\p{Lu}++)(?!\p{L})"
_WELL_WRITTEN = regex.compile(
    rf"{_WELL_CASED}|(?<!\p{{L}})[\p{{Pi}}\p{{Sc}}¡¿„‚•§¶©]|[\p{{Pf}}†‡®™](?!\p{{L}})|[×÷±·°´]"
)
_BARE_WORD = regex.compile(r"""[\p{Ps}\p{Pi}"'/]{0,3}(\p{Lu}?\p{Ll}++|\p{Lu}++)(?:'s)?[\p{Pe}\p{Pf}"'.,:;!?/]{0,4}""")
_NUMBER_OR_ADDRESS = regex.compile(r"[^\p{L}?]++|\W{0,3}[0-9][\W0-9]*+\p{L}{1,3}[\W0-9]*+|.*(?:://|www\.|@\w++\.\w).*")

_KEY = REGION.code_letter  # an old font's text comes out as the keys that were pressed
_MISPLACED = regex.compile(rf"[{{\[<>](?<={_KEY}.)|[}}\]](?={_KEY})")
"""A quick test. It passes all that `_stray_brackets` and `_is_comparison` find."""
_DEPTH = 3
_PAIR = regex.compile(r"\{[^{}]*+\}|\[[^\[\]]*+\]|<(?!\s)[^<>]*+>")
_CODE = regex.compile(r"[;{]\s*+$|\w\([^()]*+\)|[=!]=|&&| = ")
_STRAY = regex.compile(rf"[{{\[](?<={_KEY}.)|<(?<={_KEY}.)(?![\w<=/-])|[}}\]](?={_KEY})(?![a-z]{{4}})")
_COMPARISON = regex.compile(rf"{_KEY}[<>]{_KEY}")


class _Stretch(NamedTuple):
    """A line, or its part between words that can be read."""

    line: int
    start: int
    end: int
    words: int
    marked: int
    """The words with a sign of noise and only other scripts' letters: ???? may be lost emoji."""
    doubtful: int
    """The other words that could be comparisons."""
    is_sure: bool
    is_likely: bool
    """Noise if there is sure noise nearby."""


def _with_glyph_numbers(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Add a PDF's numbers for glyphs that it can't name. These are noise even alone."""
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    gaps = zip(bounds[::2], bounds[1::2], strict=True)
    return sorted(spans + [match.span() for start, end in gaps for match in _GLYPH_NUMBERS.finditer(text, start, end)])


def _around(text: str, offset: int) -> tuple[int, int]:
    """Return the span between the spaces on either side of an offset."""
    return text.rfind(" ", 0, offset) + 1, text.find(" ", offset) % (len(text) + 1)


def _add_up(*stretches: _Stretch) -> bool:
    """Tell whether stretches that show too little alone are noise together, as a caption's short lines do."""
    words, signs = (
        sum(stretch.words for stretch in stretches),
        sum(stretch.marked + stretch.doubtful for stretch in stretches),
    )
    are_near = stretches[-1].line - stretches[0].line <= _REACH
    return are_near and any(stretch.marked for stretch in stretches) and signs >= max(_SURE_WORDS, _SURE_SHARE * words)


class NoiseFinder:
    """Finds the noise of old fonts, for the packs whose script declares its signs."""

    def __init__(self, packs: Sequence[Pack]) -> None:
        self._affected = [pack for pack in packs if pack.script.noise]
        self._others = [pack for pack in packs if not pack.script.noise]
        self._sign = regex.compile("|".join(f"(?:{pack.script.noise})" for pack in self._affected) or "(?!)")
        self._hint = regex.compile(f"{self._sign.pattern}|{_MISPLACED.pattern}")

    def find(self, text: str) -> list[tuple[int, int]]:
        """Return the sorted spans of noise, none longer than a line."""
        if not self._hint.search(text) or not (self._sign.search(text) or self._has_affected_letter(text)):
            return []
        lines = text.split("\n")
        if not (suspects := [n for n, line in enumerate(lines) if self._is_suspect(line)]):
            return []
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        # In other text, brackets and scattered signs have too many other causes.
        is_affected = cache(lambda: self._is_in_affected_script(text))

        def stretches(numbers: Iterable[int]) -> list[_Stretch]:
            return [stretch for n in numbers for stretch in self._stretches(lines[n], n, starts[n], is_affected)]

        suspected = stretches(suspects)
        weak = [stretch for stretch in suspected if not stretch.is_sure and (stretch.marked or stretch.doubtful)]
        groups: list[tuple[_Stretch, ...]] = [*((stretch,) for stretch in weak), *pairwise(weak)]
        added = [stretch.line for group in groups if _add_up(*group) and is_affected() for stretch in group]
        sure = sorted(added + [stretch.line for stretch in suspected if stretch.is_sure])
        near = (n for n in range(len(lines)) if bisect_left(sure, n - _REACH) < bisect_right(sure, n + _REACH))
        return _with_glyph_numbers(
            [(stretch.start, stretch.end) for stretch in stretches(near) if stretch.is_likely], text
        )

    def _is_suspect(self, line: str) -> bool:
        return bool(self._hint.search(line) and (self._stray_signs(line) or _MISPLACED.search(_without_pairs(line))))

    def _stretches(self, line: str, number: int, offset: int, is_affected: Callable[[], bool]) -> Iterator[_Stretch]:
        brackets = bare if _MISPLACED.search(bare := _without_pairs(line)) and is_affected() else ""
        runs = [(key, list(run)) for key, run in groupby(_WORD.finditer(line), lambda word: self._is_readable(word[0]))]
        for place, (is_readable, run) in enumerate(runs):
            if is_readable or not (words := [word for word in run if not _NUMBER_OR_ADDRESS.fullmatch(word[0])]):
                continue
            parts = [(word[0], brackets[word.start() : word.end()]) for word in words]
            counts = [self._stray_signs(word) + _stray_brackets(rest) for word, rest in parts]
            signs = [count for count in counts if count]
            counted = list(zip(parts, counts, strict=True))
            marked = sum(self._is_in_other_letters(word) for (word, _), count in counted if count)
            doubtful = sum(_is_comparison(rest) for (_, rest), count in counted if not count)
            is_sure = len(signs) >= max(_SURE_WORDS, _SURE_SHARE * len(words)) or max(counts) >= _SURE_SIGNS
            is_likely = bool(signs or doubtful) or (len(runs) == 1 and any(self._is_odd(word[0]) for word in words))
            # Beside readable words, a number may well belong to them.
            first, last = words[0] if place else run[0], words[-1] if place < len(runs) - 1 else run[-1]
            start, end = offset + first.start(), offset + last.end()
            yield _Stretch(number, start, end, len(words), marked, doubtful, is_sure, is_likely)

    def _stray_signs(self, text: str) -> int:
        """Count the signs of noise that neither a word with accents nor ordinary typography explains."""
        words = {_around(text, sign.start()) for sign in self._sign.finditer(text)} if " " in text else [(0, len(text))]
        return sum(self._stray_signs_in(text[start:end]) for start, end in words)

    def _stray_signs_in(self, word: str) -> int:
        explained = {n for match in _WELL_WRITTEN.finditer(word) for n in range(*match.span())}
        return sum(sign.start() not in explained for sign in self._sign.finditer(word))

    def _is_odd(self, word: str) -> bool:
        return bool(_LETTER.search(_WELL_WRITTEN.sub("", word)) or self._sign.search(word))

    def _has_affected_letter(self, text: str) -> bool:
        return any(pack.letter.search(text) for pack in self._affected)

    def _is_in_other_letters(self, word: str) -> bool:
        return bool(_LETTER.search(word)) and not self._has_affected_letter(word)

    def _is_in_affected_script(self, text: str) -> bool:
        sizes = (len(pack.letter.findall(text)) for pack in self._affected)
        return any(size and 2 * size > len(_LETTER.findall(text)) for size in sizes)

    def _is_readable(self, word: str) -> bool:
        if self._is_in_affected_script(word):
            return True
        form = bare[1].lower() if (bare := _BARE_WORD.fullmatch(word)) else ""
        return len(form) > 1 and any(
            form in (pack.networks.encoder.vectors.ranks if len(form) >= _TELLING_WORD else pack.lexicon.common_words)
            for pack in self._others
        )


def _without_pairs(line: str) -> str:
    """Return the line with blanks in place of paired brackets and what they hold. A line of code is all blank."""
    if not _MISPLACED.search(line) or _CODE.search(line):
        return " " * len(line)
    for _ in range(_DEPTH):
        line = _PAIR.sub(lambda pair: " " * len(pair[0]), line)
    return line


def _stray_brackets(text: str) -> int:
    """Count the brackets that open after a letter or close before one."""
    return len(_STRAY.findall(text))


def _is_comparison(text: str) -> bool:
    """Tell whether a text has something like S<K, which may be noise or a formula."""
    return bool(_COMPARISON.search(text))
