"""Reads Markdown: its front matter and its blocks. Outside the edits, the output is the input byte for byte.

tree-sitter is not used: it would add 3 MB to the install, and replace only the regular expressions.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import BinaryIO

from sewir.documents.formats.authors import is_author_field, is_person
from sewir.documents.formats.html import add_html
from sewir.documents.formats.markdown.inlines import DESTINATION, TITLE, InlineReader
from sewir.documents.formats.markup.document import FileContents, MarkupFile, MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt, ExcerptBuilder, Splice
from sewir.documents.formats.markup.values import add_value
from sewir.documents.formats.source import ReadOptions
from sewir.encoding import decode_stream
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Column
from sewir.values import PERSON

_LINE = re.compile(
    r"(?:[ \t>]++|(?P<item>[-+*]|[0-9]{1,3}[.)])[ \t]++(?:\[[ xX]\] )?)*+(?P<heading>#{1,6}[ \t]++)?"
    r"(?P<text>[^\r\n]*+)(?:\r\n?|\n|\Z)"
)
_RULE = re.compile(r"[-=*_ \t]*")
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+)(.*)")
_UNDER_HEADER = re.compile(r"(?=.*\|)(?=.*-)[-|: \t]+")
_CELL = re.compile(r"((?:[^|\\]|\\.?)*+)(?:\||$)")
_DEFINITION = re.compile(rf"\[(?P<label>(?!\^)(?:[^\]\\]|\\.)++)\]:[ \t]*+(?=\S){DESTINATION}{TITLE}[ \t]*")
_FOOTNOTE = re.compile(r"\[\^[^\]]++\]:")
_HTML = re.compile(
    r"(?i)<(?:(?P<raw>script|style|pre|textarea)\b|(?P<comment>!--)"
    r"|/?(?:div|table|t[rdh]|tbody|p|[oud]l|li|h[1-6]|details|summary|center|figure|blockquote|section|svg)(?:[\s>]|$))"
)
_BLANK_LINE = r"\n[ \t>]*+\r?\n"

_FRONT = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?=[\w\"#\[][^\n]*[:=#\]])(.*?)^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M)
_SETTING_LINE = re.compile(
    r"(?m)^(?P<indent>[ \t]*+)(?P<item>- )?(?:(?P<key>[\w-]++)(?::(?!\S)|[ ]*+=))?(?P<value>[^\r\n]*+)"
)
_QUOTED = r""""(?P<double>(?:[^"\\]|\\.)*+)"|'(?P<single>(?:[^']|'')*+)'|#(?P<comment>.*)"""
_SCALAR = re.compile(rf"{_QUOTED}|(?P<plain>\S(?:\S|\s++(?=[^#]))*+)")
_ITEM = re.compile(rf"{_QUOTED}|(?P<plain>[^\s,\[\]{{}}:](?:[^\s,\[\]{{}}:]|:(?=\S)|\s++(?=[^#,\]}}]))*+)")
_ESCAPE = re.compile(r"""\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\["\\/nt]""")
_LONG_TEXT = re.compile(r"\s*[|>][+-]?\s*")


def read(stream: BinaryIO, options: ReadOptions) -> MarkupFile:
    """Read a Markdown file."""
    file = decode_stream(stream, options.name)
    line_end = "\n" if "\n" in file.text else "\r"
    markup = MarkupText(file.text.replace(line_end, "\n"), FileContents(options))
    _BlockReader(markup).read(_add_front_matter(markup))
    return MarkupFile(markup, lambda text: file.encode(text.replace("\n", line_end)))


class _BlockReader:
    """A reader of paragraphs, code, tables, HTML and the definitions of links."""

    def __init__(self, markup: MarkupText) -> None:
        self._markup, self._text = markup, markup.whole.text
        self._inlines = InlineReader(markup)
        self._lines: list[re.Match[str]] = []
        self._columns: list[Column] = []

    def read(self, position: int) -> None:
        while position < len(self._text) and (line := _LINE.match(self._text, position)):
            position = self._add_line(line)
        self._end_paragraph()

    def _add_line(self, line: re.Match[str]) -> int:
        """Add a line, or the block that it begins, and return the offset from which to read on."""
        start, end = line.span("text")
        if self._lines and _UNDER_HEADER.fullmatch(line["text"]):
            header = self._lines.pop()
            self._end_paragraph()
            self._columns = [Column(text) for text in self._add_row(header)]
        elif _RULE.fullmatch(line["text"]):
            self._end_paragraph()
        elif fence := _FENCE.match(self._text, start, end):
            self._end_paragraph()
            return self._add_code(fence, line.end())
        elif opening := _HTML.match(self._text, start, end):
            self._end_paragraph()
            return self._add_html(opening)
        elif not self._lines and (definition := _DEFINITION.fullmatch(self._text, start, end)):
            self._inlines.add_definition(self._markup.whole, definition)
        elif self._columns:
            self._add_row(line)
        else:
            if line["item"] or line["heading"] or _FOOTNOTE.match(line["text"]):
                self._end_paragraph()
            self._lines.append(line)
            if line["heading"]:
                self._end_paragraph()
        return line.end()

    def _add_row(self, line: re.Match[str]) -> list[str]:
        """Add a table's row, and return its cells as they read."""
        start, end = line.span("text")
        cells = _CELL.finditer(self._text, start + line["text"].startswith("|"), end)
        columns = iter(self._columns)
        return [self._inlines.add(self._markup.whole.part(*c.span(1)).stripped(), next(columns, None)) for c in cells]

    def _add_code(self, fence: re.Match[str], start: int) -> int:
        whole = self._markup.whole
        closing = re.compile(rf"(?m)^[ \t>]*+{fence[1][0]}{{{min(len(fence[1]), 9)},}}+[ \t]*+\r?$")
        end, after = found.span() if (found := closing.search(self._text, start)) else (len(self._text),) * 2
        add_value(self._markup, whole.part(*fence.span(2)), is_code=True)
        add_value(self._markup, whole.part(start, end), is_shown=True)
        return after

    def _add_html(self, opening: re.Match[str]) -> int:
        closing = "-->" if opening["comment"] else f"</{opening['raw']}>" if opening["raw"] else _BLANK_LINE
        found = re.compile(closing, re.IGNORECASE).search(self._text, opening.start())
        end = found.end() if found else len(self._text)
        add_html(self._markup, self._markup.whole.part(opening.start(), end), is_shown=True)
        return end

    def _end_paragraph(self) -> None:
        lines, self._lines, self._columns = self._lines, [], []
        if lines:
            builder, position = ExcerptBuilder(self._markup.whole), lines[0].start("text")
            for line in lines:
                builder.add(position, line.start("text"), "\n" if builder.length else "")
                builder.add(*line.span("text"))
                position = line.end("text")
            self._inlines.add(builder.joined())


def _add_front_matter(markup: MarkupText) -> int:
    """Add the YAML or TOML settings with which a file may begin, and return the offset behind them."""
    if not (front := _FRONT.match(markup.whole.text)):
        return 0
    key, long_text_indent = "", None
    for line in _SETTING_LINE.finditer(markup.whole.text, *front.span(2)):
        if long_text_indent is not None and (len(line["indent"]) > long_text_indent or not line[0].strip()):
            markup.add_text(markup.whole.part(*line.span()))
            continue
        if line["key"]:
            key = line["key"]
            markup.add_text(markup.whole.part(*line.span("key"), lambda text: re.sub(r"[^\w-]", "", text) or "key"))
        long_text_indent = len(line["indent"]) if _LONG_TEXT.fullmatch(line["value"]) else None
        if long_text_indent is None and (line["key"] or line["item"] or line["value"].startswith(("#", '"', "'"))):
            _add_scalars(markup, markup.whole.part(*line.span("value")), key)
        elif long_text_indent is None:
            markup.add_text(markup.whole.part(*line.span("value"), lambda text: re.sub(r"""[][:#"']""", "", text)))
    return front.end()


def _add_scalars(markup: MarkupText, line: Excerpt, key: str) -> None:
    for scalar in (_ITEM if line.text.lstrip().startswith(("[", "{")) else _SCALAR).finditer(line.text):
        value = line.part(*scalar.span(scalar.lastgroup or 0))
        if scalar.lastgroup == "comment":
            markup.add_text(value)
            continue
        if scalar.lastgroup == "double":
            value = value.decoded(_ESCAPE, lambda escape: json.loads(f'"{escape}"'))
        elif scalar.lastgroup == "single":
            value = value.decoded(re.compile("''"), lambda _: "'")
        kind = PERSON if is_author_field(key) and is_person(value.text, markup.contents.options.packs) else None
        writer = partial(_quoted, line.part(*scalar.span()), value.text)
        markup.add_text(value, type=kind, column=markup.column(key) if key else None, writer=writer)


def _quoted(scalar: Excerpt, text: str, changes: Sequence[Change]) -> Iterable[Splice]:
    """Return the splices that write a changed setting in quotes, since a bare `[person]` would be a list."""
    return scalar.replaced(json.dumps(changed(text, changes), ensure_ascii=False))
