"""What every format gives the pipeline, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, Literal, Protocol

from sewir.packs.pack import Pack
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note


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
SHORT_LABEL = "[...]"
"""What is printed in place of unread ink where no word fits."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How a file is to be read. A format's module has `read(stream: BinaryIO, options: ReadOptions) -> Source`."""

    name: str = field(repr=False)
    """What errors call the file. For a file inside another, it holds no word of the outer one's text."""
    open_inner: Callable[[bytes, str, "ReadOptions"], Source]
    """Reads a file inside this one from its bytes, its file name and these options; raises `InputError` if it can't."""
    is_legible: Callable[[str], bool]
    """Whether a text is in a language of the packs, and no noise of an old font."""
    pictures: Literal["remove", "read", "keep"] = "remove"
    objects: Literal["remove", "keep"] = "remove"
    poor_scans: Literal["refuse", "flag"] = "refuse"
    json_fields: Sequence[str] = ()
    unread_ink: Literal["erase", "keep"] = "erase"
    label_for: Callable[[str], str] = lambda text: SHORT_LABEL
    """Gives what is printed in place of unread ink, in the language of a page's text."""
    packs: tuple[Pack, ...] = ()
    """The packs in use. Their OCR languages, fonts and word lists are added to those of the installed packs."""
    depth: int = 0
    is_flat: bool = False
    """True to read as the earliest vaults and reviews did: JSON in file order, XML and returned headers as text."""


def within(outer: str, inner: str) -> str:
    """A place in a file that is inside another."""
    return ", ".join(filter(None, (outer, inner)))
