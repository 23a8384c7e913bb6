"""Reads registers, knowledge graphs and texts as records about persons."""

import json
from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sewir.errors import InputError
from sewir.knowledge.sources.graphs import (
    is_ntriples,
    is_tab_separated,
    may_be_out_of_order,
    read_ntriples,
    read_tab_separated,
    records_of,
)
from sewir.knowledge.sources.records import PersonRecord, lines_of, suffix_of
from sewir.knowledge.sources.registers import RegisterReader

_SAMPLE = 1000  # lines
_ORDER = "it has more relations than persons or values: check that its columns are person, relation, value"


class KnowledgeSource(NamedTuple):
    kind: str
    records: Iterator[PersonRecord]
    warning: str = ""


def read_source(path: Path, tables: RegisterReader, languages: Container[str]) -> KnowledgeSource:
    sample = list(islice(lines_of(path), _SAMPLE))
    if not (beginning := "".join(sample).lstrip()):
        raise InputError(f"{path} is empty")
    if suffix_of(path) in (".jsonl", ".json") or beginning.startswith("{"):
        return KnowledgeSource("texts", read_texts(path))
    if suffix_of(path) == ".nt" or is_ntriples(sample):
        return KnowledgeSource("N-Triples", records_of(lambda: read_ntriples(path, languages)))
    if is_tab_separated(sample):
        return KnowledgeSource(
            "triples", records_of(lambda: read_tab_separated(path)), _ORDER * may_be_out_of_order(sample)
        )
    if header := tables.header(sample):
        columns = " and ".join(str(column + 1) for column in header.names)
        return KnowledgeSource(f"a table with the names in column {columns}", tables.records(path, header))
    raise InputError(
        f"{path}: no header tells which column has the persons' names. "
        'Call that column "name" or "ስም", or give its header with --name-column. '
        "Triples need three columns between tabs, from the first line on"
    )


def read_texts(path: Path) -> Iterator[PersonRecord]:
    for number, line in enumerate(lines_of(path), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        match entry:
            case {"name": str(name), "text": str(text)} if name.strip():
                yield PersonRecord(number, name.strip(), [name], text=text)
            case _:
                raise InputError(f'{path}, line {number}: expected one object a line: {{"name": "...", "text": "..."}}')
