"""Tells which kind of source a file is."""

from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sewir.errors import InputError
from sewir.knowledge.sources.graphs import records_of
from sewir.knowledge.sources.lines import lines_of, suffix_of
from sewir.knowledge.sources.records import Record
from sewir.knowledge.sources.tables import Tables
from sewir.knowledge.sources.texts import read_texts
from sewir.knowledge.sources.triples import (
    is_ntriples,
    is_tab_separated,
    may_be_out_of_order,
    read_ntriples,
    read_tab_separated,
)

_SAMPLE = 1000  # lines
_ORDER = "it has more relations than persons or values: check that its columns are person, relation, value"


class Source(NamedTuple):
    kind: str
    records: Iterator[Record]
    warning: str = ""


def read_source(path: Path, tables: Tables, languages: Container[str]) -> Source:
    sample = list(islice(lines_of(path), _SAMPLE))
    if not (beginning := "".join(sample).lstrip()):
        raise InputError(f"{path} is empty")
    if suffix_of(path) in (".jsonl", ".json") or beginning.startswith("{"):
        return Source("texts", read_texts(path))
    if suffix_of(path) == ".nt" or is_ntriples(sample):
        return Source("N-Triples", records_of(lambda: read_ntriples(path, languages)))
    if is_tab_separated(sample):
        return Source("triples", records_of(lambda: read_tab_separated(path)), _ORDER * may_be_out_of_order(sample))
    if header := tables.header(sample):
        columns = " and ".join(str(column + 1) for column in header.names)
        return Source(f"a table with the names in column {columns}", tables.records(path, header))
    raise InputError(
        f"{path}: no header tells which column has the persons' names. "
        'Call that column "name" or "ስም", or give its header with --name-column. '
        "Triples need three columns between tabs, from the first line on"
    )
