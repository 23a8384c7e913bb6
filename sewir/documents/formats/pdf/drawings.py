"""Finds where a drawn page shows more than rules, borders, flat fills and specks."""

import numpy as np

from sewir.documents.formats.pdf.glyphs import Integers
from sewir.documents.formats.scans.masks import Mask, Pixels, chosen, closed, components, dilated, opened
from sewir.documents.formats.scans.words import Box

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


def drawn_part(page: Pixels) -> Box | None:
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
    drawings = chosen(labels, (not is_arc(box) for box in boxes)) | _bands(level, solid) | _bands(upright.T, solid.T).T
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
