"""Finds given phrases and numbers in a document, whatever their spacing, letter case, accents and clitics."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

from sewir.packs.lexicon import AffixSplit
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.keys import OPENING, word_key

_Value = TypeVar("_Value")

_MOST_MARKS = 3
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
        self._openings = {key[:size] for key in self._keys for size in range(1, OPENING + 1)}

    def add(self, key: str, value: _Value) -> None:
        """Add a phrase under its `phrase_key`, or give it another value."""
        if key and key not in self._values:
            insort(self._keys, key)
            self._openings.update(key[:size] for size in range(1, OPENING + 1))
        self._values[key] = value

    def find(self, doc: Doc) -> Iterator[PhraseMatch[_Value]]:
        """Yield the longest occurrence at each place, in order."""
        if not self._keys:
            return
        first_words = {
            word: splits
            for word in doc.words_with(doc.vocabulary.openings, self._openings)
            if (splits := [split for split in doc.word_splits(word) if self._begins_a_key(word_key(split.stem))])
        }
        stop = 0
        for index, word in doc.tokens_of(first_words):
            if index >= stop and (found := [m for split in first_words[word] for m in self._from(doc, index, split)]):
                yield (longest := max(found, key=lambda match: match.end - match.start))
                stop = longest.tokens.stop

    def _from(self, doc: Doc, first: int, opening: AffixSplit) -> Iterator[PhraseMatch[_Value]]:
        """Yield the occurrences that begin with one split of a token."""
        ends, start = doc.tokens.ends, doc.tokens.starts[first] + opening.prefix
        key, marks = word_key(opening.stem), 0
        if key in self._values:
            yield PhraseMatch(start, ends[first] - opening.suffix, range(first, first + 1), self._values[key])
        for index in range(first + 1, first + 1 if opening.suffix else len(ends)):
            form = doc.common_forms[index]
            if not (word := word_key(form)):
                marks += 1
                if marks > _MOST_MARKS or form in _SENTENCE_MARKS:
                    return
                continue
            for prefix, stem, suffix in doc.splits(index):
                if not prefix and (whole := key + (word if stem == form else word_key(stem))) in self._values:
                    yield PhraseMatch(start, ends[index] - suffix, range(first, index + 1), self._values[whole])
            key, marks = key + word, 0
            if not self._begins_a_key(key):
                return

    def _begins_a_key(self, beginning: str) -> bool:
        index = bisect_left(self._keys, beginning)
        return bool(beginning) and index < len(self._keys) and self._keys[index].startswith(beginning)
