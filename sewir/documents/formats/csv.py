"""CSV and TSV. Only the cells that change are written anew, so every other byte stays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO

from sewir.documents.formats.source import ReadOptions
from sewir.encoding import DecodedText, decode_stream
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Segment
from sewir.structure.tables import AS_TEXT, CsvCell, columns_of, dialects_of, has_open_quote, rows_of, shown_value
from sewir.values import Note

_FORMULA = re.compile(r'[\s"]*[=+@＝＋＠－-]')
_LINE_END = re.compile(r"\r?\n|\r(?=[^\n])")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


@dataclass(frozen=True, slots=True)
class CsvFile:
    file: DecodedText
    separator: str
    fields: Sequence[CsvCell] = field(repr=False)
    segments: Sequence[Segment]
    notes: tuple[Note, ...] = ()

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        edits = [
            Change(one.start, one.end, self._written(one, own), "")
            for one, own in zip(self.fields, changes, strict=True)
            if own
        ]
        stream.write(self.file.encode(changed(self.file.text, edits)))

    def _written(self, one: CsvCell, changes: Sequence[Change]) -> str:
        value = _changed_value(one.value, [self._encodable(change) for change in changes])
        is_bare = not any(_NEEDS_QUOTES.search(change.replacement) for change in changes)
        if not one.is_quoted and is_bare and self.separator not in value and not value.lstrip().startswith('"'):
            return value
        value = value.replace('"', '""')
        return value if one.is_quoted else f'"{value}"'

    def _encodable(self, change: Change) -> Change:
        try:
            change.replacement.encode(self.file.encoding)
        except UnicodeEncodeError:
            return change._replace(replacement=change.token)
        return change


def read(stream: BinaryIO, options: ReadOptions) -> CsvFile:
    file = decode_stream(stream, options.name)
    separator, start = dialects_of(file.text)[0]
    rows = [
        {position: one for position, one in enumerate(row) if one.value.strip()}
        for row in rows_of(file.text, separator, start)
    ]
    texts = [{position: shown_value(one.value) for position, one in row.items()} for row in rows]
    segments = [
        Segment(text, f"row {number}, column {position + 1}", column=columns.get(position))
        for number, (row, columns) in enumerate(zip(texts, columns_of(texts), strict=True), 1)
        for position, text in row.items()
    ]
    return CsvFile(file, separator, [one for row in rows for one in row.values()], segments)


def whole_rows(beginning: str, *, trusts_quotes: bool) -> int:
    """Where the last row ends that the rest of the file can't change. A quote that is trusted may close there."""
    end = 0
    for row in rows_of(beginning, *dialects_of(beginning)[0]):
        is_open = trusts_quotes and has_open_quote(beginning, row)
        if is_open or not (line_end := _LINE_END.search(beginning, row[-1].end)):
            break
        end = line_end.end()
    return end


def head_of(text: str, count: int) -> str:
    """The first rows of whole ones, less their stray quotes, which could close in whatever is put behind them."""
    rows = list(islice(rows_of(text, *dialects_of(text)[0]), count))
    line_end = _LINE_END.search(text, rows[-1][-1].end)
    bare = (one for row in rows for one in row if not one.is_quoted and '"' in one.value)
    unquoted = [Change(one.start, one.end, one.value.replace('"', ""), "") for one in bare]
    return changed(text[: line_end.end() if line_end else None], unquoted)


def _changed_value(value: str, changes: Sequence[Change]) -> str:
    """A replacement stays inside a formula's string. Anywhere else, the cell is marked as text."""
    if literal := AS_TEXT.fullmatch(value):
        return '="' + changed(literal[1], changes).replace('"', '""') + '"'
    if value.startswith("=") and _are_in_strings(value, changes):
        return changed(value, [one._replace(replacement=one.replacement.replace('"', '""')) for one in changes])
    result = changed(value, changes)
    return f"'{result}" if _FORMULA.match(result) else result


def _are_in_strings(formula: str, changes: Sequence[Change]) -> bool:
    quotes = position = 0
    for change in changes:
        quotes += formula.count('"', position, change.start)
        if quotes % 2 == 0 or '"' in formula[change.start : change.end]:
            return False
        position = change.end
    return True
