"""A page's text layer as words, and which of them a reader really sees."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.documents.formats.pdf.glyphs import Floats, Glyphs, Integers, glyphs_of
from sewir.documents.formats.pdf.pdfium import Canvas, call_each, fills_of
from sewir.documents.formats.scans.pixels import Pixels
from sewir.documents.formats.scans.words import Box, Word

FAINT = 24  # grey levels

Sight = Literal["shown", "covered", "hidden"]

_DARK = 90
_JUMP = 0.5  # ems
_ROW_STEP = 3
_SPILL = 2  # pixels of a glyph's ink that may lie outside its box
_MOST_SPANS = 1_000_000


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
    is_shown = glyphs.is_drawn & _stand_clear(glyphs, picture, ground)
    doubtful = {n: Box._make(glyphs.inks[n].tolist()) for n in np.flatnonzero(glyphs.is_drawn & ~is_shown).tolist()}
    if doubtful := {n: box for n, box in doubtful.items() if box.within(canvas.frame).area}:
        part = Box.around(doubtful.values()).within(canvas.frame)
        ink, owners = differs(picture[part.slices], ground[part.slices]), _owners(canvas, glyphs, part)
        colours, extents = _colour(glyphs.owners), np.full((2, len(is_shown)), -np.inf)
        for n, box in doubtful.items():
            place = box.relative_to(part).slices
            extents[:, n] = _own_extent(ink[place], owners[place], int(colours[n]))
        is_shown |= _fills(extents, glyphs.inks.T)
    sights: list[Sight] = ["shown"] * len(is_shown)
    for n in np.flatnonzero(~is_shown).tolist():
        is_dark = ground[Box._make(glyphs.inks[n].tolist()).slices] < _DARK
        sights[n] = "covered" if np.count_nonzero(is_dark) > 0.8 * is_dark.size else "hidden"
    return sights


def _own_extent(ink: NDArray[np.bool_], owners: NDArray[np.uint32], colour: int) -> tuple[float, float]:
    """The width and height of the ink in a glyph's box that is not another text object's."""
    rows, columns = ink.nonzero()
    colours = owners[rows, columns] & 0xFFFFFF
    if (is_other := colours != colour).any():
        is_own = ~is_other | (colours != _colour(colours.astype(np.int64)))
        rows, columns = rows[is_own], columns[is_own]
    return (columns.max() - columns.min(), rows[-1] - rows[0]) if len(rows) else (-np.inf, -np.inf)


def _stand_clear(glyphs: Glyphs, picture: Pixels, ground: Pixels) -> NDArray[np.bool_]:
    """Which glyphs fill their boxes with ink that no other text object can have drawn.

    It settles nearly all of a page at once, by cutting each box into spans on some of the page's rows. The rows are
    laid end to end, so that a place is one number.
    """
    boxes, ink = glyphs.inks, differs(picture[::_ROW_STEP], ground[::_ROW_STEP])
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
    own = np.flatnonzero((firsts <= lasts) & (boxes[glyph, 1] <= ys) & (ys < boxes[glyph, 3]))
    glyph, xs = glyph[own], inked[[firsts[own], lasts[own]]] - rows[own] * width

    lowest, highest = np.full((2, len(boxes)), ink.size), np.zeros((2, len(boxes)), int)
    for axis, (low, high) in enumerate([xs, [ys[own]] * 2]):
        np.minimum.at(lowest[axis], glyph, low)
        np.maximum.at(highest[axis], glyph, high)
    is_clear[glyph] = True
    return is_clear & _fills(highest - lowest, boxes.T)


def _fills(extents: Integers | Floats, boxes: Integers) -> NDArray[np.bool_]:
    """Whether ink of some width and height shows the letter in a box. A tip that sticks out from a cover does not."""
    return np.asarray((extents + 4 > (boxes[2:] - boxes[:2]) / 2).all(0))


def _owners(canvas: Canvas, glyphs: Glyphs, part: Box) -> NDArray[np.uint32]:
    """Part of the page with each text object in its own colour, which tells text from other text printed over it."""
    alphas = fills_of(glyphs.objects)[3].tolist()
    colours = _colour(np.arange(len(glyphs.objects)))
    bands = [(colours >> shift & 0xFF).tolist() for shift in (0, 8, 16)]
    for set_colour in (raw.FPDFPageObj_SetFillColor, raw.FPDFPageObj_SetStrokeColor):
        call_each(set_colour, glyphs.objects, *bands, alphas)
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
    boxes, spans = glyphs.boxes, pairwise([*starts.tolist(), len(sights)])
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
