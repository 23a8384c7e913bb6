"""Extracts the text of XML and HTML: each paragraph whole and piece by piece, the attributes and the comments."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from html.parser import HTMLParser
from xml.parsers import expat

from sewir.documents.verify.reader.extract import Extract, with_short_references

_CHUNK = 1 << 18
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


class _Collector:
    def __init__(self, place: str, *, is_html: bool) -> None:
        self._place, self._is_html = place, is_html
        self._extracts: list[Extract] = []
        self._tags, self._names = [""], set[str]()
        self._blocks: list[dict[str, list[str]]] = [defaultdict(list)]
        """The open paragraphs' pieces by tag, so that a deletion inside a word does not part it."""

    def start(self, name: str, attributes: Collection[tuple[str, str | None]]) -> None:
        for word in (name, *(key for key, _ in attributes)):
            if word not in self._names:
                self._names.add(word)
                self._add(word, is_prose=False)
        tag = name.rpartition(":")[2]
        if self._is_html or not (_FONT_TAGS.fullmatch(tag) or self._tags[-1] == "font"):
            for key, value in attributes:
                if value and self._is_html and _is_resource(tag, key, attributes):
                    self._extracts.append(Extract(value, self._place, "markup", is_resource=True))
                elif value and not _FONT_ATTRIBUTES.fullmatch(key) and not _is_schema(tag, key, value):
                    self._add(value, is_prose=bool(_PROSE_ATTRIBUTES.fullmatch(key.rpartition(":")[2])))
        if self._is_html:
            self._cross(tag)
            self._tags = [tag if tag in ("script", "style") else ""]
            return
        self._tags.append(tag)
        if tag in _XML_BLOCKS:
            self._blocks.append(defaultdict(list))
        elif tag in _XML_SPACES:
            for pieces in self._blocks[-1].values():
                pieces.append(" ")

    def end(self, name: str) -> None:
        if self._is_html:
            self._cross(name)
            self._tags = [""]
        elif self._tags.pop() in _XML_BLOCKS:
            self._flush(self._blocks.pop())

    def data(self, text: str) -> None:
        self._blocks[-1][self._tags[-1]].append(text)
        if len(self._blocks) == 1 and not self._is_html:
            self.finish()

    def comment(self, *texts: str) -> None:
        """Add a comment or a declaration, as markup: it is as often a program's as a person's."""
        self._add(" ".join(texts), is_prose=False)

    def finish(self) -> None:
        self._flush(self._blocks[0])

    def drain(self) -> list[Extract]:
        extracts, self._extracts = self._extracts, []
        return extracts

    def _cross(self, tag: str) -> None:
        if tag == "br":
            self.data(" ")
        elif not _HTML_INLINE.fullmatch(tag):
            self.finish()

    def _flush(self, block: dict[str, list[str]]) -> None:
        for tag, pieces in block.items():
            for text in dict.fromkeys(["".join(pieces), *pieces]):
                self._add(text, is_prose=not _CODE_TAGS.fullmatch(tag))
        block.clear()

    def _add(self, text: str, *, is_prose: bool) -> None:
        if is_prose:
            self._extracts.append(Extract(text, self._place))
        elif len(text) > 6 or not text.isascii():
            self._extracts.append(Extract(_FONT_STYLE.sub("", text), self._place, "markup"))


def _is_schema(tag: str, key: str, value: str) -> bool:
    return key.endswith("chemaLocation") or ("system" in (tag, key) and value.startswith(("http", "urn:")))


def _is_resource(tag: str, key: str, attributes: Collection[tuple[str, str | None]]) -> bool:
    if (tag, key) == ("link", "href"):
        return bool(_RESOURCE_LINKS.search(dict(attributes).get("rel") or ""))
    return (tag, key) == ("script", "src")


class _Page(HTMLParser):
    def __init__(self, collector: _Collector) -> None:
        super().__init__()
        self._collector = collector

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._collector.start(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._collector.end(tag)

    def handle_data(self, data: str) -> None:
        self._collector.data(data)

    def handle_comment(self, data: str) -> None:
        self._collector.comment(data)

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def html_extracts(text: str, place: str) -> Iterator[Extract]:
    """Yield the text of a page, however badly formed it is."""
    page = _Page(collector := _Collector(place, is_html=True))
    try:
        page.feed(with_short_references(text))
        # The rest begins with something that is never closed. `close` would read on to the end from each "<" in it.
        collector.data(page.rawdata)
        collector.comment(_TAG.sub("", page.rawdata))
    except AssertionError:  # what the parser raises at a broken <![
        collector.comment(text)
    collector.finish()
    yield from collector.drain()


def xml_extracts(text: str, place: str) -> Iterator[Extract]:
    """Yield the text of XML. What is not well formed, or declares entities, is read as HTML, which resolves none."""
    if "<!ENTITY" in text:
        yield from html_extracts(text, place)
        return
    collector, parser = _Collector(place, is_html=False), expat.ParserCreate()
    parser.buffer_text, parser.buffer_size = True, 4 * _CHUNK
    parser.StartElementHandler = lambda name, attributes: collector.start(name, attributes.items())
    parser.EndElementHandler, parser.CharacterDataHandler = collector.end, collector.data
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
