"""Finds the ink that no word, rule or border explains. It needs no list of things to look for."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sewir.documents.formats.scans.false_words import false_words
from sewir.documents.formats.scans.masks import Labels, Mask, chosen, closed, components, dilated, mask_of
from sewir.documents.formats.scans.proofreading import is_print, phrases_of
from sewir.documents.formats.scans.rules import bars_in
from sewir.documents.formats.scans.upright import LEGIBLE, UprightPage
from sewir.documents.formats.scans.words import Box, Word

# In ems.
LINE = 2.2  # the tallest line of writing
_DOTS = 0.35  # the height of a dotted line
_LETTER = 1.4
_ADVANCE = 0.65  # of a letter
_SPECKS, _MARK = 0.25, 0.8  # of ink, squared

_SEAL = 150  # letters' worth of ink that a seal or a signature may have
_DENSE = 0.42  # the share of ink in a photograph or a code
_MOST_ROUNDS = 4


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
        """Those that are no part of a region."""
        self._find_regions()
        for _ in range(_MOST_ROUNDS):
            parts = set(false_words(page, self.words, self._ink & self.area & page.dark, self.boxes))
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
            letters += sum(line.width for line in lines if em / 2 < line.height < min(LINE * em, line.width)) / em
            tangled = chosen(labels, (one.height >= LINE * em and dark[one.slices].mean() < _DENSE for one in lines))
            letters += max(tangled.sum() / em**2 - _SEAL * _ADVANCE, 0)
        return round(letters / _ADVANCE)

    @cached_property
    def gaps(self) -> list[Box]:
        """Where lines have lost words: the regions one line high, and where print runs under a larger one."""
        em, unread = self._page.em, self._ink & self.area
        gaps = [box for box in self.boxes if em / 2 < box.height <= LINE * em]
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
        return dilated(chosen(self._labels, is_dense), 0.6 * self._page.em, 0.6 * self._page.em)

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
        area = chosen(labels, is_unread) | mask_of(compact, labels.shape) | page.codes
        # So are the pieces of a stroke that runs on across words.
        is_reached = np.bincount(self._strokes[area & self._ink], minlength=self._count + 1)[1:] > 0
        strokes = chosen(self._strokes, is_reached)
        area |= strokes & self._ink
        self.area = dilated(closed(area, 0.4 * em, 1.5 * em), 3, 3)
        # Each piece would be a region of its own without the words between them.
        self._labels, self.boxes = components(self.area | strokes)

    def _rows_of_marks(self) -> Mask:
        """Digits that were written into a row of boxes stand further apart than a word's letters."""
        em = self._page.em
        labels, boxes = components(self._ink & self._page.dark)
        return closed(chosen(labels, (box.height > _DOTS * em for box in boxes)), 0, 2 * em)

    def _false_rules(self) -> Mask:
        """The straight strokes of a signature or a stamp, which only look like rules."""
        page = self._page
        labels, lines = components(dilated(page.rules, 2, 2))
        compact = [box.grown(round(page.em / 2)) for box in self.boxes if page.is_compact(box)]
        regions = mask_of(compact, labels.shape)
        figures = mask_of((box for box in compact if box.height > (LINE + 1) * page.em), labels.shape)

        def is_stroke(line: Box) -> bool:
            is_pen = regions[line.slices].mean() > 0.6 and page.is_coloured(line.slices)
            return bool(is_pen or figures[line.slices].mean() > 0.98)

        return chosen(labels, map(is_stroke, lines))


def _is_harmless(ink: Mask, em: float) -> bool:
    """Specks, a dotted line, or a lone mark such as a bullet or a tick box."""
    is_simple = np.count_nonzero(np.diff(ink)) < 6 * len(ink)  # unlike a code on a page with large type
    if ink.sum() < (_MARK if max(ink.shape) <= _LETTER * em and is_simple else _SPECKS) * em * em:
        return True
    level = ink if ink.shape[0] < ink.shape[1] else ink.T
    inked = level[:, level.any(0)]
    heights = len(level) - inked[::-1].argmax(0) - inked.argmax(0)
    return bool(np.quantile(heights, 0.9) <= 0.7 * _DOTS * em and len(level) < 0.6 * em + level.shape[1] / 30)
