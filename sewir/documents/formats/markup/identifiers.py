"""Finds values that were hidden in the text again in ids, selectors and code, which the models can't read."""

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
    """A matcher of hidden values in identifiers, such as `authorAbebeKebede` and `akebede`.

    `PhraseMatcher` can't do this: it compares the tokens of a routed `Doc`, and an identifier is a single token.
    Here words also end where the letter case changes, and a name may be a part of a word.
    """

    def __init__(self, segments: Sequence[Segment], changes: Changes) -> None:
        self._values: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._full_names: dict[str, str] = {}
        self._beginnings: set[str] = set()
        for segment, segment_changes in zip(segments, changes, strict=True):
            for change in segment_changes:
                # A site's address also begins those of its stylesheets.
                if not change.token.startswith("[URL"):
                    self._add(segment.text[change.start : change.end], change.identifier)

    def find(self, text: str, *, lone_names: bool) -> Iterator[tuple[int, int, str]]:
        """Yield the span of each hidden value in a text, with the identifier that replaces it.

        One word of a name counts only with `lone_names`: Mr White must not change a stylesheet's `white`.
        """
        matches = list(WORD.finditer(text)) if self._values or self._names else []
        index = 0
        while index < len(matches):
            last, identifier = self._longest_value(matches, index)
            if identifier := identifier or (self._person_in(matches[index][0].lower()) if lone_names else ""):
                yield matches[index].start(), matches[last].end(), identifier
            index = last + 1

    def _person_in(self, word: str) -> str:
        """Return the identifier for a word that is a name, or has a full name inside it: drabebekebede."""
        starts = range(len(word) - _FULL_NAME + 1) if self._full_names else ()
        inside = (self._full_names.get(word[start : start + _FULL_NAME]) for start in starts)
        return self._names.get(word) or next(filter(None, inside), "")

    def _add(self, value: str, identifier: str) -> None:
        for spelling in dict.fromkeys((value, _unaccented(value), _unaccented(value.translate(_UMLAUTS)))):
            self._add_words([word.lower() for word in WORD.findall(spelling)], identifier)

    def _add_words(self, words: list[str], identifier: str) -> None:
        if identifier.startswith(PERSON.lower()):
            names = [word for word in words if len(word) >= _SHORTEST_NAME and word.isalpha()]
            for name in (*names, *_account_names(words[:_MOST_NAMES])):
                self._names.setdefault(name, identifier)
            for first, second in permutations(names[:_MOST_NAMES], 2):
                # Letters from both names, which hardly any other word has.
                joint = (first + second)[max(len(first) - _FULL_NAME // 2, 0) :][:_FULL_NAME]
                self._full_names.setdefault(joint, identifier)
        key = "".join(words)
        if len(key) >= _SHORTEST_VALUE and len(words) <= _MOST_WORDS and (len(words) > 1 or key.isdigit()):
            self._values.setdefault(key, identifier)
            self._beginnings.update(accumulate(words))

    def _longest_value(self, matches: Sequence[regex.Match[str]], first: int) -> tuple[int, str]:
        """Return the last word and the identifier of the longest value that begins at a word, if one does."""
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


def _account_names(words: Sequence[str]) -> Iterator[str]:
    """Yield the ways in which an account joins two of a person's names: akebede, kebedea, kebedealmaz."""
    for name, other in permutations(words, 2):
        if len(name) >= _SHORTEST_JOINED and name.isascii():
            yield from (other[0] + name, name + other[0], other + name, name + other)
