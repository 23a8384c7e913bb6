"""Finds what was hidden in the text again in ids, selectors and code, which the models can't read."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations

import regex

from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import PERSON

WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|[\p{Lo}\p{M}]+|[0-9]+")

_MOST_WORDS = 32  # as many as a UUID can have
_WIDEST_GAP = 2
_SHORTEST_NAME = 3
_SHORTEST_VALUE = 7
_SHORTEST_JOINED = 5  # or Tom Able would be in every "table"
_MOST_NAMES = 4
_FULL_NAME = 8  # the letters by which two joined names are known inside a longer word
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})


class IdentifierMatcher:
    def __init__(self, segments: Sequence[Segment], changes: Changes) -> None:
        self._values: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._full_names: dict[str, str] = {}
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
            if token := token or (self._person_in(matches[index][0].lower()) if lone_names else ""):
                yield matches[index].start(), matches[last].end(), token.lower()
            index = last + 1

    def _person_in(self, word: str) -> str:
        """Return the identifier for a word that is a name, or has a full name inside it: drabebekebede."""
        starts = range(len(word) - _FULL_NAME + 1) if self._full_names else ()
        inside = (self._full_names.get(word[start : start + _FULL_NAME]) for start in starts)
        return self._names.get(word) or next(filter(None, inside), "")

    def _learn(self, value: str, token: str) -> None:
        for spelling in dict.fromkeys((value, _unaccented(value), _unaccented(value.translate(_UMLAUTS)))):
            self._learn_words([word.lower() for word in WORD.findall(spelling)], token)

    def _learn_words(self, words: list[str], token: str) -> None:
        if token.startswith(PERSON):
            names = [word for word in words if len(word) >= _SHORTEST_NAME and word.isalpha()]
            for name in (*names, *_accounts(words[:_MOST_NAMES])):
                self._names.setdefault(name, token)
            for first, second in permutations(names[:_MOST_NAMES], 2):
                # Letters from both names, which hardly any other word has.
                joint = (first + second)[max(len(first) - _FULL_NAME // 2, 0) :][:_FULL_NAME]
                self._full_names.setdefault(joint, token)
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


def _unaccented(text: str) -> str:
    return text if text.isascii() else regex.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _accounts(words: Sequence[str]) -> Iterator[str]:
    """Yield the ways in which an account joins two of a person's names: akebede, kebedea, kebedealmaz."""
    for name, other in permutations(words, 2):
        if len(name) >= _SHORTEST_JOINED and name.isascii():
            yield from (other[0] + name, name + other[0], other + name, name + other)
