"""The packs' words for headers. In Amharic as in English, a header's last words decide what it means."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import regex

from sewir.packs.pack import Pack
from sewir.tokenize.normalizer import Normalizer
from sewir.values import LOCATION, ORGANIZATION, PERSON

Topic = Literal["codes", "goods", "stock", "remarks"]

_FURTHER_NAME = "FURTHER_NAME"
_XML_ESCAPE = regex.compile(r"_x00[0-7][0-9A-F]_")  # Full_x0020_Name
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")


class Claim(Enum):
    POLICY = auto()
    SURE = auto()
    BESIDE_PERSONS = auto()
    NAME = auto()
    """Of a person, unless the cells are plainly something else."""
    ROLE = auto()
    """As a name, but the word is also a cell's value: a job, a party."""
    THING = auto()
    FIGURE = auto()
    CODE = auto()
    """A number or a code, of a row or of anything else."""
    BLANK = auto()
    TOTAL = auto()


class Header(NamedTuple):
    claim: Claim
    type: str | None = None
    is_whole: bool = True
    """Whether each of its words is a header's word, so that a cell with this text is no value."""
    is_further_name: bool = False
    """A father's or a family's name, which completes the name in the column before."""
    is_inferred: bool = False
    """Whether it needs the name of the field around this one, which says less than a header's own words."""


class Vocabulary:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self._packs = packs
        self._folder = Normalizer(pack.script for pack in packs)
        self._phrases: dict[str, Header] = {}
        self._stems: set[str] = set()
        lists = [pack.header_words for pack in packs]
        self._endings = {self.fold(end): self.fold(bare) for one in lists for end, bare in one.endings.items()}
        self._fillers = self._keys(word for one in lists for word in one.fillers)
        self._wrappers = self._keys(word for one in lists for word in one.wrappers) | self._fillers
        self._containers = self._keys(word for one in lists for word in one.containers)
        self.topics: dict[Topic, set[str]] = {
            topic: self._keys(word for one in lists for word in getattr(one, topic)) for topic in get_args(Topic)
        }
        self._months = {month for pack in packs for month in pack.lexicon.months}
        self._inverters = self._keys(word for one in lists for word in one.inverters)
        self._whole = {key: Header(Claim.BLANK) for one in lists for key in self._keys(one.blanks)}
        self._whole |= {key: Header(Claim.TOTAL) for one in lists for key in self._keys(one.totals)}
        for one in lists:
            for header, phrases in (
                (Header(Claim.THING), one.things),
                (Header(Claim.FIGURE), one.figures),
                (Header(Claim.ROLE, PERSON), one.roles),
                (Header(Claim.NAME, PERSON), one.names),
                *((Header(Claim.BESIDE_PERSONS, kind), words) for kind, words in one.beside_persons.items()),
                *((_sure(kind), words) for kind, words in one.types.items()),
            ):
                self._phrases |= dict.fromkeys(self._keys(phrases), header)

    def fold(self, text: str) -> str:
        return self._folder.letters(text)

    def words(self, text: str) -> list[str]:
        return [self._stem(word) for word in self._split(text)]

    def meaning(self, words: list[str]) -> Header | None:
        if whole := self._whole.get("".join(words)):
            return whole
        if at := next((n for n, word in enumerate(words) if word in self._inverters), 0):
            if words[at - 1] in self._fillers and at == 1:  # "number of patients"
                return Header(Claim.FIGURE)
            words = words[at + 1 :] + words[:at]
        header, before = self._last(words)
        if header is None and self.topics["codes"].intersection(words[-1:]):
            owner, rest = self._last(words[:-1])
            if owner and owner.claim is Claim.ROLE:  # "student code"
                return Header(Claim.BESIDE_PERSONS, "ID_NUMBER", not rest)
            return Header(Claim.CODE, is_whole=not rest)
        if header is None:
            is_figure = any(self._phrases.get(word) == Header(Claim.FIGURE) for word in words)  # "weight in kg"
            if is_figure or self._months.issuperset(words):  # April may also be a cell's value
                return Header(Claim.FIGURE, is_whole=False)
            return Header(Claim.FIGURE) if self._fillers.issuperset(words) else None
        owner, rest = self._last(before)
        is_numbered = "".join(words[-1:]) in self._fillers and header.claim is Claim.ROLE
        is_whole = not rest or self._fillers.issuperset(rest)
        if is_numbered:  # "patient no"
            return Header(Claim.BESIDE_PERSONS, "ID_NUMBER", is_whole)
        if owner and header.claim in (Claim.NAME, Claim.BESIDE_PERSONS):
            if owner.claim is Claim.ROLE:
                header = Header(Claim.SURE, header.type)
            elif (owner.type in (LOCATION, ORGANIZATION) and header.claim is Claim.NAME) or owner.claim is Claim.THING:
                header = owner
        return header._replace(is_whole=is_whole)

    def meaning_of_path(self, keys: Sequence[str]) -> Header | None:
        """Return what a field's name says together with those around it: `name.family`, `patient.id`."""
        path = [words for key in keys if (words := self.words(key)) or not key]
        is_wrapped = False
        while len(path) > 1 and not self._phrase(*path[-2:]) and "".join(path[-1]) in self._wrappers:
            path, is_wrapped = path[:-1], True
        if not path or not path[-1]:
            return None
        parent, own = [[], *path][-2:]
        header = self._phrase(parent, own) or self.meaning(own)
        if header and len(own) == 1 and "".join(parent) not in self._containers:
            header = self._owned(header, parent[-2:], own)
        if is_wrapped and header:
            return header._replace(is_inferred=True) if header.type and header.claim is not Claim.ROLE else None
        return header

    def _owned(self, header: Header, parent: list[str], own: list[str]) -> Header:
        """What a bare "name" or "id" is inside another field. Any thing has a name, but its ID may be somebody's."""
        owned = self.meaning(parent + own) if header.claim in (Claim.NAME, Claim.BESIDE_PERSONS) else None
        if owned is None or owned.claim is header.claim:
            return header
        is_doubtful = (
            header.claim is not Claim.NAME and owned.claim is Claim.THING and self.topics["goods"].isdisjoint(parent)
        )
        return header if is_doubtful else owned._replace(is_inferred=True)

    def _phrase(self, parent: list[str], own: list[str]) -> Header | None:
        """The phrase that two fields' names spell, in either order."""
        spellings = ("".join(words) for words in (parent[-1:] + own, own + parent[-1:]))
        return next(filter(None, map(self._phrases.get, spellings)), None) if parent and own else None

    def _last(self, words: list[str]) -> tuple[Header | None, list[str]]:
        """The longest phrase at the end or before fillers, and the words before it."""
        for start in range(len(words)):
            if header := self._phrases.get("".join(words[start:])):
                return header, words[:start]
        for size in (2, 1):
            if len(words) > size and "".join(words[-size:]) in self._fillers:
                return self._last(words[:-size])
        return None, words

    def _stem(self, word: str) -> str:
        if word in self._stems:
            return word
        stems = [word, *(cut.stem for pack in self._packs for cut in pack.lexicon.splits(word))]
        for size in (1, 2):
            stems += [stem[:-size] + self._endings[stem[-size:]] for stem in stems if stem[-size:] in self._endings]
        return next(filter(self._stems.__contains__, stems), word)

    def _split(self, text: str) -> list[str]:
        return [word.lower() for word in _WORD.findall(self.fold(_XML_ESCAPE.sub(" ", text)))]

    def _keys(self, phrases: Iterable[str]) -> set[str]:
        """Also learns their words as stems."""
        split = [self._split(phrase) for phrase in phrases]
        self._stems.update(*split, keys := set(map("".join, split)))
        return keys


def _sure(kind: str) -> Header:
    return Header(Claim.SURE, PERSON, is_further_name=True) if kind == _FURTHER_NAME else Header(Claim.SURE, kind)


@lru_cache(maxsize=8)
def vocabulary_of(packs: tuple[Pack, ...]) -> Vocabulary:
    return Vocabulary(packs)
