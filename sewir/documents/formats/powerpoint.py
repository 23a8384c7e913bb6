"""Reads a presentation slide by slide, each with its notes and comments, and then its layouts and masters."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import BinaryIO

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.documents.formats.office import drawings, xml
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.file import OfficeFile
from sewir.documents.formats.office.fonts import OfficeFonts, convert_runs, theme_fonts
from sewir.documents.formats.office.package import Package, Part
from sewir.documents.formats.office.tables import OfficeTableCell, Row, columns_of_table
from sewir.documents.formats.office.xml import COMPATIBILITY, DRAWING, PRESENTATION, RELATIONSHIP, Element, local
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
_UNNEEDED_PARTS = ("changesinfo", "revisioninfo", "slideupdateinfo")

_YES = ("1", "true")
# What PowerPoint and LibreOffice put into every layout, where nobody has typed over it.
_PROMPT = re.compile(
    r"Click to edit (?:the )?(?:Master )?(?:(?:sub)?title|text|outline|notes)(?: text)? (?:styles?|format)"
    r"|Edit Master text styles|(?:Second|Third|Fourth|Fifth|Sixth|Seventh) (?:level|Outline Level)"
    r"|Click icon to add picture|Click to move the slide|<(?:date/time|footer|header|number)>|‹#›"
)

_UNNEEDED = {
    *("custDataLst", "modifyVerifier", "embeddedFontLst", "smartTags", "htmlPubPr", "webPr", "controls", "sndAc"),
    *("photoAlbum", "kinsoku"),
}
_EXTENSIONS = {
    *("sectionLst", "creationId", "commentRel", "modId", "decorative", "useLocalDpi", "rowId", "colId", "hlinkClr"),
    *("hiddenFill", "hiddenLine", "hiddenEffects", "threadingInfo", "dataModelExt", "laserClr", "showMediaCtrls"),
}
_WITH_TEXT = {"t", "text"}
_MACHINE_TEXT = re.compile(
    r"\{[0-9A-Fa-f-]{36}\}|(?:ppt_|style\.|fill|stroke|ScaleX|ScaleY|[xy]?shear|drawProgress|r$)[\w.]*"
)
_UNNEEDED_ATTRIBUTES = ("bmk", "dt", "assignedTo", "startDate", "dueDate", "tgtFrame")
_NO_DATE = "1980-01-01T00:00:00.000"
_ACTION = re.compile(
    r"ppaction://(?:noaction|hlinksldjump|hlinkshowjump\?jump=[a-z]+|customshow\?id=\d+(?:&return=true)?)"
)
_AUTHOR_NUMBERS = ("id", "lastIdx", "clrIdx")
_LABELS = {"name", "matchingName", "title", "descr", "styleName"}
_NAMED_ELSEWHERE = {"cNvPr", "gd"}
_MACHINE_ATTRIBUTES = {"typeface", "fmla", "path", "char", "tooltip", "Ignorable", "Requires", "script"}
_WORDS = re.compile(r"[^\x00-\x7f]|[A-Za-z]{2}[ ,]+[A-Za-z]{2}|@")
_BUILT_IN_LABEL = re.compile(
    r"(?:\d+_)?(?:Title(?: Slide| Only|,? (?:and )?(?:Vertical Text|Content))?|Section Header|Two Content|Comparison"
    r"|Blank(?: Slide)?|(?:Content|Picture) with Caption|Vertical Title and Text|Custom Layout|Default(?: Section)?"
    r"|(?:Light|Medium|Dark|Themed) Style \d(?: - Accent \d)?|No Style, (?:No|Table) Grid)"
)
_SOUNDS = tuple(PRESENTATION + name for name in ("audio", "video", "cmd"))

_PARENTS = {"slide": "slidelayout", "slidelayout": "slidemaster", "notesslide": "notesmaster"}
_PLACEHOLDER = f"{PRESENTATION}nvSpPr/{PRESENTATION}nvPr/{PRESENTATION}ph"
_LIST_STYLE = f"{PRESENTATION}txBody/{DRAWING}lstStyle"
_ROLES = {"title": "title", "ctrTitle": "title", "dt": "dt", "ftr": "ftr", "hdr": "hdr", "sldNum": "sldNum"}


def read(stream: BinaryIO, options: ReadOptions) -> OfficeFile:
    """Read a PPTX file."""
    file = OfficeFile(stream, options)
    package, texts = file.package, file.texts
    if package.main.root.tag != f"{PRESENTATION}presentation":
        raise InputError(f"{options.name} is an Office file, but no presentation: give it the suffix of its format")
    slides = _slides(package, options.name)
    package.drop(*package.parts(*_UNNEEDED_PARTS), *set(package.parts("slide")).difference(slides))
    for part in package.parts("officedocument", *_KINDS):
        _clear_metadata(part.root)
    file.keep_only({*_KINDS, "vmldrawing"})
    fonts = _SlideFonts(package, options)
    for part, place, is_shown in _in_order(package, slides):
        fonts.convert(part)
        _read_paragraphs(part, texts, place, is_shown=is_shown)
        _read_labels(part.root, texts, place)
        file.read_drawings(part, place)
        for figure in part.related("chart", "chartex", "diagramdata", "diagramdrawing"):
            file.read_figure(figure, place, fonts.default_font(part), is_shown=is_shown)
    fonts.refuse_unlisted()
    for part in package.parts(*_AUTHORS):
        _clear_authors(part.root, texts)
    for chart in package.parts("chart", "chartex"):
        drawings.clear_sources(chart.root, texts)
    file.read_shared()
    for part in package.parts("slide", "notesslide", *_TEMPLATES):
        _drop_broken_shapes(part.root)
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


def _read_paragraphs(part: Part, texts: SegmentCollector, place: str, *, is_shown: bool) -> None:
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
        texts.add_runs([comment], place, is_shown=False)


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


def _clear_metadata(root: Element) -> None:
    """Remove what no audience sees and this reader does not read: tags, ink, passwords, actions and extensions."""
    for element in list(root.iter()):
        tag = local(element.tag)
        is_unknown = tag == "ext" and not all(local(child.tag) in _EXTENSIONS for child in element)
        if tag == "contentPart":  # ink; its picture, for older programs, goes with it
            xml.remove(next(element.iterancestors(f"{COMPATIBILITY}AlternateContent"), element))
        elif is_unknown or tag in _UNNEEDED or xml.is_foreign(element.tag):
            xml.remove(element)
        element.tail = None
        if element.text and tag not in _WITH_TEXT and not _MACHINE_TEXT.fullmatch(element.text):
            element.text = None
        _clear_attributes(element)
    for link in list(root.iter(f"{DRAWING}hlinkClick", f"{DRAWING}hlinkHover", f"{DRAWING}hlinkMouseOver")):
        if not _ACTION.fullmatch(link.get("action") or "ppaction://noaction"):
            xml.remove(link)


def _clear_attributes(element: Element) -> None:
    for key in map(str, element.keys()):
        if key == "created":  # which the schema requires of a comment
            element.set(key, _NO_DATE)
        elif (key, element.tag) == ("name", f"{PRESENTATION}oleObj"):  # "Worksheet", or a file's name
            element.set(key, "")
        elif (key in _UNNEEDED_ATTRIBUTES and local(element.tag) != "hf") or (key[0] == "{" and xml.is_foreign(key)):
            del element.attrib[key]


def _clear_authors(root: Element, texts: SegmentCollector) -> None:
    """Rename the authors of comments to "Author 1" and so on. Their names are hidden wherever else they stand."""
    for number, author in enumerate(root, 1):
        texts.add_author(author.get("name"), "comment")
        kept = [(key, value) for key in _AUTHOR_NUMBERS if (value := author.get(key))]
        author.clear()
        author.attrib.update([*kept, ("name", f"Author {number}"), ("initials", f"A{number}")])
        if local(author.tag) == "author":
            author.attrib.update({"userId": f"Author {number}", "providerId": "None"})


def _read_labels(root: Element, texts: SegmentCollector, place: str) -> None:
    """Add the names of sections, shows and layouts, and any other attribute that has words."""
    for element in root.iter():
        if local(element.tag) not in _NAMED_ELSEWHERE:
            for key, value in ((str(key), str(value)) for key, value in element.items()):
                is_text = key in _LABELS or (_WORDS.search(value) and local(key) not in _MACHINE_ATTRIBUTES)
                if is_text and not _BUILT_IN_LABEL.fullmatch(value):
                    texts.add_attribute(element, key, place)


def _drop_broken_shapes(root: Element) -> None:
    """Remove the frames of objects that are gone, and the animations that would play or move something that is."""
    for frame in list(root.iter(f"{PRESENTATION}graphicFrame")):
        objects = list(frame.iter(f"{PRESENTATION}oleObj"))
        is_empty = frame.find(f"{DRAWING}graphic/{DRAWING}graphicData/*") is None
        if is_empty or not all(embedded.get(f"{RELATIONSHIP}id") for embedded in objects):
            xml.remove(frame)
    shapes = {shape.get("id") for shape in root.iter(f"{PRESENTATION}cNvPr")}
    for timing in list(root.iter(f"{PRESENTATION}timing")):
        targets = {element.get("spid") for element in timing.iterfind(".//*[@spid]")}
        if not targets <= shapes or next(timing.iter(*_SOUNDS), None) is not None:
            xml.remove(timing)


class _SlideFonts(OfficeFonts):
    """The fonts that a presentation's text inherits."""

    def __init__(self, package: Package, options: ReadOptions) -> None:
        super().__init__(options)
        self._defaults = package.main.root.find(f"{PRESENTATION}defaultTextStyle")
        self._placeholders = cache(_placeholders)

    def convert(self, part: Part) -> None:
        """Convert a part's runs in a legacy font, and give them a Unicode font. Raise if that font has no table."""
        ancestry = list(_ancestry(part))
        theme = theme_fonts(ancestry[-1])
        for paragraph in part.root.iter(f"{DRAWING}p"):
            inherited, runs = self._inherited(paragraph, ancestry), []
            for run in paragraph.iterchildren(f"{DRAWING}r", f"{DRAWING}fld", f"{DRAWING}br"):
                text = run.findtext(f"{DRAWING}t") or ""
                name = _own_font(run, text) or inherited
                name = theme.get(name[:3], "") if name.startswith("+") else name
                self._add_sample(name, text)
                runs.append((run, name if text else ""))
            # A letter's base and its vowel mark may lie in two runs.
            for name, stretch in groupby(runs, lambda pair: pair[1]):
                if legacy_font(name):
                    convert_runs([run for run, _ in stretch], name, self.file_name)

    def default_font(self, part: Part) -> str:
        """Return the font that a chart or a diagram in this part has, unless it names its own."""
        return theme_fonts(list(_ancestry(part))[-1]).get("+mn", "")

    def _inherited(self, paragraph: Element, ancestry: list[Part]) -> str:
        level = next((properties.get("lvl", "0") for properties in paragraph.iterchildren(f"{DRAWING}pPr")), "0")
        path = f"{DRAWING}lvl{int(level[:1]) + 1 if level.isdecimal() else 1}pPr/{DRAWING}defRPr/{DRAWING}latin"
        shape = next(paragraph.iterancestors(f"{PRESENTATION}sp"), None)
        fonts = (style.find(path) for style in self._styles(shape, ancestry) if style is not None)
        return next((font.get("typeface", "") for font in fonts if font is not None), "+mn")

    def _styles(self, shape: Element | None, ancestry: list[Part]) -> Iterator[Element | None]:
        """Yield the list styles that apply to a shape, the strongest first."""
        if shape is None:
            return
        yield shape.find(_LIST_STYLE)
        if (placeholder := shape.find(_PLACEHOLDER)) is not None:
            role, master = _role(placeholder), ancestry[-1].root
            for parent in ancestry[1:]:
                keys = (placeholder.get("idx", "0"), role) if parent.kind == "slidelayout" else (role,)
                yield next((styles[key] for key in keys if key in (styles := self._placeholders(parent))), None)
            yield master.find(f"{PRESENTATION}notesStyle")
            yield master.find(f"{PRESENTATION}txStyles/{PRESENTATION}{role}Style")
        yield self._defaults


def _ancestry(part: Part) -> Iterator[Part]:
    """Yield the part, its layout and its master."""
    yield part
    for parent in part.related(_PARENTS.get(part.kind, ""))[:1]:
        yield from _ancestry(parent)


def _placeholders(part: Part) -> dict[str, Element | None]:
    """Return the list styles of a layout's or a master's placeholders, by their number and by their role."""
    styles: dict[str, Element | None] = {}
    for shape in part.root.iter(f"{PRESENTATION}sp"):
        if (placeholder := shape.find(_PLACEHOLDER)) is not None:
            for key in (placeholder.get("idx", "0"), _role(placeholder)):
                styles.setdefault(key, shape.find(_LIST_STYLE))
    return styles


def _role(placeholder: Element) -> str:
    return _ROLES.get(placeholder.get("type", ""), "body")


def _own_font(run: Element, text: str) -> str:
    is_symbol = any("\uf020" <= letter <= "\uf0ff" for letter in text)
    fonts = (run.find(f"{DRAWING}rPr/{DRAWING}{slot}") for slot in ("sym", "latin")[not is_symbol :])
    return next((font.get("typeface", "") for font in fonts if font is not None), "")
