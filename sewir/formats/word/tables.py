"""Which header or label stands over each paragraph of a table."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sewir.formats.office.xml import Element
from sewir.formats.source import Column
from sewir.formats.word.markup import W, child, is_on, number_of

_LONGEST_HEADER = 60  # characters
_TITLE_ROWS = 3


class _Cell(NamedTuple):
    element: Element
    paragraphs: list[Element]
    text: str


_Row = dict[int, _Cell]
"""By the grid's column."""


def columns_of(root: Element, texts: Mapping[Element, str]) -> dict[Element, Column]:
    by_cell = defaultdict(list)
    for paragraph in texts:
        by_cell[_nearest(paragraph, "tc")].append(paragraph)
    rows: dict[Element | None, _Row] = defaultdict(dict)
    places: dict[Element | None, int] = {}
    for cell in root.iter(f"{W}tc"):
        row = _nearest(cell, "tr")
        place = places[row] if row in places else number_of(child(row, "trPr"), "gridBefore", 0)
        places[row] = place + number_of(child(cell, "tcPr"), "gridSpan", 1)
        rows[row][place] = _Cell(cell, by_cell[cell], " ".join(texts[one] for one in by_cell[cell]).strip())
    tables = defaultdict(list)
    for row, cells in rows.items():
        tables[None if row is None else _nearest(row, "tbl")].append(cells)
    return {
        paragraph: column
        for table in tables.values()
        for cell, column in _columns(table)
        for paragraph in cell.paragraphs
    }


def _columns(rows: list[_Row]) -> Iterator[tuple[_Cell, Column]]:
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


def _is_header(row: _Row, body: list[_Row]) -> bool:
    cells = list(row.values())
    if is_on(child(_nearest(cells[0].element, "tr"), "trPr"), "tblHeader"):
        return True
    if any(len(cell.text) > _LONGEST_HEADER or _is_number(cell.text) for cell in cells):
        return False
    bold = [_is_bold(cell) for cell in cells if cell.text]
    if len(bold) > 1 and all(bold):
        return True
    if len(cells) == 1 or any(bold):
        return len(cells) % 2 == 1
    place, last = max(row.items(), key=lambda item: item[0])
    below = [other[place].text for other in body if place in other and other[place].text]
    return len(cells) > 2 or len(last.text.split()) == 1 or (len(below) > 1 and all(map(_is_number, below)))


def _is_number(text: str) -> bool:
    return 2 * sum(map(str.isdecimal, text)) > len(text) > 4


def _is_bold(cell: _Cell) -> bool:
    return any(is_on(child(run, "rPr"), "b") for paragraph in cell.paragraphs for run in paragraph.iter(f"{W}r"))


def _nearest(element: Element, name: str) -> Element | None:
    return next(element.iterancestors(W + name), None)
