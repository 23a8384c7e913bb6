"""Reads Markdown: front matter, blocks and inline markup. Outside the edits, the output is the input byte for byte.

tree-sitter is not used: it would add 3 MB to the install, and replace only the regular expressions.
"""

import html
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import BinaryIO

from sewir.documents.formats.authors import is_author_field, is_person
from sewir.documents.formats.html import add_html
from sewir.documents.formats.markup.document import FileContents, MarkupFile, MarkupText
from sewir.documents.formats.markup.excerpt import REFERENCE, Excerpt, ExcerptBuilder, Splice
from sewir.documents.formats.markup.links import add_link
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
_DESTINATION = r"(?:<(?P<bracketed>[^<>\n]*+)>|(?P<bare>(?:[^\s()\\]|\\.|\([^\s()]*+\))*+))"
_TITLE = r"""(?:\s++(?P<title>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\([^()]*+\)))?"""
_DEFINITION = re.compile(rf"\[(?P<label>(?!\^)(?:[^\]\\]|\\.)++)\]:[ \t]*+(?=\S){_DESTINATION}{_TITLE}[ \t]*")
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
_SETTING_ESCAPE = re.compile(r"""\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\["\\/nt]""")
_LONG_TEXT = re.compile(r"\s*[|>][+-]?\s*")

_ESCAPE = re.compile(rf"\\[!-/:-@\[-`{{-~]|{REFERENCE.pattern}")
_INLINE = re.compile(
    rf"""(?P<escape>{_ESCAPE.pattern})
    |(?<!`)(?P<ticks>`{{1,4}}+)(?P<code>[^`].{{0,999}}?)(?<!`)(?P=ticks)(?!`)
    |<(?P<address>[A-Za-z][\w+.-]++:[^\s<>]++|[^\s<>@]++@[^\s<>]++)>
    |(?P<tag><!--(?:(?!<!--).)*?-->|</?[a-z][a-z0-9-]*+(?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))*+\s*+/?>)
    |(?P<url>(?:https?://|www\.)[^\s<>\[\]*`]++)
    |(?P<opening>!?\[(?=(?:[^\[\]]|\[[^\[\]]*+\])*+\]\())
    |(?P<closing>\]\(\s*+{_DESTINATION}{_TITLE}\s*+\))
    |(?P<emphasis>\*++|~~|(?<!\w)_++|(?<!_)_++(?!\w))""",
    re.DOTALL | re.VERBOSE,
)
_SPECIAL = re.compile(r"[\\`*<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#=+-]")
_BRACKET = re.compile(r"[\[\]]")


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
        self._inlines = _InlineReader(markup)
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
            value = value.decoded(_SETTING_ESCAPE, lambda escape: json.loads(f'"{escape}"'))
        elif scalar.lastgroup == "single":
            value = value.decoded(re.compile("''"), lambda _: "'")
        kind = PERSON if is_author_field(key) and is_person(value.text, markup.contents.options.packs) else None
        writer = partial(_quoted, line.part(*scalar.span()), value.text)
        markup.add_text(value, type=kind, column=markup.column(key) if key else None, writer=writer)


def _quoted(scalar: Excerpt, text: str, changes: Sequence[Change]) -> Iterable[Splice]:
    """Return the splices that write a changed setting in quotes, since a bare `[person]` would be a list."""
    return scalar.replaced(json.dumps(changed(text, changes), ensure_ascii=False))


@dataclass(slots=True)
class _Mark:
    """A mark of emphasis. `at` is its offset in the text as it reads, and `start` in the text as it is written."""

    at: int
    start: int
    text: str
    partner: "_Mark | None" = None


@dataclass(slots=True)
class _Paragraph:
    """A paragraph as it is written and as it reads."""

    source: Excerpt
    labels: set[str] = field(repr=False)
    read: Excerpt
    marks: list[_Mark]
    code: list[int]
    """Where code begins and ends, in turn. Nothing is escaped in it."""

    def splices(self, changes: Sequence[Change]) -> Iterator[Splice]:
        """Yield the splices for some changes, escaped so that they make no emphasis, link or table cell."""
        has_brackets = bool(_BRACKET.search(self.source.text))
        for start, end, replacement, _ in changes:
            if bisect_right(self.code, start) % 2:
                yield from self.read.splices(start, end, replacement.replace("`", "'").replace("|", "/"))
                continue
            may_link = has_brackets or self.read.text.startswith(("(", ":"), end)
            text = _escaped(replacement, brackets=may_link or replacement.strip("[]").lower() in self.labels)
            # Emphasis that begins or ends inside a name takes in all of its replacement.
            key = attrgetter("at")
            inside = self.marks[bisect_right(self.marks, start, key=key) : bisect_left(self.marks, end, key=key)]
            before = "".join(m.text for m in inside if m.partner and m.partner.at >= end)
            after = "".join(m.text for m in inside if m.partner and m.partner.at <= start)
            yield from self.read.splices(start, end, text if before == after else before + text + after)
            for mark in inside:
                yield from self.source.splices(mark.start, mark.start + len(mark.text), "")


class _InlineReader:
    """A reader of one file's paragraphs, which remembers the labels of its links."""

    def __init__(self, markup: MarkupText) -> None:
        self._markup = markup
        self._labels: set[str] = set()

    def add(self, source: Excerpt, column: Column | None = None) -> str:
        """Add a paragraph or a cell, and return its text as it reads."""
        builder, position, marks, code = ExcerptBuilder(source), 0, list[_Mark](), list[int]()
        for token in _INLINE.finditer(source.text):
            builder.add(position, token.start())
            position = token.end()
            if token["escape"]:
                builder.add(*token.span(), _unescaped(token[0]))
            elif token["code"]:
                code += builder.length, builder.length + len(token["code"])
                builder.add(*token.span("code"))
            elif token["address"]:
                builder.add(*token.span(), token["address"])  # its brackets go with it, or they would make a tag
            elif token["url"]:
                builder.add(*token.span())
            elif token["tag"]:
                add_html(self._markup, source.part(*token.span()), is_shown=False)
                builder.add(position, position, "\n" if token[0].startswith("<br") else "")
            elif token["closing"]:
                self._add_target(source, token)
            elif token["emphasis"]:
                marks.append(_Mark(builder.length, token.start(), token[0]))
        builder.add(position, len(source.text))
        _pair(marks, source.text)
        paragraph = _Paragraph(source, self._labels, builder.joined(), marks, code)
        self._markup.add_text(paragraph.read, column=column, is_shown=True, writer=paragraph.splices)
        return paragraph.read.text

    def add_definition(self, source: Excerpt, definition: re.Match[str]) -> None:
        """Add the label, address and title of a link's definition."""
        self._labels.add(definition["label"].lower())
        self._markup.add_text(source.part(*definition.span("label")).decoded(_ESCAPE, _unescaped, _escaped))
        self._add_target(source, definition)

    def _add_target(self, source: Excerpt, link: re.Match[str]) -> None:
        address = source.part(*link.span("bracketed" if link["bare"] is None else "bare"))
        add_link(self._markup, address.decoded(_ESCAPE, _unescaped))
        if link["title"]:
            title = source.part(link.start("title") + 1, link.end("title") - 1)
            self._markup.add_text(
                title.decoded(_ESCAPE, _unescaped, lambda text: re.sub(r"""["'()\\]""", r"\\\g<0>", text))
            )


def _pair(marks: Sequence[_Mark], text: str) -> None:
    """Give each mark of emphasis its partner, if it has one."""
    opened: dict[str, _Mark] = {}
    for mark in marks:
        if mark.text in opened and not text[mark.start - 1].isspace():
            mark.partner = opened.pop(mark.text)
            mark.partner.partner = mark
        else:
            opened[mark.text] = mark


def _unescaped(escape: str) -> str:
    return escape[1] if escape[0] == "\\" else html.unescape(escape)


def _escaped(text: str, *, brackets: bool = True) -> str:
    text = _SPECIAL.sub(r"\\\g<0>", " ".join(text.splitlines()))
    return _BRACKET.sub(r"\\\g<0>", text) if brackets else text
