"""Reads a page's text layer as glyphs and words, and finds out which of them a reader really sees."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Literal, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.documents.formats.pdf.pdfium import Canvas, Handle, addresses, call_each, fills_of
from sewir.documents.formats.scans.pixels import Pixels
from sewir.documents.formats.scans.words import Box, Word

MOST_GLYPHS = 200_000  # on a page
UNNAMED = "\ufffd"

Integers = NDArray[np.int64]
_Floats = NDArray[np.float64]

_FAR = 1_000_000  # pixels
_BULLET_FONT = re.compile(r"symbol|dings|dingbats", re.IGNORECASE)
_SUBSET = re.compile(r"^[A-Z]{6}\+")

FAINT = 24  # grey levels

Visibility = Literal["shown", "covered", "hidden"]

_DARK = 90
_JUMP = 0.5  # ems
_ROW_STEP = 3
_SPILL = 2  # pixels of a glyph's ink that may lie outside its box
_MOST_SPANS = 1_000_000


@dataclass(frozen=True, slots=True)
class _Glyphs:
    """A page's characters without white space. `text` and each array have one entry for each."""

    text: str = field(repr=False)
    objects: list[Handle]
    """The text objects that draw them."""
    owners: Integers
    """The index in `objects` of each character's text object."""
    fonts: NDArray[np.object_]
    sizes: _Floats
    angles: Integers
    is_drawn: NDArray[np.bool_]
    inks: Integers
    """The box of each character's ink on the page."""
    boxes: Integers
    """Each character's box as if it stood upright, as wide as its advance."""
    baselines: Integers
    is_spaced: NDArray[np.bool_]


class TooManyGlyphsError(Exception):
    """The error for a page with more than `MOST_GLYPHS` characters."""


def _glyphs_of(text_page: pypdfium2.PdfTextPage, canvas: Canvas) -> _Glyphs:
    """Read a page's characters, in PDFium's order."""
    if (count := text_page.count_chars()) > MOST_GLYPHS:
        raise TooManyGlyphsError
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
    return _Glyphs(
        named, objects, owners, fonts, sizes, angles[owners], is_drawn[owners], inks, boxes, baselines, is_spaced
    )


def _places(page: int, indexes: Sequence[int], canvas: Canvas) -> tuple[Integers, Integers, _Floats]:
    """Return the box of each glyph's ink, the box of its advance, and its origin."""
    inks, origins = np.zeros((4, len(indexes))), np.zeros((2, len(indexes)))
    advances = np.zeros((len(indexes), 4), np.float32)
    left, bottom, right, top = map(addresses, inks)
    call_each(raw.FPDFText_GetCharBox, repeat(page), indexes, left, right, bottom, top)
    call_each(raw.FPDFText_GetLooseCharBox, repeat(page), indexes, addresses(advances))
    call_each(raw.FPDFText_GetCharOrigin, repeat(page), indexes, *map(addresses, origins))

    def on_page(sides: _Floats) -> Integers:
        return _around(*map(_near, canvas.matrix.on_point(sides[::2], sides[1::2])))

    with np.errstate(all="ignore"):
        return on_page(inks), on_page(advances.T.astype(float)), _near(np.array(canvas.matrix.on_point(*origins)))


def _around(xs: _Floats, ys: _Floats) -> Integers:
    return np.stack([np.floor(xs.min(0)), np.floor(ys.min(0)), np.ceil(xs.max(0)), np.ceil(ys.max(0))], 1).astype(int)


def _rotated(boxes: Integers, turns: _Floats) -> Integers:
    if not turns.any():
        return boxes.copy()
    xs, ys = boxes.T[[[0, 2, 2, 0], [1, 1, 3, 3]], :].astype(float)
    cosines, sines = np.cos(turns), np.sin(turns)
    return _around((xs * cosines - ys * sines).round(3), (xs * sines + ys * cosines).round(3))


def _near(coordinates: _Floats) -> _Floats:
    """Return the coordinates with one far off the page in place of each that is huge or no number."""
    return np.where(abs(coordinates) < _FAR, coordinates, -_FAR)


def _sizes_and_angles(page: int, indexes: Sequence[int], canvas: Canvas) -> tuple[_Floats, Integers]:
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


def _spaced(page: int, text: str, indexes: Sequence[int], boxes: Integers, sizes: _Floats) -> NDArray[np.bool_]:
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


class LayerWord(NamedTuple):
    """A word of the text layer, with its font's name and whether it is shown, under a dark box, or otherwise hidden."""

    word: Word
    font: str
    visibility: Visibility


class TextLayer(NamedTuple):
    """The words of a page, with the page drawn in grey."""

    words: list[LayerWord]
    picture: Pixels
    background: Pixels
    """The picture without its text."""


def layer_of(canvas: Canvas) -> TextLayer:
    """Read a page's words, and draw it with and without them. It may leave the page's text in false colours."""
    with closing(canvas.page.get_textpage()) as page:
        glyphs = _glyphs_of(page, canvas)
    picture, texts = canvas.draw(), canvas.handles(raw.FPDF_PAGEOBJ_TEXT)
    background = canvas.draw(without=texts) if texts else picture
    return TextLayer(list(_words(glyphs, _visibilities(canvas, glyphs, picture, background))), picture, background)


def differs(first: Pixels, other: Pixels) -> NDArray[np.bool_]:
    """Return where two grey pictures differ enough to be seen."""
    distance = np.maximum(first, other)
    distance -= np.minimum(first, other)
    return np.asarray(distance > FAINT)


def _visibilities(canvas: Canvas, glyphs: _Glyphs, picture: Pixels, background: Pixels) -> list[Visibility]:
    """Return each glyph's visibility, by comparing the page with and without its text."""
    is_shown = glyphs.is_drawn & _plainly_visible(glyphs, picture, background)
    doubtful = {n: Box._make(glyphs.inks[n].tolist()) for n in np.flatnonzero(glyphs.is_drawn & ~is_shown).tolist()}
    if doubtful := {n: box for n, box in doubtful.items() if box.within(canvas.frame).area}:
        part = Box.around(doubtful.values()).within(canvas.frame)
        ink, owners = differs(picture[part.slices], background[part.slices]), _owners(canvas, glyphs, part)
        colours, extents = _colour(glyphs.owners), np.full((2, len(is_shown)), -np.inf)
        for n, box in doubtful.items():
            place = box.relative_to(part).slices
            extents[:, n] = _own_extent(ink[place], owners[place], int(colours[n]))
        is_shown |= _fills(extents, glyphs.inks.T)
    visibilities: list[Visibility] = ["shown"] * len(is_shown)
    for n in np.flatnonzero(~is_shown).tolist():
        is_dark = background[Box._make(glyphs.inks[n].tolist()).slices] < _DARK
        visibilities[n] = "covered" if np.count_nonzero(is_dark) > 0.8 * is_dark.size else "hidden"
    return visibilities


def _own_extent(ink: NDArray[np.bool_], owners: NDArray[np.uint32], colour: int) -> tuple[float, float]:
    """Return the width and height of the ink in a glyph's box that is not another text object's."""
    rows, columns = ink.nonzero()
    colours = owners[rows, columns] & 0xFFFFFF
    if (is_other := colours != colour).any():
        is_own = ~is_other | (colours != _colour(colours.astype(np.int64)))
        rows, columns = rows[is_own], columns[is_own]
    return (columns.max() - columns.min(), rows[-1] - rows[0]) if len(rows) else (-np.inf, -np.inf)


def _plainly_visible(glyphs: _Glyphs, picture: Pixels, background: Pixels) -> NDArray[np.bool_]:
    """Tell for each glyph whether it fills its box with ink that no other text object can have drawn.

    This settles nearly all of a page at once, by cutting each box into spans on some of the page's rows. The rows are
    laid end to end, so that a place is one number.
    """
    boxes, ink = glyphs.inks, differs(picture[::_ROW_STEP], background[::_ROW_STEP])
    (height, width), inked, is_clear = ink.shape, np.flatnonzero(ink), np.zeros(len(boxes), bool)
    grown = boxes + np.array([-_SPILL, -_SPILL, _SPILL, _SPILL])
    tops, bottoms = np.clip(-(-grown.T[1::2] // _ROW_STEP), 0, height)
    if not len(inked) or not 0 < (counts := bottoms - tops).sum() <= _MOST_SPANS:
        return is_clear
    glyph = np.repeat(np.arange(len(boxes)), counts)
    rows = np.arange(len(glyph)) - (np.cumsum(counts) - bottoms)[glyph]
    lefts, rights = np.clip(grown.T[::2], 0, width)[:, glyph] + rows * width
    order = np.argsort(lefts, kind="stable")
    glyph, rows, lefts = glyph[order], rows[order], np.append(lefts[order], ink.size)
    reached = np.append(0, np.maximum.accumulate(rights[order]))
    gaps = np.flatnonzero(reached < lefts)
    if (np.searchsorted(inked, reached[gaps]) < np.searchsorted(inked, lefts[gaps])).any():
        return is_clear  # some ink is in no box, as a thick outline's is, so any ink may be another glyph's

    # Each span keeps what lies between the spans of other objects.
    changes = np.flatnonzero(np.diff(glyphs.owners[glyph], prepend=-1, append=-1))
    before, after = np.repeat([reached[changes[:-1]], lefts[changes[1:]]], np.diff(changes), 1)
    starts, ends = boxes.T[::2].clip(0, width)[:, glyph] + rows * width
    firsts, lasts = (
        np.searchsorted(inked, np.maximum(starts, before)),
        np.searchsorted(inked, np.minimum(ends, after)) - 1,
    )
    ys = rows * _ROW_STEP
    with_ink = np.flatnonzero((firsts <= lasts) & (boxes[glyph, 1] <= ys) & (ys < boxes[glyph, 3]))
    glyph, xs = glyph[with_ink], inked[[firsts[with_ink], lasts[with_ink]]] - rows[with_ink] * width

    lowest, highest = np.full((2, len(boxes)), ink.size), np.zeros((2, len(boxes)), int)
    for axis, (low, high) in enumerate([xs, [ys[with_ink]] * 2]):
        np.minimum.at(lowest[axis], glyph, low)
        np.maximum.at(highest[axis], glyph, high)
    is_clear[glyph] = True
    return is_clear & _fills(highest - lowest, boxes.T)


def _fills(extents: Integers | _Floats, boxes: Integers) -> NDArray[np.bool_]:
    """Tell whether ink of some width and height shows the letter in a box. A tip beside a cover does not."""
    return np.asarray((extents + 4 > (boxes[2:] - boxes[:2]) / 2).all(0))


def _owners(canvas: Canvas, glyphs: _Glyphs, part: Box) -> NDArray[np.uint32]:
    """Draw part of the page with each text object in its own colour, to tell text from other text printed over it."""
    alphas = fills_of(glyphs.objects)[3].tolist()
    colours = _colour(np.arange(len(glyphs.objects)))
    bands = [(colours >> shift & 0xFF).tolist() for shift in (0, 8, 16)]
    for set_colour in (raw.FPDFPageObj_SetFillColor, raw.FPDFPageObj_SetStrokeColor):
        call_each(set_colour, glyphs.objects, *bands, alphas)
    return canvas.draw(part, in_colour=True, is_smooth=False).view("<u4")[..., 0]


def _colour(numbers: Integers) -> Integers:
    """Return a colour for each number. Its last byte is a checksum, so a blend with a highlight is no object's."""
    numbers = numbers & 0xFFFF
    return numbers | (1 + numbers * 89 % 251) << 16


def _words(glyphs: _Glyphs, visibilities: Sequence[Visibility]) -> Iterator[LayerWord]:
    if not visibilities:
        return
    starts = np.append(0, 1 + np.flatnonzero(~_continues_word(glyphs, np.array(visibilities, object))))
    lasts = np.append(starts[1:], len(visibilities)) - 1
    wholes = np.hstack(
        [np.minimum.reduceat(glyphs.boxes[:, :2], starts), np.maximum.reduceat(glyphs.boxes[:, 2:], starts)]
    )
    sizes = np.maximum(np.rint(glyphs.sizes), 1).astype(int)
    facts = (
        array[lasts].tolist() for array in (glyphs.baselines, sizes, glyphs.angles, glyphs.is_spaced, glyphs.fonts)
    )
    boxes, spans = glyphs.boxes, pairwise([*starts.tolist(), len(visibilities)])
    for (start, end), box, baseline, size, angle, is_spaced, font in zip(spans, wholes.tolist(), *facts, strict=True):
        word = Word(
            glyphs.text[start:end], boxes[start:end], Box._make(box), baseline, size, angle, is_spaced=is_spaced
        )
        yield LayerWord(word, font, visibilities[start])


def _continues_word(glyphs: _Glyphs, visibilities: NDArray[np.object_]) -> NDArray[np.bool_]:
    """Tell for each glyph but the last whether more of its word follows."""
    (lefts, _, rights, _), jumps = glyphs.boxes.T, _JUMP * glyphs.sizes[:-1]
    is_next = (lefts[:-1] - jumps < lefts[1:]) & (lefts[1:] < rights[:-1] + jumps)
    is_alike = np.all([array[1:] == array[:-1] for array in (visibilities, glyphs.fonts, glyphs.angles)], 0)
    return np.asarray(~glyphs.is_spaced[:-1] & is_alike & is_next & (abs(np.diff(glyphs.baselines)) < jumps / 2))
