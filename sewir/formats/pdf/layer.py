"""A page's text layer as words, and which of them a reader really sees."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.formats.pdf.glyphs import Glyph, glyphs_of
from sewir.formats.pdf.pdfium import Canvas, Pixels
from sewir.formats.scans.words import Box, Word

FAINT = 24  # grey levels

Sight = Literal["shown", "covered", "hidden"]

_DARK = 90
_JUMP = 0.5  # ems


class LayerWord(NamedTuple):
    word: Word
    font: str
    sight: Sight


class Layer(NamedTuple):
    words: list[LayerWord]
    picture: Pixels
    ground: Pixels
    """The picture without its text."""


def layer_of(canvas: Canvas) -> Layer:
    """Leaves the page's text in false colours."""
    with closing(canvas.page.get_textpage()) as page:
        glyphs = glyphs_of(page, canvas)
    picture = canvas.draw()
    texts = [handle for handle, _ in canvas.objects(raw.FPDF_PAGEOBJ_TEXT)]
    ground = canvas.draw(without=texts) if texts else picture
    ink = differs(picture, ground)
    owners = _owners(canvas, glyphs) if glyphs and ink.any() else np.zeros(ink.shape, np.uint32)
    return Layer(list(_words(glyphs, [_sight(glyph, ink, owners, ground) for glyph in glyphs])), picture, ground)


def differs(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    return np.asarray(np.maximum(one, other) - np.minimum(one, other) > FAINT)


def _owners(canvas: Canvas, glyphs: Sequence[Glyph]) -> NDArray[np.uint32]:
    """The page with each text object in its own colour, which tells text from other text printed over it."""
    parts = [ctypes.c_uint() for _ in range(4)]
    for style in {glyph.style.number: glyph.style for glyph in glyphs}.values():
        raw.FPDFPageObj_GetFillColor(style.handle, *parts)
        colour = *_colour(style.number).to_bytes(3, "little"), parts[3].value
        raw.FPDFPageObj_SetFillColor(style.handle, *colour)
        raw.FPDFPageObj_SetStrokeColor(style.handle, *colour)
    return canvas.draw(in_colour=True, is_smooth=False).view("<u4")[..., 0]


def _colour(number: int) -> int:
    """Its last byte is a checksum, so that a colour blended with a highlight is nobody's."""
    number &= 0xFFFF
    return number | (1 + number * 89 % 251) << 16


def _sight(glyph: Glyph, ink: NDArray[np.bool_], owners: NDArray[np.uint32], ground: Pixels) -> Sight:
    place = glyph.ink.slices
    if not (own := ink[place]).size:
        return "hidden"
    if glyph.style.is_drawn and own.any():
        colours = owners[place] & 0xFFFFFF
        mine = own & (colours == _colour(glyph.style.number))
        if _fills(mine, glyph.ink) or _fills(
            mine | own & (colours >> 16 != 1 + (colours & 0xFFFF) * 89 % 251), glyph.ink
        ):
            return "shown"
    return "covered" if (ground[place] < _DARK).mean() > 0.8 else "hidden"


def _fills(pixels: NDArray[np.bool_], box: Box) -> bool:
    """The tip of a letter that sticks out from under a box does not show the letter."""
    rows, columns = np.flatnonzero(pixels.any(1)), np.flatnonzero(pixels.any(0))
    return bool(len(rows) and rows[-1] - rows[0] + 4 > box.height / 2 and columns[-1] - columns[0] + 4 > box.width / 2)


def _words(glyphs: Sequence[Glyph], sights: Sequence[Sight]) -> Iterator[LayerWord]:
    start = 0
    for end, last in enumerate(glyphs, 1):
        if end < len(glyphs) and sights[end] == sights[start] and _goes_on(last, glyphs[end]):
            continue
        text, boxes = "".join(one.text for one in glyphs[start:end]), tuple(one.box for one in glyphs[start:end])
        size, style = max(round(last.style.size), 1), last.style
        word = Word(text, boxes, Box.around(boxes), last.baseline, size, style.angle, is_spaced=last.is_spaced)
        yield LayerWord(word, style.font, sights[start])
        start = end


def _goes_on(glyph: Glyph, following: Glyph) -> bool:
    one, other, jump = glyph.style, following.style, _JUMP * glyph.style.size
    is_next = glyph.box.left - jump < following.box.left < glyph.box.right + jump
    is_alike = (one.font, one.angle) == (other.font, other.angle)
    return not glyph.is_spaced and is_alike and is_next and abs(following.baseline - glyph.baseline) < jump / 2
