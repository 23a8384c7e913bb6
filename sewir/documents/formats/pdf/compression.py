"""Compresses a page's picture: black and white as a fax, and only its shaded or coloured parts as JPEG."""

import io
import math
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin

from sewir.documents.formats.scans.words import Box

_BLACK, _WHITE = 60, 248  # what is beyond these counts as pure
_CELL = 16  # pixels, as in JPEG
_GAP = 6  # cells
_GREY = 12  # between channels
_JPEG_QUALITY = 65
_GRID = 16  # pixels
_STRIP = 8 * _CELL  # rows that fit the processor's cache


class Tile(NamedTuple):
    """A compressed image of part of a page, with the entries of its dictionary in the PDF."""

    box: Box
    entries: str
    data: bytes


def tiles_of(page: Image.Image) -> Iterator[Tile]:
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


def _jpeg(part: Image.Image, box: Box) -> Tile:
    darkest, lightest = _extremes(part)
    is_grey, data = (lightest - darkest).max() <= _GREY, io.BytesIO()
    part = part.convert("L") if is_grey else part
    # Nothing shows through a marker's black.
    part.paste("black", mask=Image.fromarray(lightest <= _BLACK // 2))
    part.save(data, "JPEG", quality=_JPEG_QUALITY, optimize=True)
    space = "DeviceGray" if is_grey else "DeviceRGB"
    return Tile(box, f"/ColorSpace /{space} /BitsPerComponent 8 /Filter /DCTDecode", data.getvalue())


def _fax(black: Image.Image) -> Tile:
    """Compress a mask with CCITT Group 4. Pillow writes that only inside a TIFF, so the data is cut out of one."""
    file = io.BytesIO()
    black.save(file, "TIFF", compression="group4", strip_size=1 << 30)
    file.seek(0)
    tags = TiffImagePlugin.TiffImageFile(file).tag_v2
    (start,), (length,) = tags[TiffImagePlugin.STRIPOFFSETS], tags[TiffImagePlugin.STRIPBYTECOUNTS]
    parameters = f"<< /K -1 /Columns {black.width} /Rows {black.height} >>"
    entries = f"/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms {parameters}"
    return Tile(Box(0, 0, *black.size), entries, file.getvalue()[start : start + length])
