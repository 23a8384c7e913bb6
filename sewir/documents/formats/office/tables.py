"""Finds the header or label of each paragraph in a table of a document or a slide."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sewir.documents.formats.office.xml import Element
from sewir.structure.layout import Column

_LONGEST_HEADER = 60  # characters
_TITLE_ROWS = 3


class OfficeTableCell(NamedTuple):
    """A cell of a table in a document or on a slide."""

    paragraphs: list[Element]
    text: str
    is_bold: bool
    is_header: bool = False
    """Whether the file marks its row as a header."""


Row = dict[int, OfficeTableCell]
"""A row's cells by their column in the table's grid."""


def columns_of_table(rows: Sequence[Row]) -> dict[Element, Column]:
    """Return the column of each paragraph that stands under a header, or beside a label."""
    return {paragraph: column for cell, column in _columns(rows) for paragraph in cell.paragraphs} if rows else {}


def _columns(rows: Sequence[Row]) -> Iterator[tuple[OfficeTableCell, Column]]:
    first = next((index for index, row in enumerate(rows[:_TITLE_ROWS]) if len(row) > 1), 0)
    header, body = rows[first], rows[first + 1 :]
    if body and _is_header(header, body):
        columns = {place: Column(cell.text) for place, cell in header.items() if cell.text}
        for row in (row for row in body if len(row) > 1 or len(header) == 1):
            yield from ((cell, columns[place]) for place, cell in row.items() if place in columns)
        return
    # A form: each label has its value beside it.
    for cells in (list(row.values()) for row in rows if len(row) % 2 == 0):
        for label, cell in zip(cells[::2], cells[1::2], strict=True):
            if 0 < len(label.text) <= _LONGEST_HEADER:
                yield cell, Column(label.text)


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    """Tell whether a first row is a header, as opposed to the first label and value of a form."""
    cells = list(row.values())
    if cells[0].is_header:
        return True
    if any(len(cell.text) > _LONGEST_HEADER or _is_number(cell.text) for cell in cells):
        return False
    bold = [cell.is_bold for cell in cells if cell.text]
    if len(bold) > 1 and all(bold):
        return True
    if len(cells) == 1 or any(bold):
        return len(cells) % 2 == 1
    place, last = max(row.items(), key=lambda item: item[0])
    below = [other[place].text for other in body if place in other and other[place].text]
    return len(cells) > 2 or len(last.text.split()) == 1 or (len(below) > 1 and all(map(_is_number, below)))


def _is_number(text: str) -> bool:
    return 2 * sum(map(str.isdecimal, text)) > len(text) > 4
