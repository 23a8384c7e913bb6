"""HTML as a browser splits it, with no tree: so nothing is moved, and any depth will do."""

import html
import re
from functools import partial

from sewir.documents.formats.authors import is_person
from sewir.documents.formats.markup import attributes, code, values
from sewir.documents.formats.markup.charsets import REFERENCE
from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.excerpt import Excerpt, Joiner
from sewir.documents.formats.markup.tables import Table
from sewir.structure.layout import Segment
from sewir.values import PERSON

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


def add_html(draft: Draft, source: Excerpt, *, is_shown: bool) -> None:
    with draft.nested():
        _Page(draft, source, is_shown).read()


class _Page:
    def __init__(self, draft: Draft, source: Excerpt, is_shown: bool) -> None:
        self._draft, self._source, self._is_shown = draft, source, is_shown
        self._paragraph = Joiner(source)
        self._tables: list[Table] = []
        self._term = self._block = self._last_tag = ""
        self._is_preformatted = False

    def read(self) -> None:
        text, position = self._source.text, 0
        while markup := _MARKUP.search(text, position):
            self._add_text(position, markup.start())
            position = markup.end()
            if markup["tag"]:
                position = self._add_tag(markup)
            elif markup["literal"]:
                self._paragraph.add(*markup.span("literal"))
            elif markup["comment"]:
                condition = _CONDITION.match(markup["comment"])
                start = markup.start("comment") + (condition.end() if condition else 0)
                self._add_comment(self._source.part(start, markup.end("comment")))
            elif markup["other"] and not _DECLARATION.fullmatch(markup["other"]):
                values.add_value(self._draft, self._source.part(*markup.span("other"), _escape))
        self._add_text(position, len(text))
        self._end_paragraph()

    def _add_comment(self, comment: Excerpt) -> None:
        if "<" in comment.text or "&" in comment.text:
            add_html(self._draft, comment.decoded(re.compile("<!--"), lambda _: " "), is_shown=False)
        else:
            values.add_value(self._draft, comment.part(0, len(comment.text), _escape))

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

    def _add_tag(self, markup: re.Match[str]) -> int:
        """Gives the offset from which to read on."""
        tag, is_end, after = markup["tag"].lower(), bool(markup["end"]), markup.end()
        if is_block := _BLOCKS.fullmatch(tag):
            self._end_paragraph()
        elif not is_end and (gap := " " if (self._last_tag, tag) == ("/a", "a") else _GAPS.get(tag)):
            self._paragraph.add(after, after, gap)
        if not tag.isalnum() or not tag.isascii():
            attributes.add_name(self._draft, self._source.part(*markup.span("tag")))
        found = attributes.add_attributes(self._draft, tag, self._source.part(*markup.span("attributes")))
        self._last_tag = markup["end"] + tag
        if is_block:
            self._follow(self._last_tag, found)
        if not is_end and tag in _CLOSING and (closing := _CLOSING[tag].search(self._source.text, after)):
            self._add_raw(tag, found.get("type", "").lower(), self._source.part(after, closing.start()))
            return closing.start()
        return after

    def _follow(self, tag: str, found: dict[str, str]) -> None:
        if tag in ("dt", "dd", "/dl"):
            self._block, self._term = tag, self._term if tag == "dd" else ""
        elif tag in ("pre", "/pre"):
            self._is_preformatted = tag == "pre"
        elif tag == "table":
            self._tables.append(Table())
        elif self._tables and tag == "/table":
            self._tables.pop()
        elif self._tables and tag == "tr":
            self._tables[-1].begin_row()
        elif self._tables and tag in ("td", "th"):
            width, height = (_span(found.get(name, "")) for name in ("colspan", "rowspan"))
            self._tables[-1].begin_cell(is_header=tag == "th", width=width, height=height)

    def _add_raw(self, tag: str, media_type: str, content: Excerpt) -> None:
        draft = self._draft
        if tag == "style":
            code.add_style(draft, content)
        elif tag == "xml":
            self._drop_office_properties(content)
        elif tag != "script":
            draft.add_text(content.decoded(_REFERENCE_OR_SPACE, _decoded, _escape), is_shown=tag == "textarea")
        elif "json" in media_type and values.is_structured(content.text.strip()):
            values.add_value(draft, content.part(0, len(content.text), lambda text: text.replace("<", "\\u003c")))
        elif re.search(r"script|module|json|^$", media_type):
            code.add_script(draft, content)
        else:
            add_html(draft, content, is_shown=False)

    def _drop_office_properties(self, content: Excerpt) -> None:
        place = self._draft.place(content)
        for author in filter(is_person, map(html.unescape, _OFFICE_AUTHOR.findall(content.text))):
            self._draft.contents.offer(Segment(author, place, PERSON, is_shown=False))
        if content.text.strip():
            self._draft.contents.note(place, "Office properties", "removed")
            self._draft.replace(content)

    def _end_paragraph(self) -> None:
        if not self._paragraph.length:
            return
        paragraph, self._paragraph = self._paragraph.joined(_escape), Joiner(self._source)
        if text := paragraph.text.strip():
            column = self._tables[-1].column_for(text) if self._tables else None
            if self._block == "dt":
                self._term = text
            elif self._block == "dd" and self._term:
                column = self._draft.column(self._term)
            self._draft.add_text(paragraph, column=column, is_shown=self._is_shown)


def _decoded(written: str) -> str:
    return html.unescape(written) if written[0] == "&" else " "


def _span(count: str) -> int:
    return int(count) if re.fullmatch(r"[1-9][0-9]{0,4}", count) else 1
