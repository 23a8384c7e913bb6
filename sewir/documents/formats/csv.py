"""Reads CSV and TSV. Only the cells that change are written anew, so every other byte stays."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, islice
from typing import BinaryIO

from sewir.documents.formats.source import ReadOptions
from sewir.encoding import DecodedText, decode_stream
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Segment, Segments
from sewir.structure.tables import (
    AS_TEXT,
    CsvCell,
    cell_at,
    columns_of,
    dialects_of,
    has_open_quote,
    rows_of,
    shown_value,
    values_of,
)
from sewir.values import Note

_FORMULA = re.compile(r'[\s"]*[=+@＝＋＠－-]')
_LINE_END = re.compile(r"\r?\n|\r(?=[^\n])")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


@dataclass(frozen=True, slots=True)
class CsvFile:
    """A CSV or TSV file, with a segment for each cell that holds something."""

    file: DecodedText
    separator: str
    segments: Segments
    offsets: Sequence[int] = field(repr=False)
    """Where each segment's cell begins in the file's text."""
    notes: tuple[Note, ...] = ()

    @property
    def cells(self) -> Iterator[CsvCell]:
        """The cell of each segment."""
        return (cell_at(self.file.text, self.separator, offset) for offset in self.offsets)

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the file with its changed cells."""
        text, pieces, position = self.file.text, [], 0
        for offset, own in compress(zip(self.offsets, changes, strict=True), changes):
            cell = cell_at(text, self.separator, offset)
            pieces += [text[position : cell.start], self._written(cell, own)]
            position = cell.end
        stream.write(self.file.encode("".join([*pieces, text[position:]])))

    def _written(self, cell: CsvCell, changes: Sequence[Change]) -> str:
        """Return a changed cell as it is written, in quotes if it now needs them."""
        value = _changed_value(cell.value, list(map(self._encodable, changes)))
        if cell.is_quoted:
            return value.replace('"', '""')
        needs_quotes = any(_NEEDS_QUOTES.search(change.replacement) for change in changes)
        if needs_quotes or self.separator in value or value.lstrip().startswith('"'):
            return '"' + value.replace('"', '""') + '"'
        return value

    def _encodable(self, change: Change) -> Change:
        """Return the change, with its ASCII token if the file's code page lacks the replacement's letters."""
        try:
            change.replacement.encode(self.file.encoding)
        except UnicodeEncodeError:
            return change._replace(replacement=change.token)
        return change


def read(stream: BinaryIO, options: ReadOptions) -> CsvFile:
    """Read a CSV or TSV file, whatever its separator."""
    file = decode_stream(stream, options.name)
    separator, start = dialects_of(file.text)[0]
    shown = cache(shown_value)  # equal cells share one string
    rows, offsets = list[dict[int, str]](), array("q")
    for own, values in values_of(file.text, separator, start):
        rows.append(row := {position: shown(value) for position, value in enumerate(values) if value.strip()})
        offsets.extend(map(own.__getitem__, row))
    segments = Segments()
    template = cache(lambda position, column: Segment("", f"row {{}}, column {position + 1}", column=column))
    for number, (row, columns) in enumerate(zip(rows, columns_of(rows), strict=True), 1):
        segments.add_cells(row.values(), map(template, row, map(columns.get, row)), number)
    return CsvFile(file, separator, segments, offsets)


def whole_rows(beginning: str, *, trusts_quotes: bool) -> int:
    """Return the end of the last row that the rest of the file can't change.

    With `trusts_quotes`, a quote that is still open may close in the rest, so its row is not whole.
    """
    end = 0
    for row in rows_of(beginning, *dialects_of(beginning)[0]):
        is_open = trusts_quotes and has_open_quote(beginning, row)
        if is_open or not (line_end := _LINE_END.search(beginning, row[-1].end)):
            break
        end = line_end.end()
    return end


def head_of(text: str, count: int) -> str:
    """Return the first rows of a table without their stray quotes, which could close in what is put behind them."""
    rows = list(islice(rows_of(text, *dialects_of(text)[0]), count))
    line_end = _LINE_END.search(text, rows[-1][-1].end)
    bare = (cell for row in rows for cell in row if not cell.is_quoted and '"' in cell.value)
    unquoted = [Change(cell.start, cell.end, cell.value.replace('"', ""), "") for cell in bare]
    return changed(text[: line_end.end() if line_end else None], unquoted)


def _changed_value(value: str, changes: Sequence[Change]) -> str:
    """Return a cell's changed value, marked as text if a spreadsheet would otherwise run it as a formula."""
    is_formula = value.startswith("=")
    if is_formula and (literal := AS_TEXT.fullmatch(value)):
        return '="' + changed(literal[1], changes).replace('"', '""') + '"'
    if is_formula and _are_in_strings(value, changes):
        return changed(
            value, [change._replace(replacement=change.replacement.replace('"', '""')) for change in changes]
        )
    result = changed(value, changes)
    return f"'{result}" if _FORMULA.match(result) else result


def _are_in_strings(formula: str, changes: Sequence[Change]) -> bool:
    """Tell whether all changes of a formula lie inside its strings, where they can't alter what it does."""
    quotes = position = 0
    for change in changes:
        quotes += formula.count('"', position, change.start)
        if quotes % 2 == 0 or '"' in formula[change.start : change.end]:
            return False
        position = change.end
    return True
