"""Erases the ink that was not read from a page, and prints labels in its place. `unread.py` finds that ink."""

import io
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from sewir.documents.formats.scans.paint import PrintedRun, Typesetter
from sewir.documents.formats.scans.pixels import Mask
from sewir.documents.formats.scans.words import Box, rotated


class Region(NamedTuple):
    """A piece of ink that was not read: a photograph, a signature, a stamp, a code or a word."""

    box: Box
    label: PrintedRun
    """What is printed in its place."""


@dataclass(frozen=True, slots=True)
class Erasure:
    """The paper that is painted over part of a page. Both pictures are PNG files, and are stretched to fit `box`.

    The mask is 0 where a pixel stays, the `region_tone` where a region's own ink is erased, and else 255.
    """

    box: Box
    mask: bytes = field(repr=False)
    paper: bytes = field(repr=False)
    regions: Sequence[Region]

    def labelled(self, text: str) -> "Erasure":
        """Return a copy with this text as the label of each region that has room for one."""
        regions = [Region(box, label._replace(text=label.text or text)) for box, label in self.regions]
        return replace(self, regions=regions)

    def moved(self, x: int, y: int) -> "Erasure":
        """Return a copy that lies further right and down."""
        regions = [Region(box.moved(x, y), _moved(label, x, y)) for box, label in self.regions]
        return replace(self, box=self.box.moved(x, y), regions=regions)

    def sparing(self, spared: Mask) -> "Erasure":
        """Return a copy that leaves some pixels of its box alone, without the regions that then erase nothing."""
        tones = np.asarray(self._mask()) * ~spared
        mask = (tones > 0) * np.uint8(255)
        regions: list[Region] = []
        for index, region in enumerate(self.regions):
            place = region.box.relative_to(self.box).slices
            if (tones[place] > 0).mean() > 0.02:
                mask[place][tones[place] == region_tone(index)] = region_tone(len(regions))
                regions.append(region)
        return replace(self, mask=png_bytes(Image.fromarray(mask)), regions=regions)

    def apply(self, page: Image.Image, typesetter: Typesetter, restored: Container[int] = ()) -> None:
        """Erase the page and print the labels, except in the regions with the `restored` indexes."""
        if not (mask := self._mask()).getbbox() and not self.regions:
            return
        for index, (box, _) in enumerate(self.regions):
            if index in restored:
                tones = np.asarray(mask.crop(place := box.relative_to(self.box)))
                mask.paste(Image.fromarray(tones * (tones != region_tone(index))), place)
        paper = Image.open(io.BytesIO(self.paper)).convert(page.mode).resize(mask.size, Image.Resampling.BILINEAR)
        page.paste(paper, self.box, mask.point(lambda tone: 255 * (tone > 0)))
        for index, region in enumerate(self.regions):
            if index not in restored:
                typesetter.draw(page, region.label)

    def _mask(self) -> Image.Image:
        return Image.open(io.BytesIO(self.mask)).resize((self.box.width, self.box.height), Image.Resampling.NEAREST)


def region_tone(index: int) -> int:
    """Return the value that marks a region's own ink in the mask."""
    return 1 + index % 254


def _moved(label: PrintedRun, x: int, y: int) -> PrintedRun:
    across, down = map(round, rotated(x, y, -label.angle))
    return label._replace(box=label.box.moved(across, down), baseline=label.baseline + down)


def png_bytes(picture: Image.Image) -> bytes:
    """Return a picture as a PNG file."""
    picture.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()
