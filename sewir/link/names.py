"""Reads a name as the keys of its parts, which are equal across spellings, languages and scripts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from sewir.packs.lexicon import AffixSplit
from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.router import Router

Parts = tuple[str, ...]
Spellings = dict[int, list[tuple[AffixSplit, str]]]
"""For the ids of some words, each split that spells a part of a name, with that part. The longest stem is first."""

_MOST_PARTS = 6  # a longer run is a list of names, of which no short form is meant
_MISSPELT_SIZES = range(3, 30)  # letters


class Name(NamedTuple):
    """A person's name, as the keys of its parts."""

    parts: Parts
    gender: str | None
    by_last: bool
    """Whether the last part alone can stand for it."""

    def forms(self) -> Iterator[Parts]:
        """Yield the ways in which a text may refer to this person."""
        parts = self.parts
        yield parts
        if not 1 < len(parts) <= _MOST_PARTS:
            return
        yield from (parts[:size] for size in range(1, len(parts)) if len(parts[size - 1]) > 1 or size > 1)
        if self.by_last:
            initials = tuple(part[0] for part in parts[:-1])
            yield from (parts[size:] for size in range(1, len(parts)))
            yield from ((parts[0], parts[-1]), (initials[0], parts[-1]), (*initials, parts[-1]))
            yield (parts[0], *initials[1:], parts[-1])


class NameKeys:
    """The parts of a set of names. A part takes the key of an earlier variant of it, in any language."""

    def __init__(self, router: Router, base: "NameKeys | None" = None) -> None:
        """Count the parts of `base` as the earlier ones, without copying or changing it."""
        self._router, self._own = router, _PartIndex()
        self._heads: dict[tuple[str, Pack], bool] = {}
        self._indexes: list[_PartIndex] = [*(base._indexes if base else ()), self._own]

    def name(self, words: Iterable[str], gender: str | None = None, pack: Pack | None = None) -> Name:
        """Read a name from its words in lower case, and remember its parts. `pack` is that of its sentence."""
        parts, by_last, joined = [], False, joined_parts(words, self._router, pack, self._heads)
        for word, owner in joined:
            parts.append(part := self._part_of(word, owner))
            # In some languages the last part is the father's name. A name that the pack does not list is foreign.
            by_last = "last" in owner.declaration.names.short_forms or not (word in owner.lexicon.names or "/" in part)
        is_lineage = len(joined) > 2 and all(word in owner.lexicon.names for word, owner in joined)
        return Name(tuple(parts), gender, by_last and not is_lineage)

    def find(self, word: str, pack: Pack) -> str | None:
        """Return the remembered part that a word spells, if there is one."""
        key = pack.speller.key(word)
        return self._by_loose_key(pack.speller.loose(key)) or self._by_sound(key, pack)

    def is_variant(self, word: str, pack: Pack) -> bool:
        """Tell whether a word spells a remembered part, but only by the pack's `variants`."""
        key = pack.speller.key(word)
        return not any(key in index.keys for index in self._indexes) and bool(
            self._by_loose_key(pack.speller.loose(key))
        )

    def spelled_in(self, doc: Doc) -> Spellings:
        """Return the words of a document that spell a remembered part, with or without clitics."""
        vocabulary, words = doc.vocabulary, set[int]()
        for index in self._indexes:
            words.update(doc.words_with(vocabulary.name_keys, index.by_loose_key.keys()) if index.keys else ())
            for pack, other in ((pack, other) for pack in doc.packs for other in index.packs if other is not pack):
                words.update(doc.words_with(vocabulary.name_sounds(pack), index.sounds(other).keys()))
        return {word: found for word in words if (found := list(self._spelled(doc, word)))}

    def misspelt_in(self, doc: Doc) -> Spellings:
        """Return the words of a document that are one slip away from a remembered part, and are no everyday words."""
        vocabulary, spellings = doc.vocabulary, defaultdict(list)
        name_keys, is_everyday = vocabulary.name_keys, vocabulary.is_everyday
        for word in doc.word_ids:
            if not is_everyday[word] and (pack := vocabulary.packs[word]):
                for place, loose in enumerate(name_keys[word]):
                    if self._near(loose, is_listed=False):
                        split = vocabulary.splits(word)[place]
                        if near := self._near(loose, is_listed=split.stem in pack.lexicon.names):
                            spellings[word].append((split, near[0]))
        return dict(spellings)

    def corrections(self, names: Iterable[Parts]) -> dict[Parts, list[Parts]]:
        """Return what each name would be if one of its parts, with or without clitics, were a slip for another part."""
        intended: dict[tuple[str, bool], list[str]] = {}
        corrected: dict[Parts, list[Parts]] = {parts: [] for parts in names}
        for parts, own in corrected.items():
            for place, part in enumerate(parts[:_MOST_PARTS]):
                if (key := (part, len(parts) == 1)) not in intended:
                    intended[key] = list(self._intended(part, is_alone=key[1]))
                for other in intended[key]:
                    own.append((*parts[:place], other, *parts[place + 1 :]))
        return corrected

    def _intended(self, part: str, *, is_alone: bool) -> Iterator[str]:
        word, pack, loose = next(index.sources[part] for index in self._indexes if part in index.sources)
        speller, is_listed = pack.speller, word in pack.lexicon.names
        stems = () if is_listed else pack.lexicon.splits(word)[1:]
        for key in (loose, *(speller.loose(speller.key(split.stem)) for split in stems)):
            for other in sorted({self._by_loose_key(key) or part, *self._near(key, is_listed=is_listed)} - {part}):
                if not is_alone or speller.is_long(word) or speller.sound(key) == speller.sound(other):
                    yield other

    def _spelled(self, doc: Doc, word: int) -> Iterator[tuple[AffixSplit, str]]:
        if pack := doc.vocabulary.packs[word]:
            loose_keys = doc.vocabulary.name_keys[word]
            has_other_packs = any(other is not pack for index in self._indexes for other in index.packs)
            for place, split in enumerate(doc.word_splits(word)):
                part = self._by_loose_key(loose_keys[place]) if place < len(loose_keys) else None
                if not part and (has_other_packs or place >= len(loose_keys)):
                    part = self.find(split.stem, pack)
                if part:
                    yield split, part

    def _part_of(self, word: str, pack: Pack) -> str:
        """Return the part that a word spells. A new word is entered under the rules of every pack of its script."""
        for index in self._indexes:
            if part := index.by_word.get(word):
                return part
        loose = pack.speller.loose(key := pack.speller.key(word))
        part = self._by_loose_key(loose) or self._by_sound(key, pack) or key
        self._own.add(part, word, pack, key, loose)
        for other in self._router.packs_of(word):
            if other is not pack:
                self._own.by_loose_key.setdefault(other.speller.loose(other.speller.key(word)), part)
        return part

    def _by_loose_key(self, loose: str) -> str | None:
        for index in self._indexes:
            if part := index.by_loose_key.get(loose):
                return part
        return None

    def _by_sound(self, key: str, pack: Pack) -> str | None:
        """Return the part, remembered in another language, that sounds like a key."""
        others = [index.sounds(other) for index in self._indexes for other in index.packs if other is not pack]
        if others and len(sound := pack.speller.sound(key)) > 1:
            return next((sounds[sound] for sounds in others if sound in sounds), None)
        return None

    def _near(self, loose: str, *, is_listed: bool) -> list[str]:
        """Return the parts that are one slip away from a loose key. No listed name is a slip for another."""
        near: list[tuple[str, str]] = []
        for index in self._indexes:
            if len(loose) in index.sizes.get(loose[0], ()):
                near += [
                    (key, index.by_loose_key[key])
                    for key in index.near(loose)
                    if not (is_listed and key in index.listed)
                ]
        return [part for _, part in sorted(near)] if near else []


class _PartIndex:
    """Parts of names under their words, their keys, their sounds and their misspellings."""

    def __init__(self) -> None:
        self.by_word: dict[str, str] = {}
        self.by_loose_key: dict[str, str] = {}
        self.sources: dict[str, tuple[str, Pack, str]] = {}
        """For each part, the first word that spelled it, with that word's pack and loose key."""
        self.keys: set[str] = set()
        self.listed: set[str] = set()
        """The loose keys of the words that their pack lists as names."""
        self.packs: dict[Pack, dict[str, str]] = {}
        """The parts that were spelled in each language, under their keys."""
        self.sizes: dict[str, set[int]] = {}
        """For each first letter, the lengths that a misspelling can have."""
        self._shortened: dict[str, set[str]] = {}
        self._sounds: dict[Pack, tuple[int, dict[str, str]]] = {}

    def add(self, part: str, word: str, pack: Pack, key: str, loose: str) -> None:
        self.by_word[word] = part
        self.by_loose_key.setdefault(loose, part)
        self.sources.setdefault(part, (word, pack, loose))
        self.packs.setdefault(pack, {}).setdefault(key, part)
        self.keys.add(key)
        if word in pack.lexicon.names:
            self.listed.add(loose)
        if len(loose) in _MISSPELT_SIZES:
            self.sizes.setdefault(loose[0], set()).update(range(len(loose) - 1, len(loose) + 2))
            for shortened in _shortened(loose):
                self._shortened.setdefault(shortened, set()).add(loose)

    def sounds(self, pack: Pack) -> dict[str, str]:
        """Return the parts of one language under their sounds. Only mixed documents need these, so they come late."""
        done, sounds = self._sounds.get(pack) or (0, {})
        if count := len(parts := self.packs[pack]) - done:
            keys = list(islice(reversed(parts), count))[::-1]
            for sound, key in zip(pack.speller.sounds(keys), keys, strict=True):
                sounds.setdefault(sound, parts[key])
            self._sounds[pack] = len(parts), sounds
        return sounds

    def near(self, loose: str) -> list[str]:
        """Return the other loose keys that differ by a letter added, dropped, changed or moved. The first is kept."""
        if not (shared := self._shortened.keys() & _shortened(loose)):
            return []
        alike = set(chain.from_iterable(map(self._shortened.__getitem__, shared))) - {loose}
        return [other for other in alike if len(other) != len(loose) or _differ_once(loose, other)]


def joined_parts(
    words: Iterable[str], router: Router, pack: Pack | None = None, heads: dict[tuple[str, Pack], bool] | None = None
) -> list[tuple[str, Pack]]:
    """Return a name's words with their packs: without marks, and with ገብረ ማርያም and ገ/ ማርያም as one word.

    `heads` remembers from call to call which words may begin a compound.
    """
    joined: list[tuple[str, Pack]] = []
    mark, heads = "", {} if heads is None else heads
    for word in words:
        if not (owner := router.owner(word, pack)):
            mark = word
            continue
        if joined and mark == "/":
            word = f"{joined.pop()[0]}/{word}"
        elif joined:
            if (key := (joined[-1][0], owner)) not in heads:
                heads[key] = owner.speller.is_head(key[0])
            if heads[key] and owner.speller.is_compound(key[0], word):
                word = joined.pop()[0] + word
        joined.append((word, owner))
        mark = ""
    return joined


def _shortened(word: str) -> list[str]:
    """Return a word less each letter but the first, and the word itself."""
    return [word[:index] + word[index + 1 :] for index in range(1, len(word) + 1)]


def _differ_once(word: str, other: str) -> bool:
    """Tell whether two words of one length differ in one letter, or in the order of two neighbours."""
    first, *rest = (index for index in range(len(word)) if word[index] != other[index])
    return not rest or (rest == [first + 1] and word[first : first + 2] == other[first : first + 2][::-1])
