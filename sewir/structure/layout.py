"""A document's segments, such as paragraphs and cells, and the one text in which the pipeline reads them."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, repeat
from typing import NamedTuple, overload

MOST_CHARACTERS = 20_000_000
"""The length of the longest text that the pipeline takes."""

BETWEEN = "\n\n"
"""What stands between two segments."""
_NO_ROW = -1


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """A column, which the cells under one header or the values of one JSON or XML field share."""

    header: str = field(repr=False)
    path: tuple[str, ...] = field(default=(), repr=False)
    """The names of the field and of those around it, the outermost first."""


class Quote(NamedTuple):
    """A stretch of a segment that repeats one of an earlier segment."""

    start: int
    end: int
    back: int
    """How many segments earlier."""
    offset: int


@dataclass(frozen=True, slots=True)
class Segment:
    """Text that reads on its own: a paragraph, a cell, a field's value. No sentence runs from one into the next."""

    text: str = field(repr=False)
    place: str = ""
    """Where a person finds it, with no word of the file's: "page 3", "sheet 2, cell B4"."""
    type: str | None = None
    """What all of it is, where the format tells: an author is a PERSON."""
    column: Column | None = None
    is_shown: bool = True
    """False for what a reader of the document does not see, such as a property or a link's target."""
    quotes: tuple[Quote, ...] = ()
    """What is found in these is also found where they come from."""
    is_key: bool = False
    """True for the name of a field, such as a JSON key or an XML tag."""


class Segments(Sequence[Segment]):
    """A list of segments that holds no object for a table's cell. The cells of a column share one template."""

    def __init__(self, segments: Iterable[Segment] = ()) -> None:
        self.texts: list[str] = []
        self.templates: list[Segment] = []
        """For each segment, one that equals it in all but text and place."""
        self._rows = array("i")
        self.extend(segments)

    def append(self, segment: Segment) -> None:
        """Add a segment."""
        self.texts.append(segment.text)
        self.templates.append(segment)
        self._rows.append(_NO_ROW)

    def extend(self, segments: Iterable[Segment]) -> None:
        """Add several segments."""
        if isinstance(segments, Segments):
            self.texts += segments.texts
            self.templates += segments.templates
            self._rows += segments._rows
        else:
            for segment in segments:
                self.append(segment)

    def add_cells(self, texts: Iterable[str], templates: Iterable[Segment], row: int = _NO_ROW) -> None:
        """Add a segment for each text and template. The number of a `row` is put for `{}` in the templates' places."""
        self.texts += texts
        self.templates += templates
        self._rows.extend(repeat(row, len(self.texts) - len(self._rows)))

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Segment]:
        return map(_from_template, self.templates, self.texts, self._rows)

    @overload
    def __getitem__(self, index: int) -> Segment: ...
    @overload
    def __getitem__(self, index: slice) -> "Segments": ...
    def __getitem__(self, index: int | slice) -> "Segment | Segments":
        if not isinstance(index, slice):
            return _from_template(self.templates[index], self.texts[index], self._rows[index])
        part = Segments()
        part.texts, part.templates, part._rows = self.texts[index], self.templates[index], self._rows[index]
        return part


def _from_template(template: Segment, text: str, row: int) -> Segment:
    if template.text is text and row == _NO_ROW:
        return template
    place = template.place if row == _NO_ROW else template.place.format(row)
    return Segment(text, place, template.type, template.column, template.is_shown, template.quotes, template.is_key)


class Layout:
    """Segments, and the one text in which each has its span."""

    def __init__(self, segments: Sequence[Segment], *further: Segment) -> None:
        self.segments = segments if isinstance(segments, Segments) and not further else Segments(segments)
        for segment in further:
            self.segments.append(segment)
        self.text = BETWEEN.join(texts := self.segments.texts)
        self.starts = array("q", accumulate(map(len(BETWEEN).__add__, map(len, texts)), initial=0))
        self.starts.pop()

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Layout":
        """Return a layout with a plain segment for each text."""
        return cls([Segment(text) for text in texts])

    @property
    def is_plain(self) -> bool:
        """Whether it is a single segment of which nothing is known but its text."""
        return len(self.starts) == 1 and not ((only := self.segments.templates[0]).type or only.column)

    @property
    def undivided(self) -> "Layout":
        """The segments as they were given, before any was divided into cells."""
        return self

    def span(self, index: int) -> tuple[int, int]:
        """Return the span of a segment in the whole text."""
        return self.starts[index], self.starts[index] + len(self.segments.texts[index])

    def index_at(self, offset: int) -> int:
        """Return the index of the segment that an offset lies in or behind."""
        return bisect_right(self.starts, offset) - 1

    def pieces(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the part of a span that lies in each segment."""
        for index in range(self.index_at(start), len(self.starts)):
            first, last = self.span(index)
            if first >= end:
                return
            if max(start, first) < min(end, last):
                yield max(start, first), min(end, last)

    def place_at(self, offset: int) -> str:
        """Return where a person finds an offset: its segment's place, or in plain text its line and column."""
        segment = self.segments[self.index_at(offset)]
        if segment.place or self.index_at(offset):
            return segment.place or "the text"
        line = bisect_right(self._line_starts, offset)
        return f"line {line}, column {offset - self._line_starts[line - 1] + 1}"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]
