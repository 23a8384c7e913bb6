"""Reads the words in shapes, charts and diagrams, in DrawingML and in the older VML."""

import re
from functools import partial

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.package import Part
from sewir.documents.formats.office.xml import DRAWING, VML_OFFICE, Element, local
from sewir.structure.layout import Column, Segment
from sewir.values import Note

KINDS = frozenset(
    {"theme", "themeoverride", "chart", "chartex", "chartstyle", "chartcolorstyle", "chartusershapes"}
    | {"diagramdata", "diagramdrawing", "diagramlayout", "diagramquickstyle", "diagramcolors"}
)
BLACKED_OUT_TEXT, BLACKOUT = "text under a black highlight", "███"
"""What notes call a failed redaction, and what takes the place of its text."""

_VML = "{urn:schemas-microsoft-com:vml}"
_CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_NEW_CHART = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"
# Sharper copies of a picture, the place it came from, and who was to sign.
_EXTRAS = ("svgBlip", "imgProps", "picAttrSrcUrl", "signatureline", "ink", "equationxml", "themeFamily", "custClrLst")
_VML_COPIES = (f"{VML_OFFICE}gfxdata", f"{VML_OFFICE}title", f"{VML_OFFICE}href", f"{VML_OFFICE}althref")
_VML_ID = re.compile(r"#?(?:_x0000_\w+|shapetype_\d+|(?:PowerPlusWaterMarkObject|WordPictureWatermark)\d*)")
_PATH = re.compile(r"[A-Za-z]:\\|\\\\|://|^cid:|\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf)\s*$", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{0,8}(?:\.\d+)?(?:[Ee][-+]?\d+)?")
_SHEET = re.compile(r"(?:'((?:[^']|'')*+)'?|([^'!(),\s]++))(!?)")
_BLACK = ("000000", "black", "tx1", "dk1")
_LABELS = ("oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter", "separator")


def read_drawings(part: Part, texts: SegmentCollector, place: str) -> None:
    """Read the shapes, links and chart values in a part of any kind. Paragraphs and formulas are left to the caller."""
    root = part.root
    if part.kind in KINDS:
        for foreign in [element for element in root.iter() if xml.is_foreign(element.tag)]:
            xml.remove(foreign)
    for element in list(root.iter(*(f"{{*}}{name}" for name in _EXTRAS))):
        texts.add_author(element.get(f"{VML_OFFICE}suggestedsigner"), place)
        xml.remove(element)
    for shape in root.iter("{*}docPr", "{*}cNvPr"):
        shape.set("name", f"Shape {shape.get('id', '')}")  # often a picture's file name
        _read_descriptions(shape, ("descr", "title"), texts, place)
    for link in root.iter(f"{DRAWING}hlinkClick", f"{DRAWING}hlinkHover", f"{DRAWING}hlinkMouseOver"):
        link.attrib.pop("invalidUrl", "")
        texts.add_attribute(link, "tooltip", place)
    for named in root.iter(*(f"{DRAWING}{name}" for name in ("theme", "clrScheme", "fontScheme", "fmtScheme"))):
        named.set("name", "Office")
    for point in root.iter(f"{_DIAGRAM}prSet"):
        point.attrib.pop("phldrT", "")
    _read_charts(root, texts, place)
    _read_vml(root, texts, place)


def read_paragraph(
    paragraph: Element, texts: SegmentCollector, place: str, *, is_shown: bool, column: Column | None = None
) -> None:
    """Add a DrawingML paragraph as a segment. Text under a black highlight becomes ███."""
    for run in filter(_is_blacked_out, paragraph.iterchildren(f"{DRAWING}r")):
        for text in run.iterchildren(f"{DRAWING}t"):
            text.text = BLACKOUT
        texts.notes.append(Note(place, BLACKED_OUT_TEXT, "removed"))
    pieces = [child if local(child.tag) == "t" else "\n" for child in paragraph.iter("{*}t", f"{DRAWING}br")]
    is_copy = next(paragraph.iterancestors("{*}Fallback"), None) is not None
    texts.add_runs(pieces, place, is_shown=is_shown and not is_copy, column=column)


def _is_blacked_out(run: Element) -> bool:
    background, ink = (run.find(f"{DRAWING}rPr/{DRAWING}{name}/*") for name in ("highlight", "solidFill"))
    is_black = background is not None and background.get("val") in _BLACK and (ink is None or ink.get("val") in _BLACK)
    return is_black and bool(run.findtext(f"{DRAWING}t", "").strip())


def _read_descriptions(shape: Element, names: tuple[str, ...], texts: SegmentCollector, place: str) -> None:
    """Add a shape's alternative texts. One that is a file's path is removed."""
    for name in names:
        if _PATH.search(shape.get(name, "")):
            del shape.attrib[name]
        texts.add_attribute(shape, name, f"{place}, alternative text")


def _read_charts(root: Element, texts: SegmentCollector, place: str) -> None:
    columns: dict[Element, Column] = {}
    labels = (f"{_CHART}{name}" for name in ("v", *_LABELS))
    for value in root.iter(*labels, f"{_NEW_CHART}v", f"{_NEW_CHART}pt"):
        if _NUMBER.fullmatch(text := value.text or ""):
            continue
        if next(value.iterancestors("{*}numCache", "{*}numLit", "{*}numDim"), None) is None:
            categories = next(value.iterancestors(f"{_CHART}cat", f"{_NEW_CHART}strDim"), None)
            column = None if categories is None else columns.setdefault(categories, Column(""))
            texts.add_runs([value], place, is_shown=False, column=column)
        else:
            texts.add(Segment(text, place, is_shown=False), partial(_set_to_zero, value))
    for name in root.iterfind(f".//{_CHART}trendline/{_CHART}name"):
        texts.add_runs([name], place, is_shown=False)
    for level in root.iter(f"{_NEW_CHART}lvl"):
        texts.add_attribute(level, "name", place)
    for cache in list(root.iter(f"{_NEW_CHART}geoCache")):
        xml.remove(cache)


def _set_to_zero(value: Element, _: object) -> None:
    value.text = "0"


def _read_vml(root: Element, texts: SegmentCollector, place: str) -> None:
    ids: dict[str, str] = {}
    for shape in root.iter(f"{_VML}*"):
        for name in (*_VML_COPIES, "src", "equationxml"):
            shape.attrib.pop(name, "")
        if (old := shape.get("id")) and local(shape.tag) != "shapetype" and not _VML_ID.fullmatch(old):
            shape.set("id", ids.setdefault(old, f"Shape{len(ids) + 1}"))
        _read_descriptions(shape, ("alt", "title"), texts, place)
        texts.add_attribute(shape, "string", place, is_shown=True)  # WordArt and watermarks
        if address := shape.get("href"):
            texts.add_address(address, place, partial(shape.set, "href"))
    for embedded in root.iter(f"{VML_OFFICE}OLEObject"):
        if embedded.get("ShapeID") in ids:
            embedded.set("ShapeID", ids[embedded.get("ShapeID", "")])


def clear_sources(root: Element, texts: SegmentCollector) -> None:
    """Take the names of files, and of sheets that have something to hide, out of a chart's formulas."""
    for source in list(root.iter("{*}pivotSource")):
        xml.remove(source)
    for formula in root.iter("{*}f", "{*}nf", "{*}sqref"):
        names = {quoted or bare for quoted, bare, is_sheet in _SHEET.findall(formula.text or "") if is_sheet}
        if any("[" in name for name in names):
            _rename_sheets(formula)
        elif names := {name for name in names if not re.fullmatch(r"Sheet\d+", name)}:
            texts.add(Segment(", ".join(sorted(names)), "chart", is_shown=False), partial(_rename_sheets, formula))


def _rename_sheets(formula: Element, _: object = None) -> None:
    formula.text = _SHEET.sub(lambda name: "Sheet1!" if name[3] else name[0], formula.text or "")
