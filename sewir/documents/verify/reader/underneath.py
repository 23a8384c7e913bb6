"""A scan with boxes drawn over it still has every pixel."""

import math
from collections.abc import Iterator
from contextlib import closing
from typing import BinaryIO

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from sewir.documents.formats.pdf.pdfium import LOCK
from sewir.documents.formats.scans.ocr import text_of
from sewir.documents.verify.reader.extract import Extract
from sewir.errors import InputError

_MOST_PIXELS = 80_000_000
_HARMLESS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def overdrawn_scans(stream: BinaryIO) -> Iterator[Extract]:
    """By OCR, each large picture of a PDF that shares its page with a shape, another picture or a mark."""
    stream.seek(0)
    try:
        with LOCK, closing(pypdfium2.PdfDocument(stream)) as document:
            count = len(document)
        for index in range(count):
            with LOCK, closing(pypdfium2.PdfDocument(stream)) as document, closing(document[index]) as page:
                pictures = _overdrawn(page)
            for picture in pictures:
                yield Extract(text_of(picture), f"page {index + 1}, in the scan under what is drawn on it")
    except pypdfium2.PdfiumError:
        raise InputError("the file has a picture that is damaged, and can't be searched") from None


def _overdrawn(page: pypdfium2.PdfPage) -> list[Image.Image]:
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    if len(objects) < 2 and not _has_marks(page):
        return []
    images = [one for one in objects if isinstance(one, pypdfium2.PdfImage) and _is_scan(one, page)]
    return [image.get_bitmap().to_pil().convert("L") for image in images]


def _is_scan(image: pypdfium2.PdfImage, page: pypdfium2.PdfPage) -> bool:
    left, bottom, right, top = image.get_bounds()
    is_large = image.level > 0 or 8 * (right - left) * (top - bottom) > math.prod(page.get_size())
    return bool(is_large and 100_000 < math.prod(image.get_px_size()) <= _MOST_PIXELS)


def _has_marks(page: pypdfium2.PdfPage) -> bool:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind not in _HARMLESS:
            return True
    return False
