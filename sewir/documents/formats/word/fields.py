"""Fields and bookmarks. A field that fetches, stores or asks for something becomes the text that it shows."""

import re
from dataclasses import dataclass, field

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import Element
from sewir.documents.formats.word.markup import VALUE, W, unwrap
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
_WORDS_OWN = re.compile(r"_(?:Toc|Ref|Hlk|Hlt)\d{1,10}|_GoBack|_top|")


class Bookmarks:
    """People call a bookmark after what it marks, in a form that no model reads, so each gets a number."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def renamed(self, name: str) -> str:
        if _WORDS_OWN.fullmatch(name):
            return name
        return self._names.setdefault(name.lower(), f"{'_' * name.startswith('_')}Mark{len(self._names) + 1}")


@dataclass(eq=False)
class _Field:
    marks: list[Element] = field(default_factory=list)
    """All that must go for only its result to stay."""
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
        if self.simple is not None:
            unwrap(self.simple)
        for element in (*self.marks, *self.instructions):
            xml.remove(element)


def read_fields(root: Element, bookmarks: Bookmarks, texts: Texts, place: str) -> None:
    for path, attribute in (("bookmarkStart", f"{W}name"), ("hyperlink", f"{W}anchor"), (f"ffData/{W}name", VALUE)):
        for element in root.iterfind(f".//{W}{path}[@{attribute}]"):
            element.set(attribute, bookmarks.renamed(element.get(attribute, "")))
    for one in [*_complex_fields(root), *(_Field(simple=element) for element in root.iter(f"{W}fldSimple"))]:
        _read_field(one, bookmarks, texts, f"{place}, field")


def _complex_fields(root: Element) -> list[_Field]:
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


def _read_field(one: _Field, bookmarks: Bookmarks, texts: Texts, place: str) -> None:
    kind, *arguments = _ARGUMENT.findall(one.instruction) or [""]
    kind = kind.upper()
    if not one.is_plain or len({element.tag for element in one.instructions}) > 1:
        one.flatten()
    elif kind == "HYPERLINK" and arguments[:1] == ["\\l"] and len(arguments) > 1:
        one.write(f' HYPERLINK \\l "{bookmarks.renamed(_unquoted(arguments[1]))}" ')
    elif kind == "HYPERLINK" and arguments:
        one.write(f' HYPERLINK "{_unquoted(arguments[0])}" ')
        texts.address(_unquoted(arguments[0]), place, one.flatten)
    elif kind in _TO_BOOKMARK and arguments:
        one.write(f" {' '.join([kind, bookmarks.renamed(_unquoted(arguments[0])), *arguments[1:]])} ")
        _read_arguments(arguments[1:], one, texts, place)
    elif kind in _LAYOUT and not (kind == "TOC" and "\\b" in arguments):
        _read_arguments(arguments, one, texts, place)
    else:
        one.flatten()


def _read_arguments(arguments: list[str], one: _Field, texts: Texts, place: str) -> None:
    words = " ".join(_SYNTAX.sub(" ", " ".join(arguments)).split())
    if any(map(str.isalnum, words)):
        texts.add(Segment(words, place, is_shown=False), one.flatten)


def _unquoted(argument: str) -> str:
    return argument.strip('"')
