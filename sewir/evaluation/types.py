"""From a corpus's tag names to Sewir's types, and which of those count."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from sewir.errors import InputError
from sewir.values import (
    DATE_OF_BIRTH,
    DATE_TIME,
    DEMOGRAPHIC,
    LOCATION,
    ORGANIZATION,
    OTHER,
    PERSON,
    PHONE_NUMBER,
    TYPES,
)

_OTHER_NAMES = {
    PERSON: ("PER", "PERS"),
    LOCATION: ("LOC", "GEO"),
    ORGANIZATION: ("ORG", "ORGANISATION", "CORPORATION"),
    DATE_TIME: ("DATE", "DATETIME", "TIM", "TIME"),
    DATE_OF_BIRTH: ("DOB", "DATEOFBIRTH"),
    PHONE_NUMBER: ("PHONE", "PHONENUMBER"),
    "EMAIL_ADDRESS": ("EMAIL",),
    "NRP": ("GPE", "NORP"),
    DEMOGRAPHIC: ("DEM",),
    OTHER: ("MISC",),
    "ARTIFACT": ("ART",),
    "EVENT": ("EVE",),
    "NATURAL_PHENOMENON": ("NAT",),
}
_TYPE_OF = {name: kind for kind, names in _OTHER_NAMES.items() for name in names}


class Types(NamedTuple):
    of_tag: dict[str, str]
    counted: list[str]


def choose_types(tags: Collection[str], wanted: Iterable[str], path: Path) -> Types:
    """`wanted` are tags, types, or pairs such as DEM=NRP. Without any, all the corpus's types count."""
    names = {_plain(tag) for tag in tags}
    known = dict(_TYPE_OF)
    if "GPE" in tags and "GEO" not in names:
        known["GPE"] = LOCATION  # the Meaning Bank's gpe is a nationality, but OntoNotes' and spaCy's GPE is a place
    chosen = []
    for choice in wanted:
        name, _, kind = map(_plain, choice.partition("="))
        if name not in {*names, *known, *known.values(), *TYPES}:
            raise InputError(f"{path} has no tag {name}; its tags are {', '.join(sorted(tags)) or 'none'}")
        if kind:
            known[name] = known.get(kind, kind)
        chosen.append(name)
    of_tag = {tag: known.get(_plain(tag), _plain(tag)) for tag in tags}
    counted = sorted({known.get(name, name) for name in chosen or names})
    if not counted:
        raise InputError(f"{path} has no labelled entity, so there is nothing to score")
    return Types(of_tag, counted)


def _plain(name: str) -> str:
    return "_".join(name.upper().replace("-", " ").split())
