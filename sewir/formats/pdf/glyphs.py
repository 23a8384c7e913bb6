"""The characters of a page's text layer, each with its place and style."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from sewir.formats.pdf.pdfium import Canvas, Handle
from sewir.formats.scans.words import Box, turned

MOST_GLYPHS = 200_000  # on a page
UNNAMED = "\ufffd"


_FAR = 1_000_000  # pixels
_BULLET_FONT = re.compile(r"symbol|dings|dingbats", re.IGNORECASE)
_SUBSET = re.compile(r"^[A-Z]{6}\+")


@dataclass(frozen=True, slots=True)
class Style:
    """What the glyphs of one text object share."""

    handle: Handle
    number: int
    font: str
    size: float
    angle: float
    is_drawn: bool


@dataclass(slots=True)
class Glyph:
    text: str = field(repr=False)
    style: Style
    ink: Box
    box: Box
    """Upright, and as wide as the glyph's advance."""
    baseline: int
    is_spaced: bool = False


class CrowdedPageError(Exception):
    pass


def glyphs_of(page: pypdfium2.PdfTextPage, canvas: Canvas) -> list[Glyph]:
    if (count := page.count_chars()) > MOST_GLYPHS:
        raise CrowdedPageError
    glyphs: list[Glyph] = []
    guesses: list[int] = []
    styles: dict[int, Style] = {}
    text_page, advance = page.raw, raw.FS_RECTF()
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    for index in range(count):
        text = chr(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF))
        handle = raw.FPDFText_GetTextObject(text_page, index)
        if text.isspace() or not handle:
            if glyphs and text not in "\r\n":
                glyphs[-1].is_spaced = True
                guesses += [len(glyphs) - 1] * (raw.FPDFText_IsGenerated(text_page, index) == 1)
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
        glyphs.append(Glyph(_named(text_page, index, text, style), style, ink, box, round(baseline)))
    for n in guesses:
        glyphs[n].is_spaced = not (0 < n < len(glyphs) - 1 and _are_evenly_set(*glyphs[n - 1 : n + 2]))
    return glyphs


def _are_evenly_set(first: Glyph, second: Glyph, third: Glyph) -> bool:
    """PDFium guesses at spaces, and finds some inside words whose letters are spread."""
    usual, gap = second.box.left - first.box.right, third.box.left - second.box.right
    return not first.is_spaced and usual > 0.04 * second.style.size and abs(gap - usual) < 0.06 * second.style.size


def _box(canvas: Canvas, *sides: float) -> Box:
    (x1, y1), (x2, y2) = canvas.matrix.on_point(*sides[:2]), canvas.matrix.on_point(*sides[2:])
    (left, right), (top, bottom) = sorted((_near(x1), _near(x2))), sorted((_near(y1), _near(y2)))
    return Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))


def _near(coordinate: float) -> float:
    return coordinate if abs(coordinate) < _FAR else -_FAR


def _style(page: Handle, index: int, canvas: Canvas, number: int, loose: Box) -> Style:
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
    return Style(handle, number, font, size if height / 3 < size < height * 20 else height, angle, is_drawn)


def _named(page: Handle, index: int, text: str, style: Style) -> str:
    if text in "\x02\xad\ufffe" and (text == "\xad" or raw.FPDFText_IsHyphen(page, index)):
        return "-"
    if unicodedata.category(text) in ("Cc", "Co", "Cn", "Cs") or raw.FPDFText_HasUnicodeMapError(page, index):
        return "•" if _BULLET_FONT.search(style.font) else UNNAMED
    return text
