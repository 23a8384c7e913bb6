"""What is erased from a page because it was not read, and how that is done."""

import io
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from sewir.documents.formats.scans.paint import Run, print_run
from sewir.documents.formats.scans.pixels import Mask
from sewir.documents.formats.scans.words import Box, turned

GAP = "[...]"
"""The label of a region that has no room for a word."""


class Region(NamedTuple):
    """Ink that was not read: a photograph, a signature, a stamp, a code or a word."""

    box: Box
    label: Run
    """What is printed in its place."""


@dataclass(frozen=True, slots=True)
class Erasure:
    """Paints paper over a part of a page. Both pictures are PNG files, and are stretched to fit `box`.

    The mask is 0 where a pixel stays, the `region_tone` where a region's own ink is erased, and else 255.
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
                mask[place][tones[place] == region_tone(index)] = region_tone(len(regions))
                regions.append(region)
        return replace(self, mask=png_bytes(Image.fromarray(mask)), regions=regions)

    def apply(self, page: Image.Image, restored: Container[int] = ()) -> None:
        """Erase the page and print the labels, except in the regions with the `restored` indexes."""
        if not (mask := self._mask()).getbbox() and not self.regions:
            return
        for index, (box, _) in enumerate(self.regions):
            if index in restored:
                tones = np.asarray(mask.crop(own := box.relative_to(self.box)))
                mask.paste(Image.fromarray(tones * (tones != region_tone(index))), own)
        paper = Image.open(io.BytesIO(self.paper)).convert(page.mode).resize(mask.size, Image.Resampling.BILINEAR)
        page.paste(paper, self.box, mask.point(lambda tone: 255 * (tone > 0)))
        for index, region in enumerate(self.regions):
            if index not in restored:
                print_run(page, region.label)

    def _mask(self) -> Image.Image:
        return Image.open(io.BytesIO(self.mask)).resize((self.box.width, self.box.height), Image.Resampling.NEAREST)


def region_tone(index: int) -> int:
    return 1 + index % 254


def _moved(label: Run, x: int, y: int) -> Run:
    across, down = map(round, turned(x, y, -label.angle))
    return label._replace(box=label.box.moved(across, down), baseline=label.baseline + down)


def png_bytes(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()
