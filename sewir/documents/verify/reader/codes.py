"""Decodes the QR codes and barcodes in pictures."""

import io
import warnings
from collections.abc import Iterator

import zxingcpp
from PIL import Image, ImageSequence

from sewir.documents.verify.reader.extract import Extract, inside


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
