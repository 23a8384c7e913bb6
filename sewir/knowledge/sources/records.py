"""What every source is read into."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import regex

_WORD_BREAK = regex.compile(r"[\s_]+|(?<=\p{Ll})(?=\p{Lu})")
_LONGEST_LABEL = 40


@dataclass(slots=True)
class Record:
    line: int
    identity: Hashable = field(repr=False)
    """The same for all of a source's records about one person."""
    names: Sequence[str] = field(repr=False)
    facts: Sequence[tuple[str, str]] = field(default=(), repr=False)
    """Each value with its label."""
    text: str = field(default="", repr=False)


def as_label(header: str) -> str:
    """birthPlace and Birth_Place, as a reason names them: birth place."""
    return _WORD_BREAK.sub(" ", header).strip().lower()[:_LONGEST_LABEL]
