"""The stretches of text that speak of one thing: a sentence, a row of a table, a block of a form."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from sewir.detect.tables.runs import rows_of
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.spans import Span

_LINE = re.compile(r"\S[^\n]*")
_ROW = re.compile(r"\W{0,2}[0-9]{1,4}[/:-][0-9]{1,2}[/:-][0-9]|(?:[^\t|]*+[\t|]++(?=.)){3}|\{.*\}")  # or of a log
_WORD = re.compile(r"[^\W\d]{2}")
_REACH = 250  # characters
_FIELD_WORDS, _FIELD_CHARACTERS = 8, 100
_BLOCK_LINES = 8
_FORM_CELLS = 2


class Records:
    """For one document. The `layout` has the cells of a file's tables."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._layout = doc, None if doc.layout.is_plain else doc.layout

    def around(self, start: int, end: int) -> Iterator[Span]:
        """The stretches that a span stands in, the closest first."""
        doc = self._doc
        number = bisect_right(self._lines, start, key=lambda line: line[0]) - 1
        line, sentence = self._lines[number], doc.span(doc.sentences[doc.sentence_at(start)])
        near = max(sentence[0], start - _REACH), min(sentence[1], end + _REACH)
        yield max(line[0], near[0]), min(line[1], near[1])
        if self._is_row(line):
            yield max(line[0], start - _REACH), min(line[1], end + _REACH)
            return
        yield near
        if self._layout and (row := self._rows.get(self._segment_at(self._layout, start))):
            first, last = self._layout.span(row[0])[0], self._layout.span(row[-1])[1]
            yield doc.view.offset(first), doc.view.offset(last)
            if len(row) > _FORM_CELLS:
                return
        if self._is_field(line):
            yield self._block_end(number, -1), end
            yield start, self._block_end(number, 1)

    def header_of(self, offset: int) -> str:
        """The header over the cell that begins at an offset, if there is one. A cell's own words tell more."""
        if not self._layout or not (
            column := self._layout.segments[index := self._segment_at(self._layout, offset)].column
        ):
            return ""
        start = self._doc.view.offset(self._layout.starts[index])
        return "" if _WORD.search(self._doc.text, max(start, offset - _REACH), offset) else column.header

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
        return bool(_ROW.match(self._doc.text, line[0], min(line[1], line[0] + _REACH)))

    def _is_field(self, line: Span) -> bool:
        return line[1] - line[0] <= _FIELD_CHARACTERS and len(self._doc.text[slice(*line)].split()) <= _FIELD_WORDS

    def _segment_at(self, layout: Layout, offset: int) -> int:
        return layout.index_at(self._doc.view.original_span(offset, offset + 1)[0])

    @cached_property
    def _lines(self) -> list[Span]:
        return [match.span() for match in _LINE.finditer(self._doc.text)]

    @cached_property
    def _rows(self) -> dict[int, list[int]]:
        """The segments of each cell's row."""
        segments = enumerate(self._layout.segments if self._layout else ())
        rows = rows_of((index, segment.column) for index, segment in segments if not segment.is_key)
        return {index: row for row in rows for index in row}
