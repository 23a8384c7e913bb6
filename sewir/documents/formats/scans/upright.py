"""A page turned upright and brought to one size of type, with its ink told from its paper."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image

from sewir.documents.formats.scans.ink import ground_of
from sewir.documents.formats.scans.masks import Mask, Pixels, dilated, mask_of
from sewir.documents.formats.scans.paper import CELL, Paper
from sewir.documents.formats.scans.rules import border_in, rules_in
from sewir.documents.formats.scans.words import Box, Word, turned

LEGIBLE = 45  # grey levels; what is fainter may only show through from the back

_EM = 32  # pixels
_CODE_SIDE = 3600
_MOST_PIXELS = 8_000_000
_FAINTEST, _NOISIEST = 16, 4  # grey levels
_SOLID = 0.85  # of a word's box: more than the boldest type fills
_GHOST = 0.3  # of the darkest ink nearby


class UprightPage:
    """Its masks, and the words that it takes and gives, are in its own pixels."""

    def __init__(
        self, picture: Image.Image, angle: float, em: float, sure: Sequence[Word], typeset: Sequence[Box] | None
    ) -> None:
        """`em` is the size of the type, and `sure` the words that were read well. A scan has no `typeset` words."""
        self.is_scan = typeset is None
        self._angle, self.frame = angle, Box(0, 0, *picture.size)
        self._bounds = self.frame.turned(-angle)
        self._scale = min(_EM / em, math.sqrt(_MOST_PIXELS / self._bounds.area))
        self.em = max(em * self._scale, _EM / 2)
        pixels = np.asarray(self._upright(picture, ground_of(picture, self.frame.grown(-4))).convert("RGB"))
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
        """A small QR code looks like a bullet, and a low barcode like a dotted line."""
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
        shares = (tones / darkest - _GHOST) * (1 / (0.9 - _GHOST))
        return Image.fromarray((255 - 255 * shares.clip(0, 1)).astype(np.uint8))

    def is_coloured(self, place: tuple[slice, slice]) -> bool:
        """Whether most of the dark ink at a place is in a colour, and not black or grey."""
        return bool(2 * np.count_nonzero(self.coloured[place] & self.dark[place]) > np.count_nonzero(self.dark[place]))

    def hue_of(self, place: tuple[slice, slice], ink: Mask) -> NDArray[np.float64]:
        """Return how much of red, green and blue some ink at a place takes up, as shares of the most. Black has 1s."""
        sums = self._channels[place][ink[place] & self.dark[place]].sum(0) + 1
        return np.asarray(sums / sums.max())

    def word_from(self, word: Word) -> Word:
        """Return a word of the picture as it stands here."""
        turn = (word.angle - self._angle) % 360
        x, y = turned(*self._bounds[:2], -turn)
        return word.moved(-x, -y, self._scale, turn)

    def word_to(self, word: Word) -> Word:
        """Return a word as it stands in the picture."""
        x, y = turned(*self._bounds[:2], -word.angle)
        angle = (self._angle + word.angle) % 360 if word.angle else self._angle
        return word.moved(x * self._scale, y * self._scale, 1 / self._scale, angle)

    def picture_to(self, picture: Image.Image, scale: float = 1) -> Image.Image:
        """Turn a picture of this page, which has `scale` times its pixels, back into the frame of the page's own."""
        size = [math.ceil(side * self._scale * scale) for side in self.frame[2:]]
        (a, d), (b, e) = (turned(*axis, -self._angle) for axis in ((1, 0), (0, 1)))
        x, y = (-side * self._scale * scale for side in self._bounds[:2])
        stretch = [side * self._scale * scale / own for side, own in zip(self.frame[2:], size, strict=True)]
        matrix = a * stretch[0], b * stretch[1], x, d * stretch[0], e * stretch[1], y
        edge = picture.getpixel((picture.width // 2, picture.height - 1))
        return picture.transform((size[0], size[1]), Image.Transform.AFFINE, matrix, fillcolor=edge)

    def shows(self, word: Word) -> bool:
        """Whether a word is ink on paper, and no part of a photograph, a code or the border."""
        place = word.on_page.slices
        is_other = self.border[place] | self.codes[place]
        return bool(self.ink[place].any() and is_other.mean() < 0.5 and self.dark[place].mean() < _SOLID)

    def around(self, words: Iterable[Word]) -> Mask:
        """Return the pixels that the words take, with a small margin."""
        return mask_of((word.on_page.grown(2 + min(word.size, 2 * _EM) // 12) for word in words), self.ink.shape)

    def is_compact(self, box: Box) -> bool:
        """Whether a box may be one photograph or seal, unlike that of ink which is strewn over the page."""
        return 5 * box.area < self.ink.size or (not self.is_scan and max(box.width, box.height) < 20 * self.em)

    def _box_from(self, box: Box) -> Box:
        return self.word_from(Word.whole("", box.within(self.frame), 0, 0)).on_page

    def _upright(self, picture: Image.Image, fill: tuple[int, ...]) -> Image.Image:
        size = [max(round(side * self._scale), 1) for side in picture.size]
        picture = picture.resize((size[0], size[1]), Image.Resampling.BICUBIC)
        (a, d), (b, e) = (turned(*axis, self._angle) for axis in ((1, 0), (0, 1)))
        x, y = (side * self._scale for side in turned(*self._bounds[:2], self._angle))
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
    """Where there is a code that decodes. A small picture is enlarged, since a code may have one pixel a module."""
    scale = min(max(_CODE_SIDE // max(picture.size), 1), 3)
    grey = picture.convert("L").resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)
    for place in (code.position for code in zxingcpp.read_barcodes(grey)):
        corners = place.top_left, place.top_right, place.bottom_left, place.bottom_right
        yield Box.of((corner.x / scale, corner.y / scale) for corner in corners).grown(2)
