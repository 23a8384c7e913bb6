"""Normalizes a text for the detectors, and keeps the way back to the original's offsets."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from sewir.tokenize.damaged_fonts import ShiftMender, StandInMender, repairer
from sewir.tokenize.escapes import FILLER, decode
from sewir.tokenize.script import Script

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]")
# İ is the one letter whose lower case is longer than itself.
_ALWAYS_FOLDED = dict(zip("’‘ʼ‐‑‒−\v\f\x85\u2028\u2029\x00İ", "'''----\n\n\n\n\n I", strict=True))
_ACCENTED = regex.compile(r"\p{L}\p{Mn}{1,4}")
_ACCENT = regex.compile(r"\p{Mn}")
_CLASS = regex.compile(r"\\.|\[(?:\\.|[^\]\\])+\]")
_RANGE = regex.compile(r"(\P{ASCII})-(\P{ASCII})")
_LONE_RETURN = regex.compile(r"\r(?!\n)")


@dataclass(frozen=True, slots=True)
class View:
    """A text as the detectors read it, with the maps between its offsets and the original's."""

    text: str = field(repr=False)
    common: str = field(repr=False)
    """The text with the letter folds of all packs. It differs only where packs share a script."""
    unfolded: str = field(repr=False)
    """The text before any letter was folded."""
    dropped: list[int]
    """For each invisible character, the offset in the view before which it stood."""
    tails: dict[int, int]
    """Where in the original the rest of a character begins and ends: its accent, or what follows the % of %40."""
    wholes: list[tuple[int, int]]
    """The original's spans of which no part can be changed alone."""
    rivals: tuple[str, ...] = field(default=(), repr=False)
    """Of a damaged text, the other ways to read it, letter for letter."""
    added: Sequence[int] = field(default=(), repr=False)
    """The original's offsets before which the view has a line end of its own. `tails` count these too."""

    def offset(self, original: int) -> int:
        """Return where an offset of the original text lies in the view."""
        original += bisect_right(self.added, original)
        if not self.dropped:
            return original
        return original - bisect_left(range(len(self.dropped)), original, key=lambda n: self.dropped[n] + n)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Return where a span of the view lies in the original text."""
        if not (self.dropped or self.tails or self.added):
            return start, end
        end += bisect_right(self.dropped, end - 1)
        while end in self.tails:
            end = self.tails[end]
        start += bisect_right(self.dropped, start)
        return (_without(self.added, start), _without(self.added, end)) if self.added else (start, end)

    def original(self, text: str, start: int, end: int) -> str:
        """Return a span as it is written in the original `text`."""
        return text[slice(*self.original_span(start, end))] if start < end else ""

    def spliced(self, text: str, start: int, end: int, changes: Iterable[tuple[int, int, str]]) -> str:
        """Return a span as it is written in the original `text`, with some of its parts changed."""
        pieces = []
        for first, last, new in sorted(changes):
            pieces += [self.original(text, start, first), new]
            start = last
        return "".join(pieces) + self.original(text, start, end)


class Normalizer:
    """Reads through escapes, mends damaged fonts, and folds the letters that sound alike into one.

    It works letter for letter and keeps letter case. Only invisible characters, accents and escapes shift offsets.
    """

    def __init__(self, scripts: Iterable[Script]) -> None:
        self._letters: dict[str, str] = dict(_ALWAYS_FOLDED)
        self._repairs = []
        self._menders: list[StandInMender | ShiftMender] = []
        for script in scripts:
            for letters, readings in script.folds.items():
                self._letters.update(zip(letters, readings, strict=True))
            self._repairs += [repairer(repair) for repair in script.repairs]
            if script.stand_ins:
                self._menders.append(StandInMender(script.stand_ins))
            if script.shifts:
                self._menders.append(ShiftMender(script.shifts, script.word))
        self._foldable = re.compile(f"[{re.escape(''.join(self._letters))}]")

    def view(self, text: str, gaps: Iterable[tuple[int, int, str]] = (), *, mend: bool = True) -> View:
        """Normalize a text. Each of the sorted `gaps`, such as the comma between two cells, reads as its white space.

        Without `mend`, a damaged font's letters stay as they are. How they are mended depends on the whole text.
        """
        text, added = _parted(text, gaps)
        text, tails, wholes = decode(text)
        wholes = [(_without(added, start), _without(added, end)) for start, end in wholes]
        characters = set(text)
        if _ACCENT.search("".join(characters)):
            composed = _ACCENTED.sub(lambda match: _composed(match[0]), text)
            tails |= {mark.start(): mark.end() for mark in _ACCENT.finditer(text) if composed[mark.start()] == FILLER}
            text, characters = composed, set(composed)
        dropped = []
        if _INVISIBLE.search("".join(characters)):
            dropped = [match.start() - n for n, match in enumerate(_INVISIBLE.finditer(text))]
            text = _INVISIBLE.sub("", text)
        if plain := {ord(c): reading for c in characters if c > "\x7f" and (reading := _plain_form(c)) != c}:
            text = text.translate(plain)
        if "\r" in characters:
            text = _LONE_RETURN.sub("\n", text)
        for repair in self._repairs:
            text = repair(text)
        readings = [text]
        for mender in self._menders:
            if mend and not mender.signs.isdisjoint(characters):
                readings[:0] = mender.readings(readings[0])
        text, *rivals = map(self.letters, dict.fromkeys(readings))
        return View(text, text, readings[0], dropped, tails, wholes, tuple(rivals), added)

    def letters(self, text: str) -> str:
        """Fold the letters of a text and change nothing else, as for a word list."""
        return self._foldable.sub(lambda match: self._letters[match[0]], text)

    def expression(self, source: str) -> str:
        """Fold the letters of a regular expression. A range such as [ለ-ሐ] keeps its ends and gains their folds."""
        return self.letters(_CLASS.sub(lambda match: _RANGE.sub(self._widened, match[0]), source))

    def _widened(self, match: regex.Match[str]) -> str:
        first, last = match.groups()
        readings = {reading for letter, reading in self._letters.items() if first <= letter <= last}
        gained = "".join(sorted(reading for reading in readings if not first <= reading <= last))
        return rf"\U{ord(first):08x}-\U{ord(last):08x}{regex.escape(gained)}"


def is_plain(text: str) -> bool:
    """Tell whether a text is in lower case, and has no letter that Unicode can take apart, such as é or ﬁ."""
    return text == text.casefold() and (text.isascii() or unicodedata.is_normalized("NFKD", text))


def _parted(text: str, gaps: Iterable[tuple[int, int, str]]) -> tuple[str, list[int]]:
    """Return the text with its reading in each gap, and the ends of the gaps that were too short for it."""
    pieces, added, position = [], [], 0
    for start, end, reading in gaps:
        pieces += [text[position:start], reading.ljust(end - start, FILLER)]
        added += [end] * (len(reading) - (end - start))
        position = end
    return "".join(pieces) + text[position:], added


def _without(added: Sequence[int], offset: int) -> int:
    """Return an offset as it was before characters were added."""
    return offset - bisect_left(range(len(added)), offset, key=lambda n: added[n] + n)


def _composed(letter_and_accents: str) -> str:
    """Return one letter, with an invisible character in each accent's place. macOS writes é as e and an accent."""
    letter = unicodedata.normalize("NFC", letter_and_accents)
    return letter.ljust(len(letter_and_accents), FILLER) if len(letter) == 1 else letter_and_accents


@lru_cache(maxsize=4096)
def _plain_form(character: str) -> str:
    """Return the plain form of a no-break space, a full-width or styled letter, or another script's digit."""
    if "\ud800" <= character <= "\udfff":
        return "\ufffd"
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    form = unicodedata.normalize("NFKC", character)
    return form if len(form) == 1 and not character.isdigit() else character
