"""What PDFs and picture files share: the content of each page, the places of its text, and boxes drawn over it."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from PIL import Image

from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.erasure import Erasure
from sewir.documents.formats.scans.paint import PrintedRun
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.source import Source
from sewir.structure.changes import Changes
from sewir.values import Note

MOST_PAGES = 10_000


class Area(NamedTuple):
    """A rectangle in shares of a page's width and height, measured from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, box: Box, size: tuple[int, int]) -> "Area":
        """Return the area that a box takes on a page of some size."""
        return cls(*(round(side / whole, 4) for side, whole in zip(box, size * 2, strict=True)))

    def on(self, size: tuple[int, int]) -> Box:
        """Return the area as a box of pixels on a page of some size."""
        width, height = size
        corner = math.floor(self.left * width), math.floor(self.top * height)
        return Box(*corner, math.ceil(self.right * width), math.ceil(self.bottom * height))


@dataclass(frozen=True, slots=True)
class Sheet:
    """Everything that was read on one page. A review stores it, so that OCR runs only once."""

    size: tuple[int, int]
    segments: tuple[int, int]
    """The start and end of the page's segments among the file's. Those of its blocks come first."""
    blocks: Sequence[Block]
    notes: Sequence[Note]
    removed: Sequence[tuple[Box, str]] = ()
    has_hidden_text: bool = False
    hidden_text: str = field(default="", repr=False)
    erasure: Erasure | None = None

    def areas_of(self, block: int, start: int, end: int) -> Iterator[Area]:
        """Yield the areas that a span of a block's text takes, one for each line."""
        for span in self.blocks[block].line_spans(start, end):
            yield Area.of(span.box.rotated(self.blocks[block].angle), self.size)

    def spans_under(self, area: Area) -> Iterator[tuple[int, int, int]]:
        """Yield the block, start and end of each run of characters that an area touches."""
        box = area.on(self.size)
        for number, block in enumerate(self.blocks):
            rows = block.places.tolist()
            is_under = [row[-1] >= 0 and Box(*row[:4]).rotated(block.angle).within(box).area > 0 for row in rows]
            bounds = np.flatnonzero(np.diff([False, *is_under, False])).tolist()
            yield from ((number, start, end) for start, end in zip(bounds[::2], bounds[1::2], strict=True))


@runtime_checkable
class Paged(Source, Protocol):
    """A source whose pages can be shown as pictures, and corrected by a reviewer."""

    blackouts: Mapping[int, Sequence[Area]]
    """The boxes that a reviewer has drawn, by the page's index."""
    restored: Mapping[int, Container[int]]
    """The erased regions that a reviewer has put back, by the page's index."""

    def sheets(self) -> Iterator[Sheet]:
        """Yield what was read on each page."""

    def picture(self, index: int, changes: Changes | None) -> Image.Image:
        """Return a page as it is released with the `changes` to its own segments, or for None as it came."""


def black_out(picture: Image.Image, areas: Iterable[Area], runs: Iterable[PrintedRun]) -> list[PrintedRun]:
    """Paint areas black, and return the runs that none of them touches. Only those stay in the text layer."""
    boxes = [area.on(picture.size) for area in areas]
    for box in boxes:
        picture.paste("black", box)
    return [run for run in runs if not any(run.box.rotated(run.angle).within(box).area for box in boxes)]
