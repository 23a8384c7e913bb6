"""A page's text layer, and which of it a reader really sees."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.formats.pdf.pdfium import Canvas, Handle, Pixels
from sewir.formats.scans.words import Box, Word, turned

MOST_GLYPHS = 200_000  # on a page
FAINT = 24  # grey levels
UNNAMED = "\ufffd"

Sight = Literal["shown", "covered", "hidden"]

_DARK = 90
_FAR = 1_000_000  # pixels
_JUMP = 0.5  # ems
_BULLET_FONT = re.compile(r"symbol|dings|dingbats", re.IGNORECASE)
_SUBSET = re.compile(r"^[A-Z]{6}\+")


class LayerWord(NamedTuple):
    word: Word
    font: str
    sight: Sight


class Layer(NamedTuple):
    words: list[LayerWord]
    picture: Pixels
    ground: Pixels
    """The picture without its text."""


@dataclass(frozen=True, slots=True)
class _Style:
    """What the glyphs of one text object share."""

    handle: Handle
    number: int
    font: str
    size: float
    angle: float
    is_drawn: bool


@dataclass(slots=True)
class _Glyph:
    text: str = field(repr=False)
    style: _Style
    ink: Box
    box: Box
    """Upright, and as wide as the glyph's advance."""
    baseline: int
    is_spaced: bool = False


class CrowdedPageError(Exception):
    pass


def layer_of(canvas: Canvas) -> Layer:
    """Leaves the page's text in false colours."""
    with closing(canvas.page.get_textpage()) as page:
        glyphs = _glyphs(page, canvas)
    picture = canvas.draw()
    texts = [handle for handle, _ in canvas.objects(raw.FPDF_PAGEOBJ_TEXT)]
    ground = canvas.draw(without=texts) if texts else picture
    ink = differs(picture, ground)
    owners = _owners(canvas, glyphs) if glyphs and ink.any() else np.zeros(ink.shape, np.uint32)
    return Layer(list(_words(glyphs, [_sight(glyph, ink, owners, ground) for glyph in glyphs])), picture, ground)


def differs(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    return np.asarray(np.maximum(one, other) - np.minimum(one, other) > FAINT)


def _glyphs(page: pypdfium2.PdfTextPage, canvas: Canvas) -> list[_Glyph]:
    if (count := page.count_chars()) > MOST_GLYPHS:
        raise CrowdedPageError
    glyphs: list[_Glyph] = []
    styles: dict[int, _Style] = {}
    text_page, advance = page.raw, raw.FS_RECTF()
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    for index in range(count):
        text = chr(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF))
        handle = raw.FPDFText_GetTextObject(text_page, index)
        if text.isspace() or not handle:
            if glyphs and text not in "\r\n":
                glyphs[-1].is_spaced = True
            continue
        raw.FPDFText_GetCharBox(text_page, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(text_page, index, advance)
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        ink = _box(canvas, left.value, bottom.value, right.value, top.value)
        loose = _box(canvas, advance.left, advance.bottom, advance.right, advance.top)
        if (address := ctypes.addressof(handle.contents)) not in styles:
            styles[address] = _style(text_page, index, canvas, len(styles), loose)
        style = styles[address]
        upright, loose = ink.turned(-style.angle), loose.turned(-style.angle)
        box = Box(min(upright.left, loose.left + 1), upright.top, max(upright.right, loose.right - 1), upright.bottom)
        across, down = canvas.matrix.on_point(x.value, y.value)
        baseline = _near(turned(across, down, -style.angle)[1])
        glyphs.append(_Glyph(_named(text_page, index, text, style), style, ink, box, round(baseline)))
    return glyphs


def _box(canvas: Canvas, *sides: float) -> Box:
    (x1, y1), (x2, y2) = canvas.matrix.on_point(*sides[:2]), canvas.matrix.on_point(*sides[2:])
    (left, right), (top, bottom) = sorted((_near(x1), _near(x2))), sorted((_near(y1), _near(y2)))
    return Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))


def _near(coordinate: float) -> float:
    return coordinate if abs(coordinate) < _FAR else -_FAR


def _style(page: Handle, index: int, canvas: Canvas, number: int, loose: Box) -> _Style:
    handle, own, name = raw.FPDFText_GetTextObject(page, index), raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(page, index, own)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    a, b, c, d, _, _ = pypdfium2.PdfMatrix.from_raw(own).multiply(canvas.matrix).get()
    nominal = raw.FPDFText_GetFontSize(page, index)
    angle = round(math.degrees(math.atan2(_near(b * nominal), _near(a * nominal)))) % 360
    size, height = abs(nominal) * math.hypot(c, d), max(loose.turned(-angle).height, 1)
    is_drawn = raw.FPDFTextObj_GetTextRenderMode(handle) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    font = _SUBSET.sub("", name.value.decode("latin-1"))
    # A Type 3 font has a scale of its own.
    return _Style(handle, number, font, size if height / 3 < size < height * 20 else height, angle, is_drawn)


def _named(page: Handle, index: int, text: str, style: _Style) -> str:
    if text in "\x02\xad\ufffe" and (text == "\xad" or raw.FPDFText_IsHyphen(page, index)):
        return "-"
    if unicodedata.category(text) in ("Cc", "Co", "Cn", "Cs") or raw.FPDFText_HasUnicodeMapError(page, index):
        return "•" if _BULLET_FONT.search(style.font) else UNNAMED
    return text


def _owners(canvas: Canvas, glyphs: Sequence[_Glyph]) -> NDArray[np.uint32]:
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


def _sight(glyph: _Glyph, ink: NDArray[np.bool_], owners: NDArray[np.uint32], ground: Pixels) -> Sight:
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


def _words(glyphs: Sequence[_Glyph], sights: Sequence[Sight]) -> Iterator[LayerWord]:
    start = 0
    for end, last in enumerate(glyphs, 1):
        if end < len(glyphs) and sights[end] == sights[start] and _goes_on(last, glyphs[end]):
            continue
        text, boxes = "".join(one.text for one in glyphs[start:end]), tuple(one.box for one in glyphs[start:end])
        size, style = max(round(last.style.size), 1), last.style
        word = Word(text, boxes, Box.around(boxes), last.baseline, size, style.angle, is_spaced=last.is_spaced)
        yield LayerWord(word, style.font, sights[start])
        start = end


def _goes_on(glyph: _Glyph, following: _Glyph) -> bool:
    one, other, jump = glyph.style, following.style, _JUMP * glyph.style.size
    is_next = glyph.box.left - jump < following.box.left < glyph.box.right + jump
    is_alike = (one.font, one.angle) == (other.font, other.angle)
    return not glyph.is_spaced and is_alike and is_next and abs(following.baseline - glyph.baseline) < jump / 2
