"""Splits delimited text into rows of cells, with their offsets."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sewir.structure.layout import Column

SEPARATORS = "\t;,|"
AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a number's zeros

TextRow = Mapping[int, str]
"""The cells that hold something, by their column's number."""
_TITLE_ROWS = 30
_WIDEST_HEADER = 4  # columns
_VALUE = re.compile(r"^\W*+\d[\W\d]*+$|\d{5}|@|\d[/-]\d|^\W*+[^\W\d]{1,4}[/-]\d{3}")
_YEAR = re.compile(r"\s*+20[0-3][0-9](?:/[0-9]{2})?\s*+")

_RULE = re.compile(r"[-=+:\s]*+")
_LABEL_END = re.compile(r"[:፦፡]-?\s*+\Z")
_THOUSANDS = re.compile(r"(?<=[0-9]),[0-9]{3}(?![0-9,])|(?<![0-9])(?<=[0-9]),[0-9]{3},")
_MESSAGE = re.compile(
    r"(?:^|\r)(?:MSH\|\W|(?:PID|PV1|NK1|OB[RX]|IN1|GT1|ORC)\|[0-9]*\|)", re.MULTILINE
)  # HL7, whose fields the detector knows
_CODE = re.compile(r"""^\s*+[(\[]|\{(?![0-9A-Fa-f-]{36}\})|=[^"]|"\s*+:|\w\([^)]*+$""")
_SAMPLE = 200  # rows
_CELL_WORDS, _HEADER_WORDS = 6, 30
_CAPTIONS = 2  # lines in a row


class CsvCell(NamedTuple):
    """A cell, and where it is written."""

    start: int
    end: int
    """Without its quotes."""
    is_quoted: bool
    value: str


def rows_of(text: str, separator: str, position: int = 0) -> Iterator[list[CsvCell]]:
    """Yield the rows of a text with their cells' offsets, which the csv module does not give.

    A quote that does not close its cell is a character like any other.
    """
    mark = re.escape(separator)
    pad = "" if separator == " " else " *+"
    pattern = re.compile(rf'(?:{pad}"((?:[^"]++|"")*+)"{pad}|([^{mark}\r\n]*+))({mark}|\r\n|\r|\n|\Z)')
    row = []
    for match in pattern.finditer(text, position):
        if match[1] is None:
            row.append(CsvCell(*match.span(2), False, match[2]))
        else:
            row.append(CsvCell(*match.span(1), True, match[1].replace('""', '"')))
        if match[3] != separator:
            yield row
            row = []


def shown_span(cell: CsvCell) -> tuple[int, int]:
    """Return where a cell's value is written, less the formula in which an export may have wrapped it."""
    marks = (1 + cell.is_quoted) * bool(AS_TEXT.fullmatch(cell.value))
    return cell.start + marks + bool(marks), cell.end - marks


def columns_of(
    rows: Sequence[TextRow], widths: Mapping[tuple[int, int], int] | None = None
) -> Iterator[dict[int, Column]]:
    """For each row, the columns of its cells. A title and a header have none. `widths` are those of merged cells."""
    first = _first_of_table(rows)
    columns: dict[int, Column] = {}
    above: TextRow = {}
    for number, row in enumerate(rows):
        if number < first or not row:
            yield {}
        elif is_header(row) and (number == first or (not rows[number - 1] and _breaks_with(row, above))):
            columns = {
                position + offset: Column(text.strip())
                for position, text in sorted(row.items())
                for offset in range(min((widths or {}).get((number, position), 1), _WIDEST_HEADER))
            }
            yield {}
        else:
            columns |= {position: Column("") for position in row if position not in columns}
            above = row
            yield {position: columns[position] for position in row}


def _first_of_table(rows: Sequence[TextRow]) -> int:
    """The first row that is about as wide as the table, or that holds values."""
    filled = [number for number, row in enumerate(rows) if row][:_TITLE_ROWS]
    width = max((len(rows[number]) for number in filled), default=0)
    return next((number for number in filled if 2 * len(rows[number]) > width or len(rows[number]) > 2), 0)


def is_header(row: TextRow) -> bool:
    """Tell whether a row may be a header. One has words, and no numbers but years."""
    values = [text for text in row.values() if is_value(text)]
    years = [text for text in values if _YEAR.fullmatch(text)]
    return not values or (len(values) == len(set(years)) > 1 and len(row) > len(values))


def is_value(text: str) -> bool:
    """Tell whether a cell holds a number, a code or an address, as a header does not."""
    return bool(_VALUE.search(text))


def _breaks_with(row: TextRow, above: TextRow) -> bool:
    """Whether words stand where the table above has numbers, as in the header of another table."""
    words = (position for position, text in row.items() if sum(map(str.isalpha, text)) > 2)
    return len(row) > 1 and any(_VALUE.search(above.get(position, "")) for position in words)


Row = list[CsvCell]


class TextTable(NamedTuple):
    """A table in a text. A line of dashes is none of its rows."""

    separator: str
    rows: list[Row]

    @property
    def span(self) -> tuple[int, int]:
        """From its first cell to its last, with their quotes."""
        first, last = self.rows[0][0], self.rows[-1][-1]
        return first.start - first.is_quoted, last.end + last.is_quoted


def tables_in(text: str) -> list[TextTable]:
    """Return the tables of a text in their order. Where two separators fit, the one that gives more cells counts."""
    if ("\n" not in text and "\r" not in text) or _MESSAGE.search(text):
        return []
    found = [
        TextTable(separator, rows)
        for separator in SEPARATORS
        if text.count(separator) > 1
        for block in _blocks(text, separator)
        if _is_table(text, separator, rows := _trimmed(block))
    ]
    tables: list[TextTable] = []
    for table in sorted(found, key=lambda table: table.span):
        if not tables or tables[-1].span[1] < table.span[0]:
            tables.append(table)
        elif _size(table) > _size(tables[-1]):
            tables[-1] = table
    return tables


def _size(table: TextTable) -> tuple[int, int]:
    return len(table.rows), len(table.rows[0])


def _blocks(text: str, separator: str) -> Iterator[list[Row]]:
    """Runs of rows with several cells. One goes on behind a blank line or a caption if it is as wide as before."""
    block: list[Row] = []
    captions: list[Row] = []
    is_parted = False
    for row in rows_of(text, separator):
        if all(_RULE.fullmatch(one.value) for one in row):
            is_parted |= len(row) == 1 and not row[0].value.strip()
        elif len(row) == 1:
            captions.append(row)
        else:
            is_caption = len(captions) <= _CAPTIONS and all(_is_short(one[0]) for one in captions)
            if block and (is_parted or captions) and not (is_caption and len(row) == len(block[-1])):
                yield block
                block = []
            block += [*captions, row] if block else [row]
            captions, is_parted = [], False
    yield block


def _trimmed(block: list[Row]) -> list[Row]:
    """Less the titles and sentences around it that have the separator by chance. A last row may lack some cells."""
    if len(block) < 2:
        return []
    counts = Counter(len(row) for row in block if len(row) > 1)
    width = max(counts, key=lambda width: (counts[width], width))
    fitting = [
        n for n, row in enumerate(block) if len(row) == width or (2 * len(row) > width and all(map(_is_short, row)))
    ]
    return block[fitting[0] : fitting[-1] + 1]


def _is_table(text: str, separator: str, rows: Sequence[Row]) -> bool:
    rows = [row for row in rows[:_SAMPLE] if len(_filled(row)) > 1]
    if len(rows) < 2:
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    cells = [cell for row in rows for cell in _filled(row).values()]
    is_form = 2 * sum(bool(_LABEL_END.search(next(iter(_filled(row).values())).value)) for row in rows) >= len(rows)
    is_code = 2 * sum(any(not one.is_quoted and _CODE.search(one.value) for one in row) for row in rows) > len(rows)
    if is_form or is_code or (2 * count <= len(rows) and separator != "\t"):
        return False
    first = {position: cell.value for position, cell in _filled(rows[0]).items()}
    has_header = is_header(first) and all(len(one.split()) <= _HEADER_WORDS for one in first.values())
    has_short_header = has_header and 2 * sum(map(_is_short, rows[0])) > len(rows[0])
    body = rows[1:] if has_header else rows
    values = Counter(position for row in body for position, cell in _filled(row).items() if is_value(cell.value))
    has_values = 3 * max(values.values(), default=0) >= 2 * len(body)
    is_short = 3 * sum(map(_is_short, cells)) >= 2 * len(cells)
    if separator in ",;" and 5 * sum(_is_tight(text, row) for row in rows) < 4 * len(rows):
        # Typed with a space behind each comma, it differs from prose only by being quite regular.
        return has_short_header and has_values and is_short and count == len(rows) > 2
    if has_short_header:
        return has_values or (is_short and len(rows) > 2)
    return has_values and is_short and (width > 2 or len(rows) > 2)


def _filled(row: Row) -> dict[int, CsvCell]:
    return {position: cell for position, cell in enumerate(row) if cell.value.strip()}


def _is_short(cell: CsvCell) -> bool:
    return len(cell.value.split(maxsplit=_CELL_WORDS)) <= _CELL_WORDS


def _is_tight(text: str, row: Row) -> bool:
    """Whether a separator stands as none in prose does: before no space, and not inside an amount."""
    return any(
        cell.is_quoted or not (cell.value[:1].isspace() or _THOUSANDS.match(text, cell.start - 1))
        for cell in row[1:]
        if cell.value
    )
