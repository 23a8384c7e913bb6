"""A name as the keys of its parts, which are equal across spellings and scripts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sewir.packs.pack import Pack
from sewir.text.router import Router

Parts = tuple[str, ...]

_MOST_PARTS = 6  # a longer run is a list of names, of which no short form is meant


class Name(NamedTuple):
    parts: Parts
    gender: str | None
    by_last: bool
    """Whether the last part alone can stand for it."""

    def forms(self) -> Iterator[Parts]:
        """The ways in which a text may refer to this person."""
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
    """The parts of one document's names. A part takes the key of an earlier variant of it, in any script."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._keys: dict[str, str] = {}
        self._spelled: dict[str, str] = {}
        self._sounds: dict[Pack, dict[str, str]] = {}
        self._misspellings = Misspellings()
        self._words: dict[str, tuple[str, Pack]] = {}
        self._attested: set[str] = set()
        self._listed: set[str] = set()

    def name(self, words: Iterable[str], gender: str | None = None) -> Name:
        """Reads a name from its words in lower case, and remembers its parts."""
        parts, by_last, joined = [], False, joined_parts(words, self._router)
        for word, pack in joined:
            parts.append(key := self._spelled.get(word) or self._add(word, pack))
            # An Ethiopian's last part is the father's name, and so someone else's. A foreigner's is a surname.
            by_last = "last" in pack.declaration.names.short_forms or not (word in pack.lexicon.names or "/" in key)
        is_lineage = len(joined) > 2 and all(word in pack.lexicon.names for word, pack in joined)
        return Name(tuple(parts), gender, by_last and not is_lineage)

    def find(self, word: str, pack: Pack) -> str | None:
        """The key of the remembered part that this word spells, if there is one."""
        key = pack.speller.key(word)
        return self._keys.get(pack.speller.loose(key)) or self._across(key, pack)

    def is_variant(self, word: str, pack: Pack) -> bool:
        """Tells whether a word spells a remembered part, but only by the pack's `variants`."""
        key = pack.speller.key(word)
        return key not in self._attested and pack.speller.loose(key) in self._keys

    def near(self, loose: str, is_listed: bool) -> list[str]:
        """Gives the remembered parts that are one slip away from a loose key. No listed name is a slip for another."""
        return [self._keys[key] for key in self._misspellings.near(loose) if not (is_listed and key in self._listed)]

    def misspelt(self, parts: Parts) -> Iterator[Parts]:
        """Gives what a name would be if one of its parts, with or without clitics, were a slip for another part."""
        for index, part in enumerate(parts[:_MOST_PARTS]):
            word, pack = self._words[part]
            is_listed, is_telling = word in pack.lexicon.names, len(parts) > 1 or pack.speller.is_long(word)
            for loose in pack.loose_keys[word][: 1 if is_listed else None]:
                for other in sorted({self._keys.get(loose, part), *self.near(loose, is_listed)} - {part}):
                    if is_telling or pack.speller.sound(loose) == pack.speller.sound(other):
                        yield (*parts[:index], other, *parts[index + 1 :])

    def may_spell(self, forms: Iterable[str], pack: Pack) -> list[str]:
        """A quick test: those of a pack's words that have a stem which `find` may know."""
        keys, sounds = (
            self._keys.keys(),
            {one for other in self._sounds if other is not pack for one in self._sounds[other]},
        )
        of_keys, of_sounds = pack.loose_keys, pack.name_sounds
        return [f for f in forms if not keys.isdisjoint(of_keys[f]) or (sounds and not sounds.isdisjoint(of_sounds[f]))]

    def _add(self, word: str, pack: Pack) -> str:
        loose = pack.speller.loose(key := pack.speller.key(word))
        self._spelled[word] = part = self._keys.setdefault(loose, self.find(word, pack) or key)
        self._sounds.setdefault(pack, {}).setdefault(pack.speller.sound(key), part)
        self._words.setdefault(part, (word, pack))
        self._misspellings.add(loose)
        self._attested.add(key)
        if word in pack.lexicon.names:
            self._listed.add(loose)
        return part

    def _across(self, key: str, pack: Pack) -> str | None:
        for other, sounds in self._sounds.items():
            if other is not pack and len(sound := pack.speller.sound(key)) > 1 and sound in sounds:
                return sounds[sound]
        return None


def joined_parts(words: Iterable[str], router: Router) -> list[tuple[str, Pack]]:
    """Without marks, and with ገብረ ማርያም and ገ/ ማርያም as one word."""
    joined: list[tuple[str, Pack]] = []
    mark = ""
    for word in words:
        if not (pack := router.owner(word)):
            mark = word
            continue
        if joined and mark == "/":
            word = f"{joined.pop()[0]}/{word}"
        elif joined and pack.speller.is_compound(joined[-1][0], word):
            word = joined.pop()[0] + word
        joined.append((word, pack))
        mark = ""
    return joined


_SLIP_SIZES = range(3, 30)


class Misspellings:
    """An index of words under themselves less each letter but the first, which is seldom mistyped."""

    def __init__(self) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        self._openings: set[tuple[str, int]] = set()

    def add(self, word: str) -> None:
        """Puts a word into the index."""
        if len(word) in _SLIP_SIZES:
            self._openings.update((word[0], len(word) + change) for change in (-1, 0, 1))
            for shortened in _shortened(word):
                self._words[shortened].add(word)

    def near(self, word: str) -> list[str]:
        """Gives the other words of the index that are one slip away."""
        if (word[:1], len(word)) not in self._openings:
            return []
        alike = {other for key in self._words.keys() & _shortened(word) for other in self._words[key]}
        return sorted(other for other in alike - {word} if len(other) != len(word) or _differ_once(word, other))


def _shortened(word: str) -> list[str]:
    return [word[:index] + word[index + 1 :] for index in range(1, len(word) + 1)]


def _differ_once(word: str, other: str) -> bool:
    """In one letter, or in the order of two neighbours."""
    first, *rest = (index for index in range(len(word)) if word[index] != other[index])
    return not rest or (rest == [first + 1] and word[first : first + 2] == other[first : first + 2][::-1])
