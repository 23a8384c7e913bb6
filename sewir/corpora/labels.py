"""What the readers give back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Span = tuple[int, int]


class Label(NamedTuple):
    start: int
    end: int
    tag: str
    exact: bool = True
    """Whether it leaves clitics out, which a label for whole tokens can't."""


class LabelledText(NamedTuple):
    text: str
    labels: list[Label]


class LabelledSentence(NamedTuple):
    text: str
    sensitive: bool
    categories: tuple[str, ...]
    source: str = ""

    @classmethod
    def of(cls, text: str, categories: str) -> "LabelledSentence":
        """From categories with commas between them, or `-` for none."""
        return cls(text, False, ()) if categories == "-" else cls(text, True, tuple(categories.split(",")))


@dataclass(frozen=True, slots=True)
class Entry:
    """A labelled text with all else that its corpus says of it."""

    text: str = field(repr=False)
    labels: list[Label]
    place: str
    """Where it stands in its file or folder, such as `line 12`."""
    document: int
    """The same for the sentences of one document."""
    tokens: Sequence[Span] = ()
    """The corpus's own, if it has any."""
