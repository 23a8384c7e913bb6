"""Reads and writes scans and photographs of pages: PNG, JPEG and TIFF. Only pixels are written back."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps, TiffImagePlugin

from sewir.documents.formats.paged import MOST_PAGES, Area, Sheet, black_out
from sewir.documents.formats.pictures import MOST_PIXELS
from sewir.documents.formats.scans.blocks import blocks_of
from sewir.documents.formats.scans.ocr import apply_policy, recognize
from sewir.documents.formats.scans.paint import Typesetter, repaint
from sewir.documents.formats.scans.segments import segments_of, with_continuations
from sewir.documents.formats.scans.tesseract import Tesseract
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.values import Note

LONGEST_SIDE = 30_000

_KIND_OF_FRAME, _THUMBNAIL = 254, 1
_WHITE_IS_ZERO = 0
_JPEG_QUALITY = 90

# Pillow opens 16 bits with white as zero in one byte order only.
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", _WHITE_IS_ZERO, (1,), 1, (16,), ()), ("I;16B", "I;16B"))


class ImageFile:
    """A picture file whose pages were read by OCR."""

    def __init__(self, stream: BinaryIO, options: ReadOptions, sheets: Sequence[Sheet] = ()) -> None:
        """Read the file. If the pages' contents are given from an earlier reading, OCR does not run again."""
        self.blackouts: Mapping[int, Sequence[Area]] = {}
        self.restored: Mapping[int, Container[int]] = {}
        self._name, self._typesetter = options.name, Typesetter(options.packs)
        self._sheets = list(sheets)
        self.notes: list[Note] = []
        with self._refusing_damage():
            self._file = Image.open(stream, formats=("PNG", "JPEG", "TIFF"))
            self._frames = list(islice(self._page_frames(), MOST_PAGES + 1)) or [0]
        if len(self._frames) > MOST_PAGES:
            raise InputError(f"{options.name} has more than {MOST_PAGES:,} pages: split it")
        if self._file.format != "TIFF" and getattr(self._file, "is_animated", False):
            self.notes.append(Note("the file", "further frames", "removed"))
        for number, frame in enumerate(self._frames, 1):
            if not sheets:
                self._sheets.append(self._read(self._picture(frame), f"page {number}", options))
            self.notes += self._sheets[number - 1].notes
        blocks = [sheet.blocks for sheet in self._sheets]
        segments = list(chain.from_iterable(segments_of(blocks)))
        self.segments = with_continuations(segments, blocks, [sheet.segments[0] for sheet in self._sheets])

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the repainted pages in the file's own format."""
        pages = self._repainted(changes)
        if self._file.format != "TIFF":
            page, options = next(pages)
            page.save(stream, "PNG" if self._file.format == "PNG" else "JPEG", quality=_JPEG_QUALITY, **options)
            return
        with TiffImagePlugin.AppendingTiffWriter(stream) as tiff:
            for page, options in pages:
                page.save(tiff, "TIFF", compression="group4" if page.mode == "1" else "tiff_lzw", **options)
                tiff.newFrame()

    def sheets(self) -> Iterator[Sheet]:
        """Yield what was read on each page."""
        return iter(self._sheets)

    def picture(self, index: int, changes: Changes | None) -> Image.Image:
        """Return a page as it is released with the `changes` to its own segments, or for None as it came."""
        page = self._picture(self._frames[index])
        if changes is not None:
            if erasure := self._sheets[index].erasure:
                erasure.apply(page, self._typesetter, self.restored.get(index, ()))
            repaint(page, self._sheets[index].blocks, changes, self._typesetter)
            black_out(page, self.blackouts.get(index, ()), ())
        return page

    def _read(self, page: Image.Image, place: str, options: ReadOptions) -> Sheet:
        found, first = recognize(page, Tesseract(options.packs)), self._sheets[-1].segments[1] if self._sheets else 0
        # A logo inside another file is no poor scan.
        is_whole_page = not options.depth or len(found.words) + len(found.doubtful) > 20
        words, erasure, notes = apply_policy(
            found, (), options, frame=Box(0, 0, *page.size), place=place, is_whole_page=is_whole_page
        )
        blocks = blocks_of(words, page)
        return Sheet(page.size, (first, first + len(blocks)), blocks, notes, erasure=erasure)

    def _repainted(self, changes: Changes) -> Iterator[tuple[Image.Image, dict[str, Any]]]:
        for index, sheet in enumerate(self._sheets):
            page = self.picture(index, changes[slice(*sheet.segments)])
            options = {"dpi": (max(dpi),) * 2} if (dpi := self._resolution()) else {}
            yield page.convert("1", dither=Image.Dither.NONE) if self._file.mode == "1" else page, options

    def _page_frames(self) -> Iterator[int]:
        """Yield the numbers of the frames that are pages. A TIFF's thumbnails are not."""
        for frame in range(2 * MOST_PAGES + 1 if self._file.format == "TIFF" else 1):
            try:
                self._file.seek(frame)
            except EOFError:
                return
            if self._file.width * self._file.height > MOST_PIXELS or max(self._file.size) > LONGEST_SIDE:
                raise Image.DecompressionBombError
            if not getattr(self._file, "tag_v2", {}).get(_KIND_OF_FRAME, 0) & _THUMBNAIL:
                yield frame

    def _picture(self, frame: int) -> Image.Image:
        """Return a frame as a viewer shows it, in a new image that has none of the file's metadata."""
        with self._refusing_damage():
            self._file.seek(frame)
            shown = ImageOps.exif_transpose(self._file)
            if (dpi := self._resolution()) and 1.2 < dpi[0] / dpi[1] < 2.5:  # a fax's pixels are not square
                shown = shown.resize((shown.width, round(shown.height * dpi[0] / dpi[1])))
            if shown.mode.startswith(("I", "F")):
                tones = np.nan_to_num(np.asarray(shown, np.float32)).clip(0)
                shown = Image.fromarray((tones * (255 / max(tones.max(), 1))).astype(np.uint8))
                # Pillow turns such tones round only if they have 8 bits or fewer.
                if getattr(self._file, "tag_v2", {}).get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == _WHITE_IS_ZERO:
                    shown = ImageOps.invert(shown)
            page = Image.new("L" if shown.mode in ("1", "L", "LA") else "RGB", shown.size, "white")
            if shown.has_transparency_data:
                shown = shown.convert("RGBA")
            page.paste(shown.convert(page.mode), mask=shown if shown.mode == "RGBA" else None)
            return page

    def _resolution(self) -> tuple[int, ...] | None:
        """Return the current frame's dots per inch across and down, if the file gives believable ones."""
        dpi = self._file.info.get("dpi", ())
        is_valid = len(dpi) == 2 and all(isinstance(value, int | float | TiffImagePlugin.IFDRational) for value in dpi)
        return (
            tuple(round(float(value)) for value in dpi)
            if is_valid and all(10 < value < 10_000 for value in dpi)
            else None
        )

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            limits = f"{MOST_PIXELS:,} pixels, or {LONGEST_SIDE:,} on one side"
            raise InputError(f"{self._name} has a page of more than {limits}: scan it at 300 dpi") from None
        except Exception:  # Pillow's decoders raise many kinds
            raise InputError(f"{self._name} is damaged, cut short, or no PNG, JPEG or TIFF: save it anew") from None


def read(stream: BinaryIO, options: ReadOptions) -> ImageFile:
    """Read a PNG, JPEG or TIFF file."""
    return ImageFile(stream, options)
