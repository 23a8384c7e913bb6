"""Cleans what PowerPoint stores beside the text: authors, labels, tags, ink, sounds and programs to run."""

import re

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import COMPATIBILITY, DRAWING, PRESENTATION, RELATIONSHIP, Element, local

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


def clear_metadata(root: Element) -> None:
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


def clear_authors(root: Element, texts: Texts) -> None:
    """Rename the authors of comments to "Author 1" and so on. Their names are hidden wherever else they stand."""
    for number, author in enumerate(root, 1):
        texts.person(author.get("name"), "comment")
        kept = [(key, value) for key in _AUTHOR_NUMBERS if (value := author.get(key))]
        author.clear()
        author.attrib.update([*kept, ("name", f"Author {number}"), ("initials", f"A{number}")])
        if local(author.tag) == "author":
            author.attrib.update({"userId": f"Author {number}", "providerId": "None"})


def read_labels(root: Element, texts: Texts, place: str) -> None:
    """Add the names of sections, shows and layouts, and any other attribute that has words."""
    for element in root.iter():
        if local(element.tag) not in _NAMED_ELSEWHERE:
            for key, value in ((str(key), str(value)) for key, value in element.items()):
                is_text = key in _LABELS or (_WORDS.search(value) and local(key) not in _MACHINE_ATTRIBUTES)
                if is_text and not _BUILT_IN_LABEL.fullmatch(value):
                    texts.attribute(element, key, place)


def drop_broken_shapes(root: Element) -> None:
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
