"""What a pack says about its writing."""

from pydantic import field_validator

from sewir.config import Regex, Settings, Words


class Repair(Settings):
    """Rewrites a typist's habit in the folded view. The replacement is as long as what it replaces."""

    regex: Regex
    replacement: str


class Script(Settings):
    name: str
    """The script's name in Unicode."""
    word: Regex
    sentence_end: Regex
    abbreviations: Words = ()
    repairs: tuple[Repair, ...] = ()
    folds: dict[str, str] = {}  # noqa: RUF012
    """Letters, and the letters that they read as."""

    @field_validator("folds")
    @classmethod
    def _letter_for_letter(cls, folds: dict[str, str]) -> dict[str, str]:
        if any(len(letters) != len(readings) for letters, readings in folds.items()):
            raise ValueError("each row must have as many letters as its reading")
        return folds
