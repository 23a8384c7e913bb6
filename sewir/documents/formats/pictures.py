"""Tells which embedded pictures OCR can read, and removes the metadata of those that are kept."""

import re
import struct
from collections.abc import Iterator

PNG, JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"
MOST_PIXELS = 80_000_000

_READABLE = {PNG: "png", JPEG: "jpeg", b"II*\0": "tiff", b"MM\0*": "tiff"}
_PNG_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"gAMA", b"sRGB", b"pHYs"}
_JPEG_NOTES = {*range(0xE0, 0xEE), 0xEF, 0xFE}  # not 0xEE, which tells how the colours are coded
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")


def readable_as(data: bytes) -> str:
    """Return a picture's suffix without the dot, or an empty string if OCR does not take its format."""
    return next((suffix for start, suffix in _READABLE.items() if data.startswith(start)), "")


def without_metadata(data: bytes) -> bytes:
    """Return a PNG or a JPEG without its metadata. Any other file is returned unchanged."""
    if data.startswith(PNG):
        return b"".join(_png_chunks(data))
    return b"".join(_jpeg_segments(data)) if data.startswith(JPEG) else data


def _png_chunks(data: bytes) -> Iterator[bytes]:
    yield PNG
    position, kind = len(PNG), b""
    while position + 12 <= len(data) and kind != b"IEND":
        size, kind = struct.unpack_from(">I4s", data, position)
        if kind in _PNG_CHUNKS:
            yield data[position : position + size + 12]
        position += size + 12


def _jpeg_segments(data: bytes) -> Iterator[bytes]:
    """Yield all segments but EXIF, comments and the like. The pixels are not encoded again."""
    yield JPEG
    marker = _JPEG_MARKER.search(data, len(JPEG))
    while marker and marker[0] != b"\xff\xd9":
        start, kind = marker.start(), marker[0][1]
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        marker = _JPEG_MARKER.search(data, end)
        if kind == 0xDA:  # the pixels follow this header
            end = marker.start() if marker else len(data)
        if kind not in _JPEG_NOTES:
            yield data[start:end]
    yield b"\xff\xd9"
