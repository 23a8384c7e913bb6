"""Turns a page upright, scales it to one size of type, and tells its ink from its paper."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import zxingcpp
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from sewir.documents.formats.scans.pixels import (
    Mask,
    Pixels,
    background_of,
    closed,
    components,
    dilated,
    eroded,
    mask_of,
    select_components,
)
from sewir.documents.formats.scans.ruled_lines import border_in, rules_in
from sewir.documents.formats.scans.words import Box, Word, rotated

LEGIBLE = 45  # grey levels; what is fainter may only show through from the back

_EM = 32  # pixels
_CODE_SIDE = 3600
_MOST_PIXELS = 8_000_000
_FAINTEST, _NOISIEST = 16, 4  # grey levels
_SOLID = 0.85  # of a word's box: more than the boldest type fills
_SHOW_THROUGH = 0.3  # of the darkest ink nearby

CELL = 8  # pixels
_WINDOW = 9  # cells: wider than any stroke of a letter
_EDGE, _LIGHT = 28, 190  # grey levels


class UprightPage:
    """A page that is upright and scaled, with masks of its ink. Its masks and words are in its own pixels."""

    def __init__(
        self, picture: Image.Image, *, angle: float, em: float, sure: Sequence[Word], typeset: Sequence[Box] | None
    ) -> None:
        """Analyse a picture. `em` is the size of its type, and `sure` the words that were read well.

        `typeset` has the boxes of a PDF page's real text, and is None for a scan.
        """
        self.is_scan = typeset is None
        self._angle, self.frame = angle, Box(0, 0, *picture.size)
        self._bounds = self.frame.rotated(-angle)
        self._scale = min(_EM / em, math.sqrt(_MOST_PIXELS / self._bounds.area))
        self.em = max(em * self._scale, _EM / 2)
        pixels = np.asarray(self._upright(picture, background_of(picture, self.frame.grown(-4))).convert("RGB"))
        inside = np.asarray(self._upright(Image.new("L", picture.size, 255), (0,))) == 255
        boxes = [self.word_from(word).on_page for word in sure]
        self.typeset = [self._box_from(box) for box in typeset or () if box.within(self.frame).area]
        corners = [] if self.is_scan else [Box(x, y, x, y).grown(CELL) for x, y in ((0, 0), picture.size)]
        self.paper = Paper(pixels, [*boxes, *self.typeset, *map(self._box_from, corners)])
        self.surroundings = self.paper.surroundings & self.is_scan
        self._channels = self.paper.contrast(pixels)
        red, green, blue = np.moveaxis(self._channels, 2, 0)
        self.contrast: Pixels = np.maximum(np.maximum(red, green), blue)
        self._blackness: Pixels = np.minimum(np.minimum(red, green), blue)
        self.ink: Mask = self.contrast > _FAINTEST + 5 * min(np.median(self.contrast[::7, ::7]), _NOISIEST)
        self.ink &= inside & ~self.surroundings
        self.dark: Mask = self.ink & (self.contrast > self._darkest_nearby(self.contrast) // 2)
        self.coloured: Mask = self.contrast - self._blackness > np.maximum(self.contrast // 5, 20)
        outside_words = ~mask_of(boxes, pixels.shape)
        self.border = border_in(self.ink & outside_words, self.em)
        self.ink &= ~self.border
        codes = map(self._box_from, _codes_in(picture))
        self.codes = mask_of((box.grown(CELL) for box in codes), pixels.shape)
        """The codes that decode. By its ink alone, a small one would pass for a bullet or a dotted line."""
        unexplained = self.dark & outside_words
        self.rules = (
            rules_in(
                self.ink, unexplained, self.coloured, self.contrast, self.em, is_tilted=bool(self.surroundings.any())
            )
            & ~self.codes
        )

    def legible(self) -> Image.Image:
        """Return the page as OCR reads it best: faint lines dark, no rules, and no coloured ink across black."""
        writing = self.ink & ~dilated(self.rules, 1, 1)
        tones, colour = self.contrast * writing, self.contrast - self._blackness
        black = (self._blackness - np.minimum(colour, self._blackness)) * writing
        tones = np.where(self._darkest_nearby(black) > self._darkest_nearby(tones) // 3 * 2, black, tones)
        darkest = np.maximum(self._darkest_nearby(tones), 2 * _FAINTEST).astype(np.float32)
        shares = (tones / darkest - _SHOW_THROUGH) * (1 / (0.9 - _SHOW_THROUGH))
        return Image.fromarray((255 - 255 * shares.clip(0, 1)).astype(np.uint8))

    def is_coloured(self, place: tuple[slice, slice]) -> bool:
        """Tell whether most of the dark ink at a place is in a colour, and not black or grey."""
        return bool(2 * np.count_nonzero(self.coloured[place] & self.dark[place]) > np.count_nonzero(self.dark[place]))

    def hue_of(self, place: tuple[slice, slice], ink: Mask) -> NDArray[np.float64]:
        """Return how much of red, green and blue some ink at a place takes up, as shares of the most. Black has 1s."""
        sums = self._channels[place][ink[place] & self.dark[place]].sum(0) + 1
        return np.asarray(sums / sums.max())

    def word_from(self, word: Word) -> Word:
        """Return a word of the original picture as it stands on this page."""
        turn = (word.angle - self._angle) % 360
        x, y = rotated(*self._bounds[:2], -turn)
        return word.moved(-x, -y, self._scale, turn)

    def word_to(self, word: Word) -> Word:
        """Return a word of this page as it stands in the original picture."""
        x, y = rotated(*self._bounds[:2], -word.angle)
        angle = (self._angle + word.angle) % 360 if word.angle else self._angle
        return word.moved(x * self._scale, y * self._scale, 1 / self._scale, angle)

    def picture_to(self, picture: Image.Image, scale: float = 1) -> Image.Image:
        """Turn a picture of this page, which has `scale` times its pixels, back to lie as the original picture does."""
        size = [math.ceil(side * self._scale * scale) for side in self.frame[2:]]
        (a, d), (b, e) = (rotated(*axis, -self._angle) for axis in ((1, 0), (0, 1)))
        x, y = (-side * self._scale * scale for side in self._bounds[:2])
        stretch = [side * self._scale * scale / pixels for side, pixels in zip(self.frame[2:], size, strict=True)]
        matrix = a * stretch[0], b * stretch[1], x, d * stretch[0], e * stretch[1], y
        edge = picture.getpixel((picture.width // 2, picture.height - 1))
        return picture.transform((size[0], size[1]), Image.Transform.AFFINE, matrix, fillcolor=edge)

    def shows(self, word: Word) -> bool:
        """Tell whether a word is ink on paper, and no part of a photograph, a code or the border."""
        place = word.on_page.slices
        is_other = self.border[place] | self.codes[place]
        return bool(self.ink[place].any() and is_other.mean() < 0.5 and self.dark[place].mean() < _SOLID)

    def around(self, words: Iterable[Word]) -> Mask:
        """Return the pixels that the words take, with a small margin."""
        return mask_of((word.on_page.grown(2 + min(word.size, 2 * _EM) // 12) for word in words), self.ink.shape)

    def is_compact(self, box: Box) -> bool:
        """Tell whether a box may be one photograph or seal, unlike that of ink which is strewn over the page."""
        return 5 * box.area < self.ink.size or (not self.is_scan and max(box.width, box.height) < 20 * self.em)

    def _box_from(self, box: Box) -> Box:
        return self.word_from(Word.whole("", box.within(self.frame), 0, 0)).on_page

    def _upright(self, picture: Image.Image, fill: tuple[int, ...]) -> Image.Image:
        size = [max(round(side * self._scale), 1) for side in picture.size]
        picture = picture.resize((size[0], size[1]), Image.Resampling.BICUBIC)
        (a, d), (b, e) = (rotated(*axis, self._angle) for axis in ((1, 0), (0, 1)))
        x, y = (side * self._scale for side in rotated(*self._bounds[:2], self._angle))
        width, height = (
            CELL * math.ceil(side * self._scale / CELL) for side in (self._bounds.width, self._bounds.height)
        )
        resampling = Image.Resampling.BILINEAR if self._angle % 90 else Image.Resampling.NEAREST
        return picture.transform(
            (width, height), Image.Transform.AFFINE, (a, b, x, d, e, y), resampling, fillcolor=fill
        )

    def _darkest_nearby(self, tones: Pixels) -> Pixels:
        return dilated(tones, self.em / 2, self.em)


def _codes_in(picture: Image.Image) -> Iterator[Box]:
    """Yield the box of each barcode or QR code that decodes. A small picture is enlarged first."""
    scale = min(max(_CODE_SIDE // max(picture.size), 1), 3)
    grey = picture.convert("L").resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)
    for place in (code.position for code in zxingcpp.read_barcodes(grey)):
        corners = place.top_left, place.top_right, place.bottom_left, place.bottom_right
        yield Box.of((corner.x / scale, corner.y / scale) for corner in corners).grown(2)


class Paper:
    """An estimate of the paper's colour under a page's ink, with its shadows and its shaded cells.

    Paper is an evenly toned area that words stand on, or that is a rectangle. A photograph or a desk is neither.
    """

    def __init__(self, pixels: Pixels, words: Sequence[Box]) -> None:
        self._size = pixels.shape[1], pixels.shape[0]
        samples = pixels[CELL // 2 :: CELL, CELL // 2 :: CELL]
        self._tones = _median(_median(samples, 1), 0)
        is_even = _spread(self._tones) < _EDGE
        labels, areas = components(is_even)
        backgrounds = {_most_of(labels[_cells(box.grown(CELL)).slices]) for box in words} - {0}
        backgrounds = backgrounds or {_most_of(labels[labels > 0])}
        backgrounds |= {
            number
            for number, area in enumerate(areas, 1)
            if _is_panel(cells := labels[area.slices] == number, self._tones[area.slices][cells], labels.size)
        }
        self._known = closed(np.isin(labels, list(backgrounds)), 2, 2) if is_even.any() else ~is_even
        height, width = labels.shape
        is_marked = abs(samples.astype(np.int16) - self._tones).max(2) > 2 * _EDGE  # a banner has writing on it
        is_outer = (
            _is_along_an_edge(area, Box(0, 0, width, height)) and is_marked[labels == number].mean() < 0.01
            for number, area in enumerate(areas, 1)
        )
        self.surroundings = self._enlarged(dilated(select_components(labels, is_outer) & ~self._known, 3, 3))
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
    """Return a running median along one axis. One axis at a time leaves the corners of a shaded cell square."""
    margins = [(_WINDOW // 2,) * 2 if number == axis else (0, 0) for number in range(3)]
    windows = sliding_window_view(np.pad(tones, margins, "edge"), _WINDOW, axis)
    return np.sort(windows.astype(np.int16))[..., _WINDOW // 2].astype(np.uint8)


def _spread(tones: Pixels) -> Pixels:
    """Return how much the tones around each cell differ."""
    return np.asarray((dilated(tones, 1, 1) - eroded(tones, 1, 1)).max(2))


def _is_panel(area: Mask, tones: Pixels, whole: int) -> bool:
    """Tell whether an area is a banner, a speech bubble or a chart's bar, or is large and light or quite flat."""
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
