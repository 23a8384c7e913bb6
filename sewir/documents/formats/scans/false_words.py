"""Finds the words that OCR made of a seal, a photograph, handwriting, or print that shows through from the back."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sewir.documents.formats.scans.masks import Mask
from sewir.documents.formats.scans.proofreading import CERTAIN, CONFIDENT, is_print, letters_of, phrases_of
from sewir.documents.formats.scans.upright import LEGIBLE, UprightPage
from sewir.documents.formats.scans.words import Box, Word

_BLACK, _ALIKE = 0.82, 0.1  # of a hue
_SPARSE = 0.2  # the share of ink in a signature or a stamp
_STROKE = 0.08  # ems: the width of a stroke
_SPACE = 0.6  # ems


def false_words(page: UprightPage, words: Sequence[Word], unread: Mask, regions: Sequence[Box]) -> Iterator[Word]:
    """Yield the words that belong to the `unread` ink of the `regions`, by their place, colour and confidence."""
    sparse = (box.slices for box in regions if unread[box.slices].mean() < _SPARSE)
    pens = [hue for place in sparse if (hue := page.hue_of(place, unread)).min() < _BLACK]
    figures = [box for box in regions if page.is_compact(box)]
    is_coloured = {word: page.is_coloured(word.on_page.slices) for word in words}
    by_colour = ([word for word in words if is_coloured[word] == kind] for kind in (False, True))
    for phrase in (phrase for own in by_colour for phrase in phrases_of(own)):
        whole = Box.around(word.on_page for word in phrase)
        hue = page.hue_of(whole.slices, page.ink)
        if any(_encloses(page, figure, whole, hue, unread) for figure in figures if whole.within(figure) == whole):
            yield from phrase
        elif not is_print(phrase):
            is_pen = hue.min() < _BLACK and any(abs(hue - pen).max() < _ALIKE for pen in pens)
            is_part = is_pen or _is_in_a_picture(page, whole, unread)
            yield from (word for word in phrase if is_part or _is_weak(page, word, is_coloured[word], unread))


def _encloses(page: UprightPage, figure: Box, phrase: Box, hue: NDArray[np.float64], unread: Mask) -> bool:
    """Whether a phrase has a figure's ink all round it, and that ink's colour."""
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
    """Whether a quarter of what lies right around a phrase is unread ink."""
    around = phrase.grown(round(page.em / 2))
    return bool(4 * np.count_nonzero(unread[around.slices]) > around.area - phrase.area)


def _is_weak(page: UprightPage, word: Word, is_coloured: bool, unread: Mask) -> bool:
    """A word needs more confidence if it is faint, or has unread ink like its own near an end.

    None will do between such ink, or one space from it: the word may be half of a name, which alone looks harmless.
    """
    if page.contrast[word.on_page.slices].max(initial=0) < 1.3 * LEGIBLE and word.confidence < CERTAIN:
        return True

    def inked_ends(ems: float) -> list[bool]:
        (left, top, right, bottom), reach = word.box, round(ems * page.em)
        ends = (Box(x, top, x + reach, bottom).turned(word.angle).slices for x in (left - reach, right))
        inks = (np.count_nonzero(unread[end] & (page.coloured[end] == is_coloured)) for end in ends)
        return [bool(ink > _STROKE * page.em * reach) for ink in inks]

    letters, is_usual = len(letters_of(word)), word.box.height < 1.25 * page.em
    needed = CONFIDENT if letters > 3 and is_usual else CERTAIN - 2
    is_sure = not is_coloured and letters > 1 and word.confidence >= needed
    before, after = inked_ends(_SPACE)
    return before or (after and word.text[-1].isalnum()) or sum(inked_ends(1)) > is_sure
