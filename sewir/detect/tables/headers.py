"""Reads what a header, a form's label or a field's path says of its cells.

The words come from each pack's `columns.yaml`, and from the policy's `columns`. A header's last words decide.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import regex

from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.structure.layout import Column
from sewir.tokenize.normalizer import Normalizer
from sewir.values import LOCATION, NRP, ORGANIZATION, PERSON

Topic = Literal["codes", "goods", "stock", "remarks"]

KEEP = "keep"
"""The type that a policy gives to a column whose cells stay."""
PLACES_AND_GROUPS = (LOCATION, ORGANIZATION, NRP)
"""The types whose values may be named after a person, and whose headers are also common values."""

_FURTHER_NAME = "FURTHER_NAME"
_LONGEST_HEADER = 120  # characters
_PATH_KEYS = 4
_XML_ESCAPE = regex.compile(r"_x00[0-7][0-9A-F]_")  # Full_x0020_Name
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")
_KEY = regex.compile(r"[\p{L}\p{N}]+")
_PATH_STEP = regex.compile(r"(?<=[A-Za-z0-9\]]{2})(?:[./]|__)(?=[A-Za-z]{2}|[0-9]+[./])|(?<=[./][0-9]+)[./]")
# "Nom / Name", "Phone (home)"
_PART_END = regex.compile(
    rf"[()\[\]|]|\s/|/\s|(?<={REGION.code_letter})\P{{L}}*(?=\p{{Lo}})|(?<=\p{{Lo}})\P{{L}}*(?={REGION.code_letter})"
)


class HeaderKind(Enum):
    """What kind of evidence a header is."""

    POLICY = auto()
    """The policy gives its cells a type, or keeps them."""
    CERTAIN = auto()
    """It names the type of its cells: "Phone"."""
    BESIDE_PERSONS = auto()
    """It names a type that is personal only in a table of persons: "ID"."""
    NAME = auto()
    """Its cells are persons, unless they are plainly something else."""
    ROLE = auto()
    """As `NAME`, but the word is also a common value, such as a job or a party to a case."""
    THING = auto()
    """Its cells are names or numbers that are nobody's."""
    FIGURE = auto()
    """Its cells are amounts, counts or dates."""
    CODE = auto()
    """Its cells are numbers or codes, of the rows or of anything else."""
    BLANK = auto()
    """It stands for no value: "none"."""
    TOTAL = auto()
    """It marks a row or a column of sums."""


class HeaderMeaning(NamedTuple):
    """What a text says of the cells that it would stand over."""

    kind: HeaderKind
    type: str | None = None
    is_whole: bool = True
    """Whether each of its words is a header word, so that a cell with this text is no value."""
    is_further_name: bool = False
    """Whether it is a father's or a family's name, which completes the name in the column before."""
    is_inferred: bool = False
    """Whether it depends on the name of the enclosing field, which says less than a header's own words."""

    @property
    def is_blank(self) -> bool:
        """Whether a cell with this text says "none" or "total" in place of a value."""
        return self.is_whole and self.kind in (HeaderKind.BLANK, HeaderKind.TOTAL)

    @property
    def is_label(self) -> bool:
        """Whether a cell with this text may be a header or a form's label."""
        return self.is_whole and not self.is_blank

    @property
    def is_unambiguous(self) -> bool:
        """Whether the words are seldom a value. ከተማ, Judge and Price are also names and values."""
        is_strong = self.kind in (HeaderKind.POLICY, HeaderKind.CERTAIN, HeaderKind.NAME)
        return is_strong and self.type not in PLACES_AND_GROUPS


class HeaderReader:
    """A reader of one document's headers. `policy_columns` has the type that the policy gives to each header."""

    def __init__(self, packs: Sequence[Pack], policy_columns: Mapping[str, str]) -> None:
        self._vocabulary = _vocabulary_of(tuple(packs))
        self._by_policy = {
            self._key(header) or header: HeaderMeaning(HeaderKind.POLICY, entity_type)
            for header, entity_type in policy_columns.items()
        }
        self._meanings: dict[str, HeaderMeaning | None] = {}
        self._beginnings: dict[str, bool] = {}

    def read(self, text: str) -> HeaderMeaning | None:
        """Return what a text would mean as a header, or None if it has no header word."""
        if text not in self._meanings:
            self._meanings[text] = self._policy_meaning(text) or self._vocabulary.meaning_of_text(text)
        return self._meanings[text]

    def read_whole(self, text: str) -> HeaderMeaning | None:
        """Return what a text would mean as a header, if it has header words alone. This is quick for most values."""
        meaning = self.read(text) if self._by_policy or self._may_be_header(text) else None
        return meaning if meaning and meaning.is_whole else None

    def read_column(self, column: Column) -> HeaderMeaning | None:
        """Return what a column's header says, or its path. A header may be a path itself: `name.family`."""
        own, path = self.read(column.header), column.path or (column.header,)
        if by_policy := self._by_policy.get(self._key(".".join(path))) or self._by_policy.get(self._key(path[-1])):
            return by_policy
        if own and own.kind is HeaderKind.POLICY:
            return own
        keys = [part for key in path[-_PATH_KEYS:] for part in _PATH_STEP.split(key[:_LONGEST_HEADER])]
        if path[-1] == column.header:
            is_plain = len(keys) == 1 or bool(_PART_END.search(column.header))
            return own if is_plain else self._vocabulary.meaning_of_path(keys) or own
        # The header is a label beside the value, and may only say which phone or name this is.
        by_path = self._vocabulary.meaning_of_path(keys)
        if by_path and by_path.type:
            return own if own and own.kind is HeaderKind.CERTAIN and own.is_unambiguous else by_path
        return self.read_column(Column(column.header)) if column.header else None

    def has_topic(self, column: Column, topic: Topic) -> bool:
        """Tell whether a column's header has one of the packs' words for a topic, as "Receipt no" has for codes."""
        last_words = self._vocabulary.words(column.header[:_LONGEST_HEADER])[-3:]
        return not self._vocabulary.topics[topic].isdisjoint(last_words)

    def fold(self, text: str) -> str:
        """Return a text with its letters folded as in a document's view."""
        return self._vocabulary.fold(text)

    def _may_be_header(self, text: str) -> bool:
        """Tell by a text's first word whether all of it may be a header."""
        first = _WORD.search(text) if len(text) <= _LONGEST_HEADER and not text.isdecimal() else None
        if first and first[0] not in self._beginnings:
            self._beginnings[first[0]] = self._vocabulary.begins_phrase(first[0])
        return first is not None and (self._beginnings[first[0]] or "_x" in text)

    def _policy_meaning(self, text: str) -> HeaderMeaning | None:
        for part in (text, *_PART_END.split(text[:_LONGEST_HEADER])) if self._by_policy else ():
            if meaning := self._by_policy.get(self._key(part) or part.strip()):
                return meaning if part is text else meaning._replace(is_whole=False)
        return None

    def _key(self, text: str) -> str:
        return "".join(_KEY.findall(self.fold(text))).casefold()


class _Vocabulary:
    """The header words of some packs. A phrase is stored under its words joined, so spacing does not matter."""

    def __init__(self, packs: Sequence[Pack]) -> None:
        self._packs = packs
        self.fold = Normalizer(pack.script for pack in packs).letters
        self._phrases: dict[str, HeaderMeaning] = {}
        self._stems: set[str] = set()
        lists = [pack.header_words for pack in packs]

        def learn_all(name: str) -> set[str]:
            return self._learn(phrase for words in lists for phrase in getattr(words, name))

        self._endings = {self.fold(end): self.fold(bare) for words in lists for end, bare in words.endings.items()}
        self._fillers, self._containers, self._inverters = map(learn_all, ("fillers", "containers", "inverters"))
        self._wrappers = learn_all("wrappers") | self._fillers
        self.topics: dict[Topic, set[str]] = {topic: learn_all(topic) for topic in get_args(Topic)}
        self._months = {month for pack in packs for month in pack.lexicon.months}
        self._blanks = dict.fromkeys(learn_all("blanks"), HeaderMeaning(HeaderKind.BLANK))
        self._blanks |= dict.fromkeys(learn_all("totals"), HeaderMeaning(HeaderKind.TOTAL))
        for words in lists:
            beside_persons = words.beside_persons.items()
            for meaning, phrases in (
                (HeaderMeaning(HeaderKind.THING), words.things),
                (HeaderMeaning(HeaderKind.FIGURE), words.figures),
                (HeaderMeaning(HeaderKind.ROLE, PERSON), words.roles),
                (HeaderMeaning(HeaderKind.NAME, PERSON), words.names),
                *((HeaderMeaning(HeaderKind.BESIDE_PERSONS, name), listed) for name, listed in beside_persons),
                *((_certain(name), listed) for name, listed in words.types.items()),
            ):
                self._phrases |= dict.fromkeys(self._learn(phrases), meaning)
        self._beginnings = {stem[:size] for stem in self._stems for size in range(1, len(stem) + 1)}

    def words(self, text: str) -> list[str]:
        """Return a text's words in lower case, each header word without its clitics and endings."""
        return [self._stem(word) for word in self._split(text)]

    def begins_phrase(self, word: str) -> bool:
        """Tell whether a word is a header word, or the beginning of one: the "e" of "e-mail"."""
        return self._beginnings.issuperset(self.words(word))

    def meaning_of_text(self, text: str) -> HeaderMeaning | None:
        """Return the meaning of a header's first part that has one. It is whole only if each part is."""
        if len(text) > _LONGEST_HEADER or not any(map(str.isalpha, text)):
            return None
        meanings = [self._meaning(words) for words in map(self.words, _PART_END.split(text)) if words]
        first = next(filter(None, meanings), None)
        is_whole = all(meaning and meaning.is_whole for meaning in meanings) and sum(map(str.isdigit, text)) < 2
        return first and first._replace(is_whole=is_whole)

    def meaning_of_path(self, keys: Sequence[str]) -> HeaderMeaning | None:
        """Return what a field's name says together with those around it: `name.family`, `patient.id`."""
        path = [words for key in keys if (words := self.words(key)) or not key]
        is_wrapped = False
        while len(path) > 1 and not self._joined_phrase(*path[-2:]) and "".join(path[-1]) in self._wrappers:
            path, is_wrapped = path[:-1], True
        if not path or not path[-1]:
            return None
        parent, own = [[], *path][-2:]
        meaning = self._joined_phrase(parent, own) or self._meaning(own)
        if meaning and len(own) == 1 and "".join(parent) not in self._containers:
            meaning = self._inside_parent(meaning, parent[-2:], own)
        if is_wrapped and meaning:
            return meaning._replace(is_inferred=True) if meaning.type and meaning.kind is not HeaderKind.ROLE else None
        return meaning

    def _meaning(self, words: list[str]) -> HeaderMeaning | None:
        if blank := self._blanks.get("".join(words)):
            return blank
        if at := next((index for index, word in enumerate(words) if word in self._inverters), 0):
            if words[at - 1] in self._fillers and at == 1:  # "number of patients"
                return HeaderMeaning(HeaderKind.FIGURE)
            words = words[at + 1 :] + words[:at]
        head, before = self._last_phrase(words)
        if head is None:
            return self._meaning_without_head(words)
        owner, rest = self._last_phrase(before)
        is_whole = self._fillers.issuperset(rest)
        if words[-1] in self._fillers and head.kind is HeaderKind.ROLE:  # "patient no"
            return HeaderMeaning(HeaderKind.BESIDE_PERSONS, "ID_NUMBER", is_whole)
        if owner and head.kind in (HeaderKind.NAME, HeaderKind.BESIDE_PERSONS):
            names_place = owner.type in (LOCATION, ORGANIZATION) and head.kind is HeaderKind.NAME
            if owner.kind is HeaderKind.ROLE:
                head = HeaderMeaning(HeaderKind.CERTAIN, head.type)
            elif names_place or owner.kind is HeaderKind.THING:
                head = owner
        return head._replace(is_whole=is_whole)

    def _meaning_without_head(self, words: list[str]) -> HeaderMeaning | None:
        """Return the meaning of words that end in no listed phrase: a code, a figure or nothing."""
        if words[-1] in self.topics["codes"]:
            owner, rest = self._last_phrase(words[:-1])
            if owner and owner.kind is HeaderKind.ROLE:  # "student code"
                return HeaderMeaning(HeaderKind.BESIDE_PERSONS, "ID_NUMBER", not rest)
            return HeaderMeaning(HeaderKind.CODE, is_whole=not rest)
        figure = HeaderMeaning(HeaderKind.FIGURE)
        # "weight in kg"; April may also be a cell's value.
        if figure in map(self._phrases.get, words) or self._months.issuperset(words):
            return figure._replace(is_whole=False)
        return figure if self._fillers.issuperset(words) else None

    def _inside_parent(self, meaning: HeaderMeaning, parent: list[str], own: list[str]) -> HeaderMeaning:
        """Return what a bare "name" or "id" is inside another field. A thing has a name; its ID may be somebody's."""
        is_open = meaning.kind in (HeaderKind.NAME, HeaderKind.BESIDE_PERSONS)
        joined = self._meaning(parent + own) if is_open else None
        if joined is None or joined.kind is meaning.kind:
            return meaning
        is_id_of_thing = meaning.kind is not HeaderKind.NAME and joined.kind is HeaderKind.THING
        is_doubtful = is_id_of_thing and self.topics["goods"].isdisjoint(parent)
        return meaning if is_doubtful else joined._replace(is_inferred=True)

    def _joined_phrase(self, parent: list[str], own: list[str]) -> HeaderMeaning | None:
        """Return the meaning of the phrase that two fields' names spell, in either order."""
        spellings = ("".join(words) for words in (parent[-1:] + own, own + parent[-1:]))
        return next(filter(None, map(self._phrases.get, spellings)), None) if parent and own else None

    def _last_phrase(self, words: list[str]) -> tuple[HeaderMeaning | None, list[str]]:
        """Return the meaning of the longest phrase at the end or before fillers, and the words before that phrase."""
        for start in range(len(words)):
            if meaning := self._phrases.get("".join(words[start:])):
                return meaning, words[:start]
        for size in (2, 1):
            if len(words) > size and "".join(words[-size:]) in self._fillers:
                return self._last_phrase(words[:-size])
        return None, words

    def _stem(self, word: str) -> str:
        if word in self._stems:
            return word
        stems = [word, *(split.stem for pack in self._packs for split in pack.lexicon.splits(word))]
        for size in (1, 2):
            stems += [stem[:-size] + self._endings[stem[-size:]] for stem in stems if stem[-size:] in self._endings]
        return next(filter(self._stems.__contains__, stems), word)

    def _split(self, text: str) -> list[str]:
        return [word.lower() for word in _WORD.findall(self.fold(_XML_ESCAPE.sub(" ", text)))]

    def _learn(self, phrases: Iterable[str]) -> set[str]:
        """Add the words of some phrases to the known stems, and return the phrases' keys."""
        split = [self._split(phrase) for phrase in phrases]
        self._stems.update(*split, keys := set(map("".join, split)))
        return keys


def _certain(entity_type: str) -> HeaderMeaning:
    is_further_name = entity_type == _FURTHER_NAME
    return HeaderMeaning(
        HeaderKind.CERTAIN, PERSON if is_further_name else entity_type, is_further_name=is_further_name
    )


_vocabulary_of = lru_cache(maxsize=8)(_Vocabulary)
