"""A register: a header, and then one person a row."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sewir.errors import InputError
from sewir.knowledge.sources.records import PersonRecord, as_label, lines_of
from sewir.text.phrases import phrase_key
from sewir.text.router import Router

_DELIMITERS = "\t;,|"
_TITLE_LINES = 30  # that may stand above the header
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]{2}")
_LOST = re.compile(r"\?\?|###|\ufffd")


class RegisterHeader(NamedTuple):
    delimiter: str
    line: int
    cells: list[str]
    names: list[int]
    """The columns of a name's parts, in their order."""


class RegisterReader:
    def __init__(self, router: Router, name_columns: Sequence[str] = ()) -> None:
        self._words = router.tokenizer.words
        columns = [pack.term_words.columns for pack in router.packs]
        groups = [[(name,) for name in name_columns]] if name_columns else [one.names for one in columns]
        self._ranks = {key: n for group in groups for n, names in enumerate(group) for key in self._keys(names)}
        self._is_told = bool(name_columns)
        self._identifiers = self._keys(name for one in columns for name in one.identifiers)
        self._row_numbers = self._keys(name for one in columns for name in one.row_numbers) | {""}
        self._totals = {word.casefold() for one in columns for word in one.totals}
        self.left_out = 0
        """The rows with no name, or with nothing else: sums and notes, which must not count as persons."""
        self.lost = 0
        """The cells that were saved as ??? or ###."""

    def header(self, sample: Sequence[str]) -> RegisterHeader | None:
        """The first row of several cells that has a name's header; failing that, one with the word "name" in it."""
        rows = [
            RegisterHeader(delimiter, number, cells, [])
            for delimiter in _DELIMITERS
            for number, cells in _first_rows(sample[:_TITLE_LINES], delimiter)
            if sum(bool(cell.strip()) for cell in cells) > 1
        ]
        rows.sort(key=lambda row: (row.line, -len(row.cells)))
        finders: list[Callable[[list[str]], list[int]]] = [self._name_columns, self._likely_column]
        headers = (row._replace(names=find(row.cells)) for find in finders for row in rows)
        return next((header for header in headers if header.names), None)

    def records(self, path: Path, header: RegisterHeader) -> Iterator[PersonRecord]:
        keys = [phrase_key(self._words(cell)) for cell in header.cells]
        numbers = {n for n, key in enumerate(keys) if key in self._row_numbers and (key or not n)}
        labels = {n: as_label(cell) or f"column {n + 1}" for n, cell in enumerate(header.cells)}
        labels = {n: label for n, label in labels.items() if n not in numbers and n not in header.names}
        identifier = next((n for n, key in enumerate(keys) if key in self._identifiers), None)
        for line, row in _rows(path, header):
            name = " ".join(filter(None, (row[n] for n in header.names)))
            if "??" in name:
                raise InputError(f"{path}, line {line}: a name's letters were lost as ?: save the table as CSV UTF-8")
            facts = tuple((label, row[n]) for n, label in labels.items() if row[n])
            if spoilt := [n + 1 for n in labels if _EXPONENT.fullmatch(row[n])]:
                raise InputError(
                    f"{path}, line {line}: a number in column {spoilt[0]} was saved with an exponent and may have "
                    "lost digits: format the column as whole numbers in the spreadsheet, and save again"
                )
            self.lost += sum(bool(_LOST.search(value)) for _, value in facts)
            if name and (facts or not labels) and name.casefold().rstrip(":") not in self._totals:
                own = [row[identifier]] if identifier is not None and row[identifier] else [row[n] for n in labels]
                yield PersonRecord(
                    line, hash(tuple(" ".join(one.casefold().split()) for one in (name, *own))), [name], facts
                )
            else:
                self.left_out += 1

    def _name_columns(self, cells: list[str]) -> list[int]:
        ranks = [self._ranks.get(phrase_key(self._words(cell))) for cell in cells]
        present = sorted({rank for rank in ranks if rank is not None})
        if self._is_told:
            return [ranks.index(rank) for rank in present] if len(present) == len(self._ranks) else []
        # Beside a whole name, or with no first one, a father's name is a fact like any other.
        return [ranks.index(rank) for rank in ([0] if 0 in present else present if 1 in present else [])]

    def _likely_column(self, cells: list[str]) -> list[int]:
        """Employee name, የሠራተኛው ሙሉ ስም."""
        lasts = [self._ranks.get(phrase_key(self._words(as_label(cell))[-1:])) for cell in cells]
        columns = [n for n, rank in enumerate(lasts) if rank is not None]
        return columns if len(columns) == 1 and not self._is_told else []

    def _keys(self, headers: Iterable[str]) -> set[str]:
        return {phrase_key(self._words(header)) for header in headers}


def _first_rows(lines: Sequence[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader)
    except csv.Error:
        return


def _rows(path: Path, header: RegisterHeader) -> Iterator[tuple[int, list[str]]]:
    """Each as wide as the header, without blank rows and the header's repeats."""
    reader = csv.reader(lines_of(path), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    titles, line = [cell.strip() for cell in header.cells], 1
    try:
        for cells in reader:
            row = [cell.strip() for cell in cells]
            if line > header.line and any(row) and row != titles:
                if any(row[len(titles) :]):
                    raise InputError(f"{path}, line {line}: more cells than the header has: quote those with a comma")
                yield line, row + [""] * (len(titles) - len(row))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a quoted cell does not end at its closing quote, or is too long"
        ) from None
