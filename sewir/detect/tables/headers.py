"""The packs' words for headers. In Amharic as in English, a header's last words decide what it means."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import regex

from sewir.detect.tables.cells import LOOSE_TYPES
from sewir.packs.pack import Pack
from sewir.structure.layout import Column
from sewir.tokenize.normalizer import Normalizer
from sewir.values import LOCATION, ORGANIZATION, PERSON

Topic = Literal["codes", "goods", "stock", "remarks"]

_FURTHER_NAME = "FURTHER_NAME"
_XML_ESCAPE = regex.compile(r"_x00[0-7][0-9A-F]_")  # Full_x0020_Name
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")


class HeaderKind(Enum):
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


class HeaderMeaning(NamedTuple):
    kind: HeaderKind
    type: str | None = None
    is_whole: bool = True
    """Whether each of its words is a header's word, so that a cell with this text is no value."""
    is_further_name: bool = False
    """A father's or a family's name, which completes the name in the column before."""
    is_inferred: bool = False
    """Whether it needs the name of the field around this one, which says less than a header's own words."""


class HeaderVocabulary:
    def __init__(self, packs: Sequence[Pack]) -> None:
        self._packs = packs
        self._folder = Normalizer(pack.script for pack in packs)
        self._phrases: dict[str, HeaderMeaning] = {}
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
        self._whole = {key: HeaderMeaning(HeaderKind.BLANK) for one in lists for key in self._keys(one.blanks)}
        self._whole |= {key: HeaderMeaning(HeaderKind.TOTAL) for one in lists for key in self._keys(one.totals)}
        for one in lists:
            for header, phrases in (
                (HeaderMeaning(HeaderKind.THING), one.things),
                (HeaderMeaning(HeaderKind.FIGURE), one.figures),
                (HeaderMeaning(HeaderKind.ROLE, PERSON), one.roles),
                (HeaderMeaning(HeaderKind.NAME, PERSON), one.names),
                *(
                    (HeaderMeaning(HeaderKind.BESIDE_PERSONS, entity_type), words)
                    for entity_type, words in one.beside_persons.items()
                ),
                *((_sure(entity_type), words) for entity_type, words in one.types.items()),
            ):
                self._phrases |= dict.fromkeys(self._keys(phrases), header)

    def fold(self, text: str) -> str:
        return self._folder.letters(text)

    def words(self, text: str) -> list[str]:
        return [self._stem(word) for word in self._split(text)]

    def meaning(self, words: list[str]) -> HeaderMeaning | None:
        if whole := self._whole.get("".join(words)):
            return whole
        if at := next((n for n, word in enumerate(words) if word in self._inverters), 0):
            if words[at - 1] in self._fillers and at == 1:  # "number of patients"
                return HeaderMeaning(HeaderKind.FIGURE)
            words = words[at + 1 :] + words[:at]
        header, before = self._last(words)
        if header is None and self.topics["codes"].intersection(words[-1:]):
            owner, rest = self._last(words[:-1])
            if owner and owner.kind is HeaderKind.ROLE:  # "student code"
                return HeaderMeaning(HeaderKind.BESIDE_PERSONS, "ID_NUMBER", not rest)
            return HeaderMeaning(HeaderKind.CODE, is_whole=not rest)
        if header is None:
            is_figure = any(
                self._phrases.get(word) == HeaderMeaning(HeaderKind.FIGURE) for word in words
            )  # "weight in kg"
            if is_figure or self._months.issuperset(words):  # April may also be a cell's value
                return HeaderMeaning(HeaderKind.FIGURE, is_whole=False)
            return HeaderMeaning(HeaderKind.FIGURE) if self._fillers.issuperset(words) else None
        owner, rest = self._last(before)
        is_numbered = "".join(words[-1:]) in self._fillers and header.kind is HeaderKind.ROLE
        is_whole = not rest or self._fillers.issuperset(rest)
        if is_numbered:  # "patient no"
            return HeaderMeaning(HeaderKind.BESIDE_PERSONS, "ID_NUMBER", is_whole)
        if owner and header.kind in (HeaderKind.NAME, HeaderKind.BESIDE_PERSONS):
            if owner.kind is HeaderKind.ROLE:
                header = HeaderMeaning(HeaderKind.SURE, header.type)
            elif (
                owner.type in (LOCATION, ORGANIZATION) and header.kind is HeaderKind.NAME
            ) or owner.kind is HeaderKind.THING:
                header = owner
        return header._replace(is_whole=is_whole)

    def meaning_of_path(self, keys: Sequence[str]) -> HeaderMeaning | None:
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
            return header._replace(is_inferred=True) if header.type and header.kind is not HeaderKind.ROLE else None
        return header

    def _owned(self, header: HeaderMeaning, parent: list[str], own: list[str]) -> HeaderMeaning:
        """What a bare "name" or "id" is inside another field. Any thing has a name, but its ID may be somebody's."""
        owned = self.meaning(parent + own) if header.kind in (HeaderKind.NAME, HeaderKind.BESIDE_PERSONS) else None
        if owned is None or owned.kind is header.kind:
            return header
        is_doubtful = (
            header.kind is not HeaderKind.NAME
            and owned.kind is HeaderKind.THING
            and self.topics["goods"].isdisjoint(parent)
        )
        return header if is_doubtful else owned._replace(is_inferred=True)

    def _phrase(self, parent: list[str], own: list[str]) -> HeaderMeaning | None:
        """The phrase that two fields' names spell, in either order."""
        spellings = ("".join(words) for words in (parent[-1:] + own, own + parent[-1:]))
        return next(filter(None, map(self._phrases.get, spellings)), None) if parent and own else None

    def _last(self, words: list[str]) -> tuple[HeaderMeaning | None, list[str]]:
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


def _sure(entity_type: str) -> HeaderMeaning:
    return (
        HeaderMeaning(HeaderKind.SURE, PERSON, is_further_name=True)
        if entity_type == _FURTHER_NAME
        else HeaderMeaning(HeaderKind.SURE, entity_type)
    )


@lru_cache(maxsize=8)
def vocabulary_of(packs: tuple[Pack, ...]) -> HeaderVocabulary:
    return HeaderVocabulary(packs)


KEEP = "keep"

_LONGEST = 120  # characters
_PATH_KEYS = 4
_PATH_STEP = regex.compile(r"(?<=[A-Za-z0-9\]]{2})(?:[./]|__)(?=[A-Za-z]{2}|[0-9]+[./])|(?<=[./][0-9]+)[./]")
_KEY = regex.compile(r"[\p{L}\p{N}]+")
# "ስም / Name", "Phone (home)"
_PART_END = regex.compile(r"[()\[\]|]|\s/|/\s|(?<=\p{Latin})\P{L}*(?=\p{Lo})|(?<=\p{Lo})\P{L}*(?=\p{Latin})")


class HeaderReader:
    def __init__(self, packs: Sequence[Pack], named: Mapping[str, str]) -> None:
        self._vocabulary = vocabulary_of(tuple(packs))
        self._named = {
            self._key(header) or header: HeaderMeaning(HeaderKind.POLICY, entity_type)
            for header, entity_type in named.items()
        }
        self._read: dict[str, HeaderMeaning | None] = {}

    def read(self, text: str) -> HeaderMeaning | None:
        if text not in self._read:
            self._read[text] = self._meaning(text)
        return self._read[text]

    def of(self, column: Column) -> HeaderMeaning | None:
        """Return what a column's header says, or its path. A header may be a path itself: `name.family`."""
        own, path = self.read(column.header), column.path or (column.header,)
        if named := self._named.get(self._key(".".join(path))) or self._named.get(self._key(path[-1])):
            return named
        if own and own.kind is HeaderKind.POLICY:
            return own
        keys = [part for key in path[-_PATH_KEYS:] for part in _PATH_STEP.split(key[:_LONGEST])]
        if path[-1] == column.header:
            is_plain = len(keys) == 1 or bool(_PART_END.search(column.header))
            return own if is_plain else self._vocabulary.meaning_of_path(keys) or own
        # The header is a label beside the value, and may only say which phone or name this is.
        by_path = self._vocabulary.meaning_of_path(keys)
        if by_path and by_path.type:
            return own if own and own.kind is HeaderKind.SURE and own.type not in LOOSE_TYPES else by_path
        return self.of(Column(column.header)) if column.header else None

    def speaks_of(self, column: Column, topic: Topic) -> bool:
        """Tell whether a column's header has one of the packs' words for a topic, as "Receipt no" has for codes."""
        return not self._vocabulary.topics[topic].isdisjoint(self._vocabulary.words(column.header[:_LONGEST])[-3:])

    def fold(self, text: str) -> str:
        return self._vocabulary.fold(text)

    def _meaning(self, text: str) -> HeaderMeaning | None:
        if self._named:
            for part in (text, *_PART_END.split(text[:_LONGEST])):
                if named := self._named.get(self._key(part) or part.strip()):
                    return named if part is text else named._replace(is_whole=False)
        if len(text) > _LONGEST or not any(map(str.isalpha, text)):
            return None
        parts = filter(None, map(self._vocabulary.words, _PART_END.split(text)))
        meanings = [self._vocabulary.meaning(words) for words in parts]
        first = next(filter(None, meanings), None)
        is_whole = all(one and one.is_whole for one in meanings) and sum(map(str.isdigit, text)) < 2
        return first and first._replace(is_whole=is_whole)

    def _key(self, text: str) -> str:
        return "".join(_KEY.findall(self._vocabulary.fold(text))).casefold()
