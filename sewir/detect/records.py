"""The stretches of text that speak of one thing: a sentence, a row of a table, a block of a form."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from sewir.detect.mention import Span
from sewir.formats.layout import Layout
from sewir.formats.source import Column
from sewir.route.document import Document

_LINE = re.compile(r"\S[^\n]*")
_ROW = re.compile(r"\W{0,2}[0-9]{1,4}[/:-][0-9]{1,2}[/:-][0-9]|(?:[^\t|]*+[\t|]++(?=.)){3}|\{.*\}")  # or of a log
_CELL_END = re.compile(r"[\t|]")
_REACH, _LONGEST_ROW = 250, 2000  # characters
_FIELD_WORDS, _FIELD_CHARACTERS = 8, 100
_BLOCK_LINES = 8
_FORM_CELLS = 2


class Records:
    """For one document. The `layout` has the cells of a file's tables."""

    def __init__(self, document: Document, layout: Layout | None) -> None:
        self._document, self._layout = document, layout

    def around(self, start: int, end: int) -> Iterator[Span]:
        """The stretches that a span stands in, the closest first."""
        document = self._document
        number = bisect_right(self._lines, start, key=lambda line: line[0]) - 1
        line, sentence = self._lines[number], document.span(document.sentences[document.sentence_at(start)])
        near = max(sentence[0], start - _REACH), min(sentence[1], end + _REACH)
        yield max(line[0], near[0]), min(line[1], near[1])
        if self._is_row(line):
            yield max(line[0], start - _REACH), min(line[1], end + _REACH)
            return
        yield near
        if self._layout and (row := self._rows.get(self._segment_at(self._layout, start))):
            first, last = self._layout.span(row[0])[0], self._layout.span(row[-1])[1]
            yield document.view.offset(first), document.view.offset(last)
            if len(row) > _FORM_CELLS:
                return
        if self._is_field(line):
            yield self._block_end(number, -1), end
            yield start, self._block_end(number, 1)

    def header_of(self, offset: int) -> str:
        """The header over the cell that has an offset, if there is one."""
        column = self._layout.segments[self._segment_at(self._layout, offset)].column if self._layout else None
        if column:
            return column.header
        number = bisect_right(self._lines, offset, key=lambda line: line[0]) - 1
        if not (headers := self._headers.get(number)):
            return ""
        *others, before = _CELL_END.split(self._document.text[self._lines[number][0] : offset])
        return "" if before.strip() else headers[len(others)]  # the cell's own words tell more

    def _block_end(self, number: int, step: int) -> int:
        """How far the short lines go up or down. The line that leads into them is part of the block."""
        for _ in range(_BLOCK_LINES):
            if not 0 <= number + step < len(self._lines) or self._is_row(line := self._lines[number + step]):
                break
            if not self._is_field(line):
                return max(line[0], line[1] - _REACH) if step < 0 else self._lines[number][1]
            number += step
        return self._lines[number][step > 0]

    def _is_row(self, line: Span) -> bool:
        return bool(_ROW.match(self._document.text, line[0], min(line[1], line[0] + _REACH)))

    def _is_field(self, line: Span) -> bool:
        return line[1] - line[0] <= _FIELD_CHARACTERS and len(self._document.text[slice(*line)].split()) <= _FIELD_WORDS

    def _segment_at(self, layout: Layout, offset: int) -> int:
        return layout.index_at(self._document.view.original_span(offset, offset + 1)[0])

    @cached_property
    def _lines(self) -> list[Span]:
        return [match.span() for match in _LINE.finditer(self._document.text)]

    @cached_property
    def _headers(self) -> dict[int, list[str]]:
        """For each line of a table in plain text, the cells of the last line above that has words and no digit."""
        headers, above = {}, [""]
        for number, (start, end) in enumerate(self._lines):
            line = self._document.text[start:end]
            cells = _CELL_END.split(line) if len(line) <= _LONGEST_ROW else [line]
            if not any(map(str.isdecimal, line)) and any(map(str.isalpha, line)):
                above = cells
            elif len(cells) == len(above) > 1:
                headers[number] = above
        return headers

    @cached_property
    def _rows(self) -> dict[int, list[int]]:
        """The segments of each cell's row. A row ends where one of its columns comes again."""
        rows: dict[int, list[int]] = {}
        row: list[int] = []
        seen: set[Column] = set()
        for index, segment in enumerate(self._layout.segments if self._layout else ()):
            if segment.column is None or segment.column in seen:
                row, seen = [], set()
            if segment.column:
                seen.add(segment.column)
                row.append(index)
                rows[index] = row
        return rows
