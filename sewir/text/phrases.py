"""Finds given phrases and numbers in a document, whatever their spacing, letter case, accents and clitics."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

from sewir.packs.lexicon import AffixSplit
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.keys import OPENING, word_key

_Value = TypeVar("_Value")
NextWord = tuple[int, str, Sequence[str]]
"""A token, its key, and the key of each of its splits."""

_MOST_MARKS = 3
_WHOLE = AffixSplit(0, "", 0)  # as every word's first split
_SENTENCE_MARKS = frozenset(f"?!{REGION.full_stops}")


class PhraseMatch(NamedTuple, Generic[_Value]):
    """An occurrence of a phrase, without the clitics around it."""

    start: int
    end: int
    tokens: range
    value: _Value


class PhraseMatcher(Generic[_Value]):
    """A set of phrases to search for. A search takes time by the size of the document, not by that of the set."""

    def __init__(self, values: dict[str, _Value]) -> None:
        """`values` has what is to be told of each phrase, under its `phrase_key`."""
        self._values = values
        self._keys = sorted(filter(None, values))
        heads = {key[:OPENING] for key in self._keys}
        self._openings = {head[:size] for head in heads for size in range(1, OPENING + 1)}

    def add(self, key: str, value: _Value) -> None:
        """Add a phrase under its `phrase_key`, or give it another value."""
        if key and key not in self._values:
            insort(self._keys, key)
            self._openings.update(key[:size] for size in range(1, OPENING + 1))
        self._values[key] = value

    def extensible_keys(self) -> set[str]:
        """Return the keys with which a longer key begins."""
        return set(compress(self._keys, map(str.startswith, self._keys[1:], self._keys)))

    def find(self, doc: Doc, known: Sequence[int] = ()) -> Iterator[PhraseMatch[_Value]]:
        """Yield the longest occurrence at each place, in order.

        Where the caller knows the longest one that begins with a whole token, `known` has its stop under that token's
        index, and elsewhere 0. Such an occurrence may be left out.
        """
        if not self._keys:
            return
        first_words: dict[int, list[tuple[int, str]]] = {}
        for word in dict.fromkeys(doc.words_with(doc.vocabulary.openings, self._openings)):
            for place, key in enumerate(doc.word_keys(word)):
                if self._begins_a_key(key):
                    first_words.setdefault(word, []).append((place, key))
        stop = 0
        for index, word in doc.tokens_of(first_words):
            if index < stop:
                continue
            if known and known[index] and len(first_words[word]) == 1:
                stop = known[index]
            else:
                longest: PhraseMatch[_Value] | None = None
                for place, key in first_words[word]:
                    for match in self._from(doc, index, doc.word_splits(word)[place] if place else _WHOLE, key):
                        if not longest or match.end - match.start > longest.end - longest.start:
                            longest = match
                if longest:
                    yield longest
                    stop = longest.tokens.stop

    def _from(self, doc: Doc, first: int, opening: AffixSplit, key: str) -> Iterator[PhraseMatch[_Value]]:
        """Yield the occurrences that begin with one split of a token, whose stem has the `key`."""
        values, ends, start, words = self._values, doc.tokens.ends, doc.tokens.starts[first] + opening.prefix, [first]
        if key in values:
            yield PhraseMatch(start, ends[first] - opening.suffix, range(first, first + 1), values[key])
        while not opening.suffix and (following := self._next_word(doc, start, words, key)):
            index, whole, keys = following
            for place, last in enumerate(keys):
                if key + last in values and not (split := self._splits(doc, index)[place] if place else _WHOLE).prefix:
                    yield PhraseMatch(start, ends[index] - split.suffix, range(first, index + 1), values[key + last])
            key += whole
            words.append(index)

    def _next_word(self, doc: Doc, start: int, words: list[int], key: str) -> NextWord | None:
        """Return the word that may continue a phrase, given where it starts, its tokens without marks and its key."""
        if len(words) == 1 or self._begins_a_key(key):
            for index in range(words[-1] + 1, min(words[-1] + _MOST_MARKS + 2, len(doc.forms))):
                keys, form = doc.word_keys(doc.ids.item(index)), doc.common_forms[index]
                if whole := keys[0] if form is doc.forms[index] else word_key(form):
                    return index, whole, keys
                if form in _SENTENCE_MARKS:
                    break
        return None

    def _splits(self, doc: Doc, index: int) -> list[AffixSplit]:
        return doc.splits(index)

    def _begins_a_key(self, beginning: str) -> bool:
        index = bisect_left(self._keys, beginning)
        return bool(beginning) and index < len(self._keys) and self._keys[index].startswith(beginning)
