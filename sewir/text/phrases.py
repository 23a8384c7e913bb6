"""Finds given phrases and numbers, whatever their spacing, letter case, accents and clitics."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, filterfalse
from typing import Generic, NamedTuple, TypeVar

from sewir.packs.lexicon import AffixSplit
from sewir.text.doc import Doc

_Value = TypeVar("_Value")

_LONG_NUMBER = 7  # in a shorter one the marks count: 18.47 is not 1847
_MOST_MARKS = 3
_BEGINNING = 4  # letters
_SENTENCE_MARKS = frozenset("።?!")


def word_key(word: str) -> str:
    word = word.casefold()
    if word.isalnum() and (word.isascii() or unicodedata.is_normalized("NFKD", word)):
        return word
    key = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))
    return word if key.isdigit() and len(key) < _LONG_NUMBER else key


def _is_plain(text: str) -> bool:
    return text.isascii() or (unicodedata.is_normalized("NFKD", text) and text == text.casefold())


def phrase_key(words: Iterable[str]) -> str:
    joined = "".join(words := list(words))
    return joined.lower() if joined.isascii() and joined.isalnum() else "".join(map(word_key, words))


class PhraseMatch(NamedTuple, Generic[_Value]):
    start: int
    end: int
    tokens: range
    value: _Value


class PhraseMatcher(Generic[_Value]):
    def __init__(self, values: dict[str, _Value]) -> None:
        """`values` has what is to be told of each phrase, under its `phrase_key`."""
        self._values = values
        self._keys = sorted(filter(None, values))

    def find(self, doc: Doc) -> Iterator[PhraseMatch[_Value]]:
        """The longest occurrence at each place."""
        if not self._keys:
            return
        beginnings = {key[:size] for key in self._keys for size in range(1, _BEGINNING + 1)}
        are_unlike_their_keys = {form for form in filterfalse(str.isalnum, doc.splits) if len(form) > 1}
        if not _is_plain("".join(doc.splits)):
            are_unlike_their_keys.update(filterfalse(_is_plain, doc.splits))
        likely = [
            (form, split)
            for form, splits in doc.splits.items()
            for split in splits
            if split.stem[:_BEGINNING] in beginnings or form in are_unlike_their_keys
        ]
        openings: dict[str, list[AffixSplit]] = defaultdict(list)
        for form, split in likely:
            if self._begins_one(word_key(split.stem)):
                openings[form].append(split)
        stop = 0
        for index in compress(count(), map(openings.__contains__, doc.forms)):
            if index >= stop:
                found = [one for split in openings[doc.forms[index]] for one in self._from(doc, index, split)]
                if found:
                    yield (longest := max(found, key=lambda one: one.end - one.start))
                    stop = longest.tokens.stop

    def _from(self, doc: Doc, first: int, opening: AffixSplit) -> Iterator[PhraseMatch[_Value]]:
        tokens, start = doc.tokens, doc.tokens.starts[first] + opening.prefix
        key, marks = word_key(opening.stem), 0
        if key in self._values:
            yield PhraseMatch(start, tokens.ends[first] - opening.suffix, range(first, first + 1), self._values[key])
        for index in range(first + 1, first + 1 if opening.suffix else len(doc.forms)):
            form = doc.forms[index]
            if not (word := word_key(form)):
                marks += 1
                if marks > _MOST_MARKS or form in _SENTENCE_MARKS:
                    return
                continue
            for split in doc.splits[form]:
                if (
                    not split.prefix
                    and (whole := key + (word if split.stem == form else word_key(split.stem))) in self._values
                ):
                    yield PhraseMatch(
                        start, tokens.ends[index] - split.suffix, range(first, index + 1), self._values[whole]
                    )
            key, marks = key + word, 0
            if not self._begins_one(key):
                return

    def _begins_one(self, beginning: str) -> bool:
        index = bisect_left(self._keys, beginning)
        return bool(beginning) and index < len(self._keys) and self._keys[index].startswith(beginning)
