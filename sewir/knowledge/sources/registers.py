"""Reads a register: a table with a header, and then one person a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sewir.errors import InputError
from sewir.knowledge.sources.records import PersonRecord, as_label, lines_of
from sewir.structure.tables import UnclosedQuoteError, dialects_of, rows_in_lines, rows_of
from sewir.text.keys import phrase_key
from sewir.text.router import Router

_TITLE_LINES = 30  # that may stand above the header
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]{2}")
_LOST = re.compile(r"\?\?|###|\ufffd")
_WHOLE_NAME, _FIRST_NAME = 0, 1  # their ranks among a pack's `registers.names`


class RegisterHeader(NamedTuple):
    """A register's header row, with the table's separator."""

    separator: str
    line: int
    cells: list[str]
    names: list[int]
    """The columns of a name's parts, in their order."""


class RegisterReader:
    """A reader of registers, which counts the rows and cells that it can't use."""

    def __init__(self, router: Router, name_columns: Sequence[str] = ()) -> None:
        self._words = router.tokenizer.words
        packs = [pack.register_headers for pack in router.packs]
        groups = [[(name,) for name in name_columns]] if name_columns else [headers.names for headers in packs]
        self._ranks = {key: rank for group in groups for rank, names in enumerate(group) for key in self._keys(names)}
        self._has_given_columns = bool(name_columns)
        self._identifiers = self._keys(word for headers in packs for word in headers.identifiers)
        self._row_numbers = self._keys(word for headers in packs for word in headers.row_numbers) | {""}
        self._totals = {word.casefold() for headers in packs for word in headers.totals}
        self.name_headers = [words[0] for headers in packs for words in headers.names[: _FIRST_NAME + 1] if words]
        """Each pack's usual words for "full name" and "name"."""
        self.left_out = 0
        """The number of rows with no name or nothing else, such as sums and notes, which must not count as persons."""
        self.lost = 0
        """The number of cells that were saved as ??? or ###."""

    def header(self, sample: Sequence[str]) -> RegisterHeader | None:
        """Return the first row of several cells that has a name's header, or else one with the word "name" in it."""
        top = "".join(sample[:_TITLE_LINES])
        rows = [
            RegisterHeader(separator, 1 + top.count("\n", 0, row[0].start), [cell.value.strip() for cell in row], [])
            for separator, start in dialects_of("".join(sample))
            for row in rows_of(top, separator, start)
            if sum(bool(cell.value.strip()) for cell in row) > 1
        ]
        finders = self._name_columns, self._likely_name_column
        headers = (row._replace(names=find(row.cells)) for find in finders for row in rows)
        return next((header for header in headers if header.names), None)

    def records(self, path: Path, header: RegisterHeader) -> Iterator[PersonRecord]:
        """Yield a record for each row that has a name and at least one fact."""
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
                cells = [row[identifier]] if identifier is not None and row[identifier] else [row[n] for n in labels]
                identity = hash(tuple(" ".join(cell.casefold().split()) for cell in (name, *cells)))
                yield PersonRecord(line, identity, [name], facts)
            else:
                self.left_out += 1

    def _name_columns(self, cells: list[str]) -> list[int]:
        """Return the columns whose whole header is one for a name or for a part of it."""
        ranks = [self._ranks.get(phrase_key(self._words(cell))) for cell in cells]
        present = sorted({rank for rank in ranks if rank is not None})
        if self._has_given_columns:
            return [ranks.index(rank) for rank in present] if len(present) == len(self._ranks) else []
        # Beside a whole name, or with no first one, a father's name is a fact like any other.
        chosen = [_WHOLE_NAME] if _WHOLE_NAME in present else present if _FIRST_NAME in present else []
        return [ranks.index(rank) for rank in chosen]

    def _likely_name_column(self, cells: list[str]) -> list[int]:
        """Return the only column whose header ends in a word for a name: Employee name, የሠራተኛው ሙሉ ስም."""
        ranks = [self._ranks.get(phrase_key(self._words(as_label(cell))[-1:])) for cell in cells]
        columns = [n for n, rank in enumerate(ranks) if rank is not None]
        return columns if len(columns) == 1 and not self._has_given_columns else []

    def _keys(self, headers: Iterable[str]) -> set[str]:
        return {phrase_key(self._words(header)) for header in headers}


def _rows(path: Path, header: RegisterHeader) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows below the header, each as wide as it, without blank rows and the header's repeats."""
    width = len(header.cells)
    try:
        for line, cells in rows_in_lines(lines_of(path), header.separator):
            row = [cell.strip() for cell in cells]
            if line > header.line and any(row) and row != header.cells:
                if any(row[width:]):
                    raise InputError(f"{path}, line {line}: more cells than the header has: quote those with a comma")
                yield line, row + [""] * (width - len(row))
    except UnclosedQuoteError as error:
        raise InputError(
            f"{path}, line {error.line}: a quoted cell does not end at its closing quote, or is too long"
        ) from None
