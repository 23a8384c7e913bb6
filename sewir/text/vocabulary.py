"""The distinct words of a batch of documents. A `Doc` holds its tokens as ids into these arrays."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, islice, repeat
from operator import attrgetter
from string import punctuation
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Indexes
from sewir.models.language_id import MOST_EVIDENCE, language_identifier
from sewir.models.word_cache import WordCache
from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.text.keys import OPENING, word_keys

_MANY_WORDS = 20_000
_MARKS = frozenset(punctuation)

Keys = tuple[str, ...]
"""One string for each of a word's splits."""


class Vocabulary:
    """Words as they are written, each with the pack that reads it, and what the stages need to know of them.

    Every list and array has a row for each id. It is computed on first use, for all words at once.
    """

    def __init__(self, words: list[str], packs: list[Pack | None]) -> None:
        """Take the words and their packs. A number, a mark or a word in an uncovered script has none."""
        self.words, self.packs = words, packs
        self.forms = list(map(str.lower, words))
        """The words in lower case."""
        if len(words) > _MANY_WORDS:  # most are in lower case already, and need no second string
            self.forms = [word if word == form else form for word, form in zip(words, self.forms, strict=True)]
        self.distinct_packs = list(dict.fromkeys([None, *packs]))
        self.pack_numbers = np.fromiter(map(self.distinct_packs.index, packs), np.int8, len(packs))
        """The place of each word's pack in `distinct_packs`."""
        self._sounds: dict[Pack, list[Keys]] = {}
        self._splits: dict[int, list[AffixSplit]] = {}

    def __repr__(self) -> str:
        return f"Vocabulary({len(self.words)} words)"

    def splits(self, word: int) -> list[AffixSplit]:
        """Return the ways to read a word as clitics around a stem, the whole word first."""
        if not (splits := self._splits.get(word)):
            pack, form = self.packs[word], self.forms[word]
            splits = self._splits[word] = pack.lexicon.splits(form) if pack else [AffixSplit(0, form, 0)]
        return splits

    @cached_property
    def is_everyday(self) -> list[bool]:
        """Whether each word, as it is written, is mostly no name."""
        return self._column(_PackWords.is_everyday)

    @cached_property
    def stems(self) -> list[Keys]:
        """The stems of each word's splits."""
        return self._column(attrgetter("stems"))

    @cached_property
    def name_stems(self) -> list[str]:
        """The one stem that each word most likely has if it is a name."""
        return self._column(_PackWords.name_stems)

    @cached_property
    def keys(self) -> list[Keys]:
        """The `word_key` of each stem."""
        return self._column(attrgetter("keys"))

    @cached_property
    def openings(self) -> list[Keys]:
        """How each of the `keys` begins. The phrase matcher picks its candidates by these."""
        return self._column(_PackWords.openings)

    @cached_property
    def name_keys(self) -> list[Keys]:
        """The key that each stem has as a part of a name, made equal for the name's variants."""
        return self._column(_PackWords.name_keys)

    def name_sounds(self, pack: Pack) -> list[Keys]:
        """Return the key under which each stem of one pack's words matches a name in another language."""
        if pack not in self._sounds:
            self._sounds[pack] = self._column(lambda words: words.name_sounds(pack))
        return self._sounds[pack]

    def language_scores(self, packs: Iterable[Pack]) -> NDArray[np.float32]:
        """Return what each word of some packs says for each language, and zeros for the other words."""
        scores = np.zeros((len(self.words), len(language_identifier().languages)), np.float32)
        for pack in packs:
            words = self._by_pack[pack]
            scores[words.ids] = words.language_scores(pack)
        return scores

    @cached_property
    def _by_pack(self) -> dict[Pack | None, "_PackWords"]:
        ids = (np.flatnonzero(self.pack_numbers == number) for number in range(len(self.distinct_packs)))
        return {
            pack: _PackWords(self, pack, own) for pack, own in zip(self.distinct_packs, ids, strict=True) if len(own)
        }

    def _column(self, values_of: Callable[["_PackWords"], NDArray[Any]]) -> list[Any]:
        column = np.empty(len(self.words), object)
        for words in self._by_pack.values():
            column[words.ids] = values_of(words)
        return list(column.tolist())


class _PackWords:
    """The words of a vocabulary that one pack reads, or that none does. Their values go through a `WordCache`."""

    def __init__(self, vocabulary: Vocabulary, pack: Pack | None, ids: Indexes) -> None:
        self.ids, self._pack = ids, pack
        own = ids.tolist()
        self._words = _objects(map(vocabulary.words.__getitem__, own))
        self._forms = _objects(map(vocabulary.forms.__getitem__, own))
        self._cache = _cache_of(pack)
        self._rows = self._cache.rows_of(self._words.tolist())

    def is_everyday(self) -> NDArray[np.bool_]:
        listed = self._pack.networks.everyday if self._pack else frozenset()
        return self._cached("everyday", lambda words: np.fromiter(map(listed.__contains__, words), bool), self._words)

    @cached_property
    def stems(self) -> NDArray[np.object_]:
        split = self._pack.lexicon.stems if self._pack else zip
        return self._cached("stems", lambda forms: _objects(split(forms)), self._forms)

    @cached_property
    def keys(self) -> NDArray[np.object_]:
        return self._cached("keys", partial(_for_each_stem, word_keys), self.stems)

    def name_stems(self) -> NDArray[np.object_]:
        if not (self._pack and self._pack.lexicon.clitics):
            return self._forms
        return self._cached("name stems", partial(_name_stems, self._pack.lexicon.names), self.stems)

    def openings(self) -> NDArray[np.object_]:
        return self._cached("openings", _openings, self.keys)

    def name_keys(self) -> NDArray[np.object_]:
        if not self._pack:
            return _NO_KEYS
        return self._cached("name keys", partial(_for_each_stem, self._pack.speller.loose_keys), self.stems)

    def name_sounds(self, pack: Pack) -> NDArray[np.object_]:
        if pack is not self._pack:
            return _NO_KEYS
        sounds = partial(_for_each_stem, lambda stems: pack.speller.sounds(pack.speller.keys(stems)))
        return self._cached("name sounds", sounds, self.stems)

    def language_scores(self, pack: Pack) -> NDArray[np.float32]:
        return self._cached("language scores", partial(_language_scores, pack), self._words)

    def _cached(self, name: str, compute: Callable[[list[Any]], NDArray[Any]], source: NDArray[Any]) -> NDArray[Any]:
        return self._cache.look_up(name, self._rows, lambda places: compute(source[places].tolist()))


@lru_cache(maxsize=16)
def _cache_of(pack: Pack | None) -> WordCache:
    return WordCache(pack.is_frequent if pack else _MARKS.__contains__)


def _language_scores(pack: Pack, words: list[str]) -> NDArray[np.float32]:
    """Score each word for each language. A word that the pack lists under `lookalikes` is surely foreign."""
    identifier, lookalikes = language_identifier(), pack.lexicon.lookalikes
    scores = identifier.scores(words)
    if not lookalikes.isdisjoint(words):
        foreign = [MOST_EVIDENCE if language.is_foreign else -MOST_EVIDENCE for language in identifier.languages]
        scores[[word in lookalikes for word in words]] = foreign
    return scores


def _name_stems(names: Container[str], stems: Sequence[Keys]) -> NDArray[np.object_]:
    """Choose each word's first stem that is a listed name, or else its shortest one of three letters or more."""
    return _objects(
        own[0] if len(own) == 1 else next(filter(names.__contains__, own), None) or own[-1 if len(own[-1]) > 2 else 0]
        for own in stems
    )


def _openings(keys: Sequence[Keys]) -> NDArray[np.object_]:
    openings = _for_each_stem(lambda keys: [key[:OPENING] for key in keys], keys).tolist()
    return _objects(map(dict[Keys, Keys]().setdefault, openings, openings))  # equal ones share one tuple


def _for_each_stem(keys_of: Callable[[list[str]], list[str]], stems: Sequence[Keys]) -> NDArray[np.object_]:
    """Compute the keys of all stems at once, and group them as the stems are grouped."""
    keys = keys_of(list(chain.from_iterable(stems)))
    if len(keys) == len(stems):
        return _objects(zip(keys))
    return _objects(map(tuple, map(islice, repeat(iter(keys)), map(len, stems))))


def _objects(items: Iterable[Any]) -> NDArray[np.object_]:
    return np.fromiter(items, object)


_NO_KEYS = _objects([()])
