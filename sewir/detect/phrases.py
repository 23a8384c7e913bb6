"""Finds given phrases and numbers, whatever their spacing, letter case, accents and clitics."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, filterfalse
from typing import Generic, NamedTuple, TypeVar

from sewir.packs.lexicon import Cut
from sewir.route.document import Document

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


class Occurrence(NamedTuple, Generic[_Value]):
    start: int
    end: int
    tokens: range
    value: _Value


class Phrases(Generic[_Value]):
    def __init__(self, values: dict[str, _Value]) -> None:
        """`values` has what is to be told of each phrase, under its `phrase_key`."""
        self._values = values
        self._keys = sorted(filter(None, values))

    def find(self, document: Document) -> Iterator[Occurrence[_Value]]:
        """The longest occurrence at each place."""
        if not self._keys:
            return
        beginnings = {key[:size] for key in self._keys for size in range(1, _BEGINNING + 1)}
        are_unlike_their_keys = {form for form in filterfalse(str.isalnum, document.cuts) if len(form) > 1}
        if not _is_plain("".join(document.cuts)):
            are_unlike_their_keys.update(filterfalse(_is_plain, document.cuts))
        likely = [
            (form, cut)
            for form, cuts in document.cuts.items()
            for cut in cuts
            if cut.stem[:_BEGINNING] in beginnings or form in are_unlike_their_keys
        ]
        openings: dict[str, list[Cut]] = defaultdict(list)
        for form, cut in likely:
            if self._begins_one(word_key(cut.stem)):
                openings[form].append(cut)
        stop = 0
        for index in compress(count(), map(openings.__contains__, document.forms)):
            if index >= stop:
                found = [one for cut in openings[document.forms[index]] for one in self._from(document, index, cut)]
                if found:
                    yield (longest := max(found, key=lambda one: one.end - one.start))
                    stop = longest.tokens.stop

    def _from(self, document: Document, first: int, opening: Cut) -> Iterator[Occurrence[_Value]]:
        tokens, start = document.tokens, document.tokens.starts[first] + opening.prefix
        key, marks = word_key(opening.stem), 0
        if key in self._values:
            yield Occurrence(start, tokens.ends[first] - opening.suffix, range(first, first + 1), self._values[key])
        for index in range(first + 1, first + 1 if opening.suffix else len(document.forms)):
            form = document.forms[index]
            if not (word := word_key(form)):
                marks += 1
                if marks > _MOST_MARKS or form in _SENTENCE_MARKS:
                    return
                continue
            for cut in document.cuts[form]:
                if (
                    not cut.prefix
                    and (whole := key + (word if cut.stem == form else word_key(cut.stem))) in self._values
                ):
                    yield Occurrence(
                        start, tokens.ends[index] - cut.suffix, range(first, index + 1), self._values[whole]
                    )
            key, marks = key + word, 0
            if not self._begins_one(key):
                return

    def _begins_one(self, beginning: str) -> bool:
        index = bisect_left(self._keys, beginning)
        return bool(beginning) and index < len(self._keys) and self._keys[index].startswith(beginning)
