"""Reads by OCR what a page shows beside its trusted words: a scan, text in an old font, drawings."""

import hashlib
from collections.abc import Sequence
from statistics import median, mode

import numpy as np
from PIL import Image
from pypdfium2 import raw

from sewir.documents.formats.pdf.drawings import drawn_part
from sewir.documents.formats.pdf.layer import Layer, differs
from sewir.documents.formats.pdf.pdfium import Pages
from sewir.documents.formats.scans.masks import Mask, Pixels, mask_of
from sewir.documents.formats.scans.ocr import Recognition, recognize, recognize_part
from sewir.documents.formats.scans.words import Box, Word

_REMEMBERED = 8
_NEAR, _MARGIN = 48, 192  # pixels round what is drawn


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
        if not (drawn := drawn_part(rest)):
            return None
        near, box = (drawn.grown(margin).within(frame) if is_typeset else frame for margin in (_NEAR, _MARGIN))
        key = _digest(rest, box, is_typeset=is_typeset)
        near_key = key if near == box else _digest(rest, near, is_typeset=is_typeset)
        if not (found := self._recent.pop(near_key, None) or self._recent.pop(key, None)):
            part = self._in_colour(index, box, rest[box.slices], layer.ground[box.slices])
            if is_typeset:
                shown = [one.word for one in layer.words if one.sight == "shown"]
                angle, em = mode(word.angle for word in shown), median(word.size for word in shown)
                found = recognize_part(part, angle, em, [word.on_page.relative_to(box) for word in trusted])
                found = found.moved(box.left, box.top)
            else:
                found = recognize(part)
        # The rules further off, such as a heading's underline, differ from page to page.
        is_text = is_typeset and _is_only_text_in(found, near)
        self._recent = dict([*self._recent.items(), (near_key if is_text else key, found)][-_REMEMBERED:])
        if is_text or not (trusted or pictures):
            return found
        spared = differs(rest[box.slices], layer.picture[box.slices])
        # Light words would be lost without the fill that they stand on.
        places = (word.on_page for word in trusted)
        fills = [one.grown(4) for one in places if (layer.picture[one.slices] > layer.ground[one.slices]).any()]
        spared |= mask_of((one.relative_to(box) for one in (*pictures, *fills)), spared.shape)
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


def _digest(page: Pixels, box: Box, *, is_typeset: bool) -> bytes:
    return hashlib.sha256(repr((box, is_typeset)).encode() + page[box.slices].tobytes()).digest()


def _is_only_text_in(found: Recognition, box: Box) -> bool:
    """Tell whether OCR read words in a box, and found nothing else."""
    words = [word.on_page for word in (*found.words, *found.doubtful)]
    return not found.erasure.regions and all(word.within(box) == word for word in words)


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
