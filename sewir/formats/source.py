"""What every format gives the pipeline, and what it gets back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, Literal, NamedTuple, Protocol

from sewir.values import Note


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """Shared by the cells under one header, or by the values of one JSON or XML field."""

    header: str = field(repr=False)
    path: tuple[str, ...] = field(default=(), repr=False)
    """The names of the field and of those around it, the outermost first."""


class Quote(NamedTuple):
    """A stretch of a segment that repeats one of an earlier segment."""

    start: int
    end: int
    back: int
    """How many segments earlier."""
    offset: int


@dataclass(frozen=True, slots=True)
class Segment:
    """Text that reads on its own: a paragraph, a cell, a field's value. No sentence runs from one into the next."""

    text: str = field(repr=False)
    place: str = ""
    """Where a person finds it, with no word of the file's: "page 3", "sheet 2, cell B4"."""
    type: str | None = None
    """What all of it is, where the format tells: an author is a PERSON."""
    column: Column | None = None
    is_shown: bool = True
    """False for what a reader of the document does not see, such as a property or a link's target."""
    quotes: tuple[Quote, ...] = ()
    """What is found in these is also found where they come from."""
    is_key: bool = False
    """True for the name of a field, such as a JSON key or an XML tag."""


class Change(NamedTuple):
    """An edit, with a segment's offsets."""

    start: int
    end: int
    replacement: str
    token: str
    """The same entity in ASCII, for a place that can't hold the replacement's letters."""


Changes = Sequence[Sequence[Change]]
"""For each segment, sorted and disjoint."""


class Source(Protocol):
    """A file that has been read. Its stream stays open until it has been written."""

    @property
    def segments(self) -> Sequence[Segment]: ...

    @property
    def notes(self) -> Sequence[Note]:
        """Complete once the file has been written."""

    def write(self, changes: Changes, stream: BinaryIO) -> None: ...


UNREAD_INK, UNREAD_WORD = "unread ink", "unread word"
"""What notes call a photograph, a signature, a stamp or a code, and a word in a line of print that OCR did not read."""


@dataclass(frozen=True, slots=True)
class Reading:
    """How a file is to be read. A format's module has `read(stream: BinaryIO, reading: Reading) -> Source`."""

    name: str = field(repr=False)
    """What errors call the file. For a file inside another, it holds no word of the outer one's text."""
    open_inner: Callable[[bytes, str, "Reading"], Source]
    """Reads a file inside this one from its bytes, its file name and this reading; raises `InputError` if it can't."""
    is_legible: Callable[[str], bool]
    """Whether a text is in a language of the packs, and no noise of an old font."""
    pictures: Literal["remove", "read", "keep"] = "remove"
    objects: Literal["remove", "keep"] = "remove"
    poor_scans: Literal["refuse", "flag"] = "refuse"
    json_fields: Sequence[str] = ()
    unread_ink: Literal["erase", "keep"] = "erase"
    label_for: Callable[[str], str] = lambda text: "[...]"
    """Gives what is printed in place of unread ink, in the language of a page's text."""
    depth: int = 0
    is_flat: bool = False
    """True to read as the earliest vaults and reviews did: JSON in file order, XML and returned headers as text."""


def changed(text: str, changes: Iterable[Change]) -> str:
    pieces, position = [], 0
    for change in changes:
        pieces += [text[position : change.start], change.replacement]
        position = change.end
    return "".join(pieces) + text[position:]


def within(outer: str, inner: str) -> str:
    """A place in a file that is inside another."""
    return ", ".join(filter(None, (outer, inner)))
