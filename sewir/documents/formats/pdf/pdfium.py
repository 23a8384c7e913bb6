"""Opens and draws pages with PDFium."""

import ctypes
import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property
from itertools import repeat
from typing import Any, BinaryIO

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from sewir.documents.formats.scans.pixels import Pixels
from sewir.documents.formats.scans.words import Box
from sewir.errors import InputError

LOCK = threading.RLock()
"""Held around every use of PDFium, which is not thread-safe, not even across documents."""

_DPI = 300
_MOST_PIXELS = 20_000_000
_LONGEST_SIDE = 20_000
_PAGES_BETWEEN_OPENINGS = 20  # PDFium keeps what it has parsed until the document is closed

_LARGEST_BLOCK = 31 << 20  # bytes
_PREVIEW = 6  # pixels of the page in one of its preview

Handle = int
"""The address of one of PDFium's objects."""


def call_each(function: Any, *arguments: Iterable[Any]) -> list[Any]:
    """Call a function of PDFium as `map` would. Pointers go in and out as addresses, which is several times quicker."""
    return list(
        map(_by_address(ctypes.cast(function, ctypes.c_void_p).value, function.restype, *function.argtypes), *arguments)
    )


@cache
def _by_address(function: int, *types: Any) -> Callable[..., Any]:
    result, *parameters = (ctypes.c_void_p if hasattr(ctype, "contents") else ctype for ctype in types)
    return ctypes.PYFUNCTYPE(result, *parameters)(function)


def addresses(array: NDArray[Any]) -> range:
    """Return the address of each row of an array, for `call_each` to fill it."""
    start, step = array.ctypes.data, array.strides[0] or 1
    return range(start, start + step * len(array), step)


def pointer(handle: Handle) -> Any:
    """Return a page object as pypdfium2's own functions take it."""
    return ctypes.cast(handle, raw.FPDF_PAGEOBJECT)


def fills_of(handles: Sequence[Handle]) -> NDArray[np.uintc]:
    """Return the fill colours of some objects, as rows of red, green, blue and alpha."""
    fills = np.zeros((4, len(handles)), np.uintc)
    call_each(raw.FPDFPageObj_GetFillColor, handles, *map(addresses, fills))
    return fills


class Canvas:
    """A page as a viewer shows it, cropped and rotated. `frame` is its box in pixels, and `points` its size."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.page = page
        self.points = width, height = page.get_size()
        scale = min(_DPI / 72, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
        self.frame = Box(0, 0, max(round(width * scale), 1), max(round(height * scale), 1))
        origin, across, down = (self._to_page(x, y) for x, y in ((0, 0), (1, 0), (0, 1)))
        axes = (across - origin) / self.frame.width, (down - origin) / self.frame.height
        (a, c), (b, d) = inverse = np.linalg.inv(np.column_stack(axes))
        self.matrix = pypdfium2.PdfMatrix(*map(float, (a, b, c, d, *(-inverse @ origin))))

    def draw(
        self,
        part: Box | None = None,
        *,
        in_colour: bool = False,
        is_smooth: bool = True,
        without: Sequence[Handle] = (),
    ) -> Pixels:
        """Render the page or a part of it, in grey or as RGBX.

        Text and lines get no shaded edges, so a page in black and white has just those two tones.
        """
        flags = raw.FPDF_RENDER_NO_SMOOTHTEXT | raw.FPDF_RENDER_NO_SMOOTHPATH
        flags |= raw.FPDF_RENDER_NO_SMOOTHIMAGE * (not is_smooth)
        call_each(raw.FPDFPageObj_SetIsActive, without, repeat(False))
        pixels = self._render(self.frame, part or self.frame, flags, in_colour)
        call_each(raw.FPDFPageObj_SetIsActive, without, repeat(True))
        return pixels

    def has_colour(self, outside: Iterable[Box] = ()) -> bool:
        """Tell whether any text is in colour, or a small preview shows colour outside some boxes."""
        fills = fills_of(self.handles(raw.FPDF_PAGEOBJ_TEXT))
        if (fills[:2] != fills[1:3]).any():
            return True
        frame = Box(0, 0, *(math.ceil(side / _PREVIEW) for side in self.frame[2:]))
        pixels = self._render(frame, frame, 0, in_colour=True)
        for box in outside:
            pixels[Box(*(side // _PREVIEW for side in box)).grown(2).slices] = 255
        red, green, blue = (pixels[..., band].astype(np.int16) for band in range(3))
        return bool(max(abs(red - green).max(), abs(green - blue).max()) > 3)

    def handles(self, kind: int) -> list[Handle]:
        """Return the page's objects of one kind, including those inside forms."""
        return [handle for handle, found, _ in self._objects if found == kind]

    def objects(self, kind: int, only: Callable[[Handle], bool] = bool) -> list[tuple[Handle, Box]]:
        """Return the `handles` that pass a test, each with the box that it takes on the page."""
        chosen = [(handle, matrix) for handle, found, matrix in self._objects if found == kind and only(handle)]
        sides = np.zeros((4, len(chosen)), np.float32)
        call_each(raw.FPDFPageObj_GetBounds, [handle for handle, _ in chosen], *map(addresses, sides))
        return [
            (handle, self.box_of(bounds, matrix))
            for (handle, matrix), bounds in zip(chosen, sides.T.tolist(), strict=True)
        ]

    @cached_property
    def _objects(self) -> list[tuple[Handle, int, pypdfium2.PdfMatrix]]:
        """All objects, each with its kind and the matrix of the form or page that holds it."""
        objects, form_matrix = [], raw.FS_MATRIX()
        page, count = ctypes.addressof(self.page.raw.contents), raw.FPDFPage_CountObjects(self.page)
        stack = [(call_each(raw.FPDFPage_GetObject, repeat(page), range(count)), self.matrix)]
        while stack:
            handles, matrix = stack.pop()
            for handle, kind in zip(handles, call_each(raw.FPDFPageObj_GetType, handles), strict=True):
                if kind != raw.FPDF_PAGEOBJ_FORM:
                    objects.append((handle, kind, matrix))
                elif raw.FPDFPageObj_GetMatrix(form := pointer(handle), form_matrix):
                    inner = call_each(
                        raw.FPDFFormObj_GetObject, repeat(handle), range(raw.FPDFFormObj_CountObjects(form))
                    )
                    stack.append((inner, pypdfium2.PdfMatrix.from_raw(form_matrix).multiply(matrix)))
        return objects

    def _render(self, frame: Box, part: Box, flags: int, in_colour: bool) -> Pixels:
        flags |= raw.FPDF_RENDER_LIMITEDIMAGECACHE | raw.FPDF_REVERSE_BYTE_ORDER * in_colour
        pixels = np.full((part.height, part.width, 4) if in_colour else (part.height, part.width), 255, np.uint8)
        kind = raw.FPDFBitmap_BGRx if in_colour else raw.FPDFBitmap_Gray
        bitmap = raw.FPDFBitmap_CreateEx(part.width, part.height, kind, pixels.ctypes.data, pixels.strides[0])
        raw.FPDF_RenderPageBitmap(bitmap, self.page, -part.left, -part.top, frame.width, frame.height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels

    def box_of(self, rectangle: Iterable[float], matrix: pypdfium2.PdfMatrix | None = None) -> Box:
        """Return the pixels of the page that a rectangle in the PDF's coordinates, or in a form's, covers."""
        left, top, right, bottom = sides = (matrix or self.matrix).on_rect(*rectangle)
        is_finite = all(map(math.isfinite, sides))
        return Box.of([(left, top), (right, bottom)]).within(self.frame) if is_finite else Box(0, 0, 0, 0)

    def _to_page(self, x: int, y: int) -> NDArray[np.float64]:
        point = ctypes.c_double(), ctypes.c_double()
        raw.FPDF_DeviceToPage(self.page, 0, 0, 1, 1, 0, x, y, *point)
        return np.array([coordinate.value for coordinate in point])


class PdfPages:
    """The pages of a PDF in PDFium. The document is opened anew now and then, to free its memory."""

    def __init__(self, stream: BinaryIO, name: str, count: int) -> None:
        self._stream, self._name, self._count = stream, name, count
        self._document: pypdfium2.PdfDocument | None = None
        # glibc keeps free memory up to twice the largest block that was ever freed (mallopt(3)). Without this one,
        # each page's pictures come from the kernel anew, which takes a quarter of the time.
        np.empty(_LARGEST_BLOCK, np.uint8)

    @contextmanager
    def canvas(self, index: int) -> Iterator[Canvas]:
        """Open a page. Other threads wait until it is closed, so slow work belongs outside."""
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
        """Close the document. The next `canvas` opens it again."""
        with LOCK:
            if self._document is not None:
                self._document.close()
                self._document = None
