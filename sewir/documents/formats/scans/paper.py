"""Estimates the colour of the paper under a page's ink, with its shadows and its shaded cells."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from sewir.documents.formats.scans.masks import Mask, Pixels, chosen, closed, components, dilated, eroded
from sewir.documents.formats.scans.words import Box

CELL = 8  # pixels
_WINDOW = 9  # cells: wider than any stroke of a letter
_EDGE, _LIGHT = 28, 190  # grey levels


class Paper:
    """Paper is an evenly toned area that words stand on, or that is a rectangle. A photograph or a desk is neither."""

    def __init__(self, pixels: Pixels, words: Sequence[Box]) -> None:
        self._size = pixels.shape[1], pixels.shape[0]
        samples = pixels[CELL // 2 :: CELL, CELL // 2 :: CELL]
        self._tones = _median(_median(samples, 1), 0)
        is_even = _spread(self._tones) < _EDGE
        labels, areas = components(is_even)
        grounds = {_most_of(labels[_cells(box.grown(CELL)).slices]) for box in words} - {0}
        grounds = grounds or {_most_of(labels[labels > 0])}
        grounds |= {
            number
            for number, area in enumerate(areas, 1)
            if _is_panel(own := labels[area.slices] == number, self._tones[area.slices][own], labels.size)
        }
        self._known = closed(np.isin(labels, list(grounds)), 2, 2) if is_even.any() else ~is_even
        height, width = labels.shape
        is_marked = abs(samples.astype(np.int16) - self._tones).max(2) > 2 * _EDGE  # a banner has writing on it
        is_outer = (
            _is_along_an_edge(area, Box(0, 0, width, height)) and is_marked[labels == number].mean() < 0.01
            for number, area in enumerate(areas, 1)
        )
        self.surroundings = self._enlarged(dilated(chosen(labels, is_outer) & ~self._known, 3, 3))
        """The desk around a photographed page, or a scanner's dark margin."""
        tones = np.asarray(self.picture())
        self.edges = self._enlarged(dilated((_spread(tones) >= _EDGE) & self._known, 1, 1))
        """Where one tone of paper meets another."""
        self._least, self._most = eroded(tones, 1, 1), dilated(tones, 1, 1)

    def picture(self, without: Mask | None = None) -> Image.Image:
        """Return the paper at one pixel a cell. Under `without`, it is guessed from the paper around."""
        known = self._known if without is None else self._known & ~without[CELL // 2 :: CELL, CELL // 2 :: CELL]
        return _filled(self._tones, known if known.any() else self._known)

    def contrast(self, pixels: Pixels) -> Pixels:
        """Return how far each channel of each pixel is from the paper, with shadows evened out."""
        least, most = self._enlarged(self._least), self._enlarged(self._most)
        distance = np.maximum(np.maximum(least, pixels) - pixels, pixels - np.minimum(most, pixels))
        gain = self._enlarged((255 * 64 // np.maximum(self._most, 140).astype(np.uint16)).astype(np.uint8))
        return np.asarray(np.minimum(np.multiply(distance, gain, dtype=np.uint16) >> 6, 255), np.uint8)

    def _enlarged(self, cells: np.ndarray) -> np.ndarray:
        width, height = self._size
        return cells.repeat(CELL, 1)[:, :width].repeat(CELL, 0)[:height]


def _median(tones: Pixels, axis: int) -> Pixels:
    """Along one axis at a time, which leaves the corners of a shaded cell square."""
    margins = [(_WINDOW // 2,) * 2 if number == axis else (0, 0) for number in range(3)]
    windows = sliding_window_view(np.pad(tones, margins, "edge"), _WINDOW, axis)
    return np.sort(windows.astype(np.int16))[..., _WINDOW // 2].astype(np.uint8)


def _spread(tones: Pixels) -> Pixels:
    return np.asarray((dilated(tones, 1, 1) - eroded(tones, 1, 1)).max(2))


def _is_panel(area: Mask, tones: Pixels, whole: int) -> bool:
    """A banner, a speech bubble or a bar of a chart; or a large part of the page that is light or quite flat."""
    if min(area.shape) < 3 or area.size < 60:
        return False
    spread = np.ptp(np.quantile(tones, (0.1, 0.9), 0), 0).max()
    is_background = len(tones) > whole / 25 and (np.median(tones.min(1)) > _LIGHT or spread < 2)
    return bool(is_background or (spread < _EDGE / 2 and area.mean() > 0.8))


def _cells(box: Box) -> Box:
    return Box(*(side // CELL for side in box))


def _most_of(labels: np.ndarray) -> int:
    return int(np.bincount(labels.ravel(), minlength=1).argmax())


def _is_along_an_edge(area: Box, frame: Box) -> bool:
    is_level = (area.top == 0 or area.bottom == frame.bottom) and 2 * area.width > frame.width
    return is_level or ((area.left == 0 or area.right == frame.right) and 2 * area.height > frame.height)


def _filled(tones: Pixels, known: Mask) -> Image.Image:
    """Fill what is not known from ever smaller copies of what is."""
    picture = Image.fromarray(tones)
    if not known.all():
        padded = np.pad(
            np.dstack([tones * known[..., None], known]), [(0, side % 2) for side in known.shape] + [(0, 0)]
        )
        sums = sum(padded[y::2, x::2].astype(np.uint16) for y in (0, 1) for x in (0, 1))
        counts = np.asarray(sums)[..., 3:]
        half = np.rint(np.asarray(sums)[..., :3] / np.maximum(counts, 1)).astype(np.uint8)
        guess = _filled(half, counts[..., 0] > 0).resize(picture.size, Image.Resampling.BILINEAR)
        picture = Image.composite(picture, guess, Image.fromarray(known))
    return picture
