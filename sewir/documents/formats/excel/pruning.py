"""Removes from a workbook its links to other files and databases, personal views, and whatever is not understood."""

import re
from collections.abc import Iterator
from functools import partial

from sewir.documents.formats.excel.strings import MAIN
from sewir.documents.formats.office import xml
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.package import Package
from sewir.documents.formats.office.xml import Element, local
from sewir.structure.layout import Segment
from sewir.values import Note

_REMOVED_PARTS = {
    "externallink": "link to another workbook",
    "connections": "data connection",
    "querytable": "data connection",
    "powerpivotdata": "data model",
    "slicer": "slicer",
    "slicercache": "slicer",
    "timeline": "timeline",
    "timelinecache": "timeline",
    "revisionheaders": "tracked changes",
    "rdrichvalue": "picture or linked record in a cell",
    "calcchain": "",  # Excel makes it anew, and it must not list the formulas that are gone
}
_CHILDREN = {
    "officedocument": "fileVersion workbookPr workbookProtection bookViews sheets definedNames calcPr "
    "pivotCaches extLst",
    "worksheet": "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection autoFilter "
    "sortState mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins "
    "pageSetup headerFooter rowBreaks colBreaks ignoredErrors drawing legacyDrawing legacyDrawingHF picture oleObjects "
    "controls AlternateContent tableParts extLst",
    "chartsheet": "sheetPr sheetViews sheetProtection pageMargins pageSetup headerFooter drawing legacyDrawing "
    "legacyDrawingHF picture",
    "sheetmetadata": "metadataTypes futureMetadata cellMetadata",
}
_EXTENSIONS = {"conditionalFormattings", "dataValidations", "sparklineGroups", "id", "table", "dxfs", "extCalcPr"}
_EXTENSIONS |= {"dynamicArrayProperties", "pivotTableDefinition", "pivotField", "dataField", "calcFeatures"}
_REPORTED = {
    "scenarios": "scenario",
    "customWorkbookViews": "custom view",
    "protectedRanges": "list of editable ranges",
}
_NEVER_EMPTY = ("pivotCaches", "definedNames", "hyperlinks", "tableParts")
_FORMAT_WORDS = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)')
_SHORTEST_TEXT = 5  # letters or digits, those beyond ASCII counted twice; fewer are a unit or a currency


def prune(package: Package, texts: SegmentCollector) -> None:
    """Remove the parts and elements that are not read, and add a note for each kind that a user would miss."""
    removed = [_REMOVED_PARTS[part.kind] for part in package.parts(*_REMOVED_PARTS)]
    package.drop(*package.parts(*_REMOVED_PARTS))
    for part in package.parts(*_CHILDREN):
        known = _CHILDREN[part.kind].split()
        for child in list(part.root):
            if local(child.tag) not in known or child.get("name", "XLDAPR") != "XLDAPR":
                removed.append(_REPORTED.get(local(child.tag), ""))
                texts.add_author(child.get("userName"), "properties")
                part.root.remove(child)
    for part in package.parts(*_CHILDREN, "styles", "table", "pivottable", "pivotcachedefinition", "ctrlprop"):
        for element in list(_unwanted(part.root)):
            xml.remove(element)
    for part in package.parts("drawing"):
        for slicer in list(part.root.iter("{*}slicer", "{*}timeslicer")):
            for anchor in [parent for parent in slicer.iterancestors() if parent.getparent() is part.root]:
                part.root.remove(anchor)
    texts.notes += [Note("file", what, "removed") for what in dict.fromkeys(removed) if what]


def drop_empty_lists(root: Element) -> None:
    """Remove the lists that have lost all their items, since Excel refuses empty ones."""
    for child in list(root):
        if local(child.tag) in _NEVER_EMPTY and not len(child):
            root.remove(child)


def read_styles(styles: Element, texts: SegmentCollector) -> None:
    """Rename custom styles, which may name the file that they came from, and read the words in number formats."""
    for number, style in enumerate(styles.iter(f"{MAIN}cellStyle"), 1):
        name = style.get("name", "")
        if name != "Normal" and (style.get("builtinId") is None or "_" in name):
            style.attrib.pop("builtinId", "")
            style.set("name", f"Style {number}")
    for element in styles.iter(f"{MAIN}numFmt"):
        for section in element.get("formatCode", "").split(";"):
            words = "".join(map("".join, _FORMAT_WORDS.findall(section)))
            if sum(1 + (not letter.isascii()) for letter in words if letter.isalnum()) >= _SHORTEST_TEXT:
                texts.add(Segment(words, "number format", is_shown=False), partial(_make_general, element))


def _make_general(number_format: Element, _: object) -> None:
    number_format.set("formatCode", "General")


def _unwanted(root: Element) -> Iterator[Element]:
    for extension in root.iter(f"{MAIN}ext"):
        if not all(local(child.tag) in _EXTENSIONS for child in extension):
            yield extension
    yield from root.iter(f"{MAIN}xmlColumnPr")
    # A filter on days gives birth dates in pieces. The rows that it hides stay hidden.
    for day in root.iter(f"{MAIN}dateGroupItem"):
        yield from day.iterancestors(f"{MAIN}filterColumn")
    for name in root.iter(f"{MAIN}definedName"):
        if name.get("name", "").startswith(("Slicer_", "NativeTimeline_", "_xlcn.")) or ".wvu." in name.get("name", ""):
            yield name
