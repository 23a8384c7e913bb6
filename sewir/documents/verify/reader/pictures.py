"""Extracts the text of a picture's metadata, and that of its QR codes and barcodes."""

import io
import re
import struct
import warnings
import zlib
from collections.abc import Iterator

import zxingcpp
from PIL import ExifTags, Image, ImageSequence

from sewir.documents.verify.reader.extract import Extract, Extracted, InnerFile, inside, loose_strings

_LONGEST_TEXT = 1 << 24
_PNG_PIXELS = (b"IHDR", b"IDAT", b"PLTE", b"tRNS", b"fdAT", b"iCCP")
_JPEG_END = re.compile(rb"\xff\xd9")
_TIFF_PIXELS = (273, 279, 320, 324, 325, 347, 34675)  # offsets, sizes, tables and the colour profile


def picture_parts(data: bytes, place: str) -> Extracted:
    """Yield the metadata of a PNG, JPEG or TIFF file, and whatever follows the picture's end."""
    read = _png_parts if data.startswith(b"\x89PNG") else _jpeg_parts if data.startswith(b"\xff\xd8") else _tiff_parts
    return read(data, place)


def _png_parts(data: bytes, place: str) -> Extracted:
    position, place = 8, inside(place, "the picture's metadata")
    while position + 12 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, position)
        if kind not in _PNG_PIXELS:
            yield from _strings(_png_text(kind, data[position + 8 : position + 8 + size]), place)
        position += size + 12
        if kind == b"IEND":
            yield InnerFile(data[position:], "", place)
            return


def _jpeg_parts(data: bytes, place: str) -> Extracted:
    position, place = 2, inside(place, "the picture's metadata")
    while position + 4 <= len(data) and data[position] == 0xFF and data[position + 1] != 0xDA:
        marker, size = struct.unpack_from(">xBH", data, position)
        body = data[position + 4 : position + 2 + size]
        if marker >= 0xE0 and not body.startswith(b"ICC_PROFILE"):
            yield from _strings(body, place)
        position += 2 + size
    if end := _JPEG_END.search(data, position):
        yield from _strings(data[end.end() :], place)


def _tiff_parts(data: bytes, place: str) -> Extracted:
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=["TIFF"]) as image:
        values = []
        for frame in ImageSequence.Iterator(image):
            tags = frame.getexif()
            own = [value for tag, value in tags.items() if tag not in _TIFF_PIXELS]
            values += [*own, *tags.get_ifd(ExifTags.IFD.Exif).values()]
    for value in values:
        if isinstance(value, bytes | str):
            raw = value if isinstance(value, bytes) else value.encode("latin-1", "replace")
            yield from _strings(raw, inside(place, "the picture's metadata"))


def _png_text(kind: bytes, body: bytes) -> bytes:
    keyword, _, rest = body.partition(b"\0")
    if kind == b"zTXt":
        return keyword + b"\0" + zlib.decompressobj().decompress(rest[1:], _LONGEST_TEXT)
    if kind == b"iTXt" and rest.startswith(b"\1"):
        return keyword + b"\0" + zlib.decompressobj().decompress(rest[2:].split(b"\0", 2)[-1], _LONGEST_TEXT)
    return body


def _strings(data: bytes, place: str) -> Iterator[Extract | InnerFile]:
    for text in loose_strings(data):
        yield InnerFile(text.encode(), ".xml", place) if text.startswith(("<?xpacket", "<x:")) else Extract(text, place)


def codes_in(picture: Image.Image, place: str) -> Iterator[Extract]:
    """Yield the text of each code in a picture."""
    for code in zxingcpp.read_barcodes(picture.convert("L"), text_mode=zxingcpp.TextMode.Plain):
        yield Extract(code.text, inside(place, "a QR code or barcode"), "code")


def codes_in_file(data: bytes, place: str) -> list[Extract]:
    """Return the text of each code in a file, if that is a picture that opens."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP"))
            return [code for frame in ImageSequence.Iterator(picture) for code in codes_in(frame, place)]
    except Exception:  # Pillow's decoders raise many kinds; the picture itself is reported as unread
        return []
