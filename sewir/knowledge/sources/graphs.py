"""Reads a knowledge graph, written as tab-separated triples or as N-Triples."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import regex

from sewir.errors import InputError
from sewir.knowledge.sources.records import PersonRecord, as_label, lines_of

_NAMING = {"name", "label", "pref label", "alt label", "full name", "alternate name"}
_TYPING = {"type", "instance of", "p31"}
_PERSON = {"person", "human", "q5"}
_ADDRESS = regex.compile(r"^(?:https?://.*[/#]|urn:.*:)(?=.)")

_RELATION_HEADERS = {"predicate", "relation", "property", "attribute", "key", "field"}
_VALUE_HEADERS = {"object", "value", "tail", "target"}
_NODE = r'<([^\x00-\x20<>"]*)>|(_:[^\s<>"]*[^\s<>".])'
_LITERAL = r'"((?:[^"\\]++|\\.)*+)"(?:\^\^<[^<>]*>|@([a-zA-Z]+)[a-zA-Z0-9-]*)?'
_STATEMENT = re.compile(rf"\s*(?:{_NODE})\s*<([^<>]*)>\s*(?:{_NODE}|{_LITERAL})\s*\.\s*(?:#.*\s*)?")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))")
_ESCAPED = dict(zip("tbnrf\"'\\", "\t\b\n\r\f\"'\\", strict=True))


class Triple(NamedTuple):
    """One statement of a graph, with its line in the file."""

    line: int
    subject: str
    relation: str
    value: str
    is_literal: bool = False


def records_of(triples: Callable[[], Iterable[Triple]], name_words: Iterable[str]) -> Iterator[PersonRecord]:
    """Yield the facts about a graph's persons. `name_words` are further relations that give a node its name.

    It reads the triples twice, since a node's name and type may follow its use.
    """
    label_of = cache(lambda relation: as_label(_local_name(relation)))
    naming = _NAMING.union(map(as_label, name_words))
    names: dict[str, tuple[str, ...]] = {}
    persons = set()
    for _, subject, relation, value, _ in triples():
        if label_of(relation) in naming:
            names[subject] = (*names.get(subject, ()), value)
        elif _types_a_person(label_of(relation), value):
            persons.add(subject)

    def names_of(node: str) -> tuple[str, ...]:
        return names.get(node) or (() if node.startswith("_:") else (_local_name(node),))

    for line, subject, relation, value, is_literal in triples():
        label = label_of(relation)
        if subject in persons or not (persons or label in naming):
            is_fact = label not in naming and not _types_a_person(label, value)
            values = () if not is_fact else (value,) if is_literal else names_of(value)
            identity = subject.casefold().replace("_", " ")
            yield PersonRecord(line, identity, names_of(subject) or [subject], [(label, text) for text in values])


def _types_a_person(label: str, value: str) -> bool:
    return label in _TYPING and _local_name(value).lower() in _PERSON


def _local_name(node: str) -> str:
    """Return the name at the end of a node's address: Addis Ababa for http://example.org/Addis_Ababa."""
    return (unquote(_ADDRESS.sub("", node)) if ":" in node else node).replace("_", " ")


def is_ntriples(sample: Sequence[str]) -> bool:
    """Tell whether the first lines of a file are N-Triples."""
    return bool(_STATEMENT.fullmatch(next(filter(_has_content, sample), "")))


def is_tab_separated(sample: Sequence[str]) -> bool:
    """Tell whether the first lines of a file are triples between tabs, and not a table of three columns.

    A table begins with a header, whose cells do not recur as a subject and a relation do.
    """
    first, *rest = [_cells(line) for line in sample if _has_content(line)] or [[]]
    recurs = any(row != first and (row[0] == first[0] or row[1:2] == first[1:2]) for row in rest)
    return len(first) == 3 and (
        recurs or (first[1].lower() in _RELATION_HEADERS and first[2].lower() in _VALUE_HEADERS)
    )


def may_be_out_of_order(sample: Sequence[str]) -> bool:
    """Tell whether the columns seem swapped: as a rule, there are fewer relations than persons or values."""
    rows = [cells for line in sample if _has_content(line) and len(cells := _cells(line)) == 3]
    persons, relations, values = (len(set(column)) for column in zip(*rows, strict=True))
    return relations > min(persons, values)


def read_tab_separated(path: Path) -> Iterator[Triple]:
    """Yield the triples of a file with a person, a relation and a value in each line."""
    is_first = True
    for number, line in enumerate(lines_of(path), 1):
        if _has_content(line):
            cells = _cells(line)
            if len(cells) not in (2, 3) or not all(cells[:2]):
                raise InputError(f"{path}, line {number}: expected a person, a relation and a value, between tabs")
            if len(cells) == 3 and not (is_first and cells[1].lower() in _RELATION_HEADERS):
                yield Triple(number, cells[0], cells[1], cells[2])
            is_first = False


def read_ntriples(path: Path, languages: Container[str]) -> Iterator[Triple]:
    """Yield the triples of an N-Triples file, without literals that are tagged as in none of the `languages`."""
    for number, line in enumerate(lines_of(path), 1):
        if not _has_content(line):
            continue
        if not (match := _STATEMENT.fullmatch(line)):
            raise InputError(f"{path}, line {number}: not N-Triples; expected <subject> <relation> value .")
        subject, blank_subject, relation, node, blank_node, literal, language = match.groups("")
        if not language or language.lower() in languages:
            try:
                texts = [
                    _unescaped(term) for term in (subject or blank_subject, relation, node or blank_node or literal)
                ]
            except (KeyError, ValueError, OverflowError):
                raise InputError(f"{path}, line {number}: a backslash begins no valid escape") from None
            yield Triple(number, texts[0], texts[1], texts[2], is_literal=not (node or blank_node))


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.rstrip().split("\t")]
    return [cell[1:-1].replace('""', '"') if cell[:1] + cell[-1:] in ('""', "<>") else cell for cell in cells]


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: _ESCAPED[match[3]] if match[3] else chr(int(match[1] or match[2], 16)), text)
