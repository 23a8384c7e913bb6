"""Words and where they stand, in pixels from the top left corner of a page's picture."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

ETHIOPIC = regex.compile(r"\p{Ethiopic}")


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def of(cls, points: Iterable[tuple[float, float]]) -> "Box":
        xs, ys = zip(*((round(x, 3), round(y, 3)) for x, y in points), strict=True)
        return cls(math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys)))

    @property
    def width(self) -> int:
        return max(self.right - self.left, 0)

    @property
    def height(self) -> int:
        return max(self.bottom - self.top, 0)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def moved(self, x: int, y: int) -> "Box":
        """The same box, further right and down."""
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def relative_to(self, other: "Box") -> "Box":
        """The same box, measured from the top left corner of another."""
        return self.moved(-other.left, -other.top)

    def strips(self, height: int) -> Iterator["Box"]:
        """Cut the box into strips of some height, from the top down."""
        for top in range(self.top, self.bottom, height):
            yield Box(self.left, top, self.right, min(top + height, self.bottom))

    def corners(self, angle: float = 0) -> list[tuple[float, float]]:
        left, top, right, bottom = self
        return [turned(x, y, angle) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))]

    def turned(self, angle: float) -> "Box":
        return Box.of(self.corners(angle)) if angle else self


def turned(x: float, y: float, angle: float) -> tuple[float, float]:
    """Clockwise, by degrees, round the page's top left corner."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine - y * sine, x * sine + y * cosine


@dataclass(frozen=True, slots=True)
class Word:
    """Measured as if it stood upright: turning its boxes by `angle` gives their places on the page."""

    text: str = field(repr=False)
    boxes: tuple[Box, ...] | NDArray[np.int64] = field(compare=False)
    """One, or one row, for each character. Characters that can't be told apart share theirs."""
    box: Box
    baseline: int
    size: int
    angle: float = 0
    confidence: float = 100
    is_spaced: bool = True
    """False where the next word may be more of the same one."""

    @classmethod
    def whole(cls, text: str, box: Box, baseline: int, size: int, confidence: float = 100) -> "Word":
        return cls(text, (box,) * len(text), box, baseline, max(size, 1), confidence=confidence)

    @property
    def on_page(self) -> Box:
        return self.box.turned(self.angle)

    def moved(self, x: float, y: float, scale: float = 1, angle: float = 0) -> "Word":
        """For a word that is `whole`."""
        box = Box.of(((left + x) * scale, (top + y) * scale) for left, top in self.box.corners())
        baseline, size = round((self.baseline + y) * scale), round(self.size * scale)
        return replace(Word.whole(self.text, box, baseline, size, self.confidence), angle=angle)
