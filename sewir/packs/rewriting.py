"""A pack's files for replacements. Each is optional: without it, a value gets the pack's substitute."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from sewir.config import Phrase, Regex, Settings, Words
from sewir.errors import ConfigurationError

GENDERS = MALE, FEMALE = "male", "female"
FAMILY = "family"

_Gender = Literal["male", "female"]


class Grammar(Settings):
    """The contents of grammar.yaml: what a replacement must agree with, such as gender and articles."""

    persons: dict[str, Phrase] = Field(default_factory=dict)
    plural_markers: Words = ()
    changed: dict[str, Phrase] = Field(default_factory=dict)
    titles: dict[_Gender, Words] = Field(default_factory=dict)
    nouns: dict[_Gender, Words] = Field(default_factory=dict)
    pronouns: dict[_Gender, Words] = Field(default_factory=dict)
    verbs: dict[_Gender, Regex] = Field(default_factory=dict)
    name_endings: dict[_Gender, Regex] = Field(default_factory=dict)
    fused_suffixes: dict[str, str] = Field(default_factory=dict)
    indefinite_article: tuple[Phrase, Phrase] | None = None
    vowel_sound: Regex = "(?!)"
    definite_article: str = ""
    possessive: str = ""


class Inventions(Settings):
    """The contents of pseudonyms.yaml: the words from which pseudonyms are made."""

    organizations: Words = ()
    organization: str = ""
    generic_words: Words = ()
    weekdays: Words = ()
    ordinals: Words = ()
    latin_titles: Words = ()
    name_suffixes: Words = ()


class Generalizations(Settings):
    """The contents of generalizations.yaml: the wider terms for places, dates and occupations."""

    areas: dict[str, Phrase] = Field(default_factory=dict)
    smallest_areas: Words = ()
    some_area: str = ""
    decade: str = ""
    before_decade: str = ""
    before_wider_dates: dict[str, Phrase] = Field(default_factory=dict)
    units: Words = ()
    age_units: Words = ()
    occupations: dict[Phrase, Words] = Field(default_factory=dict)


class ListedName(NamedTuple):
    """A row of lists/people.tsv."""

    name: str
    gender: str
    romanized: str
    is_pseudonym: bool


class ListedArea(NamedTuple):
    """A row of lists/areas.tsv. `zone` and `region` give another row's first spelling in Latin letters."""

    kind: str
    names: tuple[str, ...]
    romanized: tuple[str, ...]
    zone: str
    region: str


def read_people(path: Path) -> list[ListedName]:
    """Read lists/people.tsv, if the pack has it."""
    return [ListedName(name, gender, romanized, bool(use)) for name, gender, romanized, use in _rows(path, 4)]


def read_areas(path: Path) -> list[ListedArea]:
    """Read lists/areas.tsv, if the pack has it."""
    return [
        ListedArea(kind, _spellings(names), _spellings(romanized), zone, region)
        for kind, names, romanized, zone, region in _rows(path, 5)
    ]


def _spellings(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split("|")))


def _rows(path: Path, columns: int) -> Iterator[list[str]]:
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("#"):
            if not 1 < len(cells := [cell.strip() for cell in line.split("\t")]) <= columns:
                raise ConfigurationError(f"{path}, line {number}: expected 2 to {columns} columns, parted by tabs")
            yield cells + [""] * (columns - len(cells))
