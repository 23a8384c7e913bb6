"""Makes users' text safe to show on a terminal."""

import re

# Control characters but tabs and line ends, the marks that turn the direction of writing, and non-characters.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufdd0-\ufdef\ud800-\udfff]")
_LONGEST_QUOTE = 60  # characters


def printable(text: str) -> str:
    """Return a text of the same length that a terminal shows and does not obey."""
    return _UNPRINTABLE.sub("\ufffd", text)


def quoted(words: str) -> str:
    """Return some words on one short line, in quotation marks."""
    line = " ".join(printable(words).split())
    return f"“{line[:_LONGEST_QUOTE]}{'…' * (len(line) > _LONGEST_QUOTE)}”"
