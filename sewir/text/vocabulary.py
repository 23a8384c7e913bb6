"""The distinct words of a batch of documents. A `Doc` holds its tokens as ids into these arrays."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sewir.models.language_id import MOST_EVIDENCE, language_identifier
from sewir.models.word_cache import WordCache
from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.text.keys import OPENING, word_keys

_MANY_WORDS = 20_000

_Item = TypeVar("_Item")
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
        lists = [pack.networks.everyday if pack else frozenset() for pack in self.distinct_packs]
        return list(map(frozenset.__contains__, map(lists.__getitem__, self.pack_numbers.tolist()), self.words))

    @cached_property
    def stems(self) -> list[Keys]:
        """The stems of each word's splits."""
        return self._column(lambda pack, forms: _objects(pack.lexicon.stems(forms)) if pack else _objects(zip(forms)))

    @cached_property
    def keys(self) -> list[Keys]:
        """The `word_key` of each stem."""
        return self._keys_and_openings[0]

    @cached_property
    def openings(self) -> list[Keys]:
        """How each of the `keys` begins. The phrase matcher picks its candidates by these."""
        return self._keys_and_openings[1]

    @cached_property
    def name_keys(self) -> list[Keys]:
        """The key that each stem has as a part of a name, made equal for the name's variants."""
        return self._column(lambda pack, forms: _caches(pack).name_keys.look_up(forms) if pack else _NO_KEYS)

    def name_sounds(self, pack: Pack) -> list[Keys]:
        """Return the key under which each stem of one pack's words matches a name in another language."""
        if pack not in self._sounds:
            look_up = _caches(pack).name_sounds.look_up
            self._sounds[pack] = self._column(lambda owner, forms: look_up(forms) if owner is pack else _NO_KEYS)
        return self._sounds[pack]

    def language_scores(self, packs: Iterable[Pack]) -> NDArray[np.float32]:
        """Return what each word of some packs says for each language, and zeros for the other words."""
        scores = np.zeros((len(self.words), len(language_identifier().languages)), np.float32)
        for pack in packs:
            ids = self._ids_by_pack[pack]
            scores[ids] = _caches(pack).language_scores.look_up([self.words[word] for word in ids.tolist()])
        return scores

    @cached_property
    def _keys_and_openings(self) -> tuple[list[Keys], list[Keys]]:
        pairs = self._column(lambda pack, forms: _caches(pack).keys.look_up(forms) if pack else _keys(list(zip(forms))))
        keys, openings = (list(map(itemgetter(place), pairs)) for place in range(2))
        if len(pairs) > _MANY_WORDS:
            openings = list(map(dict[Keys, Keys]().setdefault, openings, openings))
        return keys, openings

    @cached_property
    def _ids_by_pack(self) -> dict[Pack | None, NDArray[np.intp]]:
        ids = (np.flatnonzero(self.pack_numbers == number) for number in range(len(self.distinct_packs)))
        return {pack: own for pack, own in zip(self.distinct_packs, ids, strict=True) if len(own)}

    @cached_property
    def _forms_by_pack(self) -> dict[Pack | None, list[str]]:
        return {pack: list(map(self.forms.__getitem__, ids.tolist())) for pack, ids in self._ids_by_pack.items()}

    def _column(self, look_up: Callable[[Pack | None, list[str]], NDArray[np.object_]]) -> list[Any]:
        column = np.empty(len(self.words), object)
        for pack, ids in self._ids_by_pack.items():
            column[ids] = look_up(pack, self._forms_by_pack[pack])
        return list(column.tolist())


class _Caches:
    """What the vocabularies of all documents share: the rows of a pack's frequent words."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.keys = WordCache(lambda forms: _keys(pack.lexicon.stems(forms)), pack.is_frequent)
        self.name_keys = WordCache(self._name_keys, pack.is_frequent)
        self.name_sounds = WordCache(self._name_sounds, pack.is_frequent)
        self.language_scores = WordCache(self._language_scores, pack.is_frequent)

    def _name_keys(self, forms: list[str]) -> NDArray[np.object_]:
        return _for_each_stem(self._pack.speller.loose_keys, self._pack.lexicon.stems(forms))

    def _name_sounds(self, forms: list[str]) -> NDArray[np.object_]:
        speller = self._pack.speller
        return _for_each_stem(lambda stems: speller.sounds(speller.keys(stems)), self._pack.lexicon.stems(forms))

    def _language_scores(self, words: list[str]) -> NDArray[np.float32]:
        """Score each word for each language. A word that the pack lists under `lookalikes` is surely foreign."""
        identifier, lookalikes = language_identifier(), self._pack.lexicon.lookalikes
        scores = identifier.scores(words)
        if not lookalikes.isdisjoint(words):
            foreign = [MOST_EVIDENCE if language.is_foreign else -MOST_EVIDENCE for language in identifier.languages]
            scores[[word in lookalikes for word in words]] = foreign
        return scores


_caches = lru_cache(maxsize=16)(_Caches)


def _keys(stems: Sequence[Keys]) -> NDArray[np.object_]:
    keys = word_keys(list(chain.from_iterable(stems)))
    return _objects(zip(_by_word(keys, stems), _by_word([key[:OPENING] for key in keys], stems), strict=True))


def _for_each_stem(keys_of: Callable[[list[str]], list[str]], stems: Sequence[Keys]) -> NDArray[np.object_]:
    return _objects(_by_word(keys_of(list(chain.from_iterable(stems))), stems))


def _by_word(keys: list[str], stems: Sequence[Keys]) -> Iterable[Keys]:
    """Group the keys of all stems as the stems are grouped."""
    return zip(keys) if len(keys) == len(stems) else map(tuple, map(islice, repeat(iter(keys)), map(len, stems)))


def _objects(items: Iterable[Any]) -> NDArray[np.object_]:
    return np.fromiter(items, object)


_NO_KEYS = _objects([()])
