"""What is erased from a page because it was not read, and how that is done."""

import io
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from sewir.documents.formats.scans.masks import Mask, eroded, mask_of
from sewir.documents.formats.scans.paint import Run, print_run
from sewir.documents.formats.scans.paper import CELL
from sewir.documents.formats.scans.unread import UnreadInk
from sewir.documents.formats.scans.upright import UprightPage
from sewir.documents.formats.scans.words import Box, Word, turned

GAP = "[...]"
"""The label of a region that has no room for a word."""

# In ems.
_LABEL_SIZE = 0.75
_LABEL_WIDTH, _GAP_WIDTH = 3.2, 1.2


class Region(NamedTuple):
    """Ink that was not read: a photograph, a signature, a stamp, a code or a word."""

    box: Box
    label: Run
    """What is printed in its place."""


@dataclass(frozen=True, slots=True)
class Erasure:
    """Paints paper over a part of a page. Both pictures are PNG files, and are stretched to fit `box`.

    The mask is 0 where a pixel stays. Where a region's own ink is erased it has `_tone` of that region, and else 255.
    """

    box: Box
    mask: bytes = field(repr=False)
    paper: bytes = field(repr=False)
    regions: Sequence[Region]

    def labelled(self, text: str) -> "Erasure":
        """Return it with this text as the label of each region that has room for one."""
        regions = [Region(box, label._replace(text=label.text or text)) for box, label in self.regions]
        return replace(self, regions=regions)

    def moved(self, x: int, y: int) -> "Erasure":
        """Return it further right and down."""
        regions = [Region(box.moved(x, y), _moved(label, x, y)) for box, label in self.regions]
        return replace(self, box=self.box.moved(x, y), regions=regions)

    def sparing(self, spared: Mask) -> "Erasure":
        """Return it less some pixels of its box, and less the regions that then have nothing to erase."""
        tones = np.asarray(self._mask()) * ~spared
        mask = (tones > 0) * np.uint8(255)
        regions: list[Region] = []
        for index, region in enumerate(self.regions):
            place = region.box.relative_to(self.box).slices
            if (tones[place] > 0).mean() > 0.02:
                mask[place][tones[place] == _tone(index)] = _tone(len(regions))
                regions.append(region)
        return replace(self, mask=_png(Image.fromarray(mask)), regions=regions)

    def apply(self, page: Image.Image, restored: Container[int] = ()) -> None:
        """Erase the page and print the labels, except in the regions with the `restored` indexes."""
        if not (mask := self._mask()).getbbox() and not self.regions:
            return
        for index, (box, _) in enumerate(self.regions):
            if index in restored:
                tones = np.asarray(mask.crop(own := box.relative_to(self.box)))
                mask.paste(Image.fromarray(tones * (tones != _tone(index))), own)
        paper = Image.open(io.BytesIO(self.paper)).convert(page.mode).resize(mask.size, Image.Resampling.BILINEAR)
        page.paste(paper, self.box, mask.point(lambda tone: 255 * (tone > 0)))
        for index, region in enumerate(self.regions):
            if index not in restored:
                print_run(page, region.label)

    def _mask(self) -> Image.Image:
        return Image.open(io.BytesIO(self.mask)).resize((self.box.width, self.box.height), Image.Resampling.NEAREST)


def erasure_of(page: UprightPage, unread: UnreadInk) -> Erasure:
    """Return what erases the unread ink. A scan gets new paper wherever nothing is kept, so that no trace is left."""
    erased = ~unread.kept()
    free = erased & ~mask_of(page.typeset, erased.shape)
    regions = [_region(page, box, unread.own_area(index), free) for index, box in enumerate(unread.boxes)]
    tones = np.array([255, *map(_tone, range(len(regions)))], np.uint8)[unread.numbered()]
    mask = page.picture_to(Image.fromarray(tones * (erased if page.is_scan else erased & unread.area)))
    paper = page.picture_to(page.paper.picture(without=unread.pictures), 1 / CELL)
    return Erasure(page.frame, _png(mask), _png(paper), regions)


def _region(page: UprightPage, box: Box, own: Mask, free: Mask) -> Region:
    """Its label stands as near to its middle as it can without covering a word or a rule: inside it, or else beside."""
    size, around = round(_LABEL_SIZE * page.em), box.grown(round(2 * page.em)).within(Box(0, 0, *free.shape[::-1]))
    x, y, inside = (box.left + box.right) // 2, (box.top + box.bottom) // 2, own & free[box.slices]
    choices = (
        ("", _LABEL_WIDTH, box, inside),
        (GAP, _GAP_WIDTH, box, inside),
        (GAP, _GAP_WIDTH, around, free[around.slices]),
    )
    for text, ems, frame, pixels in choices:  # noqa: B007
        width = round(ems * page.em)
        room = eroded(np.pad(pixels, 1), 0.4 * size, width / 2 - 2)[1:-1:2, 1:-1:2]
        if len(points := 2 * np.argwhere(room) + (frame.top, frame.left)):
            y, x = points[abs(points - (y, x)).sum(1).argmin()].tolist()
            break
    place = Box(x - width // 2, y - size // 2, x + width // 2, y + size // 2)
    whole, label = (page.word_to(Word.whole(text, one, y + size // 3, size)) for one in (box, place))
    return Region(whole.on_page.within(page.frame), Run(text, label.box, label.baseline, label.size, label.angle))


def _tone(index: int) -> int:
    return 1 + index % 254


def _moved(label: Run, x: int, y: int) -> Run:
    across, down = map(round, turned(x, y, -label.angle))
    return label._replace(box=label.box.moved(across, down), baseline=label.baseline + down)


def _png(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()
