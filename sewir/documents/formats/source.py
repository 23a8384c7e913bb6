"""The interface of a format: the options that it reads a file with, and the `Source` that it returns."""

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
    def segments(self) -> Sequence[Segment]:
        """The file's texts, in reading order."""

    @property
    def notes(self) -> Sequence[Note]:
        """What was removed or needs a person's check. The list is complete once the file has been written."""

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the file in its own format, with the changes of each segment."""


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
    """The function that reads an inner file from its bytes, its name and these options, or raises `InputError`."""
    is_legible: Callable[[str], bool]
    """The test of whether a text is in a language of the packs, and not the noise of an old font."""
    pictures: Literal["remove", "read", "keep"] = "remove"
    objects: Literal["remove", "keep"] = "remove"
    poor_scans: Literal["refuse", "flag"] = "refuse"
    json_fields: Sequence[str] = ()
    unread_ink: Literal["erase", "keep"] = "erase"
    label_for: Callable[[str], str] = lambda text: SHORT_LABEL
    """The function that gives what is printed in place of unread ink, in the language of a page's text."""
    packs: tuple[Pack, ...] = ()
    """The packs in use. Their OCR languages, fonts and word lists are added to those of the installed packs."""
    depth: int = 0
    is_flat: bool = False
    """True to read as the earliest vaults and reviews did: JSON in file order, XML and returned headers as text."""


def within(outer: str, inner: str) -> str:
    """Return a place in an inner file, with that file's place in the outer one before it."""
    return ", ".join(filter(None, (outer, inner)))
