"""What can be told of a picture without reading it."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

from sewir.documents.formats.scans.words import Box

_CELL = 4  # pixels
_EDGE = 40  # grey levels
# A window's height and width, and how many of its cells must be marked.
_LETTERS = 8, 12, 18
_SKEWS = np.arange(-10, 10.1, 0.25)


def marks_in(image: Image.Image) -> Box | None:
    """Where there is something like writing. Rules, frames, flat fills and specks are not."""
    return _busy(_corners(np.asarray(image.convert("L"))), *_LETTERS)


def skew_of(image: Image.Image) -> float:
    """The angle, near zero, at which the marks line up best."""
    ys, xs = np.nonzero(_corners(np.asarray(image.convert("L"))))
    if not len(ys):
        return 0

    def sharpness(angle: float) -> float:
        heights = np.rint(ys - xs * math.tan(math.radians(angle))).astype(int)
        return float(np.square(np.bincount(heights - heights.min()), dtype=float).sum())

    best = float(max(_SKEWS, key=sharpness))
    return best if sharpness(best) > 1.03 * sharpness(0) else 0


def middle_of(image: Image.Image, side: int) -> Box:
    """A square that has marks in it."""
    ys, xs = np.nonzero(_corners(np.asarray(image.convert("L"))))
    if not len(ys):
        return Box(0, 0, *image.size)
    nearest = np.argmin(abs(ys - np.median(ys)) + abs(xs - np.median(xs)))
    x, y = int(xs[nearest]) * _CELL, int(ys[nearest]) * _CELL
    return Box(x, y, x, y).grown(side // 2).within(Box(0, 0, *image.size))


def is_paper(image: Image.Image) -> bool:
    """Whether most of a picture is one light tone, unlike a photograph."""
    grey = image.convert("L")
    counts, median = grey.histogram(), ImageStat.Stat(grey).median[0]
    return median > 128 and sum(counts[median - 30 : median + 30]) > 0.6 * sum(counts)


def ground_of(image: Image.Image, box: Box) -> tuple[int, ...]:
    """The colour behind what stands in a box."""
    box = box.grown(3).within(Box(0, 0, *image.size))
    if not box.area:
        return (255,) * len(image.getbands())
    pixels = np.atleast_3d(np.asarray(image.crop(box)))
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return tuple(map(int, rim[np.argsort(rim.sum(1), kind="stable")[len(rim) // 2]]))


def _busy(corners: NDArray[np.bool_], tall: int, wide: int, least: int) -> Box | None:
    sums = np.pad(corners, ((tall, tall), (wide, wide))).cumsum(0, np.int32).cumsum(1)
    counts = sums[tall:, wide:] - sums[:-tall, wide:] - sums[tall:, :-wide] + sums[:-tall, :-wide]
    rows, columns = np.nonzero(counts >= least)
    if not len(rows):
        return None
    cells = columns.min() - wide, rows.min() - tall, columns.max() + 1, rows.max() + 1
    return Box(*(int(cell) * _CELL for cell in cells))


def _corners(grey: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The cells whose tone changes both across and down."""
    return _cells(grey[2:, 2:], grey[2:, :-2]) & _cells(grey[2:, 2:], grey[:-2, 2:])


def _cells(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> NDArray[np.bool_]:
    height, width = (side // _CELL * _CELL for side in one.shape)
    edges = (np.maximum(one, other) - np.minimum(one, other))[:height, :width] > _EDGE
    rows = np.logical_or.reduce([edges[n::_CELL] for n in range(_CELL)])
    return np.asarray(np.logical_or.reduce([rows[:, n::_CELL] for n in range(_CELL)]))
