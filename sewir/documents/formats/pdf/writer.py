"""Writes a new PDF a page at a time. The PDF libraries would hold all its pictures in memory until the end.

Each page is a picture under invisible, searchable text, which is set in a font whose one glyph has no ink. Black and
white is compressed as a fax, and only shaded or coloured parts as JPEG.
"""

import io
import math
import re
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin

from sewir.documents.formats.pdf.structure import OutlineEntry, PdfAttachment
from sewir.documents.formats.scans.paint import PrintedRun
from sewir.documents.formats.scans.words import Box, rotated

_ICON = 20  # points

_EM, _ADVANCE, _ASCENT, _DESCENT = 1000, 500, 800, -200
_SPACE = 0.2  # ems
_SHOW_SPACE = f"{100 * _SPACE * _EM / _ADVANCE:.0f} Tz <0020> Tj"
_BEYOND_TWO_BYTES = re.compile(r"[\ud800-\udfff\U00010000-\U0010ffff]")
_GLYPH_MAP = b"\0\1" * 0x10000

_BLACK, _WHITE = 60, 248  # what is beyond these counts as pure
_CELL = 16  # pixels, as in JPEG
_GAP = 6  # cells
_GREY = 12  # between channels
_JPEG_QUALITY = 65
_GRID = 16  # pixels
_STRIP = 8 * _CELL  # rows that fit the processor's cache


class PdfWriter:
    """A PDF that is being written to a stream. Call `add_page` for each page, and then `finish`."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._position = stream, 0
        self._offsets: list[int] = []
        self._pages: list[int] = []
        self._put(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
        self._tree, self._font = self._reserve(), self._add_font()

    def add_page(
        self,
        picture: Image.Image,
        points: tuple[float, float],
        runs: Iterable[PrintedRun],
        comments: Iterable[tuple[Box, str]],
    ) -> None:
        """Write a page of a size in `points`: its picture, its invisible text and its comments."""
        (width, height), images = points, []
        across, up = width / picture.width, height / picture.height
        operators = [f"{across:.7f} 0 0 {up:.7f} 0 0 cm"]
        for n, (box, entries, data) in enumerate(_tiles_of(picture)):
            image = self._add(f"/Subtype /Image /Width {box.width} /Height {box.height} {entries}", data)
            images.append(f"/I{n} {image} 0 R")
            operators.append(f"q {box.width} 0 0 {box.height} {box.left} {picture.height - box.bottom} cm /I{n} Do Q")
        content = self._add_packed("\n".join([*operators, _text_operators(runs, picture.height)]).encode())
        notes = []
        for box, text in comments:
            x, y = box.left * across, height - box.top * up
            place = f"/Rect [{x:.1f} {y - _ICON:.1f} {x + _ICON:.1f} {y:.1f}]"
            notes.append(self._add(f"/Type /Annot /Subtype /Text {place} /C [1 0.9 0.3] /Contents {_string(text)}"))
        resources = f"/Resources << /Font << /F {self._font} 0 R >> /XObject << {' '.join(images)} >> >>"
        entries = f"/Type /Page /Parent {self._tree} 0 R /MediaBox [0 0 {width:.3f} {height:.3f}] {resources}"
        self._pages.append(self._add(f"{entries} /Contents {content} 0 R" + f" /Annots {_array(notes)}" * bool(notes)))

    def finish(self, title: str, bookmarks: Sequence[OutlineEntry], attachments: Iterable[PdfAttachment]) -> None:
        """Write the title, the outline and the attachments, and end the file."""
        self._add(f"/Type /Pages /Kids {_array(self._pages)} /Count {len(self._pages)}", number=self._tree)
        catalog = f"/Type /Catalog /Pages {self._tree} 0 R"
        if bookmarks:
            catalog += f" /Outlines {self._add_outline(bookmarks)} 0 R"
        if files := [f"({n:04}) {self._add_file(file)} 0 R" for n, file in enumerate(attachments)]:
            catalog += f" /Names << /EmbeddedFiles << /Names [{' '.join(files)}] >> >>"
        trailer = f"/Root {self._add(catalog)} 0 R"
        if title:
            trailer += f" /Info {self._add(f'/Title {_string(title)}')} 0 R"
        size, start = len(self._offsets) + 1, self._position
        table = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        self._put(f"xref\n0 {size}\n0000000000 65535 f \n{table}".encode())
        self._put(f"trailer\n<< /Size {size} {trailer} >>\nstartxref\n{start}\n%%EOF\n".encode())

    def _add_font(self) -> int:
        program, ascent, descent = _blank_font(), _ASCENT, _DESCENT
        descriptor = self._add(
            f"/Type /FontDescriptor /FontName /Blank /Flags 5 /FontBBox [0 {descent} {_ADVANCE} {ascent}] "
            f"/Ascent {ascent} /Descent {descent} /CapHeight {ascent} /ItalicAngle 0 /StemV 80 "
            f"/FontFile2 {self._add(f'/Length1 {len(program)}', program)} 0 R"
        )
        glyphs = self._add(
            f"/Type /Font /Subtype /CIDFontType2 /BaseFont /Blank /DW {_ADVANCE} "
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> "
            f"/FontDescriptor {descriptor} 0 R /CIDToGIDMap {self._add_packed(_GLYPH_MAP)} 0 R"
        )
        return self._add(
            f"/Type /Font /Subtype /Type0 /BaseFont /Blank /Encoding /Identity-H /DescendantFonts [{glyphs} 0 R] "
            f"/ToUnicode {self._add_packed(_unicode_map())} 0 R"
        )

    def _add_outline(self, bookmarks: Sequence[OutlineEntry]) -> int:
        root = self._reserve()
        entries, children, path = {root: "/Type /Outlines"}, dict[int, list[int]](), [root]
        for level, title, page in bookmarks:
            number, path = self._reserve(), path[: level + 1]
            entries[number] = f"/Title {_string(title)} /Parent {path[-1]} 0 R"
            if page is not None:
                entries[number] += f" /Dest [{self._pages[page]} 0 R /Fit]"
            if siblings := children.setdefault(path[-1], []):
                entries[number] += f" /Prev {siblings[-1]} 0 R"
                entries[siblings[-1]] += f" /Next {number} 0 R"
            siblings.append(number)
            path.append(number)
        for parent, kids in children.items():
            entries[parent] += (
                f" /First {kids[0]} 0 R /Last {kids[-1]} 0 R /Count {len(kids) * (1 if parent == root else -1)}"
            )
        for number, text in entries.items():
            self._add(text, number=number)
        return root

    def _add_file(self, file: PdfAttachment) -> int:
        data = self._add_packed(file.data, "/Type /EmbeddedFile")
        return self._add(f"/Type /Filespec /F ({file.name}) /UF {_string(file.name)} /EF << /F {data} 0 R >>")

    def _add_packed(self, data: bytes, entries: str = "") -> int:
        return self._add(f"{entries} /Filter /FlateDecode", zlib.compress(data))

    def _add(self, entries: str, data: bytes | None = None, number: int = 0) -> int:
        """Write a dictionary, or with `data` a stream, and return its object number. `number` is a reserved one."""
        number = number or self._reserve()
        self._offsets[number - 1] = self._position
        if data is None:
            self._put(f"{number} 0 obj\n<< {entries} >>\nendobj\n".encode())
        else:
            self._put(f"{number} 0 obj\n<< {entries} /Length {len(data)} >>\nstream\n".encode())
            self._put(data + b"\nendstream\nendobj\n")
        return number

    def _reserve(self) -> int:
        self._offsets.append(0)
        return len(self._offsets)

    def _put(self, data: bytes) -> None:
        self._stream.write(data)
        self._position += len(data)


def _string(text: str) -> str:
    return f"<feff{text.encode('utf-16-be', 'replace').hex()}>"


def _array(numbers: Iterable[int]) -> str:
    return f"[{' '.join(f'{number} 0 R' for number in numbers)}]"


def _text_operators(runs: Iterable[PrintedRun], height: int) -> str:
    """Return the operators that set the invisible text, in pixels from the bottom left corner of the picture.

    Each character's code is its code point.
    """
    operators = ["BT 3 Tr"]
    for run in runs:
        if not (text := " ".join(run.text.split())):
            continue
        x, y = rotated(run.box.left, run.baseline, run.angle)
        stretch = 100 * max(run.box.width, 1) / (len(text) * run.size * _ADVANCE / _EM)
        codes = _BEYOND_TWO_BYTES.sub("\ufffd", text).encode("utf-16-be").hex()
        matrix = f"{_rotation(run.angle)} {x:.1f} {height - y:.1f}"
        operators.append(f"/F {run.size} Tf {matrix} Tm {stretch:.1f} Tz <{codes}> Tj")
        if run.text.endswith(" "):
            operators.append(_SHOW_SPACE)
    return "\n".join([*operators, "ET"])


@lru_cache
def _rotation(angle: float) -> str:
    cosine, sine = rotated(1, 0, angle)
    return f"{cosine:.4f} {-sine:.4f} {sine:.4f} {cosine:.4f}"


def _unicode_map() -> bytes:
    ranges = [f"<{high:02X}00> <{high:02X}FF> <{high:02X}00>" for high in range(256) if not 0xD8 <= high <= 0xDF]
    groups = [ranges[n : n + 100] for n in range(0, len(ranges), 100)]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <0000> <FFFF> endcodespacerange",
        *(line for group in groups for line in (f"{len(group)} beginbfrange", *group, "endbfrange")),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    return "\n".join(lines).encode()


def _blank_font() -> bytes:
    """Return a TrueType font whose glyph is a diagonal without thickness, which gives viewers a box to select."""
    bounds = 0, _DESCENT, _ADVANCE, _ASCENT
    glyph = struct.pack(">5h2H2B4h", 1, *bounds, 1, 0, 1, 1, 0, _ADVANCE, _DESCENT, _ASCENT - _DESCENT)
    tables = {
        b"glyf": glyph,
        b"head": struct.pack(">4I2H2q4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, _EM, 0, 0, *bounds, 0, 8, 2, 0, 0),
        b"hhea": struct.pack(">I16h", 1 << 16, _ASCENT, _DESCENT, 0, _ADVANCE, 0, 0, _ADVANCE, 1, *[0] * 7, 2),
        b"hmtx": struct.pack(">4h", _ADVANCE, 0, _ADVANCE, 0),
        b"loca": struct.pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": struct.pack(">I14H", 1 << 16, 2, 2, 1, 0, 0, 1, *[0] * 8),
    }
    directory, body = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % (1 << 32)
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body


class _Tile(NamedTuple):
    """A compressed image of part of a page, with the entries of its dictionary in the PDF."""

    box: Box
    entries: str
    data: bytes


def _tiles_of(page: Image.Image) -> Iterator[_Tile]:
    """Cut a grey or RGB page into compressed images, in the order in which they are drawn."""
    frame, (black, shaded) = Box(0, 0, *page.size), _black_and_shaded(page)
    if sum(box.area for box in shaded) > 0.8 * frame.area:
        shaded = [frame]
    else:
        for box in shaded:
            black.paste(0, box)
        yield _fax(black)
    del black  # the JPEGs reuse its memory
    yield from (_jpeg(page.crop(box), box) for box in shaded)


def _black_and_shaded(page: Image.Image) -> tuple[Image.Image, list[Box]]:
    """Return a mask of what is black, and the bands that have more tones than black and white."""
    frame, black = Box(0, 0, *page.size), Image.new("1", page.size)
    is_shaded = np.zeros((math.ceil(page.height / _CELL), page.width), bool)
    for box in frame.strips(_STRIP):
        darkest, lightest = _extremes(page.crop(box))
        is_black = lightest <= _BLACK
        black.paste(Image.fromarray(is_black), box)
        if (is_grey := np.greater(darkest < _WHITE, is_black)).any():
            cells = np.pad(is_grey, ((0, -len(is_grey) % _CELL), (0, 0))).reshape(-1, _CELL, page.width)
            cells.any(1, out=is_shaded[box.top // _CELL :][: len(cells)])
    return black, list(_bands(is_shaded, frame))


def _extremes(picture: Image.Image) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Return each pixel's darkest and lightest channel."""
    if picture.mode == "RGB":
        bands = [np.asarray(band) for band in (picture.split() if _has_colour(picture) else [picture.getchannel(1)])]
        return reduce(np.minimum, bands), reduce(np.maximum, bands)
    return (np.asarray(picture),) * 2


def _has_colour(picture: Image.Image) -> bool:
    """Tell whether there is any colour on a grid of rows and columns, which even a hairline crosses."""
    width, height = picture.size
    for size in ((math.ceil(width / _GRID), height), (width, math.ceil(height / _GRID))):
        red, green, blue = (band.tobytes() for band in picture.resize(size, Image.Resampling.NEAREST).split())
        if not red == green == blue:
            return True
    return False


def _bands(shaded: NDArray[np.bool_], frame: Box) -> Iterator[Box]:
    """Yield a box around each group of shaded rows. `shaded` has one row for each `_CELL` rows of the page."""
    rows = np.flatnonzero(shaded.any(1))
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > _GAP) + 1) if len(rows) else ():
        top, bottom = int(run[0]), int(run[-1]) + 1
        columns = np.flatnonzero(shaded[top:bottom].any(0))
        yield Box(int(columns[0]), top * _CELL, int(columns[-1]) + 1, bottom * _CELL).within(frame)


def _jpeg(part: Image.Image, box: Box) -> _Tile:
    darkest, lightest = _extremes(part)
    is_grey, data = (lightest - darkest).max() <= _GREY, io.BytesIO()
    part = part.convert("L") if is_grey else part
    # Nothing shows through a marker's black.
    part.paste("black", mask=Image.fromarray(lightest <= _BLACK // 2))
    part.save(data, "JPEG", quality=_JPEG_QUALITY, optimize=True)
    space = "DeviceGray" if is_grey else "DeviceRGB"
    return _Tile(box, f"/ColorSpace /{space} /BitsPerComponent 8 /Filter /DCTDecode", data.getvalue())


def _fax(black: Image.Image) -> _Tile:
    """Compress a mask with CCITT Group 4. Pillow writes that only inside a TIFF, so the data is cut out of one."""
    file = io.BytesIO()
    black.save(file, "TIFF", compression="group4", strip_size=1 << 30)
    file.seek(0)
    tags = TiffImagePlugin.TiffImageFile(file).tag_v2
    (start,), (length,) = tags[TiffImagePlugin.STRIPOFFSETS], tags[TiffImagePlugin.STRIPBYTECOUNTS]
    parameters = f"<< /K -1 /Columns {black.width} /Rows {black.height} >>"
    entries = f"/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms {parameters}"
    return _Tile(Box(0, 0, *black.size), entries, file.getvalue()[start : start + length])
