"""Which header or label stands over each paragraph of a table."""

from collections import defaultdict
from collections.abc import Mapping

from sewir.documents.formats.office.tables import Cell, Row, columns_of_table
from sewir.documents.formats.office.xml import Element
from sewir.documents.formats.word.markup import W, child, is_on, number_of
from sewir.structure.layout import Column


def columns_of(root: Element, texts: Mapping[Element, str]) -> dict[Element, Column]:
    """Return the column of each paragraph in a table. `texts` has each paragraph's text."""
    by_cell = defaultdict(list)
    for paragraph in texts:
        by_cell[_nearest(paragraph, "tc")].append(paragraph)
    rows: dict[Element | None, Row] = defaultdict(dict)
    places: dict[Element | None, int] = {}
    for cell in root.iter(f"{W}tc"):
        row = _nearest(cell, "tr")
        place = places[row] if row in places else number_of(child(row, "trPr"), "gridBefore", 0)
        places[row] = place + number_of(child(cell, "tcPr"), "gridSpan", 1)
        paragraphs, is_header = by_cell[cell], is_on(child(row, "trPr"), "tblHeader")
        text = " ".join(texts[one] for one in paragraphs).strip()
        rows[row][place] = Cell(paragraphs, text, _is_bold(paragraphs), is_header)
    tables = defaultdict(list)
    for row, cells in rows.items():
        tables[None if row is None else _nearest(row, "tbl")].append(cells)
    return {paragraph: column for table in tables.values() for paragraph, column in columns_of_table(table).items()}


def _is_bold(paragraphs: list[Element]) -> bool:
    return any(is_on(child(run, "rPr"), "b") for paragraph in paragraphs for run in paragraph.iter(f"{W}r"))


def _nearest(element: Element, name: str) -> Element | None:
    return next(element.iterancestors(W + name), None)
