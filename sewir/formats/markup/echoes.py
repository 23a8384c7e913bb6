"""Finds what was hidden in the text again in ids, selectors and code, which the models can't read."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from sewir.formats.source import Changes, Segment
from sewir.values import PERSON

WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|[\p{Lo}\p{M}]+|[0-9]+")

_MOST_WORDS = 12
_WIDEST_GAP = 2
_SHORTEST_NAME = 3
_SHORTEST_VALUE = 7


class Echoes:
    def __init__(self, segments: Sequence[Segment], changes: Changes) -> None:
        self._values: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._beginnings: set[str] = set()
        for segment, own in zip(segments, changes, strict=True):
            for change in own:
                # A site's address also begins those of its stylesheets.
                if not change.token.startswith("[URL"):
                    self._learn(segment.text[change.start : change.end], change.token.strip("[]"))

    def find(self, text: str, *, lone_names: bool) -> Iterator[tuple[int, int, str]]:
        """Each echo's span, and an identifier for it. In code, one word of a name is no echo: Mr White, `white`."""
        matches = list(WORD.finditer(text)) if self._values or self._names else []
        index = 0
        while index < len(matches):
            last, token = self._longest(matches, index)
            if token := token or (self._names.get(matches[index][0].lower(), "") if lone_names else ""):
                yield matches[index].start(), matches[last].end(), token.lower()
            index = last + 1

    def _learn(self, value: str, token: str) -> None:
        words = [word.lower() for word in WORD.findall(value)]
        if token.startswith(PERSON):
            for word in (word for word in words if len(word) >= _SHORTEST_NAME and word.isalpha()):
                self._names.setdefault(word, token)
        key = "".join(words)
        if len(key) >= _SHORTEST_VALUE and len(words) <= _MOST_WORDS and (len(words) > 1 or key.isdigit()):
            self._values.setdefault(key, token)
            self._beginnings.update(accumulate(words))

    def _longest(self, matches: Sequence[regex.Match[str]], first: int) -> tuple[int, str]:
        found, key = (first, ""), ""
        for index in range(first, min(first + _MOST_WORDS, len(matches))):
            key += matches[index][0].lower()
            is_apart = index > first and matches[index].start() - matches[index - 1].end() > _WIDEST_GAP
            if is_apart or key not in self._beginnings:
                break
            if key in self._values:
                found = index, self._values[key]
        return found
