"""What the reader gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Register = Literal["prose", "markup", "json", "code"]
"""Markup is what programs write for themselves, where a word or a number may match a hidden one by chance.
Code is what a QR code or a barcode holds."""


@dataclass(frozen=True, slots=True)
class Extract:
    text: str = field(repr=False)
    place: str
    """It has no word of the file's."""
    register: Register = "prose"
    is_resource: bool = False
    """Whether it is the address of a page's script or stylesheet, which stays so that the page works."""


class Inner(NamedTuple):
    """A file inside the one being read."""

    data: bytes
    suffix: str
    place: str


Parts = Iterator[Extract | Inner]


def inside(outer: str, inner: str) -> str:
    return f"{outer}, {inner}" if outer else inner
