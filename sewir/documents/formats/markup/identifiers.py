"""Finds values that were hidden in the text again in ids, selectors and code, which the models can't read."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, permutations

import regex

from sewir.packs.pack import Pack, packs_declaring
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import AUTO, Router
from sewir.values import PERSON

WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|[\p{Lo}\p{M}]+|[0-9]+")

_MOST_WORDS = 32  # as many as a UUID can have
_WIDEST_GAP = 2
_BATCH = 2_000  # texts
_SHORTEST_NAME = 3
_SHORTEST_VALUE = 7
_SHORTEST_JOINED = 5  # or Tom Able would be in every "table"
_MOST_NAMES = 4
_FULL_NAME = 8  # the letters by which two joined names are known inside a longer word
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})

Code = tuple[str, bool]
"""A text to search, and whether one word of a name counts in it. Mr White must not change a stylesheet's `white`."""
Found = tuple[int, int, str]
"""The span of a hidden value, with the identifier that replaces it."""


class IdentifierMatcher:
    """A matcher of hidden values in identifiers, such as `authorAbebeKebede` and `akebede`.

    Identifiers are split into words, in which `PhraseMatcher` finds the values. A single word may also be a name.
    """

    def __init__(self, segments: Sequence[Segment], changes: Changes, packs: tuple[Pack, ...]) -> None:
        self._router = _router_of(packs)
        self._values: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._full_names: dict[str, str] = {}
        hidden = (
            (segment.text[change.start : change.end], change.identifier)
            for segment, segment_changes in zip(segments, changes, strict=True)
            for change in segment_changes
            if not change.token.startswith("[URL")  # a site's address also begins those of its stylesheets
        )
        for value, identifier in dict.fromkeys(hidden):
            for spelling in dict.fromkeys((value, _unaccented(value), _unaccented(value.translate(_UMLAUTS)))):
                self._add([word.lower() for word in WORD.findall(spelling)], identifier)
        self._matcher = PhraseMatcher(self._values)

    def find(self, code: Iterable[Code]) -> dict[Code, list[Found]]:
        """Return the hidden values in each of some texts."""
        found: dict[Code, list[Found]] = {entry: [] for entry in code}
        entries = list(found) if self._values or self._names else []
        for first in range(0, len(entries), _BATCH):
            words = [(entry, word) for entry in entries[first : first + _BATCH] for word in WORD.finditer(entry[0])]
            taken = set[int]()
            for indexes, value in self._values_in([word for _, word in words]) if words and self._values else ():
                found[words[indexes[0]][0]].append(value)
                taken.update(indexes)
            for index, (entry, word) in enumerate(words):
                if entry[1] and index not in taken and (identifier := self._person_in(word[0].lower())):
                    found[entry].append((*word.span(), identifier))
        return found

    def _values_in(self, words: list[regex.Match[str]]) -> Iterator[tuple[range, Found]]:
        """Yield each value with the indexes of its words. A "!" parts the words that no value may join."""
        are_near = (0 <= b.start() - a.end() <= _WIDEST_GAP and a.string is b.string for a, b in pairwise(words))
        pieces = [word[0] + (" " if is_near else " ! ") for word, is_near in zip(words, [*are_near, True], strict=True)]
        starts = list(accumulate(map(len, pieces), initial=0))
        doc = self._router.route("".join(pieces), refuse=False)
        for match in self._matcher.find(doc):
            start, end = doc.view.original_span(match.start, match.end)
            first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1
            start, end = words[first].start() + start - starts[first], words[last].start() + end - starts[last]
            yield range(first, last + 1), (start, end, match.value)

    def _person_in(self, word: str) -> str:
        """Return the identifier for a word that is a name, or has a full name inside it: drabebekebede."""
        starts = range(len(word) - _FULL_NAME + 1) if self._full_names else ()
        inside = (self._full_names.get(word[start : start + _FULL_NAME]) for start in starts)
        return self._names.get(word) or next(filter(None, inside), "")

    def _add(self, words: list[str], identifier: str) -> None:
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
            self._values.setdefault(phrase_key(self._router.tokenizer.words(" ".join(words))), identifier)


@lru_cache(maxsize=4)
def _router_of(packs: tuple[Pack, ...]) -> Router:
    return Router({pack.code: pack for pack in packs_declaring(bool, packs)}, AUTO)


def _unaccented(text: str) -> str:
    return text if text.isascii() else regex.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _account_names(words: Sequence[str]) -> Iterator[str]:
    """Yield the ways in which an account joins two of a person's names: akebede, kebedea, kebedealmaz."""
    for name, other in permutations(words, 2):
        if len(name) >= _SHORTEST_JOINED and name.isascii():
            yield from (other[0] + name, name + other[0], other + name, name + other)
