"""Packs a page's picture: black and white as a fax, and only its shaded or coloured parts as JPEG."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin

from sewir.formats.scans.words import Box

_BLACK, _WHITE = 60, 248  # what is beyond these counts as pure
_CELL = 16  # pixels, as in JPEG
_GAP = 6  # cells
_GREY = 12  # between channels
_JPEG_QUALITY = 65


class Tile(NamedTuple):
    box: Box
    entries: str
    data: bytes


def tiles_of(page: Image.Image) -> Iterator[Tile]:
    """In the order in which they are drawn. `page` is RGB."""
    red, green, blue = (np.asarray(band) for band in page.split())
    lightest, darkest = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    frame, black = Box(0, 0, *page.size), lightest <= _BLACK
    shaded = list(_bands(~black & (darkest < _WHITE), frame))
    if sum(box.area for box in shaded) > 0.8 * frame.area:
        shaded = [frame]
    else:
        for box in shaded:
            black[box.slices] = False
        yield _fax(Image.fromarray(black))
    for box in shaded:
        is_grey = (lightest[box.slices] - darkest[box.slices]).max() <= _GREY
        part, data = page.crop(box).convert("L" if is_grey else "RGB"), io.BytesIO()
        # Nothing shows through a marker's black.
        part.paste("black", mask=Image.fromarray(lightest[box.slices] <= _BLACK // 2))
        part.save(data, "JPEG", quality=_JPEG_QUALITY, optimize=True)
        space = "DeviceGray" if is_grey else "DeviceRGB"
        yield Tile(box, f"/ColorSpace /{space} /BitsPerComponent 8 /Filter /DCTDecode", data.getvalue())


def _bands(shaded: NDArray[np.bool_], frame: Box) -> Iterator[Box]:
    rows = np.unique(np.flatnonzero(shaded.any(1)) // _CELL)
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > _GAP) + 1) if len(rows) else ():
        top, bottom = int(run[0]) * _CELL, int(run[-1] + 1) * _CELL
        columns = np.flatnonzero(shaded[top:bottom].any(0))
        yield Box(int(columns[0]), top, int(columns[-1]) + 1, bottom).within(frame)


def _fax(black: Image.Image) -> Tile:
    """Pillow writes CCITT only inside a TIFF, so it is taken out of one."""
    file = io.BytesIO()
    black.save(file, "TIFF", compression="group4", strip_size=1 << 30)
    file.seek(0)
    tags = TiffImagePlugin.TiffImageFile(file).tag_v2
    (start,), (length,) = tags[TiffImagePlugin.STRIPOFFSETS], tags[TiffImagePlugin.STRIPBYTECOUNTS]
    parameters = f"<< /K -1 /Columns {black.width} /Rows {black.height} >>"
    entries = f"/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms {parameters}"
    return Tile(Box(0, 0, *black.size), entries, file.getvalue()[start : start + length])
