"""Reads a Word document's parts in order, and cleans what is stored beside the text: reviewers, settings, styles."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.drawings import clear_sources
from sewir.documents.formats.office.file import OfficeFile
from sewir.documents.formats.office.package import Part
from sewir.documents.formats.office.xml import DRAWING, Element, local
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.word.fields import BookmarkNames, read_fields
from sewir.documents.formats.word.paragraphs import read_paragraphs
from sewir.documents.formats.word.properties import TEXTS, VALUE, W, WordFonts, child, number_of, unwrap
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment

_STORIES = {
    "officedocument": "body",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "header": "header",
    "footer": "footer",
    "comments": "comments",
}
_FORMATTING = {"styles", "numbering", "settings", "fonttable", "commentsextended"}
_UNNEEDED_PARTS = ("styleswitheffects", "websettings", "commentsids", "commentsextensible", "intelligence")

_WITH_TEXT = {*TEXTS, f"{W}instrText", f"{W}delInstrText", f"{DRAWING}t"}
_POSITION = re.compile(r"\s*(?:-?\d{1,8}%?|left|right|center|top|bottom|inside|outside)\s*")
_UNNEEDED = {
    *("rsid", "permStart", "permEnd", "smartTagPr", "customXmlPr", "fldData", "binData", "divId", "aliases"),
    *("dataBinding", "placeholder", "tag", "alias", "listItem", "docPartList", "docPartCategory", "control"),
    *("entryMacro", "exitMacro", "helpText", "statusText", "subDoc", "altName", "numberingChange"),
}
_UNNEEDED_ATTRIBUTES = {"initials", "date", "dateUtc", "fullDate", "lastValue", "docLocation", "tgtFrame"}
_WRAPPERS = {f"{W}smartTag", f"{W}customXml"}
_MOVES = {f"{W}moveFromRangeStart", f"{W}moveToRangeStart"}
_SETTINGS = {
    *("compat", "footnotePr", "endnotePr", "mathPr", "themeFontLang", "clrSchemeMapping", "characterSpacingControl"),
    *("zoom", "view", "decimalSymbol", "listSeparator"),
}
_FLAG_VALUE = re.compile(r"\d{0,6}|true|false|on|off")
_LABELS = ("tblCaption", "tblDescription", "listEntry", "default")

_REFERENCES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink")
_WORD = re.compile(r"[^\W\d_]+")
# What Word and LibreOffice make their own styles' names of.
_BUILT_IN_WORD = re.compile(
    r"char|style|normal|default|body|text|head(?:ing|er)|footer|(?:sub)?title|list|label|table|contents?|frame|index"
    r"|(?:foot|end)note|comment|subject|balloon|quote|intense|macro|paragraph|font|indent|first|line|plain|caption"
    r"|link|internet|visited|anchor|characters?|symbols?|bullets?|number(?:ing)?|no|spacing|grid|web|html|preformatted"
    r"|document|map|date|signature|closing|salutation|unresolved|mention|apple|converted|space|span|left|right|and"
    r"|bold|italic|cent(?:er|re)(?:ed)?|justified|before|after|pt|ww|num|z|strong|emphasis|user|horizontal|\w",
    re.IGNORECASE,
)


def read(stream: BinaryIO, options: ReadOptions) -> OfficeFile:
    """Read a DOCX file."""
    file = OfficeFile(stream, options)
    package, texts = file.package, file.texts
    if package.main.root.tag != f"{W}document":
        raise InputError(f"{options.name} is an Office file, but no Word document: give it the suffix of its format")
    package.drop(*package.parts(*_UNNEEDED_PARTS))
    file.keep_only({*_STORIES, *_FORMATTING})
    for settings in package.parts("settings"):
        _clear_settings(settings.root)
    reviewers, bookmarks = _ReviewerNames(), BookmarkNames()
    own_parts = package.parts(*_STORIES, *_FORMATTING)
    for part in own_parts:
        _clear_metadata(part.root, reviewers)
        for link in part.relationships.values():
            if link.address.startswith("#"):
                link.address = f"#{bookmarks.renamed(link.address[1:])}"
    fonts = WordFonts(package, options)
    for kind in (*_STORIES, *sorted(_FORMATTING)):
        place = _STORIES.get(kind, kind)
        for root in (part.root for part in own_parts if part.kind == kind):
            read_fields(root, bookmarks, texts, place)
            read_paragraphs(root, fonts, texts, place, is_shown=kind in _STORIES and kind != "comments")
            _read_labels(root, texts, place)
    fonts.refuse_unlisted()
    _read_style_names(package.parts("styles"), own_parts, texts)
    for name in reviewers:
        texts.add_author(name, "reviewers")
    for chart in package.parts("chart", "chartex"):
        clear_sources(chart.root, texts)
    file.read_shared()
    return file


class _ReviewerNames:
    """Numbers the authors of revisions and comments, and the moved ranges. Iterating gives the authors' real names."""

    def __init__(self) -> None:
        self._authors: dict[str, str] = {}
        self._moves: dict[str, str] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._authors)

    def author(self, name: str) -> str:
        """Return an author's new name, such as "Author 1"."""
        return self._authors.setdefault(name, f"Author {len(self._authors) + 1}")

    def move(self, name: str) -> str:
        """Return the new name of a moved range."""
        return self._moves.setdefault(name, f"move{len(self._moves) + 1}")


def _clear_settings(root: Element) -> None:
    """Keep only flags and numbers: no variables, templates, mail-merge sources, password hashes or ids."""
    for element in list(root):
        is_switch = not len(element) and all(_FLAG_VALUE.fullmatch(str(value)) for value in element.attrib.values())
        is_wanted = local(element.tag) not in ("updateFields", "linkStyles", "mailMerge", "docVars", "rsids")
        if not (local(element.tag) in _SETTINGS or (is_switch and is_wanted)):
            root.remove(element)


def _clear_metadata(root: Element, reviewers: _ReviewerNames) -> None:
    """Remove the elements, attributes and stray text that no reader sees, and rename the reviewers."""
    needless = []
    for element in root.iter():
        tag = element.tag
        if xml.is_foreign(tag) or (local(tag) in _UNNEEDED and "word" in tag):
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


def _clear_attributes(element: Element, reviewers: _ReviewerNames) -> None:
    for key in map(str, element.keys()):
        name = local(key)
        if key == VALUE:
            continue
        if key == f"{W}author":
            element.set(key, reviewers.author(element.get(key, "")))
        elif element.tag in _MOVES and name in ("name", "date"):  # which the schema requires there
            element.set(key, reviewers.move(element.get(key, "")) if name == "name" else "1980-01-01T00:00:00Z")
        elif name.startswith("rsid") or name in _UNNEEDED_ATTRIBUTES or (name != key and xml.is_foreign(key)):
            del element.attrib[key]


def _keep_chosen(choices: Element) -> None:
    """Keep only the chosen entry of a drop-down list, which may name everyone who could have been chosen."""
    chosen = number_of(choices, "result" if child(choices, "result") is not None else "default", 0)
    choices[:] = choices.findall(f"{W}listEntry")[chosen : chosen + 1]


def _read_labels(root: Element, texts: SegmentCollector, place: str) -> None:
    """Add the words that stand in attributes: captions, list entries, tooltips and the text of numbering."""
    for element in root.iter(*(W + name for name in _LABELS)):
        if element.get(VALUE) not in ("0", "1", "true", "false"):
            texts.add_attribute(element, VALUE, place, is_shown=element.tag == f"{W}listEntry")
    for link in root.iter(f"{W}hyperlink"):
        texts.add_attribute(link, f"{W}tooltip", place)
    for level in root.iter(f"{W}lvlText"):
        if sum(map(str.isalpha, level.get(VALUE, ""))) > 2:
            texts.add_attribute(level, VALUE, place)


def _read_style_names(sheets: Sequence[Part], parts: Sequence[Part], texts: SegmentCollector) -> None:
    """Add the names that people gave their own styles. A style with something to hide is renamed in all `parts`."""
    names = [
        (style, name)
        for sheet in sheets
        for style in sheet.root.iter(f"{W}style")
        if (name := child(style, "name")) is not None and _may_be_personal(name.get(VALUE, ""), style)
    ]

    def write(changes: Changes) -> None:
        ids = {}
        for number, ((style, name), in_name) in enumerate(zip(names, changes, strict=True), 1):
            if in_name:
                ids[style.get(f"{W}styleId")] = new = f"Renamed{number}"
                style.set(f"{W}styleId", new)
                name.set(VALUE, new)
        for part in parts if ids else ():
            for reference in part.root.iter(*(W + tag for tag in _REFERENCES)):
                if renamed := ids.get(reference.get(VALUE)):
                    reference.set(VALUE, renamed)

    texts.add_group([Segment(name.get(VALUE, ""), "style names", is_shown=False) for _, name in names], write)


def _may_be_personal(name: str, style: Element) -> bool:
    words = _WORD.findall(name)
    is_own = style.get(f"{W}customStyle") in ("1", "true", "on") and len(words) > 1
    return (is_own or not name.isascii()) and not all(map(_BUILT_IN_WORD.fullmatch, words))
