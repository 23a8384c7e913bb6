"""Renders any file as plain text: what its reader sees, a paragraph or a table's row at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sewir.structure.changes import Changes, changed
from sewir.structure.layout import Segment

_CELL = re.compile(r"(.*)(?:\bcell (?P<letters>[A-Z]+)([0-9]+)|\brow ([0-9]+), column (?P<number>[0-9]+))")
_WIDEST_GAP = 50  # empty cells


def plain_text(segments: Sequence[Segment], changes: Changes) -> str:
    """Return the shown segments with their changes, with blank lines between paragraphs and tabs between cells."""
    pairs = zip(segments, changes, strict=True)
    shown = [(segment.place, changed(segment.text, own)) for segment, own in pairs if segment.is_shown]
    blocks: list[str] = []
    for is_table, run in groupby(shown, lambda piece: bool(_CELL.fullmatch(piece[0]))):
        pieces = list(run)
        texts = ["\n".join(_rows(pieces))] if is_table else [text.strip("\r\n") for _, text in pieces]
        blocks += filter(str.strip, texts)
    return "\n\n".join(blocks) + "\n" * bool(blocks)


def as_utf8(text: str) -> bytes:
    """Encode a text, with a question mark for half a character, which JSON can hold and UTF-8 can't."""
    return text.encode(errors="replace")


def _rows(cells: list[tuple[str, str]]) -> Iterator[str]:
    placed = [(match, text) for place, text in cells if (match := _CELL.fullmatch(place))]
    for _, row in groupby(placed, lambda cell: cell[0].group(1, 3, 4)):
        pieces: list[str] = []
        last = 1
        for match, text in row:
            column = int(match["number"]) if match["number"] else _column(match["letters"])
            pieces += ["\t" * min(column - last, _WIDEST_GAP) or " " * bool(pieces), " ".join(text.split())]
            last = column
        yield "".join(pieces)


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))
