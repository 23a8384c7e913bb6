"""Finds text that was typed in a font older than Unicode and has come out as Latin letters and symbols: ›uu ŸuÅ."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack

_SURE_WORDS = 2
_SURE_SHARE = 0.25
_SURE_SIGNS = 5  # in one word
_REACH = 3  # lines
_TELLING_WORD = 4  # letters; noise spells a shorter word by chance

_WORD = regex.compile(r"\S+")
_LETTER = regex.compile(r"\p{L}")
_WELL_CASED = r"(?<!\p{L})(?:\p{Lu}?\p{Ll}++(?:\p{Lu}\p{Ll}{2,}+)*+|\p{Lu}++)(?!\p{L})"
_WELL_WRITTEN = regex.compile(
    rf"{_WELL_CASED}|(?<!\p{{L}})[\p{{Pi}}\p{{Sc}}¡¿„‚•§¶©]|[\p{{Pf}}†‡®™](?!\p{{L}})|[×÷±·°´]"
)
_BARE_WORD = regex.compile(r"""[\p{Ps}\p{Pi}"'/]{0,3}(\p{Lu}?\p{Ll}++|\p{Lu}++)(?:'s)?[\p{Pe}\p{Pf}"'.,:;!?/]{0,4}""")
_NUMBER_OR_ADDRESS = regex.compile(r"[^\p{L}?]++|\W{0,3}[0-9][\W0-9]*+\p{L}{1,3}[\W0-9]*+|.*(?:://|www\.|@\w++\.\w).*")


class _Stretch(NamedTuple):
    """A line, or its part between words that can be read."""

    line: int
    start: int
    end: int
    is_sure: bool
    is_likely: bool
    """Noise if there is sure noise nearby."""


class NoiseFinder:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self._victims = [pack for pack in packs if pack.script.noise]
        self._others = [pack for pack in packs if not pack.script.noise]
        self._sign = regex.compile("|".join(f"(?:{pack.script.noise})" for pack in self._victims) or "(?!)")

    def find(self, text: str) -> list[tuple[int, int]]:
        """Sorted spans, none longer than a line."""
        if not self._sign.search(text):
            return []
        lines = text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]

        def stretches(numbers: Iterable[int]) -> list[_Stretch]:
            return [one for n in numbers for one in self._stretches(lines[n], n, starts[n])]

        suspects = (n for n, line in enumerate(lines) if self._stray_signs(line))
        sure = [one.line for one in stretches(suspects) if one.is_sure]
        near = (n for n in range(len(lines)) if bisect_left(sure, n - _REACH) < bisect_right(sure, n + _REACH))
        return [(one.start, one.end) for one in stretches(near) if one.is_likely]

    def _stretches(self, line: str, number: int, offset: int) -> Iterator[_Stretch]:
        runs = [(key, list(run)) for key, run in groupby(_WORD.finditer(line), lambda word: self._is_readable(word[0]))]
        for place, (is_readable, run) in enumerate(runs):
            if is_readable or not (words := [word for word in run if not _NUMBER_OR_ADDRESS.fullmatch(word[0])]):
                continue
            signs = [count for word in words if (count := self._stray_signs(word[0]))]
            is_sure = len(signs) >= max(_SURE_WORDS, _SURE_SHARE * len(words)) or max(signs, default=0) >= _SURE_SIGNS
            is_likely = bool(signs) or (len(runs) == 1 and any(self._is_odd(word[0]) for word in words))
            # Beside readable words, a number may well belong to them.
            first, last = words[0] if place else run[0], words[-1] if place < len(runs) - 1 else run[-1]
            yield _Stretch(number, offset + first.start(), offset + last.end(), is_sure, is_likely)

    def _stray_signs(self, text: str) -> int:
        """The signs of noise that neither a word with accents nor ordinary typography explains."""
        if not self._sign.search(text):
            return 0
        explained = {n for match in _WELL_WRITTEN.finditer(text) for n in range(*match.span())}
        return sum(sign.start() not in explained for sign in self._sign.finditer(text))

    def _is_odd(self, word: str) -> bool:
        return bool(_LETTER.search(_WELL_WRITTEN.sub("", word)) or self._sign.search(word))

    def _is_readable(self, word: str) -> bool:
        if any(2 * len(pack.letter.findall(word)) > len(_LETTER.findall(word)) for pack in self._victims):
            return True
        form = bare[1].lower() if (bare := _BARE_WORD.fullmatch(word)) else ""
        return len(form) > 1 and any(
            form in (pack.networks.encoder.vectors.ranks if len(form) >= _TELLING_WORD else pack.lexicon.common_words)
            for pack in self._others
        )
