"""Reads the picture of a page, whichever way up it lies, and finds the ink that can't be read."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from sewir.documents.formats.scans import tesseract
from sewir.documents.formats.scans.blocks import blocks_of
from sewir.documents.formats.scans.erasure import GAP, Erasure
from sewir.documents.formats.scans.paint import can_print
from sewir.documents.formats.scans.pixels import components, ground_of, marks_in, middle_of, skew_of
from sewir.documents.formats.scans.proofreading import (
    CERTAIN,
    CONFIDENT,
    DOUBTFUL,
    SURE,
    better,
    confidence_of,
    letters_of,
    phrases_of,
    proofread,
)
from sewir.documents.formats.scans.unread import UnreadInk, erasure_of
from sewir.documents.formats.scans.upright import UprightPage
from sewir.documents.formats.scans.words import Box, Word, turned
from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD, ReadOptions
from sewir.errors import InputError
from sewir.values import Note

_MOST_PIXELS = 20_000_000
_SMALL_SIDE = 2400
_PROBE_SIDE = 1000
_MOST_MARKS = 5000  # Tesseract takes minutes over more, and a page of print has fewer
_LARGEST_TYPESET = 60  # pixels: 14 points
_LINES_ON_A_PAGE, _FEWEST_LINES = 60, 45

_BLANK = 30  # letters: the back of a sheet has punched holes and shadows
_MUCH_LOST, _MOST_LOST = 0.1, 0.6
_WIDEST_WORD = 8  # ems


class Recognition(NamedTuple):
    """What OCR made of a picture."""

    words: list[Word]
    doubtful: list[Word]
    """Guesses at some of the unread ink."""
    gaps: list[Word]
    """Where a line has writing that was not read. Their text is `GAP`."""
    lost: int
    """About how many letters were not read."""
    erasure: Erasure

    def moved(self, x: int, y: int) -> "Recognition":
        """Return it further right and down."""
        words, doubtful, gaps = (
            [word.moved(*turned(x, y, -word.angle), 1, word.angle) for word in own] for own in self[:3]
        )
        return Recognition(words, doubtful, gaps, self.lost, self.erasure.moved(x, y))


def text_of(image: Image.Image) -> str:
    """Return all that OCR reads or guesses in a picture."""
    found = recognize(image)
    return "\n\n".join(block.text for block in blocks_of([*found.words, *found.doubtful]))


def recognize(image: Image.Image) -> Recognition:
    """Read a whole page, of any resolution."""
    enlargement = min(max(_SMALL_SIDE // max(image.size), 1), 3)
    scale = min(enlargement, math.sqrt(_MOST_PIXELS / (image.width * image.height)))
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    grey = image.convert("L").resize(size, Image.Resampling.LANCZOS)
    angle, words = skew_of(grey), []
    if marks_in(grey):
        words = _read(grey, angle, tesseract.PAGE)
        if 2 * _sure_letters(words) <= sum(len(word.text) for word in words) and (turn := _turn_of(grey)):
            other_angle = turn + skew_of(grey.rotate(turn, expand=True))
            if _sure_letters(others := _read(grey, other_angle, tesseract.PAGE)) > _sure_letters(words):
                angle, words = other_angle, others
    words = [word.moved(0, 0, 1 / scale, word.angle) for word in words]
    return _completed(image, angle, words, max(image.size) / _LINES_ON_A_PAGE)


def recognize_part(image: Image.Image, angle: float, em: float, typeset: Sequence[Box]) -> Recognition:
    """Read some of a page that is no scan. Its text, which stood at the `typeset` boxes, has this angle and size."""
    grey = image.convert("L")
    return _completed(image, angle, _read(grey, angle, tesseract.PAGE) if marks_in(grey) else [], em, typeset)


def _completed(
    image: Image.Image, angle: float, words: list[Word], em: float, typeset: Sequence[Box] | None = None
) -> Recognition:
    """Tesseract's layout analysis drops cells of tables, faint lines, words beside stamps and text in the margin."""
    turns = (0, 90, 270) if any(_is_upended(word) and word.confidence >= SURE for word in words) else (0,)
    sure = [word for word in words if word.confidence >= CONFIDENT and len(letters_of(word)) > 2]
    sure = [word for word in sure if not _is_upended(word)]
    if len(sure) > 2:
        em = float(np.quantile([word.size for word in sure], 0.3))
    # Beside large type there may be small type, and a face no larger than a letter.
    unit = min(em, max(max(image.size) / _FEWEST_LINES, 24) if typeset is None else _LARGEST_TYPESET)
    page = UprightPage(image, angle, max(unit, 8), sure, typeset)
    size = page.em * em / unit
    legible = page.legible()
    words = [word for word in map(page.word_from, words) if _is_writing(word, size) and page.shows(word)]
    first = {word.box for word in words}
    for turn in turns:
        read = page.around(word for word in words if word.confidence >= SURE)
        rest = Image.fromarray(np.asarray(legible) | read * np.uint8(255))
        if tesseract.is_installed() and marks_in(rest) and not _is_noise(rest):
            found = _read(rest, turn, tesseract.SCATTERED)
            words = _merged(words, [word for word in found if _is_writing(word, size) and page.shows(word)])
    words, doubtful = proofread(words, legible, first)
    unread = UnreadInk(page, words)
    if tesseract.is_installed() and (missed := _missed_lines(unread.gaps, doubtful, legible, page.em)):
        unread = UnreadInk(page, words := [*unread.words, *missed])
    kept = set(unread.words)
    doubtful += [word for word in words if word not in kept]
    gaps = [
        Word.whole(GAP, box, (box.top + box.bottom) // 2 + round(page.em / 3), round(page.em)) for box in unread.gaps
    ]
    words, doubtful, gaps = ([page.word_to(word) for word in own] for own in (unread.words, doubtful, gaps))
    return Recognition(words, doubtful, gaps, unread.lost_letters(), erasure_of(page, unread))


def _missed_lines(gaps: Sequence[Box], doubtful: Sequence[Word], legible: Image.Image, em: float) -> list[Word]:
    """Beside a photograph or a code, Tesseract may pass over whole lines. Each is read alone, and taken if sure."""
    lines = [box for box in gaps if box.width > 3 * em and not any(word.on_page.within(box).area for word in doubtful)]
    readings = tesseract.words_in_strips([legible.crop(box) for box in lines])
    readings = [[word.moved(box.left, box.top) for word in own] for box, own in zip(lines, readings, strict=True)]
    return [word for own in readings if confidence_of(own) >= CERTAIN - 3 for word in own if word.confidence >= SURE]


def _merged(words: list[Word], found: Sequence[Word]) -> list[Word]:
    """Add a second reading's words. Each takes the place of the doubtful ones under it if it is surer."""
    for new in found:
        place = new.on_page
        under = [one for one in words if 3 * one.on_page.within(place).area > min(one.box.area, new.box.area)]
        if len(under) == 1 and letters_of(under[0]) == letters_of(new):
            new = better(under[0], new)
        elif any(one.confidence >= min(new.confidence, SURE) for one in under) or new.confidence < DOUBTFUL:
            continue
        words = [*(one for one in words if one not in under), new]
    return words


def _read(grey: Image.Image, angle: float, layout: str) -> list[Word]:
    frame = Box(0, 0, *grey.size)
    upright = grey.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=ground_of(grey, frame))
    left, top, _, _ = frame.turned(-angle)
    return [word.moved(left, top, angle=angle) for word in tesseract.words_in(upright, layout)]


def _turn_of(grey: Image.Image) -> int:
    """By trial, since Tesseract's own detector of orientation does not know Ethiopic."""
    sample = grey.crop(middle_of(grey, _PROBE_SIDE))
    return max((90, 180, 270), key=lambda turn: _sure_letters(_read(sample, turn, tesseract.LINES)))


def _sure_letters(words: Iterable[Word]) -> int:
    sizes = (len(letters_of(word)) for word in words if word.confidence >= SURE and not _is_upended(word))
    return sum(size for size in sizes if size > 2)


def _is_noise(grey: Image.Image) -> bool:
    return len(components(np.asarray(grey) < 128)[1]) > _MOST_MARKS


def _is_upended(word: Word) -> bool:
    return len(word.text) > 2 and word.box.height > 1.5 * word.box.width


def _is_writing(word: Word, em: float) -> bool:
    """Tesseract also makes a letter or two of a speck, a signature or a seal."""
    letters = len(letters_of(word))
    is_speck = (word.confidence < DOUBTFUL and letters < 2) or not word.text.strip("|[]_")
    is_flourish = word.box.height > 2.2 * em and letters < 4 and (letters < 3 or word.confidence < 90)
    is_flourish |= letters < 2 and len(word.text) < 3 and max(word.box.width, word.box.height) > 1.6 * em
    is_stretched = word.box.width > (1.5 + 1.3 * len(word.text)) * max(word.box.height, em)
    return bool(word.box.area) and not (is_speck or is_flourish or is_stretched or _is_upended(word))


class Verdict(NamedTuple):
    """A page's words, with a label in each gap, and what is erased from it."""

    words: list[Word]
    erasure: Erasure | None
    notes: list[Note]


def judge(
    found: Recognition, typeset: Sequence[Word], frame: Box, place: str, options: ReadOptions, *, is_whole_page: bool
) -> Verdict:
    """Apply the policy to what OCR found beside the `typeset` words. A poor scan is refused or flagged."""
    letters, confidence = sum(len(letters_of(word)) for word in (*typeset, *found.words)), confidence_of(found.words)
    lost = found.lost / max(found.lost + letters, 1)
    notes = [Note(place, "text in pixels", f"read by OCR with confidence {confidence:.0f} of 100")] * bool(found.words)
    is_poor = lost > _MOST_LOST or (bool(found.words) and confidence < SURE and not typeset)
    if is_whole_page and is_poor and found.lost + letters > _BLANK:
        facts = f"{lost:.0%} of its writing is unread, and the rest has OCR confidence {confidence:.0f} of 100"
        if options.poor_scans == "refuse":
            raise InputError(
                f"{options.name}, {place}, can't be read well enough to be released ({facts}). It may be blurred, "
                "handwritten or in another script: scan it anew at 300 dpi, or set `poor_scans: flag` in the policy "
                "and check the page yourself"
            )
        notes = [Note(place, "poor scan", facts, check=True)]
    elif found.erasure.regions and (lost > _MUCH_LOST or not letters):
        share = f"about {lost:.0%} of the writing" if found.lost else "all that it shows"
        notes.append(Note(place, "much is unread", share, check=True))
    is_kept = options.unread_ink == "keep"
    notes += _region_notes(found, typeset, frame, place, is_kept=is_kept)
    if is_kept:
        return Verdict([*typeset, *found.words, *found.doubtful], None, notes)
    label = options.label_for(" ".join(word.text for word in (*typeset, *found.words)))
    gaps = [replace(gap, text=label, boxes=(gap.box,) * len(label)) for gap in found.gaps]
    erasure = found.erasure.labelled(label if can_print(label) else GAP)
    return Verdict([*typeset, *found.words, *gaps], erasure, notes)


def _region_notes(
    found: Recognition, typeset: Sequence[Word], frame: Box, place: str, *, is_kept: bool
) -> Iterator[Note]:
    short = {gap for gap in found.gaps if gap.box.width < _WIDEST_WORD * gap.size}
    lines = (
        [phrase for phrase in phrases_of([*typeset, *found.words, *short]) if not short.issuperset(phrase)]
        if short
        else []
    )
    words = [word.on_page for line in lines for word in line if word in short]
    for box, _ in found.erasure.regions:
        x, y = (box.left + box.right) / 2 / frame.width, (box.top + box.bottom) / 2 / frame.height
        what = UNREAD_WORD if any(word.within(box).area > 0.8 * box.area for word in words) else UNREAD_INK
        yield Note(f"{place}, {x:.0%} across and {y:.0%} down", what, "kept" if is_kept else "erased", check=is_kept)
