"""Reads a batch of texts once for all patterns, to find their cue words and the numbers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from string import ascii_lowercase

from ahocorasick import Automaton

from sewir.region import REGION
from sewir.text.spans import Span

REACH = 32
"""How many characters on each side of a cue or a number are searched."""
BORDER = "\0"
"""What separates the texts of a batch. No normalized text has this character."""

_DIGIT = f"0-9{REGION.numerals}"
_NUMBER = re.compile(f"[{_DIGIT}](?:[^{_DIGIT}{BORDER}]{{0,4}}+[{_DIGIT}])*+")
_CONTEXT = 3  # characters on each side of a number that are part of its outline
_GAP = BORDER * _CONTEXT


def cues_of(phrase: str) -> list[str]:
    """Return the cues that find a phrase in lower case, however its words are spaced.

    A cue counts wherever it stands. One between spaces counts only as a whole word.
    """
    first, *others = phrase.split()
    return [f"{first}{others[0]}", f"{first} {others[0]}", f"{first}  "] if others else [f" {first} "]


class CueFinder:
    """Finds cues in one pass. Without `whole_words`, for labels that may carry clitics, letters may touch any cue."""

    def __init__(self, cues: Iterable[str], *, whole_words: bool) -> None:
        self._letters = frozenset(ascii_lowercase if whole_words else "")
        self._automaton = Automaton()
        for cue in (cues := frozenset(cues)):
            string = cue.strip() if cue[0] == " " else cue
            self._automaton.add_word(string, (len(string) - 1, string in cues and string, f" {string} " in cues))
        self._automaton.make_automaton()

    def find(self, text: str) -> dict[str, list[Span]]:
        """Return where each cue stands in a text that begins and ends with a `BORDER`."""
        found, letters = defaultdict(list), self._letters
        text = text.lower().replace("\n", " ").replace("\t", " ").replace("\r", " ")
        for last, (size, string, is_word) in self._automaton.iter(text) if len(self._automaton) else ():
            if string:
                found[string].append((last - size, last + 1))
            if is_word and text[last + 1] not in letters and text[last - size - 1] not in letters:
                found[f" {text[last - size : last + 1]} "].append((last - size, last + 1))
        return found


class _OutlineTable(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        letter = "A" if character.isupper() else "a" if character.islower() else "x"
        self[point] = letter if character.isalpha() else character
        return self[point]


_OUTLINE = _OutlineTable({ord(BORDER): "\n"} | dict.fromkeys(map(ord, f"0123456789{REGION.numerals}"), "0"))


class BatchScan:
    """The cues and the numbers of some texts, at their offsets in the `joined` text.

    A number is a run of digits with at most four other characters between any two. Its outline takes in three
    characters on each side, and has `0` for a digit and `A`, `a` or `x` for a capital, a small or a caseless letter:
    "on 05/11/2012. He" has the outline `aa 00/00/0000. A`. Beyond its ends, a text reads as line breaks.
    """

    def __init__(self, texts: Sequence[str], finder: CueFinder) -> None:
        self.texts = texts
        self.joined = joined = _GAP.join(["", *texts, ""])
        self.starts = list(accumulate((len(text) + _CONTEXT for text in texts), initial=_CONTEXT))
        """The offset of each text, and that of a further one."""
        self.cues = finder.find(joined)
        self.numbers: dict[str, list[Span]] = defaultdict(list)
        """The numbers that have each outline."""
        for start, end in map(re.Match.span, _NUMBER.finditer(joined)):
            self.numbers[joined[start - _CONTEXT : end + _CONTEXT].translate(_OUTLINE)].append((start, end))
        self.values: dict[str, list[Span]] = {}
        """What each search has found, so that a birth date and a date share one."""
        self._with_digits: dict[int, tuple[list[int], list[int]]] = {}

    def spans_of(self, cues: frozenset[str]) -> list[Span]:
        """Return where any of some cues stand, in no order."""
        return [span for cue in cues.intersection(self.cues) for span in self.cues[cue]]

    def text_at(self, offset: int) -> tuple[str, int]:
        """Return the text in which an offset lies, and that text's own offset."""
        index = bisect_right(self.starts, offset) - 1
        return self.texts[index], self.starts[index]

    def indexes_of(self, spans: Iterable[Span]) -> set[int]:
        """Return the indexes of the texts in which some spans lie."""
        starts = self.starts
        return {bisect_right(starts, start) - 1 for start, _ in spans}

    def whole(self, index: int) -> Span:
        """Return the span of one of the texts."""
        return self.starts[index], self.starts[index + 1] - _CONTEXT

    def windows(self, anchors: Iterable[Span]) -> list[Span]:
        """Return what is within reach of some anchors and in the same text, sorted and disjoint."""
        windows: list[Span] = []
        first, last, reached = 0, -1, -1
        for start, end in sorted(anchors):
            if start > last:
                first, last = self.whole(bisect_right(self.starts, start) - 1)
            start, end = start - REACH if start - REACH > first else first, end + REACH if end + REACH < last else last
            if start > reached:
                windows.append((start, reached := end))
            elif end > reached:
                windows[-1] = windows[-1][0], (reached := end)
        return windows

    def near_numbers(self, spans: Iterable[Span], least_digits: int) -> list[Span]:
        """Return those spans that are within reach of a number with enough digits in the same text."""
        if least_digits not in self._with_digits:
            outlines = [outline for outline in self.numbers if outline.count("0") >= least_digits]
            numbers = sorted(span for outline in outlines for span in self.numbers[outline])
            self._with_digits[least_digits] = [start for start, _ in numbers], [end for _, end in numbers]
        starts, ends = self._with_digits[least_digits]
        near = []
        for start, end in spans:
            index = bisect_right(ends, start)
            if (index and ends[index - 1] > start - REACH and BORDER not in self.joined[ends[index - 1] : start]) or (
                index < len(ends) and starts[index] < end + REACH and BORDER not in self.joined[end : starts[index]]
            ):
                near.append((start, end))
        return near
