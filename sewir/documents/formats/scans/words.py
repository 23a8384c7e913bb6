"""Boxes and words, measured in pixels from the top left corner of a page's picture."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from sewir.region import REGION

LOCAL_SCRIPT = regex.compile(rf"[^{REGION.code_letter}\p{{Common}}\p{{Inherited}}\p{{C}}]")
"""Matches a letter, numeral or mark of a local script, which is any script but the region's code script."""


class Box(NamedTuple):
    """An upright rectangle of pixels. Its right and bottom sides lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        """Return the smallest box that holds all the boxes."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def of(cls, points: Iterable[tuple[float, float]]) -> "Box":
        """Return the smallest box that holds all the points."""
        xs, ys = zip(*((round(x, 3), round(y, 3)) for x, y in points), strict=True)
        return cls(math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys)))

    @property
    def width(self) -> int:
        """The width, or 0 if the sides are the wrong way round."""
        return max(self.right - self.left, 0)

    @property
    def height(self) -> int:
        """The height, or 0 if the sides are the wrong way round."""
        return max(self.bottom - self.top, 0)

    @property
    def area(self) -> int:
        """The number of pixels."""
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of the box's pixels in an array."""
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    def grown(self, margin: int) -> "Box":
        """Return the box with a margin on each side. A negative margin shrinks it."""
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Box") -> "Box":
        """Return the part that two boxes share. Its area is 0 if they do not overlap."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def moved(self, x: int, y: int) -> "Box":
        """Return the box moved right and down."""
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def relative_to(self, other: "Box") -> "Box":
        """Return the box as measured from the top left corner of another."""
        return self.moved(-other.left, -other.top)

    def strips(self, height: int) -> Iterator["Box"]:
        """Cut the box into strips of some height, from the top down."""
        for top in range(self.top, self.bottom, height):
            yield Box(self.left, top, self.right, min(top + height, self.bottom))

    def corners(self, angle: float = 0) -> list[tuple[float, float]]:
        """Return the four corners, rotated by an angle."""
        left, top, right, bottom = self
        return [rotated(x, y, angle) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))]

    def rotated(self, angle: float) -> "Box":
        """Return the upright box around this one after it has been rotated by an angle."""
        return Box.of(self.corners(angle)) if angle else self


def rotated(x: float, y: float, angle: float) -> tuple[float, float]:
    """Rotate a point clockwise, by degrees, around the page's top left corner."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine - y * sine, x * sine + y * cosine


@dataclass(frozen=True, slots=True)
class Word:
    """A word on a page, measured as if it stood upright. Rotating its boxes by `angle` gives their real places."""

    text: str = field(repr=False)
    boxes: tuple[Box, ...] | NDArray[np.int64] = field(compare=False)
    """The box of each character. Characters that can't be told apart share theirs."""
    box: Box
    baseline: int
    size: int
    angle: float = 0
    confidence: float = 100
    is_spaced: bool = True
    """False where the next word may be more of the same one."""

    @classmethod
    def whole(cls, text: str, box: Box, baseline: int, size: int, confidence: float = 100) -> "Word":
        """Make a word whose characters all share one box, as OCR gives it."""
        return cls(text, (box,) * len(text), box, baseline, max(size, 1), confidence=confidence)

    @property
    def on_page(self) -> Box:
        """The upright box around the word as it really lies on the page."""
        return self.box.rotated(self.angle)

    def moved(self, x: float, y: float, scale: float = 1, angle: float = 0) -> "Word":
        """Return a `whole` word moved, then scaled, and with a new angle."""
        box = Box.of(((left + x) * scale, (top + y) * scale) for left, top in self.box.corners())
        baseline, size = round((self.baseline + y) * scale), round(self.size * scale)
        return replace(Word.whole(self.text, box, baseline, size, self.confidence), angle=angle)
