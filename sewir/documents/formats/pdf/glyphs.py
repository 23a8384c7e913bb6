"""Reads the characters of a page's text layer, with their places and styles, into arrays."""

import ctypes
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.documents.formats.pdf.pdfium import Canvas, Handle, addresses, call_each

MOST_GLYPHS = 200_000  # on a page
UNNAMED = "\ufffd"

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

_FAR = 1_000_000  # pixels
_BULLET_FONT = re.compile(r"symbol|dings|dingbats", re.IGNORECASE)
_SUBSET = re.compile(r"^[A-Z]{6}\+")


@dataclass(frozen=True, slots=True)
class Glyphs:
    """A page's characters without white space. `text` and each array have one entry for each."""

    text: str = field(repr=False)
    objects: list[Handle]
    """The text objects that draw them."""
    owners: Integers
    """The index in `objects` of each character's text object."""
    fonts: NDArray[np.object_]
    sizes: Floats
    angles: Integers
    is_drawn: NDArray[np.bool_]
    inks: Integers
    """The box of each character's ink on the page."""
    boxes: Integers
    """Each character's box as if it stood upright, as wide as its advance."""
    baselines: Integers
    is_spaced: NDArray[np.bool_]


class CrowdedPageError(Exception):
    """The error for a page with more than `MOST_GLYPHS` characters."""


def glyphs_of(text_page: pypdfium2.PdfTextPage, canvas: Canvas) -> Glyphs:
    """Read a page's characters, in PDFium's order."""
    if (count := text_page.count_chars()) > MOST_GLYPHS:
        raise CrowdedPageError
    page = ctypes.addressof(text_page.raw.contents)
    text = "".join(chr(min(code, 0x10FFFF)) for code in call_each(raw.FPDFText_GetUnicode, repeat(page), range(count)))
    inked = [index for index, letter in enumerate(text) if not letter.isspace()]
    found = zip(inked, call_each(raw.FPDFText_GetTextObject, repeat(page), inked), strict=True)
    handles = {index: handle for index, handle in found if handle}
    indexes = list(handles)
    unique, firsts, owners = np.unique(np.array([*handles.values()], np.uintp), return_index=True, return_inverse=True)
    objects, leading = unique.tolist(), [indexes[n] for n in firsts.tolist()]

    inks, advances, origins = _places(page, indexes, canvas)
    sizes, angles = _sizes_and_angles(page, leading, canvas)
    turns = np.radians(-angles[owners])
    boxes, advances = _rotated(inks, turns), _rotated(advances, turns)
    boxes[:, 0], boxes[:, 2] = np.minimum(boxes[:, 0], advances[:, 0] + 1), np.maximum(boxes[:, 2], advances[:, 2] - 1)
    baselines = np.rint(_near(origins[0] * np.sin(turns) + origins[1] * np.cos(turns))).astype(np.int64)
    heights = np.maximum(advances[firsts, 3] - advances[firsts, 1], 1)
    # A Type 3 font has a scale of its own.
    sizes = np.where((heights / 3 < sizes) & (sizes < heights * 20), sizes, heights)[owners]

    fonts = _fonts(page, objects, leading)[owners]
    is_drawn = np.array(call_each(raw.FPDFTextObj_GetTextRenderMode, objects)) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    named, is_spaced = _named(page, text, indexes, fonts), _spaced(page, text, indexes, boxes, sizes)
    return Glyphs(
        named, objects, owners, fonts, sizes, angles[owners], is_drawn[owners], inks, boxes, baselines, is_spaced
    )


def _places(page: int, indexes: Sequence[int], canvas: Canvas) -> tuple[Integers, Integers, Floats]:
    """Return the box of each glyph's ink, the box of its advance, and its origin."""
    inks, origins = np.zeros((4, len(indexes))), np.zeros((2, len(indexes)))
    advances = np.zeros((len(indexes), 4), np.float32)
    left, bottom, right, top = map(addresses, inks)
    call_each(raw.FPDFText_GetCharBox, repeat(page), indexes, left, right, bottom, top)
    call_each(raw.FPDFText_GetLooseCharBox, repeat(page), indexes, addresses(advances))
    call_each(raw.FPDFText_GetCharOrigin, repeat(page), indexes, *map(addresses, origins))

    def on_page(sides: Floats) -> Integers:
        return _around(*map(_near, canvas.matrix.on_point(sides[::2], sides[1::2])))

    with np.errstate(all="ignore"):
        return on_page(inks), on_page(advances.T.astype(float)), _near(np.array(canvas.matrix.on_point(*origins)))


def _around(xs: Floats, ys: Floats) -> Integers:
    return np.stack([np.floor(xs.min(0)), np.floor(ys.min(0)), np.ceil(xs.max(0)), np.ceil(ys.max(0))], 1).astype(int)


def _rotated(boxes: Integers, turns: Floats) -> Integers:
    if not turns.any():
        return boxes.copy()
    xs, ys = boxes.T[[[0, 2, 2, 0], [1, 1, 3, 3]], :].astype(float)
    cosines, sines = np.cos(turns), np.sin(turns)
    return _around((xs * cosines - ys * sines).round(3), (xs * sines + ys * cosines).round(3))


def _near(coordinates: Floats) -> Floats:
    """Return the coordinates with one far off the page in place of each that is huge or no number."""
    return np.where(abs(coordinates) < _FAR, coordinates, -_FAR)


def _sizes_and_angles(page: int, indexes: Sequence[int], canvas: Canvas) -> tuple[Floats, Integers]:
    matrices = np.zeros((len(indexes), 6), np.float32)
    call_each(raw.FPDFText_GetMatrix, repeat(page), indexes, addresses(matrices))
    nominal = np.array(call_each(raw.FPDFText_GetFontSize, repeat(page), indexes))
    with np.errstate(all="ignore"):
        a, b, c, d, _, _ = pypdfium2.PdfMatrix(*matrices.T.astype(float)).multiply(canvas.matrix).get()
        angles = np.degrees(np.arctan2(_near(b * nominal), _near(a * nominal)))
        return abs(nominal) * np.hypot(c, d), np.rint(angles).astype(np.int64) % 360


def _fonts(page: int, objects: Sequence[Handle], indexes: Sequence[int]) -> NDArray[np.object_]:
    """Return the name of each object's font. `indexes` has one character of each object."""
    fonts, names = call_each(raw.FPDFTextObj_GetFont, objects), {}
    for font, index in dict(zip(fonts, indexes, strict=True)).items():
        name = ctypes.create_string_buffer(256)
        call_each(raw.FPDFText_GetFontInfo, [page], [index], [name], [len(name)], [None])
        names[font] = _SUBSET.sub("", name.value.decode("latin-1"))
    return np.array([names[font] for font in fonts], object)


def _named(page: int, text: str, indexes: Sequence[int], fonts: NDArray[np.object_]) -> str:
    """Return the characters at `indexes`, with `UNNAMED` for those that the file maps to no real character."""
    odd = {
        letter for letter in set(text) if letter == "\xad" or unicodedata.category(letter) in ("Cc", "Co", "Cn", "Cs")
    }
    letters = [text[index] for index in indexes]
    for n, is_unmapped in enumerate(call_each(raw.FPDFText_HasUnicodeMapError, repeat(page), indexes)):
        if is_unmapped or letters[n] in odd:
            is_hyphen = letters[n] in "\x02\ufffe" and call_each(raw.FPDFText_IsHyphen, [page], [indexes[n]])[0]
            letters[n] = "-" if is_hyphen or letters[n] == "\xad" else "•" if _BULLET_FONT.search(fonts[n]) else UNNAMED
    return "".join(letters)


def _spaced(page: int, text: str, indexes: Sequence[int], boxes: Integers, sizes: Floats) -> NDArray[np.bool_]:
    """Tell for each glyph whether a space follows. PDFium's guesses inside words with spread letters are undone."""
    is_spaced, is_guess = np.zeros((2, len(indexes)), bool)
    if not indexes:
        return is_spaced
    spaces = [index for index in set(range(indexes[0], len(text))).difference(indexes) if text[index] not in "\r\n"]
    before = np.searchsorted(indexes, spaces) - 1
    is_spaced[before] = True
    is_guess[before[np.array(call_each(raw.FPDFText_IsGenerated, repeat(page), spaces)) == 1]] = True
    gaps, sizes = boxes[1:, 0] - boxes[:-1, 2], sizes[1:-1]
    is_evenly_set = (gaps[:-1] > 0.04 * sizes) & (abs(np.diff(gaps)) < 0.06 * sizes)
    for n in np.flatnonzero(is_guess[1:-1] & is_evenly_set).tolist():
        is_spaced[n + 1] = is_spaced[n]
    return is_spaced
