"""Operations on masks, which say of each pixel whether it belongs to something, and quick measures of pictures."""

import math
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

from sewir.documents.formats.scans.words import Box

Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Labels = NDArray[np.int32]
_Tone = TypeVar("_Tone", np.bool_, np.uint8)

_CELL = 4  # pixels
_EDGE = 40  # grey levels
# A window's height and width, and how many of its cells must be marked.
_LETTERS = 8, 12, 18
_SKEWS = np.arange(-10, 10.1, 0.25)


def dilated(pixels: NDArray[_Tone], down: float, across: float) -> NDArray[_Tone]:
    """Give each pixel the greatest value within these distances of it."""
    pixels = pixels.copy()
    for view, reach in ((pixels, round(down)), (pixels.swapaxes(0, 1), round(across))):
        done = 0
        while done < reach:
            step = min(done + 1, reach - done)
            before = view.copy(order="K")
            np.maximum(view[step:], before[:-step], out=view[step:])
            np.maximum(view[:-step], before[step:], out=view[:-step])
            done += step
    return pixels


def eroded(pixels: NDArray[_Tone], down: float, across: float) -> NDArray[_Tone]:
    """Give each pixel the least value within these distances of it."""
    return ~dilated(~pixels, down, across)


def opened(mask: Mask, height: float, width: float) -> Mask:
    """Return the parts of a mask that a rectangle of this size fits into."""
    return dilated(eroded(mask, height / 2, width / 2), height / 2, width / 2)


def closed(mask: Mask, height: float, width: float) -> Mask:
    """Return a mask with its gaps filled, up to this size."""
    return ~opened(~mask, height, width)


def mask_of(boxes: Iterable[Box], shape: tuple[int, ...]) -> Mask:
    """Return the pixels that the boxes cover."""
    mask = np.zeros(shape[:2], bool)
    for box in boxes:
        mask[box.slices] = True
    return mask


def components(mask: Mask) -> tuple[Labels, list[Box]]:
    """Label the connected parts of a mask from 1, and return each pixel's number and each part's box."""
    width = mask.shape[1] + 2
    flat = np.pad(mask, ((0, 0), (1, 1))).ravel()
    starts, ends = (np.flatnonzero(flat[1:] != flat[:-1]) + 1).reshape(-1, 2).T
    # Each run of pixels touches a range of the runs in the row below it.
    firsts, lasts = np.searchsorted(ends, starts + width), np.searchsorted(starts, ends + width, "right")
    counts = lasts - firsts
    above = np.repeat(np.arange(len(starts)), counts)
    below = np.arange(len(above)) + np.repeat(lasts - counts.cumsum(), counts)
    roots = np.arange(len(starts))
    while (apart := roots[above] != roots[below]).any():
        above, below = above[apart], below[apart]
        np.minimum.at(roots, np.maximum(roots[above], roots[below]), np.minimum(roots[above], roots[below]))
        while (roots != (higher := roots[roots])).any():
            roots = higher
    parts, numbers = np.unique(roots, return_inverse=True)
    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = np.repeat(numbers + 1, ends - starts)
    sides = np.full((len(parts), 4), flat.size)
    rows = starts // width
    np.minimum.at(sides, numbers, np.column_stack([starts % width - 1, rows, 1 - ends % width, -1 - rows]))
    return labels, [Box(*box) for box in (sides * (1, 1, -1, -1)).tolist()]


def select_components(labels: Labels, choices: Iterable[bool]) -> Mask:
    """Return the pixels of some of the parts that `components` numbered."""
    table = np.array([False, *choices], bool)
    return table.take(labels) if table.any() else np.zeros(labels.shape, bool)


def writing_in(image: Image.Image) -> Box | None:
    """Return the box around all that looks like writing, if anything does. Rules, frames, fills and specks do not."""
    return _dense_part(_corners(np.asarray(image.convert("L"))), *_LETTERS)


def skew_of(image: Image.Image) -> float:
    """Return the angle, within ten degrees of level, at which a picture's marks line up best."""
    ys, xs = np.nonzero(_corners(np.asarray(image.convert("L"))))
    if not len(ys):
        return 0

    def sharpness(angle: float) -> float:
        heights = np.rint(ys - xs * math.tan(math.radians(angle))).astype(int)
        return float(np.square(np.bincount(heights - heights.min()), dtype=float).sum())

    best = float(max(_SKEWS, key=sharpness))
    return best if sharpness(best) > 1.03 * sharpness(0) else 0


def sample_box(image: Image.Image, side: int) -> Box:
    """Return a square near the middle of a picture's marks."""
    ys, xs = np.nonzero(_corners(np.asarray(image.convert("L"))))
    if not len(ys):
        return Box(0, 0, *image.size)
    nearest = np.argmin(abs(ys - np.median(ys)) + abs(xs - np.median(xs)))
    x, y = int(xs[nearest]) * _CELL, int(ys[nearest]) * _CELL
    return Box(x, y, x, y).grown(side // 2).within(Box(0, 0, *image.size))


def is_paper(image: Image.Image) -> bool:
    """Tell whether most of a picture is one light tone, unlike a photograph."""
    grey = image.convert("L")
    counts, median = grey.histogram(), ImageStat.Stat(grey).median[0]
    return median > 128 and sum(counts[median - 30 : median + 30]) > 0.6 * sum(counts)


def background_of(image: Image.Image, box: Box) -> tuple[int, ...]:
    """Return the colour behind what stands in a box."""
    box = box.grown(3).within(Box(0, 0, *image.size))
    if not box.area:
        return (255,) * len(image.getbands())
    pixels = np.atleast_3d(np.asarray(image.crop(box)))
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return tuple(map(int, rim[np.argsort(rim.sum(1), kind="stable")[len(rim) // 2]]))


def _dense_part(corners: NDArray[np.bool_], tall: int, wide: int, least: int) -> Box | None:
    """Return the box around all windows of `tall` by `wide` cells that have at least `least` corners."""
    sums = np.pad(corners, ((tall, tall), (wide, wide))).cumsum(0, np.int32).cumsum(1)
    counts = sums[tall:, wide:] - sums[:-tall, wide:] - sums[tall:, :-wide] + sums[:-tall, :-wide]
    rows, columns = np.nonzero(counts >= least)
    if not len(rows):
        return None
    cells = columns.min() - wide, rows.min() - tall, columns.max() + 1, rows.max() + 1
    return Box(*(int(cell) * _CELL for cell in cells))


def _corners(grey: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Return the cells whose tone changes both across and down."""
    return _cells(grey[2:, 2:], grey[2:, :-2]) & _cells(grey[2:, 2:], grey[:-2, 2:])


def _cells(first: NDArray[np.uint8], other: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Return the cells in which two pictures differ."""
    height, width = (side // _CELL * _CELL for side in first.shape)
    edges = (np.maximum(first, other) - np.minimum(first, other))[:height, :width] > _EDGE
    rows = np.logical_or.reduce([edges[n::_CELL] for n in range(_CELL)])
    return np.asarray(np.logical_or.reduce([rows[:, n::_CELL] for n in range(_CELL)]))
