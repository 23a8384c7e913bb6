"""What of a page's reading is released, and whether it can be relied on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sewir.documents.formats.scans.erasure import GAP, Erasure
from sewir.documents.formats.scans.lettering import can_print
from sewir.documents.formats.scans.ocr import Recognition
from sewir.documents.formats.scans.proofreading import SURE, confidence_of, letters_of, phrases_of
from sewir.documents.formats.scans.words import Box, Word
from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD, ReadOptions
from sewir.errors import InputError
from sewir.values import Note

_BLANK = 30  # letters: the back of a sheet has punched holes and shadows
_MUCH_LOST, _MOST_LOST = 0.1, 0.6
_WIDEST_WORD = 8  # ems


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
