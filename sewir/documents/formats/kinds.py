"""The kinds of file that people hand in, and how their content tells them apart."""

import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, NamedTuple

from sewir.encoding import decode_beginning
from sewir.errors import InputError
from sewir.structure.xml_tree import is_xml

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""The signature of the container of old Office files and of Outlook's messages."""
_COMPOUND_HEADER = struct.Struct("<30xH16xI16xI4x109I")
_COMPOUND_ENTRY = struct.Struct("<64sH2x3I48x")
_MOST_ENTRIES = 100_000
_MOST_LISTS = 300  # of the sector table's own sectors; enough for 2 GB
_NO_SECTOR = 0xFFFFFFFA  # this number and higher ones name no sector


class Kind(NamedTuple):
    """A kind of file, and how it is read."""

    what: str
    suffixes: tuple[str, ...] = ()
    module: str = ""
    """The module that reads it, if one does."""
    advice: str = ""
    """What to do if none does, or if LibreOffice is missing."""
    filter: str = ""
    """LibreOffice's name for it, if LibreOffice must convert it for the module."""

    @property
    def written(self) -> "Kind":
        """The kind of the output: this one, unless it is converted."""
        return next(kind for kind in OFFICE if kind.module == self.module) if self.filter else self


TEXT = Kind("plain text", (".txt", ".srt", ".vtt"), "text")
WORD = Kind("a Word document", (".docx",), "word")
EXCEL = Kind("an Excel workbook", (".xlsx",), "excel")
POWERPOINT = Kind("a PowerPoint presentation", (".pptx",), "powerpoint")
_OFFICE_TYPE = "application/vnd.openxmlformats-officedocument."
OFFICE = {
    WORD: f"{_OFFICE_TYPE}wordprocessingml.document",
    EXCEL: f"{_OFFICE_TYPE}spreadsheetml.sheet",
    POWERPOINT: f"{_OFFICE_TYPE}presentationml.presentation",
}
"""The kinds that are Office packages, with their media types."""
PDF = Kind("a PDF", (".pdf",), "pdf")
PNG = Kind("a PNG picture", (".png",), "image")
JPEG = Kind("a JPEG picture", (".jpg", ".jpeg"), "image")
TIFF = Kind("a TIFF picture", (".tif", ".tiff"), "image")
CSV = Kind("a CSV table", (".csv", ".tsv"), "csv")
HTML = Kind("a web page", (".html", ".htm", ".xhtml"), "html")
MARKDOWN = Kind("Markdown", (".md", ".markdown"), "markdown")
MAIL = Kind("an e-mail", (".eml",), "mail")
JSON = Kind("JSON", (".json",), "json")
JSONL = Kind("JSON Lines", (".jsonl", ".ndjson"), "jsonl")
XML = Kind("XML", (".xml", ".kml", ".gpx", ".rss", ".atom", ".rdf"), "xml")
TEXTUAL = (TEXT, CSV, HTML, MARKDOWN, MAIL, JSON, JSONL, XML)

_SAVE_AS = "open it in {} or LibreOffice and save it as {}".format
_AS_WORD = "word", "open it in Word and save it as .docx"
_AS_EXCEL = "excel", "open it in Excel and save it as .xlsx"
_AS_SLIDES = "powerpoint", "open it in PowerPoint and save it as .pptx"
_OLD_WORD = Kind("an old Word file (.doc)", (".doc",), *_AS_WORD, "MS Word 97")
_OLD_EXCEL = Kind("an old Excel file (.xls)", (".xls",), *_AS_EXCEL, "MS Excel 97")
_OLD_SLIDES = Kind("an old PowerPoint file (.ppt)", (".ppt", ".pps"), *_AS_SLIDES, "MS PowerPoint 97")
_RTF = Kind("an RTF file", (".rtf",), *_AS_WORD, "Rich Text Format")
_OPEN_TEXT = Kind("an OpenDocument text", (".odt",), *_AS_WORD, "writer8")
_OPEN_SHEET = Kind("an OpenDocument spreadsheet", (".ods",), *_AS_EXCEL, "calc8")
_OPEN_SLIDES = Kind("an OpenDocument presentation", (".odp",), *_AS_SLIDES, "impress8")
_OPEN_OTHER = Kind("an OpenDocument drawing, formula or database", advice="export it as PDF")
_OLD_OFFICE = Kind(
    "an Office file that is damaged or of an unknown kind", advice=_SAVE_AS("Office", ".docx, .xlsx or .pptx")
)
_BINARY_EXCEL = Kind("a binary Excel workbook", (".xlsb",), advice=_SAVE_AS("Excel", ".xlsx"))
_ENCRYPTED = Kind("an encrypted Office file", advice="open it with its password and save a copy without one")
_OUTLOOK = Kind("an Outlook message", (".msg",), advice="save it as .eml")
_FLAT_OFFICE = Kind("an office document saved as XML", advice=_SAVE_AS("Office", ".docx or .xlsx"))
_ZIP = Kind("a ZIP archive", (".zip",), advice="unpack it and give the files in it")
_BROKEN_ZIP = Kind("an Office or ZIP file that is damaged or cut short", advice="get a whole copy, or save it anew")
_ARCHIVE = Kind("a compressed archive", (".gz", ".7z", ".rar"), advice="unpack it and give the files in it")
_PICTURE = Kind(
    "a picture of an unsupported kind", (".gif", ".bmp", ".webp", ".heic", ".svg"), advice="save it as PNG or JPEG"
)
_POSTSCRIPT = Kind("a PostScript file", (".ps", ".eps"), advice="convert it to PDF")

_KINDS = (
    *(*TEXTUAL, *OFFICE, PDF, PNG, JPEG, TIFF, _OLD_WORD, _OLD_EXCEL, _OLD_SLIDES, _BINARY_EXCEL, _OUTLOOK, _RTF),
    *(_OPEN_TEXT, _OPEN_SHEET, _OPEN_SLIDES, _ZIP, _ARCHIVE, _PICTURE, _POSTSCRIPT),
)
BY_SUFFIX = {suffix: kind for kind in _KINDS for suffix in kind.suffixes}

_HEAD = 1 << 16
_SIGNATURES = {
    rb"(?:\xef\xbb\xbf)?\s{0,64}%PDF-": PDF,
    rb"\x89PNG": PNG,
    rb"\xff\xd8\xff": JPEG,
    rb"II[*+]\x00|MM\x00[*+]": TIFF,
    rb"(?:\xef\xbb\xbf)?\s{0,64}\{\\rtf": _RTF,
    rb"GIF8[79]a|BM....\x00\x00\x00\x00|RIFF....WEBP|\x00...ftyp(?:hei[cx]|mif1|avif)": _PICTURE,
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": _ARCHIVE,
    rb"%!PS": _POSTSCRIPT,
}
_OLE_STREAMS = {
    "encryptedpackage": _ENCRYPTED,
    "__properties_version1.0": _OUTLOOK,
    "worddocument": _OLD_WORD,
    "workbook": _OLD_EXCEL,
    "book": _OLD_EXCEL._replace(filter="MS Excel 95"),
    "powerpoint document": _OLD_SLIDES,
}
_OPEN_DOCUMENTS = {b".text": _OPEN_TEXT, b".spreadsheet": _OPEN_SHEET, b".presentation": _OPEN_SLIDES}
_OFFICE_FOLDERS = {"word": WORD, "xl": EXCEL, "ppt": POWERPOINT}
_PROLOGUE = r"\s*(?:(?:<\?[^>]*>|<!--(?>.*?-->)|<!doctype[^>]*>)\s*)*+"
_MARKUP = {
    rf"\s*<!doctype html|{_PROLOGUE}<(?:html|head|body)[\s>]": HTML,
    rf"{_PROLOGUE}<svg[\s>]": _PICTURE,
    rf"{_PROLOGUE}<(?:office:document|w:wordDocument|pkg:package|Workbook)\s": _FLAT_OFFICE,
}
_HEADERS = re.compile(r"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++")
_MAIL_HEADER = re.compile(r"^(?:mime-version|message-id|received|content-transfer-encoding):", re.I | re.M)
_JSON_OPENING = re.compile(r'\s*(?:\[\s*)*+(?:\{\s*"[^"\n]*"\s*:|(?<=[\[\s])"[^"\n]*"\s*[,\]])')


def binary_kind(stream: BinaryIO) -> Kind | None:
    """Return the kind that a file's signature gives, or None if it has no known signature."""
    head = _head(stream)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_kind(stream)
    if head.startswith(COMPOUND_FILE):
        names = set(map(str.lower, _top_streams(stream)))
        return next((kind for name, kind in _OLE_STREAMS.items() if name in names), _OLD_OFFICE)
    return next((kind for pattern, kind in _SIGNATURES.items() if re.match(pattern, head, re.DOTALL)), None)


def has_late_pdf_header(stream: BinaryIO) -> bool:
    """Tell whether a PDF's signature stands behind a little junk, which viewers accept."""
    return b"%PDF-" in _head(stream)[:1024]


def textual_kind(stream: BinaryIO) -> Kind:
    """Return the kind of a text file: plain text, unless it is clearly a page, an e-mail, XML or JSON."""
    try:
        # The marks of these formats are ASCII, so Latin-1 shows them whatever code page the file will declare.
        text = decode_beginning(stream, "the file", "latin-1", _HEAD).text
    except InputError:
        text = _head(stream).decode("latin-1")  # an e-mail may have binary parts, and other readers name the cause
    is_whole = stream.seek(0, io.SEEK_END) <= _HEAD
    for pattern, kind in _MARKUP.items():
        if re.match(pattern, text, re.IGNORECASE | re.DOTALL):
            return kind
    if (headers := _HEADERS.match(text)) and _MAIL_HEADER.search(headers[0]):
        return MAIL
    if text.lstrip().startswith("<?xml ") or is_xml(text, is_whole=is_whole):
        return XML
    return _json_kind(text, is_whole=is_whole) if text.lstrip().startswith(("{", "[")) else TEXT


def is_encoded_mail(stream: BinaryIO) -> bool:
    """Tell whether a file is an e-mail with a part in Base64 or quoted-printable."""
    is_encoded = re.search(rb"(?im)^content-transfer-encoding: *(?:base64|quoted)", _head(stream))
    return bool(is_encoded) and textual_kind(stream) is MAIL


def _head(stream: BinaryIO) -> bytes:
    stream.seek(0)
    return stream.read(_HEAD)


def _json_kind(text: str, *, is_whole: bool) -> Kind:
    if not _JSON_OPENING.match(text):
        return TEXT
    try:
        _, end = json.JSONDecoder().raw_decode(text := text.strip())
    except (ValueError, RecursionError):
        return TEXT if is_whole else JSON
    return JSON if end == len(text) else JSONL if re.match(r"[ \t\r]*\n\s*[\[{]", text[end:]) else TEXT


def _zip_kind(stream: BinaryIO) -> Kind:
    try:
        with zipfile.ZipFile(stream) as archive:
            names = {name.lower().replace("\\", "/") for name in archive.namelist()}
            if "mimetype" in names and names & {"content.xml", "encrypted-package"}:
                with archive.open("mimetype") as entry:
                    media_type = entry.read(100)
                return next((kind for word, kind in _OPEN_DOCUMENTS.items() if word in media_type), _OPEN_OTHER)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError, OverflowError):
        return _BROKEN_ZIP
    if "xl/workbook.bin" in names:
        return _BINARY_EXCEL
    folders = {name.partition("/")[0] for name in names}
    kinds = [kind for folder, kind in _OFFICE_FOLDERS.items() if folder in folders]
    return _ZIP if not kinds else kinds[0] if "[content_types].xml" in names else _BROKEN_ZIP


def _top_streams(stream: BinaryIO) -> set[str]:
    """Return the names in a compound file's directory, but not those of embedded files. A damaged one has none."""
    try:
        entries = list(islice(_entries(stream), _MOST_ENTRIES))
        waiting, seen = [entries[0][4]], set()
    except (struct.error, IndexError):
        return set()
    while waiting:
        if (number := waiting.pop()) < len(entries) and number not in seen:
            seen.add(number)
            waiting += entries[number][2:4]
    return {name[: size - 2].decode("utf-16-le", "replace") for name, size, *_ in map(entries.__getitem__, seen)}


def _entries(stream: BinaryIO) -> Iterator[tuple[bytes, int, int, int, int]]:
    """Yield each entry's name, the name's size, its two siblings and its child."""
    stream.seek(0)
    shift, sector, next_list, *table = _COMPOUND_HEADER.unpack(stream.read(_COMPOUND_HEADER.size))
    if shift not in (9, 12):
        return
    numbers = struct.Struct(f"<{(1 << shift) // 4}I")

    def read(number: int) -> bytes:
        stream.seek((number + 1) << shift)
        if not (data := stream.read(1 << shift)):
            raise IndexError(number)
        return data

    for _ in range(_MOST_LISTS):
        if next_list < _NO_SECTOR:
            *more, next_list = numbers.unpack(read(next_list))
            table += more
    while sector < _NO_SECTOR:
        yield from _COMPOUND_ENTRY.iter_unpack(read(sector))
        page, index = divmod(sector, (1 << shift) // 4)
        sector = numbers.unpack(read(table[page]))[index]
