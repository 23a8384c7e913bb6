"""Reads web pages. Outside the edits, the output is the input byte for byte.

A page is split as a browser splits it, but no tree is built: so nothing is moved, and any depth will do.
"""

import html
import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.html import attributes, scripts
from sewir.documents.formats.markup import values
from sewir.documents.formats.markup.document import FileContents, MarkupFile, MarkupText
from sewir.documents.formats.markup.excerpt import REFERENCE, Excerpt, ExcerptBuilder
from sewir.documents.formats.source import ReadOptions
from sewir.encoding import DecodedText, declared_charset, decode
from sewir.errors import InputError
from sewir.region import REGION
from sewir.structure.layout import Column, Segment
from sewir.structure.telegram_page import TelegramPage, is_telegram_page
from sewir.values import PERSON

_MOST_BYTES = 100_000_000
_ARCHIVE = re.compile(r"(?im)\A(?:MIME-Version|From):(?:.*\n){1,12}?Content-Type:\s*multipart/")

_ATTRIBUTES = r"""(?:[\s/]++|[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?)*+"""
_MARKUP = re.compile(
    rf"<!--(?:-?>|(?P<comment>.*?)(?:--!?>|\Z))|<!\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z)"
    rf"|<(?P<end>/?)(?P<tag>[A-Za-z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})>?|<[!?/](?P<other>[^>]*+)>?",
    re.DOTALL | re.ASCII,
)
_DECLARATION = re.compile(
    r"""(?i)doctype\s+\w+(?:\s+(?:public|system|"-//[^"]*"|"about:[\w-]+"|"https?://www\.w3\.org/[^"]*"))*\s*"""
    r"""|xml(?:\s+(?:version|encoding|standalone)=["'][\w.-]*["'])*\s*\?|\[(?:if [\w !&|()]*|endif)\](?:--)?"""
)
_CONDITION = re.compile(r"\[if [\w !&|()]*\]>|(?:Start|End)Fragment$")
_REFERENCE_OR_SPACE = re.compile(rf"{REFERENCE.pattern}|[ \t\r\n\f]{{2,}}|[\t\r\n\f]")
_OFFICE_AUTHOR = re.compile(r"(?i)<o:(?:Author|LastAuthor|Manager)>([^<]+)")
_CLOSING = {tag: re.compile(rf"(?i)</{tag}[\s/>]|\Z") for tag in ("script", "style", "title", "textarea", "xml")}
_BLOCKS = re.compile(
    r"address|article|aside|blockquote|body|button|caption|center|d[dlt]|desc|details|dialog|div|fieldset|figcaption"
    r"|figure|footer|form|h[1-6r]|head|header|html|iframe|label|legend|li|main|menu|nav|noscript|[ou]l|optgroup|option"
    r"|p|pre|rt|section|select|summary|svg|t[dhr]|table|tbody|template|text|tfoot|thead"
)
_GAPS = {"br": "\n", "img": " ", "input": " ", "tspan": " "}
_escape = partial(html.escape, quote=False)

_WIDEST = 200
_LONGEST_HEADER = 60
_LABEL_ENDS = (*":" + REGION.colons, *(f"{mark}-" for mark in ":" + REGION.word_dividers))


def read(stream: BinaryIO, options: ReadOptions) -> MarkupFile:
    """Read a web page."""
    file = read_page(stream, options.name)
    if _ARCHIVE.match(file.text):
        raise InputError(f"{options.name} is a web archive or an e-mail: give it the ending .eml")
    markup = MarkupText(file.text, FileContents(options))
    add_html(markup, markup.whole, is_shown=True)
    return MarkupFile(markup, lambda text: encode_page(file, text))


def read_page(stream: BinaryIO, name: str) -> DecodedText:
    """Read a file of HTML or XML in the encoding that it declares."""
    if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"{name} is larger than {_MOST_BYTES // 10**6} MB: split it")
    return decode_page(data, name)


def decode_page(data: bytes, name: str, charset: str | None = None) -> DecodedText:
    """Decode HTML or XML in the `charset` that its e-mail gives it, or else in the one that it declares itself."""
    charset = charset or declared_charset(data)
    if not charset and data.isascii() and b"\0" not in data:
        # With nothing declared, a browser may guess any encoding, and only ASCII is safe in all.
        return replace(decode(data, name, "ascii"), encoding="ascii")
    return decode(data, name, charset)


def encode_page(file: DecodedText, text: str) -> bytes:
    """Encode HTML or XML as its file was saved, with character references for what the encoding lacks."""
    return file.mark + text.encode(file.encoding, "xmlcharrefreplace")


def add_html(markup: MarkupText, source: Excerpt, *, is_shown: bool) -> None:
    """Add the paragraphs, attributes, comments and scripts of some HTML to a text's segments."""
    with markup.nested():
        _HtmlReader(markup, source, is_shown).read()


class _HtmlReader:
    """A reader of one piece of HTML, which joins the text between block tags into paragraphs."""

    def __init__(self, markup: MarkupText, source: Excerpt, is_shown: bool) -> None:
        self._markup, self._source, self._is_shown = markup, source, is_shown
        self._paragraph = ExcerptBuilder(source)
        self._tables: list[_HtmlTable] = []
        self._term = self._block = self._last_tag = ""
        self._is_preformatted = False
        self._chat = TelegramPage() if is_telegram_page(source.text) else None

    def read(self) -> None:
        text, position = self._source.text, 0
        while token := _MARKUP.search(text, position):
            self._add_text(position, token.start())
            position = token.end()
            if token["tag"]:
                position = self._add_tag(token)
            elif token["literal"]:
                self._paragraph.add(*token.span("literal"))
            elif token["comment"]:
                condition = _CONDITION.match(token["comment"])
                start = token.start("comment") + (condition.end() if condition else 0)
                self._add_comment(self._source.part(start, token.end("comment")))
            elif token["other"] and not _DECLARATION.fullmatch(token["other"]):
                values.add_value(self._markup, self._source.part(*token.span("other"), _escape))
        self._add_text(position, len(text))
        self._end_paragraph()

    def _add_comment(self, comment: Excerpt) -> None:
        if "<" in comment.text or "&" in comment.text:
            add_html(self._markup, comment.decoded(re.compile("<!--"), lambda _: " "), is_shown=False)
        else:
            values.add_value(self._markup, comment.part(0, len(comment.text), _escape))

    def _add_text(self, start: int, end: int) -> None:
        if start == end:
            return
        first, last = self._source.text[start], self._paragraph.last
        # A stylesheet may set these apart: <span>Home</span><span>Abebe</span>, and a footnote's mark.
        if (first.isupper() and (last.islower() or last.isdigit())) or (self._last_tag == "sup" and first.isdigit()):
            self._paragraph.add(start, start, " ")
        if last == " " and not self._is_preformatted:
            start = end - len(self._source.text[start:end].lstrip(" \t\r\n\f"))
        pattern = REFERENCE if self._is_preformatted else _REFERENCE_OR_SPACE
        self._paragraph.add_decoded(start, end, pattern, _decoded)
        self._last_tag = ""

    def _add_tag(self, token: re.Match[str]) -> int:
        """Add a tag, and return the offset from which to read on."""
        tag, is_end, after = token["tag"].lower(), bool(token["end"]), token.end()
        if is_block := _BLOCKS.fullmatch(tag):
            self._end_paragraph()
        elif not is_end and (gap := " " if (self._last_tag, tag) == ("/a", "a") else _GAPS.get(tag)):
            self._paragraph.add(after, after, gap)
        if not tag.isalnum() or not tag.isascii():
            attributes.add_name(self._markup, self._source.part(*token.span("tag")))
        found = attributes.add_attributes(self._markup, tag, self._source.part(*token.span("attributes")))
        self._last_tag = token["end"] + tag
        if self._chat:
            self._chat.track(self._last_tag, found)
        if is_block:
            self._track_structure(self._last_tag, found)
        if not is_end and tag in _CLOSING and (closing := _CLOSING[tag].search(self._source.text, after)):
            self._add_raw(tag, found.get("type", "").lower(), self._source.part(after, closing.start()))
            return closing.start()
        return after

    def _track_structure(self, tag: str, found: dict[str, str]) -> None:
        """Note which table cell, definition or preformatted block a tag begins or ends."""
        if tag in ("dt", "dd", "/dl"):
            self._block, self._term = tag, self._term if tag == "dd" else ""
        elif tag in ("pre", "/pre"):
            self._is_preformatted = tag == "pre"
        elif tag == "table":
            self._tables.append(_HtmlTable())
        elif self._tables and tag == "/table":
            self._tables.pop()
        elif self._tables and tag == "tr":
            self._tables[-1].begin_row()
        elif self._tables and tag in ("td", "th"):
            width, height = (_span(found.get(name, "")) for name in ("colspan", "rowspan"))
            self._tables[-1].begin_cell(is_header=tag == "th", width=width, height=height)

    def _add_raw(self, tag: str, media_type: str, content: Excerpt) -> None:
        """Add the content of an element in which tags are not parsed, such as a script or a title."""
        markup = self._markup
        if tag == "style":
            scripts.add_style(markup, content)
        elif tag == "xml":
            self._drop_office_properties(content)
        elif tag != "script":
            markup.add_text(content.decoded(_REFERENCE_OR_SPACE, _decoded, _escape), is_shown=tag == "textarea")
        elif "json" in media_type and values.is_structured(content.text.strip()):
            values.add_value(markup, content.part(0, len(content.text), lambda text: text.replace("<", "\\u003c")))
        elif re.search(r"script|module|json|^$", media_type):
            scripts.add_script(markup, content)
        else:
            add_html(markup, content, is_shown=False)

    def _drop_office_properties(self, content: Excerpt) -> None:
        place = self._markup.place(content)
        for author in map(html.unescape, _OFFICE_AUTHOR.findall(content.text)):
            if is_person(author, self._markup.contents.options.packs):
                self._markup.contents.add_segment(Segment(author, place, PERSON, is_shown=False))
        if content.text.strip():
            self._markup.contents.note(place, "Office properties", "removed")
            self._markup.replace(content)

    def _end_paragraph(self) -> None:
        if not self._paragraph.length:
            return
        paragraph, self._paragraph = self._paragraph.joined(_escape), ExcerptBuilder(self._source)
        if text := paragraph.text.strip():
            column = self._tables[-1].column_for(text) if self._tables else None
            if self._chat:
                column = self._chat.column
            elif self._block == "dt":
                self._term = text
            elif self._block == "dd" and self._term:
                column = self._markup.column(self._term)
            self._markup.add_text(paragraph, column=column, is_shown=self._is_shown)


def _decoded(written: str) -> str:
    return html.unescape(written) if written[0] == "&" else " "


def _span(count: str) -> int:
    return int(count) if re.fullmatch(r"[1-9][0-9]{0,4}", count) else 1


@dataclass(slots=True)
class _Cell:
    index: int
    width: int
    is_header: bool
    text: str = field(default="", repr=False)

    @property
    def is_label(self) -> bool:
        return self.is_header or self.text.endswith(_LABEL_ENDS)

    def column(self) -> Column | None:
        return Column(self.text) if 0 < len(self.text) <= _LONGEST_HEADER else None


class _HtmlTable:
    """A table that is being read, which tells the header that each cell stands under or beside.

    Word and LibreOffice mark no header, so the first row that fills two cells is taken for one.
    """

    def __init__(self) -> None:
        self._columns: dict[int, Column | None] = {}
        self._row: list[_Cell] = []
        self._number = 0
        self._taken_until: dict[int, int] = {}

    def begin_row(self) -> None:
        row, self._row = self._row, []
        self._number += 1
        filled = [cell for cell in row if cell.text]
        is_marked = bool(filled) and all(cell.is_header for cell in filled) and (len(filled) > 1 or row[0].width == 1)
        if is_marked or (not self._columns and len(filled) > 1 and not filled[0].is_label):
            for cell in filled:
                self._columns |= {cell.index + offset: cell.column() for offset in range(cell.width)}

    def begin_cell(self, *, is_header: bool, width: int = 1, height: int = 1) -> None:
        index = self._row[-1].index + self._row[-1].width if self._row else 0
        while self._taken_until.get(index, 0) > self._number:
            index += 1
        self._row.append(cell := _Cell(index, min(width, _WIDEST), is_header))
        if height > 1:
            self._taken_until |= dict.fromkeys(range(index, min(index + cell.width, _WIDEST)), self._number + height)

    def column_for(self, text: str) -> Column | None:
        """Return the column for a paragraph of the cell that was begun last."""
        if not self._row:
            return None
        cell = self._row[-1]
        cell.text = f"{cell.text} {text}".strip()[: _LONGEST_HEADER + 1]
        if cell.is_header and (len(self._row) > 1 or not self._columns):
            return None
        if not self._columns and len(self._row) > 1 and self._row[-2].is_label:
            return self._row[-2].column()
        return self._columns.get(cell.index) if cell.width == 1 and not cell.is_header else None
