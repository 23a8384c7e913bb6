"""Whether a word or a value is one that the styles `pseudonym` and `random` could have given."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from sewir.rewrite.atlas import atlas_of
from sewir.rewrite.pseudonyms.numbers import is_assigned, reserved
from sewir.rewrite.rosters import roster_of
from sewir.text.phrases import word_key
from sewir.text.router import Router
from sewir.values import PHONE_NUMBER

RESERVED_TYPES = (PHONE_NUMBER, "EMAIL_ADDRESS")
"""Those whose invented values can be told from real ones."""

_LETTERS = re.compile(r"[^\W\d_]+")
_CHARACTER = re.compile(r"\w")
_MOST_JOINED = 3  # names, when a list has run out
_TELLING = 3  # letters; a shorter random word is often a real one


class Inventions:
    """For one original, of which `hidden` has the hidden values."""

    def __init__(self, hidden: Collection[str], router: Router) -> None:
        self._hidden, self._router = hidden, router

    def is_listed(self, word: str) -> bool:
        """Whether the word, in lower case, is made of those that pseudonyms are drawn from. None is cut short."""
        stems = map(_LETTERS.findall, stems_of(word, self._router))
        return "/" not in word and any(all(map(self._is_joined, pieces)) for pieces in stems)

    def is_known(self, word: str) -> bool:
        """Whether a pack has the word among its names or in its vocabulary, as it has few random ones."""
        if not (pack := self._router.owner(word)):
            return False
        stems = (stem for stem in stems_of(word, self._router) if len(stem) >= _TELLING)
        return any(stem in pack.lexicon.names or stem in pack.networks.encoder.vectors.ranks for stem in stems)

    def is_real(self, kind: str, value: str) -> bool:
        """Whether a phone number or an e-mail address may reach somebody, which an invented one can't."""
        if kind == PHONE_NUMBER:
            return "\n" not in value and is_assigned(value)  # else it may be a code and the next row's number
        return not value.lower().endswith(reserved().domains) and _shape(value) not in self._shapes

    def _is_joined(self, letters: str, most: int = _MOST_JOINED) -> bool:
        if len(letters) == 1 or word_key(letters) in self._listed:
            return True
        ends = range(2, min(len(letters) - 1, self._longest + 1)) if most > 1 and not letters.isascii() else ()
        return any(letters[:end] in self._listed and self._is_joined(letters[end:], most - 1) for end in ends)

    @cached_property
    def _shapes(self) -> set[str]:
        return set(map(_shape, self._hidden))

    @cached_property
    def _listed(self) -> set[str]:
        packs = self._router.packs
        phrases = [name for place in atlas_of(tuple(packs)).places for name in place.spellings()]
        for pack in packs:
            names = (name for names in roster_of(pack).pseudonyms.values() for name in names)
            phrases += (spelling for name in names for spelling in (name.name, name.latin))
            phrases += [*pack.inventions.organizations, pack.inventions.organization]
            phrases += [*pack.grammar.changed.values(), *pack.grammar.persons.values()]
        return set(self._keys(phrases))

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._listed), default=0)

    def _keys(self, phrases: Iterable[str]) -> Iterable[str]:
        return map(word_key, _LETTERS.findall(self._router.tokenizer.normalizer.letters(" ".join(phrases))))


def stems_of(word: str, router: Router) -> list[str]:
    """A word in lower case, and what is left of it without each choice of clitics."""
    pack = router.owner(word)
    return [cut.stem for cut in pack.lexicon.splits(word)] if pack else [word]


def _shape(value: str) -> str:
    return _CHARACTER.sub("x", value)
