"""Whether what OCR made of a page can be relied on."""

from sewir.errors import InputError
from sewir.formats.scans.ocr import DOUBTFUL, SURE, Recognition, confidence_of
from sewir.formats.source import Reading
from sewir.values import Note

_SHORTEST_NAME = 2
_BLANK = 30  # letters: the back of a sheet has punched holes and shadows


def judge(found: Recognition, place: str, reading: Reading, *, is_whole_page: bool) -> list[Note]:
    """A page that rests on a poor reading is refused or flagged. A lesser part of one is only pointed out."""
    confidence = confidence_of(found.words)
    if is_whole_page and confidence < SURE and found.unread + sum(len(word.text) for word in found.words) > _BLANK:
        if reading.poor_scans == "refuse":
            raise InputError(
                f"{reading.name}, {place}, can't be read well enough to find every name (OCR confidence "
                f"{confidence:.0f} of 100, and {SURE} is needed). It may be blurred, handwritten or in another script: "
                "scan it anew at 300 dpi, or set `poor_scans: flag` in the policy and check the page yourself"
            )
        return [Note(place, "poor scan", f"read by OCR with confidence {confidence:.0f} of 100", check=True)]
    notes = [Note(place, "text in pixels", f"read by OCR with confidence {confidence:.0f} of 100")] * bool(found.words)
    doubtful = [word for word in found.words if word.confidence < DOUBTFUL]
    if count := sum(sum(map(str.isalnum, word.text)) >= _SHORTEST_NAME for word in doubtful):
        notes.append(Note(place, f"words that OCR is unsure of: {count}", "kept unless found personal", check=True))
    if found.unread:
        notes.append(Note(place, "marks that OCR can't read (handwriting, a stamp, a picture)", "kept", check=True))
    return notes
