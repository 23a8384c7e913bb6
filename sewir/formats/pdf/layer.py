"""A page's text layer as words, and which of them a reader really sees."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.formats.pdf.glyphs import Glyphs, Integers, glyphs_of
from sewir.formats.pdf.pdfium import Canvas, Pixels, addresses, call_each
from sewir.formats.scans.words import Box, Word

FAINT = 24  # grey levels

Sight = Literal["shown", "covered", "hidden"]

_DARK = 90
_JUMP = 0.5  # ems
_ROW_STEP = 2
_SPILL = 2  # pixels of a glyph's ink that may lie outside its box
_MOST_ROWS = 1_000_000  # of all glyphs together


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
    """Read a page's words, and draw it with and without them. It may leave the page's text in false colours."""
    with closing(canvas.page.get_textpage()) as page:
        glyphs = glyphs_of(page, canvas)
    picture, texts = canvas.draw(), canvas.handles(raw.FPDF_PAGEOBJ_TEXT)
    ground = canvas.draw(without=texts) if texts else picture
    return Layer(list(_words(glyphs, _sights(canvas, glyphs, picture, ground))), picture, ground)


def differs(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    """Where two grey pictures differ enough to be seen."""
    distance = np.maximum(one, other)
    distance -= np.minimum(one, other)
    return np.asarray(distance > FAINT)


def _sights(canvas: Canvas, glyphs: Glyphs, picture: Pixels, ground: Pixels) -> list[Sight]:
    sights: list[Sight] = ["shown"] * len(glyphs.text)
    doubtful = np.flatnonzero(~(glyphs.is_drawn & _stand_clear(glyphs.inks, picture, ground))).tolist()
    boxes = {n: Box._make(glyphs.inks[n].tolist()) for n in doubtful}
    inked = [
        n for n, box in boxes.items() if glyphs.is_drawn[n] and differs(picture[box.slices], ground[box.slices]).any()
    ]
    for n, box in boxes.items():
        is_dark = ground[box.slices] < _DARK
        sights[n] = "covered" if np.count_nonzero(is_dark) > 0.8 * is_dark.size else "hidden"
    if inked:
        part = Box.around(boxes[n] for n in inked).within(canvas.frame)
        owners = _owners(canvas, glyphs, part)
        for n in inked:
            box = boxes[n]
            colours = owners[box.relative_to(part).slices].astype(np.int64) & 0xFFFFFF
            is_own = (colours == _colour(glyphs.owners[n])) | (colours != _colour(colours))
            rows, columns = np.nonzero(is_own & differs(picture[box.slices], ground[box.slices]))
            if len(rows) and _fills(np.array([np.ptp(columns), np.ptp(rows)]), glyphs.inks[n]):
                sights[n] = "shown"
    return sights


def _stand_clear(boxes: Integers, picture: Pixels, ground: Pixels) -> NDArray[np.bool_]:
    """Which glyphs fill their boxes with ink that is near no other glyph, and so can only be their own.

    It settles nearly all of a page at once, by cutting each box into spans on some of the page's rows.
    """
    ink, is_clear = differs(picture[::_ROW_STEP], ground[::_ROW_STEP]), np.zeros(len(boxes), bool)
    height, width = ink.shape
    grown = boxes + np.array([-_SPILL, -_SPILL, _SPILL, _SPILL])
    tops, bottoms = np.clip(-(-grown.T[1::2] // _ROW_STEP), 0, height)
    counts, inked = bottoms - tops, np.flatnonzero(ink)
    if not len(inked) or not 0 < counts.sum() <= _MOST_ROWS:
        return is_clear
    glyph = np.repeat(np.arange(len(boxes)), counts)
    rows = np.arange(len(glyph)) - (np.cumsum(counts) - bottoms)[glyph]
    lefts, rights = np.clip(grown.T[::2], 0, width)[:, glyph] + rows * width
    order = np.argsort(lefts, kind="stable")
    glyph, rows, lefts, rights = glyph[order], rows[order], lefts[order], rights[order]
    left, top, right, bottom = boxes.T[:, glyph]
    starts = np.maximum(rows * width + left.clip(0, width), np.append(0, np.maximum.accumulate(rights[:-1])))
    ends = np.minimum(rows * width + right.clip(0, width), np.append(lefts[1:], ink.size))
    firsts, lasts = np.searchsorted(inked, starts), np.searchsorted(inked, ends) - 1
    own = np.flatnonzero((firsts <= lasts) & (top <= rows * _ROW_STEP) & (rows * _ROW_STEP < bottom))
    glyph, rows = glyph[own], rows[own]
    lowest, highest = np.full((2, len(boxes)), ink.size), np.full((2, len(boxes)), -ink.size)
    for axis, (low, high) in enumerate([inked[[firsts[own], lasts[own]]] - rows * width, [rows * _ROW_STEP] * 2]):
        np.minimum.at(lowest[axis], glyph, low)
        np.maximum.at(highest[axis], glyph, high)
    is_clear[glyph] = True
    return is_clear & _fills(highest - lowest, boxes.T)


def _fills(extents: Integers, boxes: Integers) -> NDArray[np.bool_]:
    """Whether ink of some width and height shows the letter in a box. A tip that sticks out from a cover does not."""
    return np.asarray((extents + 4 > (boxes[2:] - boxes[:2]) / 2).all(0))


def _owners(canvas: Canvas, glyphs: Glyphs, part: Box) -> NDArray[np.uint32]:
    """Part of the page with each text object in its own colour, which tells text from other text printed over it."""
    fills = np.zeros((4, len(glyphs.objects)), np.uintc)
    call_each(raw.FPDFPageObj_GetFillColor, glyphs.objects, *map(addresses, fills))
    colours = _colour(np.arange(len(glyphs.objects)))
    bands = [(colours >> shift & 0xFF).tolist() for shift in (0, 8, 16)]
    for set_colour in (raw.FPDFPageObj_SetFillColor, raw.FPDFPageObj_SetStrokeColor):
        call_each(set_colour, glyphs.objects, *bands, fills[3].tolist())
    return canvas.draw(part, in_colour=True, is_smooth=False).view("<u4")[..., 0]


def _colour(numbers: Integers) -> Integers:
    """The last byte is a checksum, so that a colour blended with a highlight is nobody's."""
    numbers = numbers & 0xFFFF
    return numbers | (1 + numbers * 89 % 251) << 16


def _words(glyphs: Glyphs, sights: Sequence[Sight]) -> Iterator[LayerWord]:
    if not sights:
        return
    starts = np.append(0, 1 + np.flatnonzero(~_go_on(glyphs, np.array(sights, object))))
    lasts = np.append(starts[1:], len(sights)) - 1
    wholes = np.hstack(
        [np.minimum.reduceat(glyphs.boxes[:, :2], starts), np.maximum.reduceat(glyphs.boxes[:, 2:], starts)]
    )
    sizes = np.maximum(np.rint(glyphs.sizes), 1).astype(int)
    facts = (one[lasts].tolist() for one in (glyphs.baselines, sizes, glyphs.angles, glyphs.is_spaced, glyphs.fonts))
    boxes, spans = tuple(map(Box._make, glyphs.boxes.tolist())), pairwise([*starts.tolist(), len(sights)])
    for (start, end), box, baseline, size, angle, is_spaced, font in zip(spans, wholes.tolist(), *facts, strict=True):
        word = Word(
            glyphs.text[start:end], boxes[start:end], Box._make(box), baseline, size, angle, is_spaced=is_spaced
        )
        yield LayerWord(word, font, sights[start])


def _go_on(glyphs: Glyphs, sights: NDArray[np.object_]) -> NDArray[np.bool_]:
    """Whether each glyph but the last is followed by more of its word."""
    (lefts, _, rights, _), jumps = glyphs.boxes.T, _JUMP * glyphs.sizes[:-1]
    is_next = (lefts[:-1] - jumps < lefts[1:]) & (lefts[1:] < rights[:-1] + jumps)
    is_alike = np.all([one[1:] == one[:-1] for one in (sights, glyphs.fonts, glyphs.angles)], 0)
    return np.asarray(~glyphs.is_spaced[:-1] & is_alike & is_next & (abs(np.diff(glyphs.baselines)) < jumps / 2))
