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
_ORDER_WARNING = "it has more relations than persons or values: check that its columns are person, relation, value"


class KnowledgeSource(NamedTuple):
    """A source's records, with the kind that it was taken for and any warning about it."""

    kind: str
    records: Iterator[PersonRecord]
    warning: str = ""


def read_source(path: Path, registers: RegisterReader, languages: Container[str]) -> KnowledgeSource:
    """Tell from a file's first lines which kind of source it is, and read it as that."""
    sample, names = list(islice(lines_of(path), _SAMPLE)), registers.name_headers
    if not (beginning := "".join(sample).lstrip()):
        raise InputError(f"{path} is empty")
    if suffix_of(path) in (".jsonl", ".json") or beginning.startswith("{"):
        return KnowledgeSource("texts", _read_texts(path))
    if suffix_of(path) == ".nt" or is_ntriples(sample):
        return KnowledgeSource("N-Triples", records_of(lambda: read_ntriples(path, languages), names))
    if is_tab_separated(sample):
        warning = _ORDER_WARNING if may_be_out_of_order(sample) else ""
        return KnowledgeSource("triples", records_of(lambda: read_tab_separated(path), names), warning)
    if header := registers.header(sample):
        columns = " and ".join(str(column + 1) for column in header.names)
        return KnowledgeSource(f"a table with the names in column {columns}", registers.records(path, header))
    examples = " or ".join(f'"{name}"' for name in names)
    raise InputError(
        f"{path}: no header tells which column has the persons' names. "
        f"Call that column {examples}, or give its header with --name-column. "
        "Triples need three columns between tabs, from the first line on"
    )


def _read_texts(path: Path) -> Iterator[PersonRecord]:
    """Yield a record for each text in a JSON Lines file."""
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
