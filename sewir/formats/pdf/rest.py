"""Reads by OCR what a page shows beside its trusted words: a scan, text in an old font, drawings."""

import hashlib
from collections.abc import Sequence
from statistics import median, mode

import numpy as np
from PIL import Image
from pypdfium2 import raw

from sewir.formats.pdf.layer import Layer, differs
from sewir.formats.pdf.pdfium import Pages, Pixels
from sewir.formats.scans.masks import Mask, mask_of
from sewir.formats.scans.ocr import Recognition, recognize, recognize_part
from sewir.formats.scans.words import Box, Word

_REMEMBERED = 8
_SQUARE = 64  # pixels
_MOST_CORNERS = 8  # in a square, or along one line of `_BARS` pixels: those of two crossings, or of four rules
_BARS = 320
_MOST_SCATTERED = 100_000  # corners


class RestReader:
    """A running header or a watermark is alike on all pages, and is read once."""

    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._recent: dict[bytes, Recognition] = {}

    def read(
        self, index: int, layer: Layer, trusted: Sequence[Word], pictures: Sequence[Box], *, is_typeset: bool
    ) -> Recognition | None:
        """Return what OCR finds outside the `trusted` words and the `pictures`, or None if there are only rules."""
        rest, frame = _rest(layer, trusted, pictures), Box(0, 0, *layer.picture.shape[::-1])
        if not (box := _unruled_part(rest)):
            return None
        box = box if is_typeset else frame
        key = hashlib.sha256(repr((box, is_typeset)).encode() + rest[box.slices].tobytes()).digest()
        if not (found := self._recent.pop(key, None)):
            part = self._in_colour(index, box, rest[box.slices], layer.ground[box.slices])
            if is_typeset:
                shown = [one.word for one in layer.words if one.sight == "shown"]
                angle, em = mode(word.angle for word in shown), median(word.size for word in shown)
                found = recognize_part(part, angle, em, [word.on_page.relative_to(box) for word in trusted])
                found = found.moved(box.left, box.top)
            else:
                found = recognize(part)
        self._recent = dict([*self._recent.items(), (key, found)][-_REMEMBERED:])
        if not trusted and not pictures:
            return found
        spared = differs(rest[box.slices], layer.picture[box.slices])
        spared |= mask_of((picture.relative_to(box) for picture in pictures), spared.shape)
        if found.erasure.regions and all(one.sight == "shown" for one in layer.words):
            spared |= self._text_in(index, box) & mask_of(
                (one.on_page.relative_to(box) for one in trusted), spared.shape
            )
        return found._replace(erasure=found.erasure.sparing(spared))

    def _text_in(self, index: int, box: Box) -> Mask:
        """Also where a stroke runs over it. On a page with covered words, this could bring one to light."""
        with self._pages.canvas(index) as canvas:
            others = [*canvas.handles(raw.FPDF_PAGEOBJ_PATH), *canvas.handles(raw.FPDF_PAGEOBJ_IMAGE)]
            return canvas.draw(box, without=others) < 128

    def _in_colour(self, index: int, box: Box, rest: Pixels, ground: Pixels) -> Image.Image:
        """Colour tells a stamp from the text under it."""
        with self._pages.canvas(index) as canvas:
            if not canvas.has_colour():
                return Image.fromarray(rest)
            coloured = Image.fromarray(
                canvas.draw(box, in_colour=True, without=canvas.handles(raw.FPDF_PAGEOBJ_TEXT))
            ).convert("RGB")
        coloured.paste(Image.fromarray(rest), mask=Image.fromarray(rest != ground))
        return coloured


def _unruled_part(page: Pixels) -> Box | None:
    """The box round all that a page has, in any tone, besides level and upright rules, flat fills and specks.

    Writing, drawings and QR codes have many corners close together, and a barcode has many in a line.
    """
    rows, frame = np.flatnonzero((page[1:] != page[:-1]).any(1)), Box(0, 0, *page.shape[::-1])
    steps = page[rows + 1] - page[rows]
    is_corner = steps[:, 1:] != steps[:, :-1]
    if np.count_nonzero(is_corner) > _MOST_SCATTERED:
        top, left = int(rows[0]), int((columns := np.flatnonzero(is_corner.any(0)))[0])
        return Box(left, top, int(columns[-1]), int(rows[-1])).grown(3 * _SQUARE).within(frame)
    numbers, xs = np.divmod(np.flatnonzero(is_corner), max(is_corner.shape[1], 1))
    ys, step = rows[numbers], 2 * max(page.shape) + _BARS
    squares = ys // _SQUARE * (frame.width // _SQUARE + 1) + xs // _SQUARE
    is_drawn = np.bincount(squares)[squares] > _MOST_CORNERS
    for places in (ys * step + xs, xs * step + ys):
        order = np.argsort(places)
        is_close = places[order[_MOST_CORNERS:]] - places[order[:-_MOST_CORNERS]] < _BARS
        is_drawn[order[_MOST_CORNERS:][is_close]] = is_drawn[order[:-_MOST_CORNERS][is_close]] = True
    if not is_drawn.any():
        return None
    xs, ys = xs[is_drawn], ys[is_drawn]
    return Box(*map(int, (xs.min(), ys.min(), xs.max(), ys.max()))).grown(3 * _SQUARE).within(frame)


def _rest(layer: Layer, read: Sequence[Word], pictures: Sequence[Box]) -> Pixels:
    """The page without the words that are known, and without the pictures that are not to be read."""
    ground, rest = layer.ground.copy() if pictures else layer.ground, layer.picture.copy()
    for box in pictures:
        ground[box.slices] = 255
        rest[box.slices] = np.where(differs(layer.picture[box.slices], layer.ground[box.slices]), 0, 255)
    for word in read:
        place = word.on_page.grown(2).slices
        rest[place] = ground[place]
    return rest
