"""The one reader of delimited tables: it finds the separator, splits the rows and finds the header rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from sewir.structure.layout import Column

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200
"""How many of its first rows a table is judged by."""
AS_TEXT = re.compile(r'="([^"]*)"')
"""The formula in which exports wrap a number, so that a spreadsheet keeps its leading zeros."""
QUOTED_CELL = r'"((?:[^"]++|"")*+)"'

RowTexts = Mapping[int, str]
"""The cells of a row that hold something, by their column's number."""

_DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[^\w\r\n]*(?:\r\n|\r|\n)', re.IGNORECASE)
_UNQUOTED_ROW = re.compile(r'([^"\r\n]*+)(?:\r\n|\r|\n|\Z)')
_OPEN_QUOTE = re.compile(r' *"(?:[^"]++|"")*+\Z')
_VALUE = re.compile(r"^\W*+\d[\W\d]*+$|\d{5}|@|\d[/-]\d|^\W*+[^\W\d]{1,4}[/-]\d{3}")
_YEAR = re.compile(r"\s*+20[0-3][0-9](?:/[0-9]{2})?\s*+")
_TITLE_ROWS = 30
_WIDEST_HEADER = 4  # columns
_LONGEST_CELL = 1 << 17  # characters, in a table that is read line by line


class Dialect(NamedTuple):
    """A table's separator, and the offset of its first row, which lies behind a line such as `sep=;`."""

    separator: str
    start: int = 0


class CsvCell(NamedTuple):
    """A cell's value, and the span in which it is written, without its quotes."""

    start: int
    end: int
    is_quoted: bool
    value: str


class UnclosedQuoteError(ValueError):
    """A cell in the row that begins at `line` opens with a quote and does not end at a closing one."""

    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def dialects_of(text: str) -> list[Dialect]:
    """Return the dialects that a table may be in, the likeliest first. A declared one is the only one."""
    if declared := _DECLARATION.match(text):
        return [Dialect(declared[1], declared.end())]
    return list(map(Dialect, sorted(SEPARATORS, key=lambda separator: _regularity(text, separator), reverse=True)))


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """Return how many of the first rows a separator cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in islice(rows_of(text, separator), SAMPLE_ROWS) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, separator == ","))


def rows_of(text: str, separator: str, position: int = 0) -> Iterator[list[CsvCell]]:
    """Yield the rows of a text with their cells' offsets, which the csv module does not give.

    A quote that does not close its cell is a character like any other.
    """
    row = []
    for match in _cell_pattern(separator).finditer(text, position):
        row.append(_cell_of(match))
        if match[3] != separator:
            yield row
            row = []


def values_of(text: str, separator: str, position: int = 0) -> Iterator[tuple[list[int], list[str]]]:
    """Yield the values of each row as `rows_of` reads them, but faster, with their offsets for `cell_at`."""
    while position < len(text):
        if line := _UNQUOTED_ROW.match(text, position):
            values = line[1].split(separator)
            offsets = list(accumulate([len(value) + 1 for value in values[:-1]], initial=position))
            position = line.end()
        else:
            offsets, values = [], []
            for match in _cell_pattern(separator).finditer(text, position):
                quoted, bare, end = match.groups()
                offsets.append(position)
                values.append(bare if quoted is None else quoted.replace('""', '"'))
                position = match.end()
                if end != separator:
                    break
        yield offsets, values


def cell_at(text: str, separator: str, offset: int) -> CsvCell:
    """Return the cell that begins at an offset."""
    return _cell_of(next(_cell_pattern(separator).finditer(text, offset)))


@lru_cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark, pad = re.escape(separator), "" if separator == " " else " *+"
    return re.compile(rf"(?:{pad}{QUOTED_CELL}{pad}|([^{mark}\r\n]*+))({mark}|\r\n|\r|\n|\Z)")


def _cell_of(match: re.Match[str]) -> CsvCell:
    quoted, bare, _ = match.groups()
    fields = (*match.span(2), False, bare) if quoted is None else (*match.span(1), True, quoted.replace('""', '"'))
    return tuple.__new__(CsvCell, fields)  # twice as fast as the class's own constructor


def rows_in_lines(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the values of each row of a table that may be too large to hold.

    Unlike `rows_of`, it raises `UnclosedQuoteError` for a stray quote at the start of a cell.
    """
    numbered = enumerate(lines, 1)
    for number, text in numbered:
        if '"' not in text:
            yield number, text.rstrip("\r\n").split(separator)
            continue
        while has_open_quote(text, row := next(rows_of(text, separator))) and len(text) < _LONGEST_CELL:
            if not (following := next(numbered, None)):
                break
            text += following[1]
        if any(not cell.is_quoted and cell.value.lstrip(" ").startswith('"') for cell in row):
            raise UnclosedQuoteError(number)
        yield number, [shown_value(cell.value) for cell in row]


def has_open_quote(text: str, row: Iterable[CsvCell]) -> bool:
    """Tell whether a cell of the row opens a quote that more text could still close."""
    return any(not cell.is_quoted and _OPEN_QUOTE.match(text, cell.start) for cell in row)


def shown_value(value: str) -> str:
    """Return a cell's value without the formula in which an export may have wrapped it."""
    return literal[1] if (literal := AS_TEXT.fullmatch(value)) else value


def shown_span(cell: CsvCell) -> tuple[int, int]:
    """Return the span in which a cell's `shown_value` is written."""
    marks = (1 + cell.is_quoted) * bool(AS_TEXT.fullmatch(cell.value))
    return cell.start + marks + bool(marks), cell.end - marks


def columns_of(
    rows: Sequence[RowTexts], widths: Mapping[tuple[int, int], int] | None = None
) -> Iterator[Mapping[int, Column]]:
    """Yield the columns of each row's cells. The cells of a title or a header row have none.

    Headers are found by their shape alone. Detection, which knows the words, corrects a wrong guess.
    `widths` has the widths of merged cells, by row and column.
    """
    first = _first_of_table(rows)
    columns: dict[int, Column] = {}
    above: RowTexts = {}
    for number, row in enumerate(rows):
        if number < first or not row:
            yield {}
        elif (number == first or (not rows[number - 1] and _begins_new_table(row, above))) and is_header(row):
            columns = {
                position + offset: Column(text.strip())
                for position, text in sorted(row.items())
                for offset in range(min((widths or {}).get((number, position), 1), _WIDEST_HEADER))
            }
            yield {}
        else:
            above = row
            if row.keys() == columns.keys():
                yield columns
            else:
                # A short row must cost no more than its own cells, however wide the header is.
                if unnamed := {position: Column("") for position in row if position not in columns}:
                    columns = columns | unnamed
                yield {position: columns[position] for position in row}


def _first_of_table(rows: Sequence[RowTexts]) -> int:
    """Return the number of the first row that is no title: it has three cells, or is about as wide as the table."""
    filled = list(islice((number for number, row in enumerate(rows) if row), _TITLE_ROWS))
    width = max((len(rows[number]) for number in filled), default=0)
    return next((number for number in filled if 2 * len(rows[number]) > width or len(rows[number]) > 2), 0)


def _begins_new_table(row: RowTexts, above: RowTexts) -> bool:
    """Tell whether a row has words where the table above has numbers, as the header of another table has."""
    words = (position for position, text in row.items() if sum(map(str.isalpha, text)) > 2)
    return len(row) > 1 and any(is_value(above.get(position, "")) for position in words)


def is_header(row: RowTexts) -> bool:
    """Tell whether a row may be a header, which has words, and no numbers but years."""
    values = [text for text in row.values() if is_value(text)]
    years = [text for text in values if _YEAR.fullmatch(text)]
    return not values or (len(values) == len(set(years)) > 1 and len(row) > len(values))


def is_value(text: str) -> bool:
    """Tell whether a cell holds a number, a code or an address, as a header does not."""
    return bool(_VALUE.search(text))
