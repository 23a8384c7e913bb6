"""Reads a presentation slide by slide, each with its notes and comments, and then its layouts and masters."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from sewir.documents.formats.office import drawings
from sewir.documents.formats.office.file import OfficeFile
from sewir.documents.formats.office.package import Package, Part
from sewir.documents.formats.office.tables import OfficeTableCell, Row, columns_of_table
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import DRAWING, PRESENTATION, RELATIONSHIP, Element
from sewir.documents.formats.powerpoint.fonts import SlideFonts
from sewir.documents.formats.powerpoint.metadata import clear_authors, clear_metadata, drop_broken_shapes, read_labels
from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.structure.layout import Column

_SLIDE_EXTRAS = {"notesslide": "notes", "comments": "comment"}
_TEMPLATES = {
    "slidemaster": "master",
    "slidelayout": "layout",
    "notesmaster": "notes master",
    "handoutmaster": "handout master",
}
_AUTHORS = ("commentauthors", "authors")
_SETTINGS = ("presprops", "viewprops", "tablestyles")
_KINDS = ("slide", *_SLIDE_EXTRAS, *_TEMPLATES, *_AUTHORS, *_SETTINGS)
_UNNEEDED = ("changesinfo", "revisioninfo", "slideupdateinfo")

_YES = ("1", "true")
# What PowerPoint and LibreOffice put into every layout, where nobody has typed over it.
_PROMPT = re.compile(
    r"Click to edit (?:the )?(?:Master )?(?:(?:sub)?title|text|outline|notes)(?: text)? (?:styles?|format)"
    r"|Edit Master text styles|(?:Second|Third|Fourth|Fifth|Sixth|Seventh) (?:level|Outline Level)"
    r"|Click icon to add picture|Click to move the slide|<(?:date/time|footer|header|number)>|‹#›"
)


def read(stream: BinaryIO, options: ReadOptions) -> OfficeFile:
    """Read a PPTX file."""
    file = OfficeFile(stream, options)
    package, texts = file.package, file.texts
    if package.main.root.tag != f"{PRESENTATION}presentation":
        raise InputError(f"{options.name} is an Office file, but no presentation: give it the suffix of its format")
    slides = _slides(package, options.name)
    package.drop(*package.parts(*_UNNEEDED), *set(package.parts("slide")).difference(slides))
    for part in package.parts("officedocument", *_KINDS):
        clear_metadata(part.root)
    file.keep_only({*_KINDS, "vmldrawing"})
    fonts = SlideFonts(package, options)
    for part, place, is_shown in _in_order(package, slides):
        fonts.convert(part)
        _read_paragraphs(part, texts, place, is_shown=is_shown)
        read_labels(part.root, texts, place)
        file.read_drawings(part, place)
        for figure in part.related("chart", "chartex", "diagramdata", "diagramdrawing"):
            file.read_figure(figure, place, fonts.default_font(part), is_shown=is_shown)
    fonts.refuse_unlisted()
    for part in package.parts(*_AUTHORS):
        clear_authors(part.root, texts)
    for chart in package.parts("chart", "chartex"):
        drawings.clear_sources(chart.root, texts)
    file.read_shared()
    for part in package.parts("slide", "notesslide", *_TEMPLATES):
        drop_broken_shapes(part.root)
    return file


def _slides(package: Package, name: str) -> list[Part]:
    """Return the slides in the order of the show. Raise if one is missing."""
    listed = package.main.root.iterfind(f"{PRESENTATION}sldIdLst/{PRESENTATION}sldId")
    parts = [package.main.target(slide.get(f"{RELATIONSHIP}id")) for slide in listed]
    slides = [part for part in parts if part and part.kind == "slide" and part.root.tag == f"{PRESENTATION}sld"]
    if len(set(slides)) < len(parts):
        raise InputError(f"{name} is damaged (a slide is missing): repair it and save it again")
    return slides


def _in_order(package: Package, slides: list[Part]) -> Iterator[tuple[Part, str, bool]]:
    """Yield each part that may hold text, with its place and whether a reader sees that text."""
    places: dict[Part, tuple[str, bool]] = {}
    for number, slide in enumerate(slides, 1):
        is_shown = slide.root.get("show") not in ("0", "false")
        places[slide] = f"slide {number}", is_shown
        for kind, word in _SLIDE_EXTRAS.items():
            for part in slide.related(kind):
                places.setdefault(part, (f"slide {number}, {word}", is_shown and kind == "notesslide"))
    for kind, word in _TEMPLATES.items():
        places |= {part: (f"{word} {number}", False) for number, part in enumerate(package.parts(kind), 1)}
    for part in package.parts("officedocument", *_SLIDE_EXTRAS, *_SETTINGS):
        places.setdefault(part, ("presentation", False))
    return ((part, *how) for part, how in places.items())


def _read_paragraphs(part: Part, texts: Texts, place: str, *, is_shown: bool) -> None:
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
    """Yield each paragraph of a table with its place and its column."""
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


def _cell(cell: Element) -> OfficeTableCell:
    paragraphs = list(cell.iter(f"{DRAWING}p"))
    is_bold = any(run.get("b") in _YES for run in cell.iter(f"{DRAWING}rPr"))
    return OfficeTableCell(paragraphs, " ".join(map(_text_of, paragraphs)).strip(), is_bold)


def _text_of(paragraph: Element) -> str:
    return "".join(text.text or "" for text in paragraph.iter("{*}t"))


def _is_slide_number(paragraph: Element) -> bool:
    text = _text_of(paragraph)
    return text.isdecimal() and len(text) < 5 and paragraph.find(f"{DRAWING}fld[@type='slidenum']") is not None
