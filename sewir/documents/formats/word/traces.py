"""What Word notes beside the text: who changed it and when, what it is bound to, where it came from."""

import re
from collections.abc import Iterator

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import DRAWING, Element, local
from sewir.documents.formats.word.markup import VALUE, W, child, number_of, unwrap
from sewir.documents.formats.word.pieces import TEXTS

_WITH_TEXT = {*TEXTS, f"{W}instrText", f"{W}delInstrText", f"{DRAWING}t"}
_POSITION = re.compile(r"\s*(?:-?\d{1,8}%?|left|right|center|top|bottom|inside|outside)\s*")
_NEEDLESS = {
    *("rsid", "permStart", "permEnd", "smartTagPr", "customXmlPr", "fldData", "binData", "divId", "aliases"),
    *("dataBinding", "placeholder", "tag", "alias", "listItem", "docPartList", "docPartCategory", "control"),
    *("entryMacro", "exitMacro", "helpText", "statusText", "subDoc", "altName", "numberingChange"),
}
_NEEDLESS_ATTRIBUTES = {"initials", "date", "dateUtc", "fullDate", "lastValue", "docLocation", "tgtFrame"}
_WRAPPERS = {f"{W}smartTag", f"{W}customXml"}
_MOVES = {f"{W}moveFromRangeStart", f"{W}moveToRangeStart"}
_SETTINGS = {
    *("compat", "footnotePr", "endnotePr", "mathPr", "themeFontLang", "clrSchemeMapping", "characterSpacingControl"),
    *("zoom", "view", "decimalSymbol", "listSeparator"),
}
_SWITCH = re.compile(r"\d{0,6}|true|false|on|off")
_LABELS = ("tblCaption", "tblDescription", "listEntry", "default")


class Reviewers:
    def __init__(self) -> None:
        self._authors: dict[str, str] = {}
        self._moves: dict[str, str] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._authors)

    def author(self, name: str) -> str:
        return self._authors.setdefault(name, f"Author {len(self._authors) + 1}")

    def move(self, name: str) -> str:
        return self._moves.setdefault(name, f"move{len(self._moves) + 1}")


def clear_settings(root: Element) -> None:
    """Only switches and numbers stay: no variables, templates, mail-merge sources, password hashes or ids."""
    for element in list(root):
        is_switch = not len(element) and all(_SWITCH.fullmatch(str(value)) for value in element.attrib.values())
        is_wanted = local(element.tag) not in ("updateFields", "linkStyles", "mailMerge", "docVars", "rsids")
        if not (local(element.tag) in _SETTINGS or (is_switch and is_wanted)):
            root.remove(element)


def clear_traces(root: Element, reviewers: Reviewers) -> None:
    needless = []
    for element in root.iter():
        tag = element.tag
        if xml.is_foreign(tag) or (local(tag) in _NEEDLESS and "word" in tag):
            needless.append(element)
        if element.tail:
            element.tail = None
        if element.text and tag not in _WITH_TEXT and not _POSITION.fullmatch(element.text):
            element.text = None
        _clear_attributes(element, reviewers)
    for element in needless:
        xml.remove(element)
    for wrapper in list(root.iter(*_WRAPPERS)):
        unwrap(wrapper)
    for choices in root.iter(f"{W}ddList"):
        _keep_chosen(choices)
    for name in root.findall(f"{W}abstractNum/{W}name"):
        xml.remove(name)


def _clear_attributes(element: Element, reviewers: Reviewers) -> None:
    for key in map(str, element.keys()):
        name = local(key)
        if key == VALUE:
            continue
        if key == f"{W}author":
            element.set(key, reviewers.author(element.get(key, "")))
        elif element.tag in _MOVES and name in ("name", "date"):  # which the schema requires there
            element.set(key, reviewers.move(element.get(key, "")) if name == "name" else "1980-01-01T00:00:00Z")
        elif name.startswith("rsid") or name in _NEEDLESS_ATTRIBUTES or (name != key and xml.is_foreign(key)):
            del element.attrib[key]


def _keep_chosen(choices: Element) -> None:
    """A list in a form may name everyone who could have been chosen."""
    chosen = number_of(choices, "result" if child(choices, "result") is not None else "default", 0)
    choices[:] = choices.findall(f"{W}listEntry")[chosen : chosen + 1]


def read_labels(root: Element, texts: Texts, place: str) -> None:
    """Words that stand in attributes."""
    for element in root.iter(*(W + name for name in _LABELS)):
        if element.get(VALUE) not in ("0", "1", "true", "false"):
            texts.attribute(element, VALUE, place, is_shown=element.tag == f"{W}listEntry")
    for link in root.iter(f"{W}hyperlink"):
        texts.attribute(link, f"{W}tooltip", place)
    for level in root.iter(f"{W}lvlText"):
        if sum(map(str.isalpha, level.get(VALUE, ""))) > 2:
            texts.attribute(level, VALUE, place)
