"""Extracts the text of XML and HTML: each paragraph whole and piece by piece, the attributes and the comments."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from html.parser import HTMLParser
from typing import NamedTuple
from xml.parsers import expat

from sewir.documents.verify.reader.extract import Extract, with_short_references

_CHUNK = 1 << 18
_SHORTEST_MARKUP = 7  # ASCII characters; no shorter value counts as a mention in markup
_XML_BLOCKS = frozenset(("p", "si", "is", "text", "comment"))
_XML_SPACES = frozenset(("tab", "br", "cr", "ptab"))
_HTML_INLINE = re.compile(r"[abisuq]|abbr|bd[io]|big|cite|code|del|em|font|ins|mark|small|span|strong|su[bp]|tt|wbr")
_CODE_TAGS = re.compile(
    r"script|style|f|formula\d?|instrText|delInstrText|definedName|(?:odd|even|first)(?:Header|Footer)|"
    r"Application|Template|lpstr|Producer|CreatorTool|formatCode|align"
)
_PROSE_ATTRIBUTES = re.compile(r"alt|title|descr|tooltip|placeholder|(?:aria-)?label|author|displayName|userName|v")
_FONT_TAGS = re.compile(r"rFonts?|font|altName|latin|ea|cs|sym|panose1|sig")
_FONT_ATTRIBUTES = re.compile(r"xmlns(?::.*)?|face|typeface")
_RESOURCE_LINKS = re.compile("stylesheet|preload|preconnect", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>")
_FONT_STYLE = re.compile(r"font(?:-family)?\s*:[^;}]*", re.IGNORECASE)

_Paragraph = dict[str, list[str]]
"""A paragraph's pieces by their tags, so that a deletion inside a word does not part it."""


class _Name(NamedTuple):
    """What the name of a tag or an attribute says about the text in it."""

    local: str
    is_font_tag: bool
    is_font_attribute: bool
    is_prose_attribute: bool


class _Collector:
    """Gathers extracts from a parser's events."""

    def __init__(self, place: str) -> None:
        self._place = place
        self._prose: dict[str, None] = {}
        self._markup: dict[str, bool] = {}
        """Each text, and whether it is the address of a page's resource."""
        self._names: dict[str, _Name] = {}

    def comment(self, *texts: str) -> None:
        """Add a comment or a declaration, as markup: it is as often a program's as a person's."""
        self._add_markup(" ".join(texts))

    def drain(self) -> Iterator[Extract]:
        """Yield each distinct text that was gathered since the last call."""
        prose, markup, self._prose, self._markup = self._prose, self._markup, {}, {}
        yield from (Extract(text, self._place) for text in prose)
        yield from (Extract(text, self._place, "markup", is_resource) for text, is_resource in markup.items())

    def _new_name(self, name: str) -> _Name:
        self._add_markup(name)
        local = name.rpartition(":")[2]
        tests = _FONT_TAGS.fullmatch(local), _FONT_ATTRIBUTES.fullmatch(name), _PROSE_ATTRIBUTES.fullmatch(local)
        return self._names.setdefault(name, _Name(local, *map(bool, tests)))

    def _add_attribute(self, tag: str, key: str, value: str) -> None:
        name = self._names.get(key) or self._new_name(key)
        if name.is_font_attribute or _is_schema(tag, key, value):
            return
        if name.is_prose_attribute:
            self._prose[value] = None
        else:
            self._add_markup(value)

    def _add_paragraph(self, paragraph: _Paragraph) -> None:
        for tag, pieces in paragraph.items():
            for text in ("".join(pieces), *pieces):
                self._add_text(tag, text)
        paragraph.clear()

    def _add_text(self, tag: str, text: str) -> None:
        if _CODE_TAGS.fullmatch(tag):
            self._add_markup(text)
        else:
            self._prose[text] = None

    def _add_markup(self, text: str) -> None:
        if len(text) >= _SHORTEST_MARKUP or not text.isascii():
            self._markup[_FONT_STYLE.sub("", text)] = False


class _XmlCollector(_Collector):
    """The handlers for expat. A sheet calls them several times for each cell, so they skip what they can."""

    def __init__(self, place: str) -> None:
        super().__init__(place)
        self._tags = [""]
        self._paragraphs: list[_Paragraph] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        names = self._names
        tag, is_font, _, _ = names.get(name) or self._new_name(name)
        for key, value in attributes.items():
            is_prose = (names.get(key) or self._new_name(key)).is_prose_attribute
            may_matter = is_prose or len(value) >= _SHORTEST_MARKUP or not value.isascii()
            if may_matter and not is_font and self._tags[-1] != "font":
                self._add_attribute(tag, key, value)
        self._tags.append(tag)
        if tag in _XML_BLOCKS:
            self._paragraphs.append(defaultdict(list))
        elif tag in _XML_SPACES and self._paragraphs:
            for pieces in self._paragraphs[-1].values():
                pieces.append(" ")

    def end(self, name: str) -> None:
        if self._tags.pop() in _XML_BLOCKS:
            self._add_paragraph(self._paragraphs.pop())

    def data(self, text: str) -> None:
        if self._paragraphs:
            self._paragraphs[-1][self._tags[-1]].append(text)
        else:
            self._add_text(self._tags[-1], text)


class _HtmlCollector(_Collector, HTMLParser):
    def __init__(self, place: str) -> None:
        _Collector.__init__(self, place)
        HTMLParser.__init__(self)
        self._tag, self._paragraph = "", defaultdict[str, list[str]](list)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        local = (self._names.get(tag) or self._new_name(tag)).local
        for key, value in attrs:
            if value and _is_resource(local, key, attrs):
                self._markup.setdefault(value, True)
            else:
                self._add_attribute(local, key, value or "")
        self.handle_endtag(local)
        self._tag = local if local in ("script", "style") else ""

    def handle_endtag(self, tag: str) -> None:
        if tag == "br":
            self.handle_data(" ")
        elif not _HTML_INLINE.fullmatch(tag):
            self._add_paragraph(self._paragraph)
        self._tag = ""

    def handle_data(self, data: str) -> None:
        self._paragraph[self._tag].append(data)

    def handle_comment(self, data: str) -> None:
        self.comment(data)

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def _is_schema(tag: str, key: str, value: str) -> bool:
    return key.endswith("chemaLocation") or ("system" in (tag, key) and value.startswith(("http", "urn:")))


def _is_resource(tag: str, key: str, attributes: Collection[tuple[str, str | None]]) -> bool:
    if (tag, key) == ("link", "href"):
        return bool(_RESOURCE_LINKS.search(dict(attributes).get("rel") or ""))
    return (tag, key) == ("script", "src")


def html_extracts(text: str, place: str) -> Iterator[Extract]:
    """Yield the text of a page, however badly formed it is."""
    page = _HtmlCollector(place)
    try:
        page.feed(with_short_references(text))
        # The rest begins with something that is never closed. `close` would read on to the end from each "<" in it.
        page.handle_data(page.rawdata)
        page.comment(_TAG.sub("", page.rawdata))
    except AssertionError:  # what the parser raises at a broken <![
        page.comment(text)
    page.handle_endtag("html")
    yield from page.drain()


def xml_extracts(text: str, place: str) -> Iterator[Extract]:
    """Yield the text of XML. What is not well formed, or declares entities, is read as HTML, which resolves none."""
    if "<!ENTITY" in text:
        yield from html_extracts(text, place)
        return
    collector, parser = _XmlCollector(place), expat.ParserCreate()
    parser.buffer_text, parser.buffer_size = True, 4 * _CHUNK
    parser.StartElementHandler, parser.EndElementHandler = collector.start, collector.end
    parser.CharacterDataHandler = collector.data
    parser.CommentHandler = parser.ProcessingInstructionHandler = collector.comment
    try:
        position = 0
        while position < len(text):
            # Cut before a tag, so that no text is given in two pieces.
            end = found if (found := text.find("<", position + _CHUNK)) > 0 else len(text)
            parser.Parse(text[position:end], end == len(text))
            yield from collector.drain()
            position = end
    except (expat.ExpatError, ValueError):
        yield from html_extracts(text, place)
