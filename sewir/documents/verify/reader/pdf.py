"""Extracts the text of a PDF's text layer, strings, streams and earlier revisions."""

import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import BinaryIO

import pikepdf
import pypdfium2
from PIL import Image
from pypdfium2 import raw

from sewir.documents.formats.pdf.pdfium import LOCK
from sewir.documents.formats.scans.ocr import text_of
from sewir.documents.verify.reader.extract import Extract, Extracted, InnerFile, as_text, inside
from sewir.errors import InputError

_CHUNK = 1 << 20
_LONGEST_STREAM = 1 << 28
_MOST_REVISIONS = 50
_MOST_PIXELS = 80_000_000
_HARMLESS_ANNOTATIONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_PAGES_AT_ONCE = 50  # pdfium keeps what it has parsed until the document is closed
_FONT_TYPES = ("/Font", "/FontDescriptor", "/Encoding", "/CMap")
_MACHINE_STREAMS = ("/FontFile", "/FontFile2", "/FontFile3", "/ToUnicode", "/CIDToGIDMap", "/CIDSet")
_MACHINE_KEYS = frozenset(("/Producer", "/Creator", "/DA", "/DS", "/JS", "/Lang", "/ID", "/Registry", "/Ordering"))
_LITERAL = rb"\(((?:[^()\\]++|\\.|\([^()]*+\))*+)\)"
_OPERAND = re.compile(_LITERAL + rb"|<([fF][eE][fF]{2}[0-9a-fA-F\s]++)>|%([^\r\n]++)|(TJ|Tj|BDC|ET)", re.DOTALL)
_MARKED_HEXADECIMAL = re.compile(rb"<[fF][eE][fF]{2}")
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|\r?\n|(.))", re.DOTALL)
_INLINE_IMAGE = re.compile(rb"BI(?<!\SBI)\s*/[^()]{0,500}?\sID\s.*?(?:\sEI(?=\s|$)|\Z)", re.DOTALL)


def pdf_parts(stream: BinaryIO, place: str) -> Extracted:
    """Yield the text and the inner files of a PDF and of its earlier revisions."""
    yield from _revision(stream, place)
    for end in _earlier_ends(stream)[-_MOST_REVISIONS:]:
        stream.seek(0)
        with suppress(pikepdf.PdfError, pypdfium2.PdfiumError):  # the first part of a linearized file ends so too
            yield from _revision(io.BytesIO(stream.read(end)), inside(place, "an earlier revision"), is_earlier=True)


def _earlier_ends(stream: BinaryIO) -> list[int]:
    ends, size = [], stream.seek(0, io.SEEK_END)
    for start in range(0, size, _CHUNK):
        stream.seek(start)
        ends += [start + found.end() for found in re.finditer(b"%%EOF", stream.read(_CHUNK + 4))]
    return ends[:-1]


def _revision(stream: BinaryIO, place: str, *, is_earlier: bool = False) -> Extracted:
    stream.seek(0)
    with pikepdf.open(stream, attempt_recovery=not is_earlier, inherit_page_attributes=False) as pdf:
        pages, objects = len(pdf.pages), [pdf.trailer, *pdf.objects]
        dictionaries = [item for item in objects if isinstance(item, pikepdf.Dictionary)]
        skipped = {item[key].objgen for item in dictionaries for key in _MACHINE_STREAMS if _is_stream(item.get(key))}
        for item in filter(lambda item: isinstance(item, pikepdf.Object), objects):
            here = inside(place, f"PDF object {item.objgen[0]}")
            yield from _strings(item, here)
            if _is_stream(item) and item.objgen not in skipped:
                yield from _stream(item, here)
    for first in range(0, pages, _PAGES_AT_ONCE):
        for number, text in enumerate(_text_layers(stream, first), first + 1):
            yield Extract(text, inside(place, f"page {number}"))


def _is_stream(value: object) -> bool:
    return isinstance(value, pikepdf.Stream)


def _text_layers(stream: BinaryIO, first: int) -> list[str]:
    texts = []
    stream.seek(0)
    with LOCK, closing(pypdfium2.PdfDocument(stream)) as document:
        for index in range(first, min(first + _PAGES_AT_ONCE, len(document))):
            with closing(document[index]) as page, closing(page.get_textpage()) as layer:
                texts.append(layer.get_text_range().replace("\ufffe", ""))  # it marks a word wrapped at a hyphen
    return texts


def _strings(root: pikepdf.Object, place: str) -> Iterator[Extract]:
    waiting = [("", root)]
    while waiting:
        key, value = waiting.pop()
        inner: list[tuple[str, pikepdf.Object]] = []
        if isinstance(value, pikepdf.String):
            yield Extract(_text(bytes(value)), place, "markup" if key in _MACHINE_KEYS else "prose")
        elif isinstance(value, pikepdf.Name) and key not in ("/Type", "/Subtype", "/Filter"):
            yield Extract(bytes(value).decode("utf-8", "replace"), place, "markup")
        elif isinstance(value, pikepdf.Array):
            inner = [(key, item) for item in value.as_list()]
        elif isinstance(value, pikepdf.Dictionary | pikepdf.Stream) and value.get("/Type") not in _FONT_TYPES:
            inner = list(value.items())
            yield from (Extract(name, place, "markup") for name, _ in inner)
        waiting += [(name, item) for name, item in inner if isinstance(item, pikepdf.Object) and not item.is_indirect]


def _stream(stream: pikepdf.Object, place: str) -> Extracted:
    kind, filters = stream.get("/Type"), stream.get("/Filter")
    if stream.get("/Subtype") == "/Image":
        if filters == "/DCTDecode":
            yield InnerFile(stream.read_raw_bytes(), ".jpg", place)
    elif kind not in ("/ObjStm", "/XRef") and "/N" not in stream:  # /N marks a colour profile
        data = _unpacked(stream)
        if kind in ("/EmbeddedFile", "/Metadata") or data.lstrip().startswith((b"<?", b"PK", b"%PDF")):
            yield InnerFile(data, "", place)
        else:
            yield from (Extract(text, place, "markup") for text in _operands(data))


def _unpacked(stream: pikepdf.Object) -> bytes:
    try:
        if stream.get("/Filter") == "/FlateDecode" and "/DecodeParms" not in stream:
            return zlib.decompressobj().decompress(stream.read_raw_bytes(), _LONGEST_STREAM)
        return stream.read_bytes()
    except (pikepdf.PdfError, zlib.error):
        return stream.read_raw_bytes()


def _operands(content: bytes) -> Iterator[str]:
    """Yield a content stream's strings and comments, even those drawn off the page or in a form that is never used."""
    shown: list[bytes] = []
    if not re.search(rb"\b(?:BT|BDC|cm|re|Do)\b", content) and (text := as_text(content)):
        yield text
    if b"(" not in content and b"%" not in content and not _MARKED_HEXADECIMAL.search(content):
        return
    for literal, hexadecimal, comment, operator in _OPERAND.findall(_INLINE_IMAGE.sub(b" ", content) + b" ET"):
        if hexadecimal:
            digits = b"".join(hexadecimal.split()).decode()
            yield _text(bytes.fromhex(digits + "0" * (len(digits) % 2)))
        elif comment:
            yield _text(comment)
        elif not operator:
            shown.append(_ESCAPE.sub(_unescape, literal))
        elif shown:
            yield _text(b"".join(shown))
            shown = []


def _unescape(escape: re.Match[bytes]) -> bytes:
    if escape[1]:
        return bytes([int(escape[1], 8) % 256])
    return {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}.get(escape[2], escape[2] or b"")


def _text(data: bytes) -> str:
    return as_text(data) or data.decode("latin-1")


def overdrawn_scans(stream: BinaryIO) -> Iterator[Extract]:
    """Read by OCR each large picture of a PDF that shares its page with a shape, another picture or a mark."""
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
    images = [item for item in objects if isinstance(item, pypdfium2.PdfImage) and _is_scan(item, page)]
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
        if kind not in _HARMLESS_ANNOTATIONS:
            return True
    return False
