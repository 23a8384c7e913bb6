"""Splits delimited text into rows of cells, with their offsets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SEPARATORS = "\t;,|"
AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a number's zeros


class Field(NamedTuple):
    """A cell, and where it is written."""

    start: int
    end: int
    """Without its quotes."""
    is_quoted: bool
    value: str


def rows_of(text: str, separator: str, position: int = 0) -> Iterator[list[Field]]:
    """Yield the rows of a text with their cells' offsets, which the csv module does not give.

    A quote that does not close its cell is a character like any other.
    """
    mark = re.escape(separator)
    pad = "" if separator == " " else " *+"
    pattern = re.compile(rf'(?:{pad}"((?:[^"]++|"")*+)"{pad}|([^{mark}\r\n]*+))({mark}|\r\n|\r|\n|\Z)')
    row = []
    for match in pattern.finditer(text, position):
        if match[1] is None:
            row.append(Field(*match.span(2), False, match[2]))
        else:
            row.append(Field(*match.span(1), True, match[1].replace('""', '"')))
        if match[3] != separator:
            yield row
            row = []


def shown_span(cell: Field) -> tuple[int, int]:
    """Return where a cell's value is written, less the formula in which an export may have wrapped it."""
    marks = (1 + cell.is_quoted) * bool(AS_TEXT.fullmatch(cell.value))
    return cell.start + marks + bool(marks), cell.end - marks
