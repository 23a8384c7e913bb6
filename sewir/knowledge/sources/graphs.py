"""A knowledge graph: who in it is a person, and what its nodes are called."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

import regex

from sewir.knowledge.sources.records import Record, as_label

_NAMING = {"name", "label", "pref label", "alt label", "full name", "alternate name", "ስም", "ሙሉ ስም"}
_TYPING = {"type", "instance of", "p31"}
_PERSON = {"person", "human", "q5"}
_ADDRESS = regex.compile(r"^(?:https?://.*[/#]|urn:.*:)(?=.)")


class Triple(NamedTuple):
    line: int
    subject: str
    relation: str
    value: str
    is_literal: bool = False


def records_of(triples: Callable[[], Iterable[Triple]]) -> Iterator[Record]:
    """Reads the triples twice, since a node's name and type may follow its use."""
    label_of = cache(lambda relation: as_label(_own_name(relation)))
    names: dict[str, tuple[str, ...]] = {}
    persons = set()
    for _, subject, relation, value, _ in triples():
        if label_of(relation) in _NAMING:
            names[subject] = (*names.get(subject, ()), value)
        elif _types_a_person(label_of(relation), value):
            persons.add(subject)

    def names_of(node: str) -> tuple[str, ...]:
        return names.get(node) or (() if node.startswith("_:") else (_own_name(node),))

    for line, subject, relation, value, is_literal in triples():
        label = label_of(relation)
        if subject in persons or not (persons or label in _NAMING):
            is_fact = label not in _NAMING and not _types_a_person(label, value)
            values = () if not is_fact else (value,) if is_literal else names_of(value)
            identity = subject.casefold().replace("_", " ")
            yield Record(line, identity, names_of(subject) or [subject], [(label, one) for one in values])


def _types_a_person(label: str, value: str) -> bool:
    return label in _TYPING and _own_name(value).lower() in _PERSON


def _own_name(node: str) -> str:
    """http://example.org/Addis_Ababa is called Addis Ababa."""
    return (unquote(_ADDRESS.sub("", node)) if ":" in node else node).replace("_", " ")
