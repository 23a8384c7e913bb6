"""One text, with what several patterns would each work out: where its numbers and their cue words stand."""

import re
import time
from collections import defaultdict
from collections.abc import Hashable, Iterable

import regex
from ahocorasick import Automaton

from sewir.text.spans import Span, SpanSet

_REACH = 32
_NUMBER = re.compile(r"[0-9፩-፼](?:[^0-9፩-፼]{0,4}+[0-9፩-፼])*+")


class Cues:
    """Strings in lower case, all of which are found in one pass."""

    def __init__(self, words: Iterable[str]) -> None:
        self._automaton = Automaton()
        for word in words:
            self._automaton.add_word(word, word)
        self._automaton.make_automaton()

    def places(self, lower: str) -> dict[str, list[int]]:
        places = defaultdict(list)
        for last, word in self._automaton.iter(lower) if len(self._automaton) else ():
            places[word].append(last + 1 - len(word))
        return dict(places)


class Search:
    def __init__(self, text: str, cues: Cues, timeout: float | None = None) -> None:
        self.text, self.lower = text, text.lower()
        self._deadline = None if timeout is None else time.thread_time() + timeout
        self.places = cues.places(self.lower)
        self.cues = frozenset(self.places)
        self._numbers = [(match.span(), sum(map(str.isnumeric, match[0]))) for match in _NUMBER.finditer(text)]
        """Digits with no more than four other characters between any two, and how many they are."""
        self.most_digits = max((size for _, size in self._numbers), default=0)
        self.values: dict[Hashable, list[Span]] = {}
        """A birth date is looked for as any date is."""
        self._stretches: dict[Hashable, SpanSet] = {}

    @property
    def timeout(self) -> float | None:
        """What is left for all patterns and all their matches together."""
        if self._deadline is None:
            return None
        if (left := self._deadline - time.thread_time()) <= 0:
            raise TimeoutError
        return left

    def stretches(self, landmark: regex.Pattern[str] | None, words: tuple[str, ...], digits: int) -> Iterable[Span]:
        """What lies near a landmark or one of the words, and near a number of so many digits; each if given."""
        if not (landmark or words):
            return self._near_numbers(digits) if digits else [(0, len(self.text))]
        if (key := (landmark, words, digits)) not in self._stretches:
            spans = [(start, start + len(word)) for word in words for start in self.places.get(word, ())]
            spans += [match.span() for match in landmark.finditer(self.text, timeout=self.timeout)] if landmark else []
            if spans and digits:
                numbers = self._near_numbers(digits)
                spans = [span for span in spans if numbers.touches(*span)]
            self._stretches[key] = self._near(spans)
        return self._stretches[key]

    def _near_numbers(self, digits: int) -> SpanSet:
        if digits not in self._stretches:
            self._stretches[digits] = self._near([span for span, size in self._numbers if size >= digits])
        return self._stretches[digits]

    def _near(self, spans: list[Span]) -> SpanSet:
        size = len(self.text)
        return SpanSet([(max(start - _REACH, 0), min(end + _REACH, size)) for start, end in spans])
