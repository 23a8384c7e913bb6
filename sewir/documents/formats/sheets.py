"""Pages as pictures, for a person who checks them: what was read on each, where a span stands, and drawn boxes."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from PIL import Image

from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.erasure import Erasure
from sewir.documents.formats.scans.paint import Run
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.source import Source
from sewir.structure.changes import Changes
from sewir.values import Note


class Area(NamedTuple):
    """In shares of a page's width and height, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, box: Box, size: tuple[int, int]) -> "Area":
        """Return the area that a box takes on a page of some size."""
        return cls(*(round(side / whole, 4) for side, whole in zip(box, size * 2, strict=True)))

    def on(self, size: tuple[int, int]) -> Box:
        width, height = size
        corner = math.floor(self.left * width), math.floor(self.top * height)
        return Box(*corner, math.ceil(self.right * width), math.ceil(self.bottom * height))


@dataclass(frozen=True, slots=True)
class Sheet:
    """All that reading a page has found out."""

    size: tuple[int, int]
    segments: tuple[int, int]
    """The range of its own among the file's. Those of its blocks come first."""
    blocks: Sequence[Block]
    notes: Sequence[Note]
    removed: Sequence[tuple[Box, str]] = ()
    has_hidden_text: bool = False
    hidden_text: str = field(default="", repr=False)
    erasure: Erasure | None = None

    def areas_of(self, block: int, start: int, end: int) -> Iterator[Area]:
        for piece in self.blocks[block].pieces(start, end):
            yield Area.of(piece.box.turned(self.blocks[block].angle), self.size)

    def spans_under(self, area: Area) -> Iterator[tuple[int, int, int]]:
        """The block, start and end of each run of characters that the area touches."""
        box = area.on(self.size)
        for number, block in enumerate(self.blocks):
            rows = block.places.tolist()
            is_under = [row[-1] >= 0 and Box(*row[:4]).turned(block.angle).within(box).area > 0 for row in rows]
            bounds = np.flatnonzero(np.diff([False, *is_under, False])).tolist()
            yield from ((number, start, end) for start, end in zip(bounds[::2], bounds[1::2], strict=True))


@runtime_checkable
class Paged(Source, Protocol):
    blackouts: Mapping[int, Sequence[Area]]
    """By the page's index."""
    restored: Mapping[int, Container[int]]
    """The erased regions that a reviewer has put back, by the page's index."""

    def sheets(self) -> Iterator[Sheet]: ...

    def picture(self, index: int, changes: Changes | None) -> Image.Image: ...


def black_out(picture: Image.Image, areas: Iterable[Area], runs: Iterable[Run]) -> list[Run]:
    """Gives the text that is left. A word that a box only touches leaves the text layer whole."""
    boxes = [area.on(picture.size) for area in areas]
    for box in boxes:
        picture.paste("black", box)
    return [run for run in runs if not any(run.box.turned(run.angle).within(box).area for box in boxes)]
