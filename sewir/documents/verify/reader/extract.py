"""The pieces of text that the reader yields, and the decoding of bytes and escapes that all its parsers share."""

import base64
import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from sewir.encoding import declared_charset, decode
from sewir.errors import InputError

TextKind = Literal["prose", "markup", "json", "code"]
"""Markup is what programs write for themselves, where a word or a number may match a hidden one by chance.
Code is what a QR code or a barcode holds."""


class Extract(NamedTuple):
    """A piece of text that a file holds."""

    text: str
    place: str
    """Where it lies, told without any word of the file's."""
    kind: TextKind = "prose"
    is_resource: bool = False
    """Whether it is the address of a page's script or stylesheet, which stays so that the page works."""

    def __repr__(self) -> str:
        return f"Extract({self.place!r}, {self.kind!r})"


class InnerFile(NamedTuple):
    """A file inside the one being read."""

    data: bytes
    suffix: str
    place: str


Extracted = Iterator[Extract | InnerFile]


def inside(outer: str, inner: str) -> str:
    """Return a place within another place."""
    return f"{outer}, {inner}" if outer else inner


_RUNS = {
    "utf-8": re.compile(rb"(?:[ -~\t\r\n]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){4,}+"),
    "utf-16-le": re.compile(rb"(?:[ -~\xc0-\xff]\x00|[\x00-\xff][\x12\x13]){3,}+"),
    "utf-16-be": re.compile(rb"(?:\x00[ -~\xc0-\xff]|[\x12\x13][\x00-\xff]){3,}+"),
}
_WORD_OR_NUMBER = re.compile(r"[A-Za-z][a-z]{3}|[A-Z]{4}|[0-9]{3}|[^\x00-\u07ff]{2}")
_CODE_POINT = re.compile(r"\\u([0-9a-f]{4})|\\u\{([0-9a-f]{1,5})\}|_x([0-9a-f]{4})_|\\([0-9a-f]{4,6}) ?", re.I)
_DATA_URI = re.compile(r"data:[\w./+-]{0,80}(?:;[\w=-]{1,40}){0,3};base64,([A-Za-z0-9+/\s]++)")
_LONG_REFERENCE = re.compile(r"&#(?=[0-9]{9})0*+([0-9]{0,8})[0-9]*+")
MAY_BE_ENCODED = re.compile(r"[%&\\]|_[xX]|;base64,")
"""Finds what every escape and every `data:` address has."""
_LAYERS = 3  # an escaped address inside an escaped address


def as_text(data: bytes) -> str | None:
    """Decode bytes, or return None if they are binary data."""
    try:
        return decode(data, "the file", declared_charset(data)).text
    except InputError:
        return None


def loose_strings(data: bytes) -> Iterator[str]:
    """Yield the readable runs of binary data, in UTF-8 and UTF-16."""
    for encoding, pattern in _RUNS.items():
        for run in pattern.finditer(data):
            if _WORD_OR_NUMBER.search(text := run[0].decode(encoding, "replace")):
                yield text


def unescaped(text: str) -> str:
    """Return a text with its percent signs, character references and code point escapes decoded."""
    for _ in range(_LAYERS):
        before, text = text, unquote(html.unescape(with_short_references(_CODE_POINT.sub(_character, text))))
        if text == before:
            break
    return text


def with_short_references(text: str) -> str:
    """Shorten each long character reference to one that means the same: Python converts no number of 4,300 digits."""
    return _LONG_REFERENCE.sub(r"&#0\1", text)


def without_data(text: str) -> tuple[str, list[bytes]]:
    """Return a text without its `data:` addresses, and the bytes that they hold."""
    if ";base64," not in text:
        return text, []
    codes = ["".join(code.split()) for code in _DATA_URI.findall(text)]
    return _DATA_URI.sub(" ", text), [
        base64.b64decode(code[: len(code) - (len(code) % 4 == 1)] + "==") for code in codes
    ]


def _character(escape: re.Match[str]) -> str:
    return chr(min(int(escape[escape.lastindex or 0], 16), 0x10FFFF))
