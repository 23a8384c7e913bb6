"""Reads by OCR what a page shows beside its trusted words: a scan, text in a legacy font, or drawings."""

import hashlib
from collections.abc import Sequence
from statistics import median, mode

import numpy as np
from PIL import Image
from pypdfium2 import raw

from sewir.documents.formats.pdf.pdfium import PdfPages
from sewir.documents.formats.pdf.text_layer import Integers, TextLayer, differs
from sewir.documents.formats.scans.ocr import OcrResult, recognize, recognize_part
from sewir.documents.formats.scans.pixels import (
    Mask,
    Pixels,
    closed,
    components,
    dilated,
    mask_of,
    opened,
    select_components,
)
from sewir.documents.formats.scans.tesseract import Tesseract
from sewir.documents.formats.scans.words import Box, Word

_REMEMBERED = 8  # results of OCR
_NEAR, _MARGIN = 48, 192  # pixels round what is drawn

_SQUARE = 64  # pixels
_MOST_CORNERS = 8  # in a square, or along one line of `_BARS` pixels: those of two crossings, or of four rules
_BARS = 320
_MOST_SCATTERED = 500_000  # corners

_CELL = 2  # pixels

# In cells.
_SHORTEST_RULE = 32
_THICKEST_RULE = 8
_THICKEST_DOTS = 3  # the smallest type is taller
_WIDEST_GAP = 12  # between a rule's dots
_CLEARANCE = 16  # between two rules; a barcode's bars are closer
_LARGEST_RADIUS = 40


class GraphicsReader:
    """Runs OCR on what the text layer does not explain. It remembers results, so a running header is read once."""

    def __init__(self, pages: PdfPages, tesseract: Tesseract) -> None:
        self._pages, self._tesseract = pages, tesseract
        self._recent: dict[bytes, OcrResult] = {}

    def read(
        self, index: int, layer: TextLayer, trusted: Sequence[Word], pictures: Sequence[Box], *, is_typeset: bool
    ) -> OcrResult | None:
        """Return what OCR finds outside the `trusted` words and the `pictures`, or None if there are only rules."""
        rest, frame = _without_known(layer, trusted, pictures), Box(0, 0, *layer.picture.shape[::-1])
        if not (drawn := _drawn_part(rest)):
            return None
        near, box = (drawn.grown(margin).within(frame) if is_typeset else frame for margin in (_NEAR, _MARGIN))
        key = _digest(rest, box, is_typeset=is_typeset)
        near_key = key if near == box else _digest(rest, near, is_typeset=is_typeset)
        if not (found := self._recent.pop(near_key, None) or self._recent.pop(key, None)):
            part = self._in_colour(index, box, rest[box.slices], layer.background[box.slices])
            if is_typeset:
                shown = [entry.word for entry in layer.words if entry.visibility == "shown"]
                angle, em = mode(word.angle for word in shown), median(word.size for word in shown)
                typeset = [word.on_page.relative_to(box) for word in trusted]
                found = recognize_part(part, self._tesseract, angle=angle, em=em, typeset=typeset)
                found = found.moved(box.left, box.top)
            else:
                found = recognize(part, self._tesseract)
        # The rules further off, such as a heading's underline, differ from page to page.
        is_text = is_typeset and _is_only_text_in(found, near)
        self._recent = dict([*self._recent.items(), (near_key if is_text else key, found)][-_REMEMBERED:])
        if is_text or not (trusted or pictures):
            return found
        spared = differs(rest[box.slices], layer.picture[box.slices])
        # Light words would be lost without the fill that they stand on.
        places = (word.on_page for word in trusted)
        fills = [
            place.grown(4) for place in places if (layer.picture[place.slices] > layer.background[place.slices]).any()
        ]
        spared |= mask_of((place.relative_to(box) for place in (*pictures, *fills)), spared.shape)
        if found.erasure.regions and all(entry.visibility == "shown" for entry in layer.words):
            spared |= self._text_in(index, box) & mask_of(
                (word.on_page.relative_to(box) for word in trusted), spared.shape
            )
        return found._replace(erasure=found.erasure.sparing(spared))

    def _text_in(self, index: int, box: Box) -> Mask:
        """Return the pixels of the text in a box, also where a stroke runs over it.

        On a page with covered words this could bring one to light, so it is not used there.
        """
        with self._pages.canvas(index) as canvas:
            others = [*canvas.handles(raw.FPDF_PAGEOBJ_PATH), *canvas.handles(raw.FPDF_PAGEOBJ_IMAGE)]
            return canvas.draw(box, without=others) < 128

    def _in_colour(self, index: int, box: Box, rest: Pixels, background: Pixels) -> Image.Image:
        """Return a box of the page in colour if the page has any, since colour tells a stamp from the text under it."""
        with self._pages.canvas(index) as canvas:
            if not canvas.has_colour():
                return Image.fromarray(rest)
            coloured = Image.fromarray(
                canvas.draw(box, in_colour=True, without=canvas.handles(raw.FPDF_PAGEOBJ_TEXT))
            ).convert("RGB")
        coloured.paste(Image.fromarray(rest), mask=Image.fromarray(rest != background))
        return coloured


def _digest(page: Pixels, box: Box, *, is_typeset: bool) -> bytes:
    return hashlib.sha256(repr((box, is_typeset)).encode() + page[box.slices].tobytes()).digest()


def _is_only_text_in(found: OcrResult, box: Box) -> bool:
    """Tell whether OCR read words in a box, and found nothing else."""
    words = [word.on_page for word in (*found.words, *found.doubtful)]
    return not found.erasure.regions and all(word.within(box) == word for word in words)


def _without_known(layer: TextLayer, read: Sequence[Word], pictures: Sequence[Box]) -> Pixels:
    """Return the page without the words that were read, and without the pictures that are not to be read."""
    background, rest = layer.background.copy() if pictures else layer.background, layer.picture.copy()
    for box in pictures:
        background[box.slices] = 255
        rest[box.slices] = np.where(differs(layer.picture[box.slices], layer.background[box.slices]), 0, 255)
    for word in read:
        place = word.on_page.grown(2).slices
        rest[place] = background[place]
    return rest


def _drawn_part(page: Pixels) -> Box | None:
    """Return the box round all that a page has, in any tone, besides level and upright rules, flat fills and specks.

    Writing, drawings and QR codes have many corners close together, and a barcode has many in a line. So have dotted
    rules, narrow columns and rounded corners, which are then told from them by a slower test.
    """
    rows, frame = np.flatnonzero((page[1:] != page[:-1]).any(1)), Box(0, 0, *page.shape[::-1])
    steps = page[rows + 1] - page[rows]
    is_corner = steps[:, 1:] != steps[:, :-1]
    if np.count_nonzero(is_corner) > _MOST_SCATTERED:
        return _around(np.flatnonzero(is_corner.any(0)), rows)
    numbers, xs = np.divmod(np.flatnonzero(is_corner), max(is_corner.shape[1], 1))
    if not (is_dense := _are_dense(xs, ys := rows[numbers], max(page.shape))).any():
        return None
    xs, ys = xs[is_dense], ys[is_dense]
    box = _around(xs, ys).grown(_SHORTEST_RULE * _CELL).within(frame)
    is_drawn = _near_drawings(page[box.slices])[(ys - box.top) // _CELL, (xs - box.left) // _CELL]
    return _around(xs[is_drawn], ys[is_drawn]) if is_drawn.any() else None


def _around(xs: Integers, ys: Integers) -> Box:
    return Box(*map(int, (xs.min(), ys.min(), xs.max(), ys.max())))


def _are_dense(xs: Integers, ys: Integers, side: int) -> Mask:
    """Tell for each corner whether it has too many others in its square, its row or its column."""
    squares, step = ys // _SQUARE * (side // _SQUARE + 1) + xs // _SQUARE, 2 * side + _BARS
    is_dense = np.bincount(squares)[squares] > _MOST_CORNERS
    for places in (ys * step + xs, xs * step + ys):
        order = np.argsort(places)
        is_close = places[order[_MOST_CORNERS:]] - places[order[:-_MOST_CORNERS]] < _BARS
        is_dense[order[_MOST_CORNERS:][is_close]] = is_dense[order[:-_MOST_CORNERS][is_close]] = True
    return np.asarray(is_dense)


def _near_drawings(part: Pixels) -> Mask:
    """Return the cells near anything but thin rules that stand clear of each other, and arcs that join their ends."""
    edges = _edges(part)
    level, upright = _level_lines(edges), _level_lines(edges.T).T
    labels, boxes = components(closed(edges & ~dilated(level | upright, 1, 1), _THICKEST_DOTS, _THICKEST_DOTS))

    def is_arc(box: Box) -> bool:
        across, down = level[box.grown(2).slices], upright[box.grown(2).slices]
        are_apart = across.any() and down.any() and not (across & down).any()
        return max(box.width, box.height) <= _LARGEST_RADIUS and bool(are_apart)

    solid = edges | dilated(level, 2, 2) & dilated(upright, 2, 2)
    drawings = (
        select_components(labels, (not is_arc(box) for box in boxes))
        | _bands(level, solid)
        | _bands(upright.T, solid.T).T
    )
    return dilated(drawings, _CLEARANCE, _CLEARANCE)


def _edges(part: Pixels) -> Mask:
    """Return the cells in which the tone changes."""
    tones = np.pad(part, [(0, 1 + -side % _CELL) for side in part.shape], "edge")
    edges = (tones[:-1, :-1] != tones[1:, :-1]) | (tones[:-1, :-1] != tones[:-1, 1:])
    edges = edges[::_CELL] | edges[1::_CELL]
    return np.asarray(edges[:, ::_CELL] | edges[:, 1::_CELL])


def _level_lines(edges: Mask) -> Mask:
    """Return the long rows of cells, solid or dotted."""
    return opened(closed(edges, 0, _WIDEST_GAP), 0, _SHORTEST_RULE)


def _bands(lines: Mask, solid: Mask) -> Mask:
    """Return where level lines are too thick or too close to be rules, as a barcode's and those of writing are."""
    bands = closed(lines, _CLEARANCE, 0)
    is_thick = np.logical_and.reduce([np.roll(bands, step, 0) for step in range(_THICKEST_DOTS + 1)])
    return np.asarray(opened(bands, _THICKEST_RULE, 0) | (is_thick & lines & ~solid))
