"""Markdown's blocks: paragraphs, code, tables, HTML and the definitions of links."""

import re

from sewir.documents.formats.markdown.front import add_front_matter
from sewir.documents.formats.markdown.inlines import DESTINATION, TITLE, Inlines
from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.elements import add_html
from sewir.documents.formats.markup.excerpt import Joiner
from sewir.documents.formats.markup.values import add_value
from sewir.structure.layout import Column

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


def add_markdown(draft: Draft) -> None:
    _Blocks(draft).read(add_front_matter(draft))


class _Blocks:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._text = draft, draft.whole.text
        self._inlines = Inlines(draft)
        self._lines: list[re.Match[str]] = []
        self._columns: list[Column] = []

    def read(self, position: int) -> None:
        while position < len(self._text) and (line := _LINE.match(self._text, position)):
            position = self._add_line(line)
        self._end_paragraph()

    def _add_line(self, line: re.Match[str]) -> int:
        """Gives the offset from which to read on."""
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
            self._inlines.add_definition(self._draft.whole, definition)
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
        start, end = line.span("text")
        cells = _CELL.finditer(self._text, start + line["text"].startswith("|"), end)
        columns = iter(self._columns)
        return [self._inlines.add(self._draft.whole.part(*c.span(1)).stripped(), next(columns, None)) for c in cells]

    def _add_code(self, fence: re.Match[str], start: int) -> int:
        whole = self._draft.whole
        closing = re.compile(rf"(?m)^[ \t>]*+{fence[1][0]}{{{min(len(fence[1]), 9)},}}+[ \t]*+\r?$")
        end, after = found.span() if (found := closing.search(self._text, start)) else (len(self._text),) * 2
        add_value(self._draft, whole.part(*fence.span(2)), is_code=True)
        add_value(self._draft, whole.part(start, end), is_shown=True)
        return after

    def _add_html(self, opening: re.Match[str]) -> int:
        closing = "-->" if opening["comment"] else f"</{opening['raw']}>" if opening["raw"] else _BLANK_LINE
        found = re.compile(closing, re.IGNORECASE).search(self._text, opening.start())
        end = found.end() if found else len(self._text)
        add_html(self._draft, self._draft.whole.part(opening.start(), end), is_shown=True)
        return end

    def _end_paragraph(self) -> None:
        lines, self._lines, self._columns = self._lines, [], []
        if lines:
            joiner, position = Joiner(self._draft.whole), lines[0].start("text")
            for line in lines:
                joiner.add(position, line.start("text"), "\n" if joiner.length else "")
                joiner.add(*line.span("text"))
                position = line.end("text")
            self._inlines.add(joiner.joined())
