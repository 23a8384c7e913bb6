"""Plain text in the encodings that Windows and other systems save."""

import codecs
import re
from dataclasses import dataclass, field
from typing import BinaryIO

from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.structure.changes import Changes, changed
from sewir.structure.layout import MOST_CHARACTERS, Segment
from sewir.values import Note

_MOST_BYTES = 4 * MOST_CHARACTERS + 4

_MARKS = {  # UTF-32 stands first because its mark begins like UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word, Excel or ZIP file",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


@dataclass(frozen=True, slots=True)
class TextFile:
    text: str = field(repr=False)
    encoding: str
    mark: bytes = b""
    notes: tuple[Note, ...] = ()

    @property
    def segments(self) -> list[Segment]:
        return [Segment(self.text)]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        stream.write(self.encode(changed(self.text, changes[0])))

    def encode(self, text: str) -> bytes:
        """`text` as this file was saved, or as UTF-8 where the file's code page lacks a replacement's letters."""
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8-sig")


def read(stream: BinaryIO, options: ReadOptions) -> TextFile:
    return read_stream(stream, options.name)


def read_stream(stream: BinaryIO, name: str) -> TextFile:
    if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"{name} is longer than {MOST_CHARACTERS:,} characters: split it")
    return decode(data, name)


def encoding_of(data: bytes, name: str) -> tuple[str, bytes]:
    """A file's encoding and byte order mark. The beginning of a long file will do."""
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, and only plain text can be read: save it as text (UTF-8)")
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    return _MARKS.get(mark) or _guess_encoding(data), mark


def decode(data: bytes, name: str) -> TextFile:
    encoding, mark = encoding_of(data, name)
    try:
        text = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not valid {encoding} at byte {error.start}: save it as UTF-8") from None
    if _CONTROL.search(text):
        raise InputError(f"{name} holds binary data, and only plain text can be read")
    return TextFile(text, encoding, mark)


def _guess_encoding(data: bytes) -> str:
    # In UTF-16, every other byte of Latin or Ethiopic text is one of these three.
    for encoding, high_bytes in (("utf-16-le", data[1:4096:2]), ("utf-16-be", data[:4096:2])):
        if 2 * sum(map(high_bytes.count, b"\x00\x12\x13")) > len(high_bytes):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # Windows' "ANSI" has an accent here and there. Anything denser is another code page, or damaged UTF-8.
        if not _UTF8_LETTER.search(data) and len(_HIGH_BYTE.findall(data)) <= 2 + len(data) // 8:
            return "cp1252"
    return "utf-8"
