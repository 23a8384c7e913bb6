"""Any file as plain text: what its reader sees, a paragraph or a table's row at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sewir.structure.changes import Changes, changed
from sewir.structure.layout import Segment

_CELL = re.compile(r"(.*)(?:\bcell (?P<letters>[A-Z]+)([0-9]+)|\brow ([0-9]+), column (?P<number>[0-9]+))")
_WIDEST_GAP = 50  # empty cells


def plain_text(segments: Sequence[Segment], changes: Changes) -> str:
    shown = [(one.place, changed(one.text, own)) for one, own in zip(segments, changes, strict=True) if one.is_shown]
    blocks: list[str] = []
    for is_table, run in groupby(shown, lambda one: bool(_CELL.fullmatch(one[0]))):
        pieces = list(run)
        texts = ["\n".join(_rows(pieces))] if is_table else [text.strip("\r\n") for _, text in pieces]
        blocks += filter(str.strip, texts)
    return "\n\n".join(blocks) + "\n" * bool(blocks)


def _rows(cells: list[tuple[str, str]]) -> Iterator[str]:
    placed = [(found, text) for place, text in cells if (found := _CELL.fullmatch(place))]
    for _, row in groupby(placed, lambda cell: cell[0].group(1, 3, 4)):
        pieces: list[str] = []
        last = 1
        for found, text in row:
            column = int(found["number"]) if found["number"] else _column(found["letters"])
            pieces += ["\t" * min(column - last, _WIDEST_GAP) or " " * bool(pieces), " ".join(text.split())]
            last = column
        yield "".join(pieces)


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))
