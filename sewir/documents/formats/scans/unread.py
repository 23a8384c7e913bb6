"""Finds the ink that no word, rule or border explains, and builds its erasure. It needs no list of things to find."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sewir.documents.formats.scans.erasure import Erasure, Region, png_bytes, region_tone
from sewir.documents.formats.scans.paint import PrintedRun
from sewir.documents.formats.scans.pixels import (
    Labels,
    Mask,
    closed,
    components,
    dilated,
    eroded,
    mask_of,
    select_components,
)
from sewir.documents.formats.scans.proofreading import CERTAIN, CONFIDENT, is_print, letters_of, phrases_of
from sewir.documents.formats.scans.ruled_lines import bars_in
from sewir.documents.formats.scans.upright import CELL, LEGIBLE, UprightPage
from sewir.documents.formats.scans.words import Box, Word
from sewir.documents.formats.source import SHORT_LABEL

# In ems.
_LINE = 2.2  # the tallest line of writing
_DOTS = 0.35  # the height of a dotted line
_LETTER = 1.4
_ADVANCE = 0.65  # of a letter
_LABEL_SIZE = 0.75
_LABEL_WIDTH, _GAP_WIDTH = 3.2, 1.2
_SPECKS, _MARK = 0.25, 0.8  # of ink, squared

_SEAL = 150  # letters' worth of ink that a seal or a signature may have
_DENSE = 0.42  # the share of ink in a photograph or a code
_MOST_ROUNDS = 4

_BLACK, _ALIKE = 0.82, 0.1  # of a hue
_SPARSE = 0.2  # the share of ink in a signature or a stamp
_STROKE = 0.08  # ems: the width of a stroke
_SPACE = 0.6  # ems


class UnreadInk:
    """The regions of a page that were not read. A word that OCR made of a part of one belongs to it."""

    def __init__(self, page: UprightPage, words: Sequence[Word]) -> None:
        self._page, em = page, page.em
        rest = page.ink & ~page.around(words)
        self._plain = dilated(page.rules, 2, 2) | page.border
        self._plain |= dilated(bars_in(rest & ~self._plain, page.contrast, em), 3, 3)
        self._plain &= ~page.codes
        self._strokes, strokes = components(page.dark & ~self._plain)
        self._count = len(strokes)
        self.words = list(words)
        """The words that are no part of a region."""
        self._find_regions()
        for _ in range(_MOST_ROUNDS):
            parts = set(_false_words(page, self.words, self._ink & self.area & page.dark, self.boxes))
            if not parts:
                break
            self.words = [word for word in self.words if word not in parts]
            self._find_regions()

    def kept(self) -> Mask:
        """Return the pixels of the words, the rules and the harmless marks."""
        page, near = self._page, dilated(self._ink & self.area, 3, 3)
        words = page.around(self.words)
        for word in self.words:
            if near[word.on_page.grown(4).slices].any():  # a stamp or a signature may go on across it
                place = word.on_page.grown(round(page.em / 4)).slices
                words[place] &= dilated(page.dark[place] & (page.is_coloured(place) | ~page.coloured[place]), 1, 1)
        marks = dilated(self._ink & ~self.area & (page.contrast > LEGIBLE), 2, 2)
        edges = page.paper.edges & ~near & ~page.surroundings & ~self.pictures
        lines = self._plain & ~self._false_rules() & ~(dilated(near, 3, 3) & page.coloured)
        return np.asarray((words | marks | edges | lines) & ~page.codes)

    def lost_letters(self) -> int:
        """Return about how much writing the regions hold. Photographs and codes have none, and a seal little."""
        page, em, letters = self._page, self._page.em, 0.0
        writing = self._ink & page.dark & (page.contrast > LEGIBLE)
        for number, box in enumerate(self.boxes, 1):
            dark = writing[box.slices] & (self._labels[box.slices] == number)
            labels, lines = components(closed(dark, 0, em / 2))
            letters += sum(line.width for line in lines if em / 2 < line.height < min(_LINE * em, line.width)) / em
            tangled = select_components(
                labels, (line.height >= _LINE * em and dark[line.slices].mean() < _DENSE for line in lines)
            )
            letters += max(tangled.sum() / em**2 - _SEAL * _ADVANCE, 0)
        return round(letters / _ADVANCE)

    @cached_property
    def gaps(self) -> list[Box]:
        """The places where lines have lost words: regions one line high, and where print runs under a larger one."""
        em, unread = self._page.em, self._ink & self.area
        gaps = [box for box in self.boxes if em / 2 < box.height <= _LINE * em]
        figures = unread & ~mask_of(gaps, unread.shape)
        for phrase in filter(is_print, phrases_of([word for word in self.words if not word.angle])):
            first, last, step = phrase[0].box, phrase[-1].box, round(em)
            before = first._replace(left=first.left - step, right=first.left - step // 4)
            after = last._replace(left=last.right + step // 4, right=last.right + step)
            gaps += [box for box in (before, after) if np.count_nonzero(figures[box.slices]) > 0.15 * box.area]
        return gaps

    @cached_property
    def pictures(self) -> Mask:
        """The regions that are mostly ink, and so hide the paper, with the halo around them."""
        is_dense = (self._ink[box.slices][self.own_area(n)].mean() > _DENSE / 2 for n, box in enumerate(self.boxes))
        return dilated(select_components(self._labels, is_dense), 0.6 * self._page.em, 0.6 * self._page.em)

    def numbered(self) -> Labels:
        """Return each region's number, from 1, at its ink or its picture. Nothing fainter that lies in it has one."""
        reach = dilated(self._page.ink & self.area, 3, 3) | (self.pictures & self.area) | self._page.codes
        return np.asarray(self._labels * reach)

    def own_area(self, index: int) -> Mask:
        """Return the pixels of a region's box that are the region's."""
        return np.asarray(self._labels[self.boxes[index].slices] == index + 1)

    def _find_regions(self) -> None:
        page, em = self._page, self._page.em
        self._ink = page.ink & ~page.around(self.words) & ~self._plain
        joined = closed(self._ink, 0.3 * em, 0.9 * em)
        labels, boxes = components(joined | self._rows_of_marks() if page.is_scan else joined)
        is_unread = [
            not _is_harmless((labels[box.slices] == number) & self._ink[box.slices], em)
            for number, box in enumerate(boxes, 1)
        ]
        # What lies within a seal's ring or a photograph's outline is part of it.
        compact = (box for box, unread in zip(boxes, is_unread, strict=True) if unread and page.is_compact(box))
        area = select_components(labels, is_unread) | mask_of(compact, labels.shape) | page.codes
        # So are the pieces of a stroke that runs on across words.
        is_reached = np.bincount(self._strokes[area & self._ink], minlength=self._count + 1)[1:] > 0
        strokes = select_components(self._strokes, is_reached)
        area |= strokes & self._ink
        self.area = dilated(closed(area, 0.4 * em, 1.5 * em), 3, 3)
        # Each piece would be a region of its own without the words between them.
        self._labels, self.boxes = components(self.area | strokes)

    def _rows_of_marks(self) -> Mask:
        """Join marks into rows. Digits written into a row of boxes stand further apart than a word's letters."""
        em = self._page.em
        labels, boxes = components(self._ink & self._page.dark)
        return closed(select_components(labels, (box.height > _DOTS * em for box in boxes)), 0, 2 * em)

    def _false_rules(self) -> Mask:
        """Return the straight strokes of a signature or a stamp, which only look like rules."""
        page = self._page
        labels, lines = components(dilated(page.rules, 2, 2))
        compact = [box.grown(round(page.em / 2)) for box in self.boxes if page.is_compact(box)]
        regions = mask_of(compact, labels.shape)
        figures = mask_of((box for box in compact if box.height > (_LINE + 1) * page.em), labels.shape)

        def is_stroke(line: Box) -> bool:
            is_pen = regions[line.slices].mean() > 0.6 and page.is_coloured(line.slices)
            return bool(is_pen or figures[line.slices].mean() > 0.98)

        return select_components(labels, map(is_stroke, lines))


def _is_harmless(ink: Mask, em: float) -> bool:
    """Tell whether ink is only specks, a dotted line, or a lone mark such as a bullet or a tick box."""
    is_simple = np.count_nonzero(np.diff(ink)) < 6 * len(ink)  # unlike a code on a page with large type
    if ink.sum() < (_MARK if max(ink.shape) <= _LETTER * em and is_simple else _SPECKS) * em * em:
        return True
    level = ink if ink.shape[0] < ink.shape[1] else ink.T
    inked = level[:, level.any(0)]
    heights = len(level) - inked[::-1].argmax(0) - inked.argmax(0)
    return bool(np.quantile(heights, 0.9) <= 0.7 * _DOTS * em and len(level) < 0.6 * em + level.shape[1] / 30)


def _false_words(page: UprightPage, words: Sequence[Word], unread: Mask, regions: Sequence[Box]) -> Iterator[Word]:
    """Yield the words that OCR made of a seal, a photograph, handwriting, or print that shows through the paper.

    They are told by their place, colour and confidence to belong to the `unread` ink of the `regions`.
    """
    sparse = (box.slices for box in regions if unread[box.slices].mean() < _SPARSE)
    pens = [hue for place in sparse if (hue := page.hue_of(place, unread)).min() < _BLACK]
    figures = [box for box in regions if page.is_compact(box)]
    is_coloured = {word: page.is_coloured(word.on_page.slices) for word in words}
    by_colour = ([word for word in words if is_coloured[word] == kind] for kind in (False, True))
    for phrase in (phrase for group in by_colour for phrase in phrases_of(group)):
        whole = Box.around(word.on_page for word in phrase)
        hue = page.hue_of(whole.slices, page.ink)
        if any(_encloses(page, figure, whole, hue, unread) for figure in figures if whole.within(figure) == whole):
            yield from phrase
        elif not is_print(phrase):
            is_pen = hue.min() < _BLACK and any(abs(hue - pen).max() < _ALIKE for pen in pens)
            is_part = is_pen or _is_in_a_picture(page, whole, unread)
            yield from (word for word in phrase if is_part or _is_weak(page, word, is_coloured[word], unread))


def _encloses(page: UprightPage, figure: Box, phrase: Box, hue: NDArray[np.float64], unread: Mask) -> bool:
    """Tell whether a phrase has a figure's ink all round it, and that ink's colour."""
    left, top, right, bottom = phrase
    sides = (
        *(Box(figure.left, top, left, bottom), Box(right, top, figure.right, bottom)),
        *(Box(left, figure.top, right, top), Box(left, bottom, right, figure.bottom)),
    )
    around = phrase.grown(round(3 * page.em)).within(figure).slices
    is_alike = abs(page.hue_of(around, unread) - hue).max() < 2 * _ALIKE
    inked = sum(bool(unread[side.slices].any()) for side in sides)
    return bool(is_alike and inked >= (3 if hue.min() < _BLACK else 4))


def _is_in_a_picture(page: UprightPage, phrase: Box, unread: Mask) -> bool:
    """Tell whether a quarter of what lies right around a phrase is unread ink."""
    around = phrase.grown(round(page.em / 2))
    return bool(4 * np.count_nonzero(unread[around.slices]) > around.area - phrase.area)


def _is_weak(page: UprightPage, word: Word, is_coloured: bool, unread: Mask) -> bool:
    """Tell whether a word is too doubtful for its place.

    It needs more confidence if it is faint, or has unread ink like its own near an end. No confidence is enough
    between such ink or one space from it: the word may be half of a name, which alone looks harmless.
    """
    if page.contrast[word.on_page.slices].max(initial=0) < 1.3 * LEGIBLE and word.confidence < CERTAIN:
        return True

    def inked_ends(ems: float) -> list[bool]:
        (left, top, right, bottom), reach = word.box, round(ems * page.em)
        ends = (Box(x, top, x + reach, bottom).rotated(word.angle).slices for x in (left - reach, right))
        inks = (np.count_nonzero(unread[end] & (page.coloured[end] == is_coloured)) for end in ends)
        return [bool(ink > _STROKE * page.em * reach) for ink in inks]

    letters, is_usual = len(letters_of(word)), word.box.height < 1.25 * page.em
    needed = CONFIDENT if letters > 3 and is_usual else CERTAIN - 2
    is_sure = not is_coloured and letters > 1 and word.confidence >= needed
    before, after = inked_ends(_SPACE)
    return before or (after and word.text[-1].isalnum()) or sum(inked_ends(1)) > is_sure


def erasure_of(page: UprightPage, unread: UnreadInk) -> Erasure:
    """Return what erases the unread ink. A scan gets new paper wherever nothing is kept, so that no trace is left."""
    erased = ~unread.kept()
    free = erased & ~mask_of(page.typeset, erased.shape)
    regions = [_region(page, box, unread.own_area(index), free) for index, box in enumerate(unread.boxes)]
    tones = np.array([255, *map(region_tone, range(len(regions)))], np.uint8)[unread.numbered()]
    mask = page.picture_to(Image.fromarray(tones * (erased if page.is_scan else erased & unread.area)))
    paper = page.picture_to(page.paper.picture(without=unread.pictures), 1 / CELL)
    return Erasure(page.frame, png_bytes(mask), png_bytes(paper), regions)


def _region(page: UprightPage, box: Box, area: Mask, free: Mask) -> Region:
    """Return a region whose label stands as near its middle as it can without covering a word or a rule.

    The label goes inside the region's `area` if it fits there, and else on `free` paper beside it.
    """
    size, around = round(_LABEL_SIZE * page.em), box.grown(round(2 * page.em)).within(Box(0, 0, *free.shape[::-1]))
    x, y, inside = (box.left + box.right) // 2, (box.top + box.bottom) // 2, area & free[box.slices]
    choices = (
        ("", _LABEL_WIDTH, box, inside),
        (SHORT_LABEL, _GAP_WIDTH, box, inside),
        (SHORT_LABEL, _GAP_WIDTH, around, free[around.slices]),
    )
    for text, ems, frame, pixels in choices:  # noqa: B007
        width = round(ems * page.em)
        room = eroded(np.pad(pixels, 1), 0.4 * size, width / 2 - 2)[1:-1:2, 1:-1:2]
        if len(points := 2 * np.argwhere(room) + (frame.top, frame.left)):
            y, x = points[abs(points - (y, x)).sum(1).argmin()].tolist()
            break
    place = Box(x - width // 2, y - size // 2, x + width // 2, y + size // 2)
    whole, label = (page.word_to(Word.whole(text, part, y + size // 3, size)) for part in (box, place))
    return Region(
        whole.on_page.within(page.frame), PrintedRun(text, label.box, label.baseline, label.size, label.angle)
    )
