"""What the reader gives."""

import base64
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import unquote

from sewir.encoding import declared_charset, decode
from sewir.errors import InputError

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


class InnerFile(NamedTuple):
    """A file inside the one being read."""

    data: bytes
    suffix: str
    place: str


Extracted = Iterator[Extract | InnerFile]


def inside(outer: str, inner: str) -> str:
    return f"{outer}, {inner}" if outer else inner


_RUNS = {
    "utf-8": re.compile(rb"(?:[ -~\t\r\n]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){4,}+"),
    "utf-16-le": re.compile(rb"(?:[ -~\xc0-\xff]\x00|[\x00-\xff][\x12\x13]){3,}+"),
    "utf-16-be": re.compile(rb"(?:\x00[ -~\xc0-\xff]|[\x12\x13][\x00-\xff]){3,}+"),
}
_TELLING = re.compile(r"[A-Za-z][a-z]{3}|[A-Z]{4}|[0-9]{3}|[^\x00-\u07ff]{2}")
_CODE_POINT = re.compile(r"\\u([0-9a-f]{4})|\\u\{([0-9a-f]{1,5})\}|_x([0-9a-f]{4})_|\\([0-9a-f]{4,6}) ?", re.I)
_DATA_URI = re.compile(r"data:[\w./+-]{0,80}(?:;[\w=-]{1,40}){0,3};base64,([A-Za-z0-9+/\s]++)")
_LONG_REFERENCE = re.compile(r"&#(?=[0-9]{9})0*+([0-9]{0,8})[0-9]*+")
_LAYERS = 3  # an escaped address inside an escaped address


def as_text(data: bytes) -> str | None:
    """None for binary data."""
    try:
        return decode(data, "the file", declared_charset(data)).text
    except InputError:
        return None


def loose_strings(data: bytes) -> Iterator[str]:
    for encoding, pattern in _RUNS.items():
        for run in pattern.finditer(data):
            if _TELLING.search(text := run[0].decode(encoding, "replace")):
                yield text


def unescaped(text: str) -> str:
    for _ in range(_LAYERS):
        before, text = text, unquote(html.unescape(with_short_references(_CODE_POINT.sub(_character, text))))
        if text == before:
            break
    return text


def with_short_references(text: str) -> str:
    """Shorten each long character reference to one that means the same: Python converts no number of 4,300 digits."""
    return _LONG_REFERENCE.sub(r"&#0\1", text)


def without_data(text: str) -> tuple[str, list[bytes]]:
    """The text less its `data:` addresses, and what they hold."""
    if ";base64," not in text:
        return text, []
    codes = ["".join(code.split()) for code in _DATA_URI.findall(text)]
    return _DATA_URI.sub(" ", text), [
        base64.b64decode(code[: len(code) - (len(code) % 4 == 1)] + "==") for code in codes
    ]


def _character(escape: re.Match[str]) -> str:
    return chr(min(int(escape[escape.lastindex or 0], 16), 0x10FFFF))
