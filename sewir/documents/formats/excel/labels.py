"""Reads the text and the formulas outside the cells: comments, validations, filters, page headers and controls."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from sewir.documents.formats.excel.formulas import Formulas
from sewir.documents.formats.excel.strings import (
    LONGEST_LABEL,
    MAIN,
    UniqueNames,
    change_rich_text,
    escaped,
    rich_text,
    unescaped,
)
from sewir.documents.formats.office import xml
from sewir.documents.formats.office.collector import SegmentCollector, split_changes
from sewir.documents.formats.office.package import Part
from sewir.documents.formats.office.xml import Element, local
from sewir.documents.formats.vocabulary import VOCABULARY
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Segment

_READ_ELSEWHERE = {f"{MAIN}sheetData", f"{MAIN}fonts"}
_FORMULA_TAGS = {"f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula"}
_FORMULA_ATTRIBUTES = {
    "location",
    "link",
    "linkedCell",
    "listFillRange",
    "fmlaLink",
    "fmlaRange",
    "fmlaGroup",
    "fmlaTxbx",
}
_TEXT_ATTRIBUTES = re.compile(
    r"name|n|c|text|error|prompt|tooltip|comment|description|.*(?:[Cc]aption|Title|Label|[tT]Text)|stringValue[12]"
)
_NAMED_ELSEWHERE = {"sheet", "definedName", "table", "tableColumn", "worksheetSource", "cellStyle", "metadataType"}
_MACHINE_ATTRIBUTES = {"sqref", "ref", "Ignorable", "Requires", "formatCode", "formula", "displayName", "sheet"}
_WITH_VALUES = {"filter", "customFilter", "item"}
_UNNEEDED = ("codeName", "display", "macro", "uniqueName", "tableType", "connectionId", "queryTableFieldId")
_AUTOMATIC = re.compile(r"(?:PivotTable|DataPilot|(?:Table|Pivot)Style[A-Z][a-z]+|XL[A-Z]+)[0-9]*|Values")
_WORDS = re.compile(r"[^\x00-\x7f]|[A-Za-z]{2}[ ,]+[A-Za-z]{2}|@")
_REFERENCES = re.compile(r"[A-Z$0-9: ]*|\{[0-9A-Fa-f-]{36}\}")
_LONGEST = {"promptTitle": 32, "errorTitle": 32, "error": 225}
_PAGE_CODE = re.compile(r'(&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|[0-9]+|.))')
_STYLE_CODE = re.compile(r'&["KBIUESXY0-9]')
_AUTHOR = "Author"
_ACCOUNT = re.compile(r"[A-Za-z]{2,}(?:[._\\][A-Za-z]{2,}[0-9]*|[0-9]{2,})")
_THREAD = "tc={"  # not a name, but the link from a note to its thread


class LabelReader:
    """The reader of the text in a workbook's attributes and minor elements."""

    def __init__(self, formulas: Formulas, texts: SegmentCollector) -> None:
        self._formulas, self._texts = formulas, texts
        self._unique_names: dict[tuple[Element | None, str], UniqueNames] = {}

    def read(self, root: Element, place: str) -> None:
        """Read a part's known text attributes, and any other attribute or element that has words."""
        for element in _walk(root):
            tag = local(element.tag)
            for unneeded in _UNNEEDED:
                element.attrib.pop(unneeded, "")
            for name, value in element.items():
                self._read_attribute(element, tag, str(name), str(value), place)
            element.tail = None
            if not (text := (element.text or "").strip()):
                continue
            if tag in _FORMULA_TAGS:
                is_list = any(parent.get("type") == "list" for parent in element.iterancestors())
                self._formulas.add_element(element, place, is_list=is_list)
            elif tag.endswith(("Header", "Footer")):
                self._read_page_line(element, f"{place}, page header or footer")
            elif not _REFERENCES.fullmatch(text) or text.isdigit():
                self._texts.add_runs([element], place, is_shown=False)

    def read_drawing(self, root: Element, place: str) -> None:
        """Read the formulas and the text that only Excel puts into a drawing, a chart or a form control."""
        for element in list(root.iter("{*}*")):
            tag = local(element.tag)
            element.attrib.pop("macro", "")
            if element.get("textlink"):
                self._formulas.add_attribute(element, "textlink", place)
            if tag in ("FmlaMacro", "ScriptText"):
                xml.remove(element)
            elif tag in ("f", "nf", "sqref") or tag.startswith("Fmla"):
                self._formulas.add_element(element, place)
            elif tag == "ListItem":
                self._texts.add_runs([element], place, is_shown=False)
            elif tag == "textbox" and (text := " ".join("".join(map(str, element.itertext())).split())):
                self._texts.add(Segment(text, place, is_shown=False), partial(_write_box, element, text))
            elif tag == "pivotSource":
                for name in element.iterfind("{*}name"):
                    self._read_pivot_source(name, place)

    def _read_pivot_source(self, name: Element, place: str) -> None:
        """Read the source of a pivot chart, `[file]sheet!table`, and replace the file's name."""
        sheet, _, table = (name.text or "").rpartition("]")[2].rpartition("!")

        def put(formula: str) -> None:
            name.text = "[Book.xlsx]" + formula[1:-2].replace("''", "'") + f"!{table}"

        put(formula := "'" + sheet.strip("'").replace("'", "''") + "'!")
        self._formulas.add(lambda: formula, put, place)
        if not _AUTOMATIC.fullmatch(table):
            self._texts.add(Segment(table, place, is_shown=False), lambda _: xml.remove(name.getparent()))  # type: ignore[arg-type]

    def _read_attribute(self, element: Element, tag: str, name: str, value: str, place: str) -> None:
        if name in _FORMULA_ATTRIBUTES or (tag == "cfvo" and name == "val"):
            self._formulas.add_attribute(element, name, place)
            return
        is_claimed = (name == "name" and tag in _NAMED_ELSEWHERE) or (name == "v" and tag in ("s", "n", "d"))
        if is_claimed or local(name) in _MACHINE_ATTRIBUTES or _AUTOMATIC.fullmatch(value) or value in ("0", "1"):
            return
        if VOCABULARY.fullmatch(value) and tag not in _WITH_VALUES:
            return
        is_text = _TEXT_ATTRIBUTES.fullmatch(name) or (name == "val" and tag in _WITH_VALUES) or _WORDS.search(value)
        if is_text and tag not in ("name", "rFont"):  # of a font
            segment = Segment(unescaped(value), place, is_shown=False)
            self._texts.add(segment, partial(self._write_attribute, element, name))

    def _write_attribute(self, element: Element, name: str, changes: Sequence[Change]) -> None:
        text = changed(unescaped(element.get(name)), changes)[: _LONGEST.get(name, LONGEST_LABEL)]
        if name in ("name", "n", "val"):
            key = parent, _ = element.getparent(), name
            if key not in self._unique_names:
                self._unique_names[key] = UniqueNames(
                    child.get(name, "") for child in (() if parent is None else parent)
                )
            text = self._unique_names[key](text)
        element.set(name, escaped(text))

    def _read_page_line(self, element: Element, place: str) -> None:
        """Read a page header or footer, in which codes stand between the words: &L&"Nyala,Bold"&12Abebe."""
        parts = _PAGE_CODE.split(unescaped(element.text))
        codes = set(range(1, len(parts), 2))
        pieces = [_shown_code(part) if index in codes else part for index, part in enumerate(parts)]

        def write(changes: Sequence[Change]) -> None:
            for index, own in split_changes(pieces, changes, codes).items():
                if index not in codes:
                    text = changed(pieces[index], own).replace("&", "&&")
                    parts[index] = f" {text}" if index and text[:1].isdigit() else text
            element.text = escaped("".join(parts)[:LONGEST_LABEL].rstrip("&"))

        self._texts.add(Segment("".join(pieces), place, is_shown=False), write)


def _shown_code(code: str) -> str:
    return "" if _STYLE_CODE.match(code) else "\n\n" if code in ("&L", "&C", "&R") else " "


def _write_box(box: Element, text: str, changes: Sequence[Change]) -> None:
    del box[:]
    box.text = None
    box.append(division := box.makeelement("div"))
    division.text = xml.writable(changed(text, changes))


def _walk(element: Element) -> Iterator[Element]:
    yield element
    for child in element:
        if child.tag not in _READ_ELSEWHERE:
            yield from _walk(child)


def read_comments(sheet: Part, texts: SegmentCollector, place: str) -> None:
    """Read a sheet's notes and threaded comments, and remove the names of their authors."""
    place = f"{place}, comment"
    for part in sheet.related("comments"):
        authors = set()
        for author in part.root.iter(f"{MAIN}author"):
            if not (name := author.text or "").startswith(_THREAD):
                texts.add_author(name, place)
                authors.add(name)
                author.text = _AUTHOR
        for holder in part.root.iter(f"{MAIN}text"):
            # Excel opens a note with its author's name, which may be an account's that no detector knows.
            name, colon, _ = rich_text(holder).partition(":")
            if name and colon and (name in authors or _ACCOUNT.fullmatch(name)):
                change_rich_text(holder, [Change(0, len(name), _AUTHOR, _AUTHOR)])
            texts.add(Segment(rich_text(holder), place, is_shown=False), partial(change_rich_text, holder))
        for element in list(part.root.iter("{*}extLst")):
            xml.remove(element)
        for element in part.root.iter(f"{MAIN}commentPr"):
            element.attrib.pop("altText", "")
    for part in sheet.related("threadedcomment"):
        for element in list(part.root.iter("{*}mentions", "{*}extLst")):
            xml.remove(element)
        for element in part.root.iter("{*}text"):
            texts.add_runs([element], place, is_shown=False)


def clear_persons(part: Part, texts: SegmentCollector) -> None:
    """Remove the names and accounts from the list of those who wrote threaded comments."""
    for person in part.root:
        texts.add_author(person.get("displayName"), "comment")
        identifier = person.get("id", "")
        person.clear()
        person.attrib.update({"displayName": _AUTHOR, "id": identifier, "userId": _AUTHOR, "providerId": "None"})
