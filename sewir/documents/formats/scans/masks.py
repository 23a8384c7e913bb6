"""Operations on masks: arrays that say of each pixel whether it belongs to something."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sewir.documents.formats.scans.words import Box

Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Labels = NDArray[np.int32]
_Tone = TypeVar("_Tone", np.bool_, np.uint8)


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
    """Number the connected parts of a mask from 1, and return each pixel's number and each part's box."""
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


def chosen(labels: Labels, choices: Iterable[bool]) -> Mask:
    """Return the pixels of some of the parts that `components` numbered."""
    table = np.array([False, *choices], bool)
    return table.take(labels) if table.any() else np.zeros(labels.shape, bool)
