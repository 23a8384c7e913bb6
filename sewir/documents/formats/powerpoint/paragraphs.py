"""The text of a slide's shapes, tables and comments."""

import re
from collections.abc import Iterator

from sewir.documents.formats.office import drawings
from sewir.documents.formats.office.part import Part
from sewir.documents.formats.office.tables import Cell, Row, columns_of_table
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import DRAWING, PRESENTATION, Element
from sewir.structure.layout import Column

_YES = ("1", "true")
# What PowerPoint and LibreOffice put into every layout, where nobody has typed over it.
_PROMPT = re.compile(
    r"Click to edit (?:the )?(?:Master )?(?:(?:sub)?title|text|outline|notes)(?: text)? (?:styles?|format)"
    r"|Edit Master text styles|(?:Second|Third|Fourth|Fifth|Sixth|Seventh) (?:level|Outline Level)"
    r"|Click icon to add picture|Click to move the slide|<(?:date/time|footer|header|number)>|‹#›"
)


def read_paragraphs(part: Part, texts: Texts, place: str, *, is_shown: bool) -> None:
    """Add a part's paragraphs and comments. A table's cells get their columns."""
    cells = {
        paragraph: cell
        for number, table in enumerate(part.root.iter(f"{DRAWING}tbl"), 1)
        for paragraph, cell in _paragraphs_of(table, f"{place}, table {number}")
    }
    for paragraph in part.root.iter(f"{DRAWING}p"):
        if not _PROMPT.fullmatch(_text_of(paragraph)) and not _is_slide_number(paragraph):
            where, column = cells.get(paragraph, (place, None))
            drawings.read_paragraph(paragraph, texts, where, is_shown=is_shown, column=column)
    for comment in part.root.iter(f"{PRESENTATION}text"):
        texts.runs([comment], place, is_shown=False)


def _paragraphs_of(table: Element, place: str) -> Iterator[tuple[Element, tuple[str, Column | None]]]:
    # PowerPoint marks the first row of every new table as a header, a form's too, so that mark tells nothing.
    rows = list(map(_row, table.iterchildren(f"{DRAWING}tr")))
    columns = columns_of_table([row for row in rows if row])
    for number, row in enumerate(rows, 1):
        for position, cell in row.items():
            where = f"{place}, row {number}, column {position + 1}"
            yield from ((paragraph, (where, columns.get(paragraph))) for paragraph in cell.paragraphs)


def _row(row: Element) -> Row:
    cells = enumerate(row.iterchildren(f"{DRAWING}tc"))
    return {position: _cell(cell) for position, cell in cells if cell.get("hMerge") not in _YES}


def _cell(cell: Element) -> Cell:
    paragraphs = list(cell.iter(f"{DRAWING}p"))
    is_bold = any(run.get("b") in _YES for run in cell.iter(f"{DRAWING}rPr"))
    return Cell(paragraphs, " ".join(map(_text_of, paragraphs)).strip(), is_bold)


def _text_of(paragraph: Element) -> str:
    return "".join(text.text or "" for text in paragraph.iter("{*}t"))


def _is_slide_number(paragraph: Element) -> bool:
    text = _text_of(paragraph)
    return text.isdecimal() and len(text) < 5 and paragraph.find(f"{DRAWING}fld[@type='slidenum']") is not None
