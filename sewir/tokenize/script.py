"""The part of pack.yaml that tells how a script is normalized and tokenized."""

from typing import Annotated

from pydantic import AfterValidator

from sewir.config import Phrase, Regex, Settings, Words


def _letter_for_letter(rows: dict[str, str]) -> dict[str, str]:
    if any(len(letters) != len(readings) for letters, readings in rows.items()):
        raise ValueError("each row must have as many letters as its reading")
    return rows


Rows = Annotated[dict[str, str], AfterValidator(_letter_for_letter)]
"""Letters, and the letters that they read as."""


class Repair(Settings):
    """A replacement for a typist's habit. It is made in the normalized text, and keeps its length."""

    regex: Regex
    replacement: str


class StandIns(Settings):
    """Letters of another script that an old font leaves in place of this one's."""

    letters: Rows
    sure: Regex
    """Where they stand in, whatever the text around."""
    likely: Regex | None = None
    """Where they do in a line with sure ones in or near it."""
    repairs: tuple[Repair, ...] = ()
    """For such lines only."""


class Shifts(Settings):
    """Letters that a damaged font puts in place of others of the same script."""

    rows: Rows
    signs: Phrase
    """Those that undamaged text has no use for. A text without any is left alone."""
    words: Words = ()
    """Undamaged words with letters of the rows, the most frequent first: the evidence for a reading."""


class Script(Settings):
    """The rules for a script's words, sentences, letter folds and font damage."""

    name: str
    """The script's name in Unicode."""
    word: Regex
    sentence_end: Regex
    abbreviations: Words = ()
    repairs: tuple[Repair, ...] = ()
    folds: Rows = {}  # noqa: RUF012
    stand_ins: StandIns | None = None
    shifts: Shifts | None = None
    noise: Regex | None = None
    """What marks a word of this script that an old font has turned into Latin letters and symbols."""
