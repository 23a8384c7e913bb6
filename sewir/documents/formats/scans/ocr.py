"""Reads the picture of a page, whichever way up it lies, and applies the policy to what can't be read."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from sewir.documents.formats.scans.blocks import blocks_of
from sewir.documents.formats.scans.erasure import Erasure
from sewir.documents.formats.scans.paint import Typesetter
from sewir.documents.formats.scans.pixels import background_of, components, sample_box, skew_of, writing_in
from sewir.documents.formats.scans.proofreading import (
    CERTAIN,
    CONFIDENT,
    DOUBTFUL,
    SURE,
    confidence_of,
    letters_of,
    phrases_of,
    proofread,
    surer_reading,
)
from sewir.documents.formats.scans.tesseract import AUTO_LAYOUT, SPARSE_TEXT, UNIFORM_LINES, Tesseract
from sewir.documents.formats.scans.unread import UnreadInk, erasure_of
from sewir.documents.formats.scans.upright import UprightPage
from sewir.documents.formats.scans.words import Box, Word, rotated
from sewir.documents.formats.source import SHORT_LABEL, UNREAD_INK, UNREAD_WORD, ReadOptions
from sewir.errors import InputError
from sewir.packs.pack import Pack
from sewir.values import Note

_MOST_PIXELS = 20_000_000
_SMALL_SIDE = 2400  # pixels: a smaller picture is enlarged
_PROBE_SIDE = 1000  # pixels of the square on which rotations are tried
_MOST_MARKS = 5000  # Tesseract takes minutes over more, and a page of print has fewer
_LARGEST_TYPESET = 60  # pixels: 14 points
_LINES_ON_A_PAGE, _FEWEST_LINES = 60, 45

_BLANK = 30  # letters: the back of a sheet has punched holes and shadows
_MUCH_LOST, _MOST_LOST = 0.1, 0.6
_WIDEST_WORD = 8  # ems


class OcrResult(NamedTuple):
    """The words that OCR read in a picture, and what it could not read."""

    words: list[Word]
    doubtful: list[Word]
    """Guesses at some of the unread ink."""
    gaps: list[Word]
    """Where a line has writing that was not read. Their text is `SHORT_LABEL`."""
    lost: int
    """About how many letters were not read."""
    erasure: Erasure

    def moved(self, x: int, y: int) -> "OcrResult":
        """Return a copy that lies further right and down."""
        words, doubtful, gaps = (
            [word.moved(*rotated(x, y, -word.angle), 1, word.angle) for word in group] for group in self[:3]
        )
        return OcrResult(words, doubtful, gaps, self.lost, self.erasure.moved(x, y))


def text_of(image: Image.Image, packs: Iterable[Pack] = ()) -> str:
    """Return all that OCR reads or guesses in a picture."""
    found = recognize(image, Tesseract(packs))
    return "\n\n".join(block.text for block in blocks_of([*found.words, *found.doubtful]))


def recognize(image: Image.Image, tesseract: Tesseract) -> OcrResult:
    """Read a whole page, of any resolution."""
    enlargement = min(max(_SMALL_SIDE // max(image.size), 1), 3)
    scale = min(enlargement, math.sqrt(_MOST_PIXELS / (image.width * image.height)))
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    grey = image.convert("L").resize(size, Image.Resampling.LANCZOS)
    angle, words = skew_of(grey), []
    if writing_in(grey):
        words = _read(grey, tesseract, angle, AUTO_LAYOUT)
        if 2 * _sure_letters(words) <= sum(len(word.text) for word in words):  # the page may lie on its side or head
            turn = _quarter_turn_of(grey, tesseract)
            other_angle = turn + skew_of(grey.rotate(turn, expand=True))
            if _sure_letters(others := _read(grey, tesseract, other_angle, AUTO_LAYOUT)) > _sure_letters(words):
                angle, words = other_angle, others
    words = [word.moved(0, 0, 1 / scale, word.angle) for word in words]
    return _second_pass(image, words, tesseract, angle=angle, em=max(image.size) / _LINES_ON_A_PAGE)


def recognize_part(
    image: Image.Image, tesseract: Tesseract, *, angle: float, em: float, typeset: Sequence[Box]
) -> OcrResult:
    """Read part of a page that is no scan. Its real text stood at the `typeset` boxes, with this angle and size."""
    grey = image.convert("L")
    words = _read(grey, tesseract, angle, AUTO_LAYOUT) if writing_in(grey) else []
    return _second_pass(image, words, tesseract, angle=angle, em=em, typeset=typeset)


def _second_pass(
    image: Image.Image,
    words: list[Word],
    tesseract: Tesseract,
    *,
    angle: float,
    em: float,
    typeset: Sequence[Box] | None = None,
) -> OcrResult:
    """Complete a first reading of `words`, proofread it, and find the ink that stays unread.

    Tesseract's layout analysis drops cells of tables, faint lines, words beside stamps and text in the margin, so
    the rest of the page is read again as sparse text. `em` is the size of the type if too few words tell it.
    """
    turns = (0, 90, 270) if any(_is_sideways(word) and word.confidence >= SURE for word in words) else (0,)
    sure = [word for word in words if word.confidence >= CONFIDENT and len(letters_of(word)) > 2]
    sure = [word for word in sure if not _is_sideways(word)]
    if len(sure) > 2:
        em = float(np.quantile([word.size for word in sure], 0.3))
    # Beside large type there may be small type, and a face no larger than a letter.
    unit = min(em, max(max(image.size) / _FEWEST_LINES, 24) if typeset is None else _LARGEST_TYPESET)
    page = UprightPage(image, angle=angle, em=max(unit, 8), sure=sure, typeset=typeset)
    size = page.em * em / unit
    legible = page.legible()
    words = [word for word in map(page.word_from, words) if _is_writing(word, size) and page.shows(word)]
    first = {word.box for word in words}
    for turn in turns:
        read = page.around(word for word in words if word.confidence >= SURE)
        rest = Image.fromarray(np.asarray(legible) | read * np.uint8(255))
        if tesseract.is_installed() and writing_in(rest) and not _is_noise(rest):
            found = _read(rest, tesseract, turn, SPARSE_TEXT)
            words = _merged(words, [word for word in found if _is_writing(word, size) and page.shows(word)])
    words, doubtful = proofread(words, legible, first, tesseract)
    unread = UnreadInk(page, words)
    skipped = _skipped_lines(unread.gaps, doubtful, page.em) if tesseract.is_installed() else []
    if missed := _reread_lines(skipped, legible, tesseract):
        unread = UnreadInk(page, words := [*unread.words, *missed])
    kept = set(unread.words)
    doubtful += [word for word in words if word not in kept]
    gaps = [
        Word.whole(SHORT_LABEL, box, (box.top + box.bottom) // 2 + round(page.em / 3), round(page.em))
        for box in unread.gaps
    ]
    words, doubtful, gaps = ([page.word_to(word) for word in group] for group in (unread.words, doubtful, gaps))
    return OcrResult(words, doubtful, gaps, unread.lost_letters(), erasure_of(page, unread))


def _skipped_lines(gaps: Sequence[Box], doubtful: Sequence[Word], em: float) -> list[Box]:
    """Return the long gaps in which OCR guessed at nothing. Beside a photograph or a code, it may skip whole lines."""
    return [box for box in gaps if box.width > 3 * em and not any(word.on_page.within(box).area for word in doubtful)]


def _reread_lines(lines: Sequence[Box], legible: Image.Image, tesseract: Tesseract) -> list[Word]:
    """Read each line alone, and return the words of those that were read with near certainty."""
    readings = tesseract.read_strips([legible.crop(box) for box in lines])
    readings = [[word.moved(box.left, box.top) for word in line] for box, line in zip(lines, readings, strict=True)]
    return [word for line in readings if confidence_of(line) >= CERTAIN - 3 for word in line if word.confidence >= SURE]


def _merged(words: list[Word], found: Sequence[Word]) -> list[Word]:
    """Add a second reading's words. Each takes the place of the doubtful ones under it if it is surer."""
    for new in found:
        place = new.on_page
        under = [old for old in words if 3 * old.on_page.within(place).area > min(old.box.area, new.box.area)]
        if len(under) == 1 and letters_of(under[0]) == letters_of(new):
            new = surer_reading(under[0], new)
        elif any(old.confidence >= min(new.confidence, SURE) for old in under) or new.confidence < DOUBTFUL:
            continue
        words = [*(old for old in words if old not in under), new]
    return words


def _read(grey: Image.Image, tesseract: Tesseract, angle: float, layout: str) -> list[Word]:
    """Return the words that lie at some angle in a picture."""
    frame = Box(0, 0, *grey.size)
    upright = grey.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=background_of(grey, frame))
    left, top, _, _ = frame.rotated(-angle)
    return [word.moved(left, top, angle=angle) for word in tesseract.read(upright, layout)]


def _quarter_turn_of(grey: Image.Image, tesseract: Tesseract) -> int:
    """Find by trial how a page lies if it is not upright. Tesseract's own detector knows too few scripts."""
    sample = grey.crop(sample_box(grey, _PROBE_SIDE))
    return max((90, 180, 270), key=lambda turn: _sure_letters(_read(sample, tesseract, turn, UNIFORM_LINES)))


def _sure_letters(words: Iterable[Word]) -> int:
    sizes = (len(letters_of(word)) for word in words if word.confidence >= SURE and not _is_sideways(word))
    return sum(size for size in sizes if size > 2)


def _is_noise(grey: Image.Image) -> bool:
    return len(components(np.asarray(grey) < 128)[1]) > _MOST_MARKS


def _is_sideways(word: Word) -> bool:
    return len(word.text) > 2 and word.box.height > 1.5 * word.box.width


def _is_writing(word: Word, em: float) -> bool:
    """Tell whether a word may be real. Tesseract also makes a letter or two of a speck, a signature or a seal."""
    letters = len(letters_of(word))
    is_speck = (word.confidence < DOUBTFUL and letters < 2) or not word.text.strip("|[]_")
    is_flourish = word.box.height > 2.2 * em and letters < 4 and (letters < 3 or word.confidence < 90)
    is_flourish |= letters < 2 and len(word.text) < 3 and max(word.box.width, word.box.height) > 1.6 * em
    is_stretched = word.box.width > (1.5 + 1.3 * len(word.text)) * max(word.box.height, em)
    return bool(word.box.area) and not (is_speck or is_flourish or is_stretched or _is_sideways(word))


class AcceptedText(NamedTuple):
    """The words of a page that are released, with a label in each gap, and what is erased from it."""

    words: list[Word]
    erasure: Erasure | None
    notes: list[Note]


def apply_policy(
    found: OcrResult, typeset: Sequence[Word], options: ReadOptions, *, frame: Box, place: str, is_whole_page: bool
) -> AcceptedText:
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
        return AcceptedText([*typeset, *found.words, *found.doubtful], None, notes)
    label = options.label_for(" ".join(word.text for word in (*typeset, *found.words)))
    gaps = [replace(gap, text=label, boxes=(gap.box,) * len(label)) for gap in found.gaps]
    erasure = found.erasure.labelled(label if Typesetter(options.packs).can_print(label) else SHORT_LABEL)
    return AcceptedText([*typeset, *found.words, *gaps], erasure, notes)


def _region_notes(
    found: OcrResult, typeset: Sequence[Word], frame: Box, place: str, *, is_kept: bool
) -> Iterator[Note]:
    """Yield a note for each unread region, with its place on the page."""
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
