"""Turns bytes into text, and the text back into the bytes that the file would have.

A byte order mark or a declared charset says what the encoding is. Without one, valid UTF-8 is UTF-8. Otherwise
charset-normalizer chooses among the documented encodings, and it is an error if its choice garbles the text.
"""

import codecs
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import BinaryIO

from sewir.errors import InputError

_OTHER_ENCODINGS = ["utf_16_le", "utf_16_be", "cp1252"]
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
_DECLARATION = re.compile(rb"""(?i)<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,50}?encoding)\s*=\s*["']?([\w:.-]+)""")
_AS_BROWSERS_READ = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "utf-16": "utf-16-le"}
_PYTHONS_OWN = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# A character in UTF-8, or a word in a code page for another alphabet. One repeated sign is no word.
_NOT_WINDOWS_1252 = re.compile(
    rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|([\xc0-\xff])(?!\1\1)[\xc0-\xff]{3}"
)
# The second half of a surrogate pair, in either byte order, or a byte that may lie inside a UTF-8 character.
_INSIDE_CHARACTER = re.compile(rb"[\x80-\xdf]|.[\xdc-\xdf]", re.DOTALL)
# Other bytes read as UTF-16 give mostly ideographs and symbols, which lie above this.
_LAST_ALPHABETIC = "\u1fff"

_MOST_BYTES = 80_000_004  # the pipeline's longest text, in UTF-32
_DECLARATION_WITHIN = 16_384  # bytes
_SAMPLE = 1 << 20


@dataclass(frozen=True, slots=True)
class DecodedText:
    """A file's text, with the encoding and the byte order mark that it was saved with."""

    text: str = field(repr=False)
    encoding: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """Encode a text as this file was saved, or as UTF-8 if the file's code page lacks one of its letters."""
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8-sig")


def decode(data: bytes, name: str, charset: str | None = None) -> DecodedText:
    """Return the text in a file's bytes, or raise an `InputError` that calls the file `name`.

    `charset` is the encoding that the file declares. Only a byte order mark, or valid UTF-8, overrules it.
    """
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, and only plain text can be read: save it as text (UTF-8)")
    if mark := next(filter(data.startswith, _MARKS), b""):
        return _decode_marked(data, name, mark)
    if charset and (encoding := _declared_encoding(data, charset)):
        return _decode_declared(data, name, encoding)
    return _detect(data, name)


def decode_stream(stream: BinaryIO, name: str) -> DecodedText:
    """Read and decode a whole file, unless it is too long for the pipeline."""
    if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InputError(f"{name} is larger than {_MOST_BYTES // 10**6} MB: split it")
    return decode(data, name)


def decode_beginning(stream: BinaryIO, name: str, charset: str | None = None, size: int = _SAMPLE) -> DecodedText:
    """Decode about `size` bytes from the start of a file, which tell the encoding of one that is too long to hold."""
    stream.seek(0)
    data = stream.read(size + 2)
    if len(data) > size:
        # Cut where a character begins in UTF-8, UTF-16 and UTF-32 alike.
        data = data[: next((end for end in range(size, 0, -4) if not _INSIDE_CHARACTER.match(data, end)), size)]
    return decode(data, name, charset)


def recoded_as_utf8(data: bytes, name: str, charset: str) -> bytes:
    """Return text in a declared charset as UTF-8 with a byte order mark, so that it needs no declaration.

    Bytes that already are UTF-8, or have a mark, are returned unchanged.
    """
    decoded = decode(data, name, charset)
    return data if decoded.mark or decoded.text.encode() == data else decoded.text.encode("utf-8-sig")


def charset_of(data: bytes) -> str:
    """Return the name under which MIME knows a text's encoding, or an empty string if the bytes are no text."""
    try:
        decoded = decode(data, "")
    except InputError:
        return ""
    name = decoded.encoding.replace("cp", "windows-")
    return re.sub("-(?=[lb]e)", "", re.sub("-[lb]e", "", name) if decoded.mark else name)


def declared_charset(data: bytes) -> str | None:
    """Return the charset that a web page or an XML file names near its beginning, if it names one."""
    return found[1].decode() if (found := _DECLARATION.search(data, 0, _DECLARATION_WITHIN)) else None


def _decode_marked(data: bytes, name: str, mark: bytes) -> DecodedText:
    try:
        text = data[len(mark) :].decode(_MARKS[mark])
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not valid {_MARKS[mark]} at byte {error.start}: save it as UTF-8") from None
    if _CONTROL.search(text):
        raise _binary_error(name)
    return DecodedText(text, _MARKS[mark], mark)


def _declared_encoding(data: bytes, charset: str) -> str | None:
    """Return Python's name for a declared charset, or None if it is unknown or its characters have the wrong width."""
    try:
        encoding = codecs.lookup(charset).name
    except (LookupError, ValueError):
        return None
    is_wide = b"\0" in data
    if encoding in _PYTHONS_OWN or is_wide != encoding.startswith(("utf-16", "utf-32")):
        return None
    return encoding


def _decode_declared(data: bytes, name: str, encoding: str) -> DecodedText:
    # A file that an editor has saved as UTF-8 keeps its old declaration. No other text is valid UTF-8 by chance,
    # and a name that is read in the wrong code page would go unnoticed.
    resaved = () if data.isascii() or b"\0" in data else ("utf-8",)
    for candidate in (*resaved, _AS_BROWSERS_READ.get(encoding, encoding), encoding):
        with suppress(LookupError, ValueError):
            (text := data.decode(candidate)).encode()  # UTF-7 can give half a surrogate pair
            return DecodedText(text, candidate)
    raise InputError(f"{name} is not in the encoding that it declares ({encoding}): save it as UTF-8")


def _detect(data: bytes, name: str) -> DecodedText:
    # The library takes some short UTF-8, such as "$22m (£11m)", for Windows-1252.
    with suppress(UnicodeDecodeError):
        if not _CONTROL.search(text := data.decode()):
            return DecodedText(text, "utf-8")
    from charset_normalizer import from_bytes  # its import takes 25 ms, which most files are spared

    # With its default threshold the library refuses tables of amounts, and with its default sample it misjudges more.
    best = from_bytes(
        data, steps=10, chunk_size=1024, threshold=math.inf, cp_isolation=_OTHER_ENCODINGS, preemptive_behaviour=False
    ).best()
    if best and not _is_garbled(data, decoded := DecodedText(str(best), codecs.lookup(best.encoding).name)):
        return decoded
    if _CONTROL.search(data[:_SAMPLE].decode("latin-1")):
        raise _binary_error(name)
    raise InputError(
        f"{name} is not valid utf-8, utf-16 or windows-1252, or is too short to tell which: save it as UTF-8"
    )


def _is_garbled(data: bytes, decoded: DecodedText) -> bool:
    """Tell whether an encoding gives no plausible text, so that a name in it would go unnoticed."""
    if _CONTROL.search(decoded.text):
        return True
    if decoded.encoding == "cp1252":
        return bool(_NOT_WINDOWS_1252.search(data))
    sample = decoded.text[:4096]
    # An alphabet's letters share their high bytes, so those vary more than the low ones only in the wrong byte order.
    is_swapped = len({ord(letter) >> 8 for letter in sample}) > len({ord(letter) & 0xFF for letter in sample})
    return is_swapped or 2 * sum(letter > _LAST_ALPHABETIC for letter in sample) >= len(sample)


def _binary_error(name: str) -> InputError:
    return InputError(f"{name} holds binary data, and only plain text can be read: if it is text, save it as UTF-8")
