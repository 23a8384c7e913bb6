"""Cleans fields and bookmarks. A field that fetches, stores or asks for something becomes the text that it shows."""

import re
from dataclasses import dataclass, field

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.xml import Element
from sewir.documents.formats.word.properties import VALUE, W, unwrap
from sewir.structure.layout import Segment

_INSTRUCTIONS = (f"{W}instrText", f"{W}delInstrText")
_TO_BOOKMARK = {"REF", "PAGEREF", "NOTEREF"}
_LAYOUT = {
    *("PAGE", "NUMPAGES", "SECTION", "SECTIONPAGES", "TOC", "SEQ", "STYLEREF", "DATE", "TIME", "LISTNUM", "AUTONUM"),
    *("AUTONUMLGL", "AUTONUMOUT", "FORMTEXT", "FORMCHECKBOX", "FORMDROPDOWN", "SYMBOL", "EQ", "ADVANCE"),
}
_ARGUMENT = re.compile(r'"[^"]*"?|[^\s"]+')
_SYNTAX = re.compile(
    r"\\[a-z*@#!]{1,2}\b|\\.|\b(?:\w+FORMAT|arabic\w*|roman|alphabetic|upper|lower|caps|heading|title|figure|table"
    r"|wingdings|symbol|[dmyhs]{1,4}|[ap]m|\d{1,3})\b|[\",]",
    re.IGNORECASE,
)
_AUTOMATIC_BOOKMARK = re.compile(r"_(?:Toc|Ref|Hlk|Hlt)\d{1,10}|_GoBack|_top|")


class BookmarkNames:
    """Numbers the bookmarks. People name a bookmark after what it marks, in a form that no model reads."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def renamed(self, name: str) -> str:
        """Return a bookmark's new name. One that Word made keeps its own."""
        if _AUTOMATIC_BOOKMARK.fullmatch(name):
            return name
        return self._names.setdefault(name.lower(), f"{'_' * name.startswith('_')}Mark{len(self._names) + 1}")


@dataclass(eq=False)
class _Field:
    marks: list[Element] = field(default_factory=list)
    """The elements that must be removed for only its result to stay."""
    instructions: list[Element] = field(default_factory=list)
    has_result: bool = False
    is_plain: bool = True
    simple: Element | None = None

    @property
    def instruction(self) -> str:
        if self.simple is not None:
            return self.simple.get(f"{W}instr", "")
        return "".join(element.text or "" for element in self.instructions)

    def write(self, instruction: str) -> None:
        if self.simple is not None:
            self.simple.set(f"{W}instr", instruction)
        for index, element in enumerate(self.instructions):
            xml.set_text(element, "" if index else instruction)

    def flatten(self, _: object = None) -> None:
        """Replace the field with the text that it shows."""
        if self.simple is not None:
            unwrap(self.simple)
        for element in (*self.marks, *self.instructions):
            xml.remove(element)


def read_fields(root: Element, bookmarks: BookmarkNames, texts: SegmentCollector, place: str) -> None:
    """Rename a part's bookmarks, flatten its unsafe fields, and add the addresses and words of the others."""
    for path, attribute in (("bookmarkStart", f"{W}name"), ("hyperlink", f"{W}anchor"), (f"ffData/{W}name", VALUE)):
        for element in root.iterfind(f".//{W}{path}[@{attribute}]"):
            element.set(attribute, bookmarks.renamed(element.get(attribute, "")))
    for word_field in [*_complex_fields(root), *(_Field(simple=element) for element in root.iter(f"{W}fldSimple"))]:
        _read_field(word_field, bookmarks, texts, f"{place}, field")


def _complex_fields(root: Element) -> list[_Field]:
    """Return the fields that are written as begin, separate and end marks. The first holds all stray pieces."""
    if next(root.iter(f"{W}fldChar", *_INSTRUCTIONS), None) is None:
        return []
    stray = _Field(has_result=True, is_plain=False)
    fields, opened = [stray], [stray]
    for element in root.iter(f"{W}fldChar", f"{W}t", *_INSTRUCTIONS):
        current, kind = opened[-1], element.get(f"{W}fldCharType")
        if element.tag in _INSTRUCTIONS:
            (stray if current.has_result else current).instructions.append(element)
        elif kind == "begin":
            opened.append(_Field([element], is_plain=current.has_result))
            fields.append(opened[-1])
            current.is_plain &= current.has_result  # an instruction with a field in it computes something
        elif element.tag == f"{W}fldChar":
            current.marks.append(element)
            current.has_result = True
            if kind == "end" and current is not stray:
                opened.pop()
        elif len(opened) > 2 and not opened[-2].has_result:
            current.marks.append(element)  # a result that is part of an instruction, and never shown
    for unclosed in opened:
        unclosed.is_plain = False
    return fields


def _read_field(word_field: _Field, bookmarks: BookmarkNames, texts: SegmentCollector, place: str) -> None:
    kind, *arguments = _ARGUMENT.findall(word_field.instruction) or [""]
    kind = kind.upper()
    if not word_field.is_plain or len({element.tag for element in word_field.instructions}) > 1:
        word_field.flatten()
    elif kind == "HYPERLINK" and arguments[:1] == ["\\l"] and len(arguments) > 1:
        word_field.write(f' HYPERLINK \\l "{bookmarks.renamed(_unquoted(arguments[1]))}" ')
    elif kind == "HYPERLINK" and arguments:
        word_field.write(f' HYPERLINK "{_unquoted(arguments[0])}" ')
        texts.add_address(_unquoted(arguments[0]), place, word_field.flatten)
    elif kind in _TO_BOOKMARK and arguments:
        word_field.write(f" {' '.join([kind, bookmarks.renamed(_unquoted(arguments[0])), *arguments[1:]])} ")
        _read_arguments(arguments[1:], word_field, texts, place)
    elif kind in _LAYOUT and not (kind == "TOC" and "\\b" in arguments):
        _read_arguments(arguments, word_field, texts, place)
    else:
        word_field.flatten()


def _read_arguments(arguments: list[str], word_field: _Field, texts: SegmentCollector, place: str) -> None:
    words = " ".join(_SYNTAX.sub(" ", " ".join(arguments)).split())
    if any(map(str.isalnum, words)):
        texts.add(Segment(words, place, is_shown=False), word_field.flatten)


def _unquoted(argument: str) -> str:
    return argument.strip('"')
