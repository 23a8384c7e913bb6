"""Reads what a paragraph of Markdown holds: emphasis, code, links and tags."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from sewir.documents.formats.html import add_html
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import REFERENCE, Excerpt, ExcerptBuilder, Splice
from sewir.documents.formats.markup.links import add_link
from sewir.structure.changes import Change
from sewir.structure.layout import Column

DESTINATION = r"(?:<(?P<bracketed>[^<>\n]*+)>|(?P<bare>(?:[^\s()\\]|\\.|\([^\s()]*+\))*+))"
TITLE = r"""(?:\s++(?P<title>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\([^()]*+\)))?"""

_ESCAPE = re.compile(rf"\\[!-/:-@\[-`{{-~]|{REFERENCE.pattern}")
_INLINE = re.compile(
    rf"""(?P<escape>{_ESCAPE.pattern})
    |(?<!`)(?P<ticks>`{{1,4}}+)(?P<code>[^`].{{0,999}}?)(?<!`)(?P=ticks)(?!`)
    |<(?P<address>[A-Za-z][\w+.-]++:[^\s<>]++|[^\s<>@]++@[^\s<>]++)>
    |(?P<tag><!--(?:(?!<!--).)*?-->|</?[a-z][a-z0-9-]*+(?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))*+\s*+/?>)
    |(?P<url>(?:https?://|www\.)[^\s<>\[\]*`]++)
    |(?P<opening>!?\[(?=(?:[^\[\]]|\[[^\[\]]*+\])*+\]\())
    |(?P<closing>\]\(\s*+{DESTINATION}{TITLE}\s*+\))
    |(?P<emphasis>\*++|~~|(?<!\w)_++|(?<!_)_++(?!\w))""",
    re.DOTALL | re.VERBOSE,
)
_SPECIAL = re.compile(r"[\\`*<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#=+-]")
_BRACKET = re.compile(r"[\[\]]")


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


class InlineReader:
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
