"""Finds the rules, borders and plain bars of an upright page. They tell nothing about anyone."""

from collections.abc import Sequence

import numpy as np

from sewir.documents.formats.scans.pixels import (
    Mask,
    Pixels,
    closed,
    components,
    dilated,
    eroded,
    mask_of,
    opened,
    select_components,
)
from sewir.documents.formats.scans.words import Box

# In ems.
_SHORTEST = 2.4  # longer than any stroke of a letter
_LONG = 12
_HAIRLINE, _THICKEST = 0.25, 0.8

_SLOPE, _TILTED_SLOPE, _LONG_SLOPE = 0.025, 0.06, 0.1
_STAMP_SLOPE = 0.01  # a coloured line that slopes more is a stamp's or a pen's
_CROWDED = 0.24  # the share of dark ink around a bar of a barcode


def rules_in(ink: Mask, dark: Mask, coloured: Mask, contrast: Pixels, em: float, *, is_tilted: bool) -> Mask:
    """Return the thin straight lines in `ink`, which may slope on a page that was photographed at an angle.

    `dark` has the dark ink that belongs to no word.
    """
    thin = ink & ~dilated(opened(ink, _THICKEST * em, _THICKEST * em), 2, 2)
    layers, slope = (ink, thin, dark, coloured), _TILTED_SLOPE if is_tilted else _SLOPE
    level, upright = _lines(layers, contrast, slope, em), _lines([layer.T for layer in layers], contrast.T, slope, em).T
    links = _links(thin.T, level.T, em).T | _links(thin, upright, em)
    return level | upright | links | _dotted_lines(ink & (contrast > dilated(contrast, 2, 2) // 2), em)


def bars_in(ink: Mask, contrast: Pixels, em: float) -> Mask:
    """Return the rectangles of one tone that stand alone, such as a black box over a name or a rounded badge."""
    labels, boxes = components(opened(ink, 5, 5))

    def is_bar(number: int, box: Box) -> bool:
        if box.height < _THICKEST * em or box.width < em or (pixels := labels[box.slices] == number).mean() < 0.88:
            return False
        around, tones = box.grown(round(em / 2)), contrast[box.slices][eroded(np.pad(pixels, 1), 4, 4)[1:-1, 1:-1]]
        is_alone = ink[around.slices].sum() - pixels.sum() < 0.15 * (around.area - box.area)
        return bool(is_alone and len(tones) and (abs(tones - np.median(tones)) > 20).mean() < 0.01)

    return select_components(labels, (is_bar(number, box) for number, box in enumerate(boxes, 1)))


def border_in(ink: Mask, em: float) -> Mask:
    """Return the page's ornamental frame, if it has one: an unbroken band of one width along its four sides."""
    (height, width), solid = ink.shape, closed(ink, em / 2, em / 2)
    rows, columns = solid.mean(1) > 0.6, solid.mean(0) > 0.6
    ys, xs = np.flatnonzero(rows), np.flatnonzero(columns)
    if not len(ys) or not len(xs) or np.ptp(ys) < 0.6 * height or np.ptp(xs) < 0.6 * width:
        return np.zeros_like(ink)
    outer, widest = Box(int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1), min(width, height) // 12
    inwards = rows[outer.top :], rows[outer.bottom - 1 :: -1], columns[outer.left :], columns[outer.right - 1 :: -1]
    band = min(int(np.append(closed(side[None], 0, em / 2), False).argmin()) for side in inwards)
    if not _THICKEST * em < band < widest:
        return np.zeros_like(ink)
    return mask_of([outer.grown(round(em / 3))], ink.shape) & ~mask_of([outer.grown(-band - round(em / 3))], ink.shape)


def _lines(layers: Sequence[Mask], contrast: Pixels, slope: float, em: float) -> Mask:
    """Return the level rules. `layers` has the ink, its thin part, the dark ink and the coloured ink."""
    ink, thin, dark, coloured = layers
    runs = opened(dilated(thin, 1, 1), 0, _SHORTEST * em) & thin
    labels, boxes = components(dilated(runs, 1, 2))
    attached = ink & ~dilated(runs, 2, 0)

    def is_rule(number: int, box: Box) -> bool:
        box = box.grown(3)
        pixels = (labels[box.slices] == number) & runs[box.slices]
        reach = round(min(max(box.width / 3, 1.5 * em), 4 * em))
        sides = box._replace(top=box.top - reach), box._replace(bottom=box.bottom + reach)
        least, most = sorted(dark[side.slices].mean() for side in sides)
        # The feet of a word's letters form a line too, but one with strokes standing on it.
        touched = (attached[box.slices] & dilated(pixels, 4, 0)).any(0).mean()
        is_long = box.width > _LONG * em
        if touched > (0.6 if is_long else 0.33) or ((least + most) / 2 if is_long else most * 0.8) > _CROWDED:
            return False
        steepest = _STAMP_SLOPE if coloured[box.slices][pixels].mean() > 0.5 else slope
        return _is_line(pixels * contrast[box.slices], steepest, em)

    return runs & select_components(labels, (is_rule(number, box) for number, box in enumerate(boxes, 1)))


def _is_line(tones: Pixels, steepest: float, em: float) -> bool:
    """Tell whether ink is straight, unlike a signature's last stroke, and even, unlike a blurred line of text."""
    weights = tones.sum(0)
    if len(xs := np.flatnonzero(weights)) < _SHORTEST * em / 2:
        return False
    ys, is_long = (np.arange(len(tones), dtype=float) @ tones)[xs] / weights[xs], len(xs) > _LONG * em
    slope, offset = np.polyfit(xs, ys, 1)
    is_straight = np.quantile(abs(ys - slope * xs - offset), 0.8) < 0.5 + len(xs) / (150 if is_long else 500)
    low, middle, high = np.quantile(weights[xs], (0.2, 0.5, 0.8))
    is_even = np.median((tones > 0).sum(0)) <= _HAIRLINE * em or high - low < 0.3 * middle
    return bool(is_straight and is_even and abs(slope) < (_LONG_SLOPE if len(xs) > 1.5 * _LONG * em else steepest))


def _dotted_lines(ink: Mask, em: float) -> Mask:
    """Return the level rows of dots or dashes, but not a halftone picture, which has many such rows close together."""
    labels, boxes = components(ink)
    dots = select_components(labels, (box.height <= 0.3 * em and box.width <= em for box in boxes))
    rows = closed(dilated(dots, 1, 0), 0, 0.6 * em)
    screens = dilated(opened(closed(rows, 0.5 * em, 0), 0.6 * em, 0.6 * em), em / 2, em / 2)
    return dilated(dots & opened(rows & ~screens, 0, _SHORTEST * em), 1, 1) & dilated(ink, 1, 1)


def _links(thin: Mask, upright: Mask, em: float) -> Mask:
    """Return the short level strokes that run from one upright rule to the next, as in a row of boxes."""
    rules = dilated(upright, 1, 1)
    labels, boxes = components(opened(thin & ~rules, 0, 0.7 * em))

    def is_link(box: Box) -> bool:
        ends = box._replace(left=box.left - 2, right=box.left), box._replace(left=box.right, right=box.right + 2)
        return box.height <= _HAIRLINE * em and all(rules[end.slices].any() for end in ends)

    return select_components(labels, map(is_link, boxes))
