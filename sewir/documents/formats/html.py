"""Web pages. Outside the edits, the output is the input byte for byte."""

import re
from typing import BinaryIO

from sewir.documents.formats.markup.charsets import decode_declared
from sewir.documents.formats.markup.contents import Contents
from sewir.documents.formats.markup.draft import Draft, DraftFile
from sewir.documents.formats.markup.elements import add_html
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.text import TextFile
from sewir.errors import InputError

_MOST_BYTES = 100_000_000
_CHARSET = re.compile(rb"""(?i)<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,50}?encoding)\s*=\s*["']?([\w:.-]+)""")
_HEAD = 16_384
_ARCHIVE = re.compile(r"(?im)\A(?:MIME-Version|From):(?:.*\n){1,12}?Content-Type:\s*multipart/")


def read(stream: BinaryIO, options: ReadOptions) -> DraftFile:
    file = read_page(stream, options.name)
    if _ARCHIVE.match(file.text):
        raise InputError(f"{options.name} is a web archive or an e-mail: give it the ending .eml")
    draft = Draft(file.text, Contents(options))
    add_html(draft, draft.whole, is_shown=True)
    return DraftFile(draft, lambda text: encode_page(file, text))


def read_page(stream: BinaryIO, name: str) -> TextFile:
    """Read a file of HTML or XML in the encoding that it declares."""
    if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"{name} is larger than {_MOST_BYTES // 10**6} MB: split it")
    return decode_page(data, None, name)


def decode_page(data: bytes, charset: str | None, name: str) -> TextFile:
    declared = _CHARSET.search(data, 0, _HEAD)
    charset = charset or (declared[1].decode() if declared else None)
    # With nothing declared, a browser may guess any encoding, and only ASCII is safe in all.
    is_plain = not charset and data.isascii() and b"\0" not in data
    return (
        TextFile(decode_declared(data, None, name).text, "ascii") if is_plain else decode_declared(data, charset, name)
    )


def encode_page(file: TextFile, text: str) -> bytes:
    return file.mark + text.encode(file.encoding, "xmlcharrefreplace")
