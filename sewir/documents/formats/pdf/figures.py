"""Finds the pictures on a page, and draws the page without those that are removed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image
from pypdfium2 import raw

from sewir.documents.formats.pdf.pdfium import Canvas, Handle, pointer
from sewir.documents.formats.pdf.text_layer import FAINT, differs
from sewir.documents.formats.scans.pixels import Pixels
from sewir.documents.formats.scans.words import Box

PICTURE = "picture"

_THIN = 16  # pixels: a rule or a bullet
_MANY = 10  # small pictures on a page may be its words
_MOST_STRIPS = 2000
_PLACEHOLDER = "#ebebeb"
_STRIP = 9 << 20  # bytes that are drawn at once: a page of A4 in grey


class PdfFigure(NamedTuple):
    """A picture on a page. `what` is its name in the notes."""

    box: Box
    what: str
    may_be_text: bool
    """Whether it may be a scan, which only OCR can tell from a photograph."""


def is_large(box: Box, frame: Box) -> bool:
    """Tell whether a box takes at least a quarter of the page."""
    return 4 * box.area >= frame.area


def figures_of(canvas: Canvas, background: Pixels, has_text: bool) -> list[PdfFigure]:
    """Return a page's pictures, without those that are only rules, bullets or flat fills."""
    images = _joined([box for _, box in canvas.objects(raw.FPDF_PAGEOBJ_IMAGE) if box.area])
    images = [box for box in images if min(box.width, box.height) > _THIN and not _is_flat(background, box)]
    are_words = not has_text or len(images) > _MANY
    return [PdfFigure(box, PICTURE, are_words or is_large(box, canvas.frame)) for box in images]


def released_picture(canvas: Canvas, removed: Sequence[tuple[Box, str]], has_hidden_text: bool) -> Image.Image:
    """Draw a page without its hidden text and removed figures: in RGB, or in grey if it has no colour.

    Figures are painted over, not left out: one of them may be all that covers a name.
    """
    in_colour, frame = canvas.has_colour(box for box, _ in removed), canvas.frame
    is_smooth = any(_depth(canvas, handle) != 1 for handle in canvas.handles(raw.FPDF_PAGEOBJ_IMAGE))
    draw, texts = partial(canvas.draw, is_smooth=is_smooth), canvas.handles(raw.FPDF_PAGEOBJ_TEXT)
    picture = Image.new("RGB" if in_colour else "L", frame[2:], None)
    for part in frame.strips(_STRIP // (4 if in_colour else 1) // frame.width):
        pixels = draw(part, in_colour=in_colour)
        if has_hidden_text:  # it may be too faint to see, and still be there
            background = draw(part, in_colour=in_colour, without=texts)
            is_ink = differs(draw(part), draw(part, without=texts)) if in_colour else differs(pixels, background)
            whole = np.uint32 if in_colour else np.uint8
            np.copyto(
                background.view(whole).reshape(is_ink.shape), pixels.view(whole).reshape(is_ink.shape), where=is_ink
            )
            pixels = background
        picture.paste(Image.fromarray(pixels), part)
    if removed:
        part = Box.around(box for box, _ in removed)
        paths = canvas.objects(raw.FPDF_PAGEOBJ_PATH, _is_rule)
        rules = [handle for handle, box in paths if min(box.width, box.height) < _THIN]
        pixels = draw(part)
        is_kept = differs(pixels, draw(part, without=texts)) | differs(pixels, draw(part, without=rules))
        for box, what in removed:
            picture.paste(_PLACEHOLDER if what == PICTURE and not is_large(box, frame) else "white", box)
            picture.paste("black", box, Image.fromarray(is_kept[box.relative_to(part).slices]))
    return picture


def _is_rule(handle: Handle) -> bool:
    return bool(raw.FPDFPath_CountSegments(pointer(handle)) <= 5)


def _is_flat(background: Pixels, box: Box) -> bool:
    inside = background[box.grown(-2).slices]
    return not inside.size or int(inside.max()) - int(inside.min()) <= FAINT


def _depth(canvas: Canvas, handle: Handle) -> int:
    facts = raw.FPDF_IMAGEOBJ_METADATA()
    raw.FPDFImageObj_GetImageMetadata(pointer(handle), canvas.page, facts)
    return int(facts.bits_per_pixel)


def _joined(boxes: Sequence[Box]) -> list[Box]:
    """Join the boxes that touch. Scanners and printer drivers cut one picture into strips or layers."""
    if len(boxes) > _MOST_STRIPS:
        return [Box.around(boxes)]
    joined: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.top):
        while touching := [other for other in joined if other.within(box.grown(2)).area]:
            joined = [other for other in joined if other not in touching]
            box = Box.around([box, *touching])
        joined.append(box)
    return joined
