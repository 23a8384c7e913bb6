"""Opens and draws pages with PDFium."""

import ctypes
import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.errors import InputError
from sewir.formats.scans.words import Box

LOCK = threading.RLock()
"""PDFium is not thread-safe, not even across documents."""

_DPI = 300
_MOST_PIXELS = 20_000_000
_LONGEST_SIDE = 20_000
_PAGES_BETWEEN_OPENINGS = 20  # PDFium keeps what it has parsed until the document is closed

Handle = Any
Pixels = NDArray[np.uint8]


class Canvas:
    """A page as a viewer shows it: cropped and turned."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.page = page
        self.points = width, height = page.get_size()
        scale = min(_DPI / 72, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
        self.frame = Box(0, 0, max(round(width * scale), 1), max(round(height * scale), 1))
        origin, across, down = (self._to_page(x, y) for x, y in ((0, 0), (1, 0), (0, 1)))
        axes = (across - origin) / self.frame.width, (down - origin) / self.frame.height
        (a, c), (b, d) = inverse = np.linalg.inv(np.column_stack(axes))
        self.matrix = pypdfium2.PdfMatrix(*map(float, (a, b, c, d, *(-inverse @ origin))))

    def draw(self, *, in_colour: bool = False, is_smooth: bool = True, without: Iterable[Handle] = ()) -> Pixels:
        """Text and lines get no shaded edges, so a page in black and white has just those two tones."""
        flags = raw.FPDF_RENDER_NO_SMOOTHTEXT | raw.FPDF_RENDER_NO_SMOOTHPATH | raw.FPDF_REVERSE_BYTE_ORDER * in_colour
        flags |= raw.FPDF_RENDER_LIMITEDIMAGECACHE | raw.FPDF_RENDER_NO_SMOOTHIMAGE * (not is_smooth)
        _, _, width, height = self.frame
        pixels = np.full((height, width, 4) if in_colour else (height, width), 255, np.uint8)
        kind = raw.FPDFBitmap_BGRx if in_colour else raw.FPDFBitmap_Gray
        bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, pixels.ctypes.data, pixels.strides[0])
        left_out = list(without)
        for handle in left_out:
            raw.FPDFPageObj_SetIsActive(handle, False)
        raw.FPDF_RenderPageBitmap(bitmap, self.page, 0, 0, width, height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        for handle in left_out:
            raw.FPDFPageObj_SetIsActive(handle, True)
        return pixels

    def objects(self, kind: int) -> Iterator[tuple[Handle, Box]]:
        """Those inside forms too, each with the part of the page that it takes."""
        count = raw.FPDFPage_CountObjects(self.page)
        stack = [(raw.FPDFPage_GetObject(self.page, n), self.matrix) for n in range(count)]
        sides, own = [ctypes.c_float() for _ in range(4)], raw.FS_MATRIX()
        while stack:
            handle, matrix = stack.pop()
            found = raw.FPDFPageObj_GetType(handle)
            if found == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPageObj_GetMatrix(handle, own):
                inner, count = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix), raw.FPDFFormObj_CountObjects(handle)
                stack += [(raw.FPDFFormObj_GetObject(handle, n), inner) for n in range(count)]
            elif found == kind and raw.FPDFPageObj_GetBounds(handle, *sides):
                yield handle, self.box_of([side.value for side in sides], matrix)

    def box_of(self, rectangle: Iterable[float], matrix: pypdfium2.PdfMatrix | None = None) -> Box:
        left, top, right, bottom = sides = (matrix or self.matrix).on_rect(*rectangle)
        is_finite = all(map(math.isfinite, sides))
        return Box.of([(left, top), (right, bottom)]).within(self.frame) if is_finite else Box(0, 0, 0, 0)

    def _to_page(self, x: int, y: int) -> NDArray[np.float64]:
        point = ctypes.c_double(), ctypes.c_double()
        raw.FPDF_DeviceToPage(self.page, 0, 0, 1, 1, 0, x, y, *point)
        return np.array([one.value for one in point])


class Pages:
    def __init__(self, stream: BinaryIO, name: str, count: int) -> None:
        self._stream, self._name, self._count = stream, name, count
        self._document: pypdfium2.PdfDocument | None = None

    @contextmanager
    def canvas(self, index: int) -> Iterator[Canvas]:
        """Other threads wait for it, so slow work belongs outside."""
        with LOCK:
            if index % _PAGES_BETWEEN_OPENINGS == 0:
                self.close()
            try:
                if self._document is None:
                    self._document = pypdfium2.PdfDocument(self._stream)
                if len(self._document) > self._count:  # the rest would be lost without a word
                    raise InputError(f"{self._name} is damaged, and some pages can't be found: get a whole copy")
                with closing(self._document[index]) as page:
                    yield Canvas(page)
            except (pypdfium2.PdfiumError, ArithmeticError, np.linalg.LinAlgError):
                raise InputError(f"{self._name} is damaged at page {index + 1}: print it to a new PDF") from None

    def close(self) -> None:
        with LOCK:
            if self._document is not None:
                self._document.close()
                self._document = None
