"""Text whose encoding is declared, rightly or not."""

import codecs
import re
from contextlib import suppress

from sewir.documents.formats.text import TextFile, decode
from sewir.errors import InputError

REFERENCE = re.compile(r"&(?:\#[0-9]{1,20};?|\#[xX][0-9a-fA-F]{1,20};?|[A-Za-z][A-Za-z0-9]{1,31};|nbsp|amp(?![\w=]))")
"""A character as HTML and Markdown spell it in any encoding."""

_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_AS_BROWSERS_READ = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "utf-16": "utf-16-le"}
_PYTHONS_OWN = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")


def decode_declared(data: bytes, charset: str | None, name: str) -> TextFile:
    if not charset or data.startswith(_MARKS):
        return decode(data, name)
    try:
        encoding = codecs.lookup(charset).name
    except (LookupError, ValueError):
        return decode(data, name)
    is_wide = b"\0" in data
    if encoding in _PYTHONS_OWN or is_wide != encoding.startswith(("utf-16", "utf-32")):
        return decode(data, name)
    if not data.isascii() and not is_wide:
        # No other text is valid UTF-8 by chance, and as Latin-1 an Amharic name would go unnoticed.
        with suppress(UnicodeDecodeError):
            data.decode()
            return decode(data, name)
    for candidate in (_AS_BROWSERS_READ.get(encoding, encoding), encoding):
        with suppress(LookupError, ValueError):
            (text := data.decode(candidate)).encode()
            return TextFile(text, candidate)
    raise InputError(f"{name} is not in the encoding that it declares ({encoding}): save it as UTF-8")
