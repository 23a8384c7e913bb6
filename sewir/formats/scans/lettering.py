"""Sets a line of text in the system's fonts."""

import math
from functools import cache, lru_cache

import regex
from PIL import Image, ImageDraw, ImageFont

from sewir.formats.scans.words import ETHIOPIC

ASCENT = 1.0  # ems above the baseline, in a picture of a line
_DESCENT = 0.35
_ETHIOPIC_FONTS = (
    *("AbyssinicaSIL-Regular.ttf", "NotoSerifEthiopic-Regular.ttf", "NotoSansEthiopic-Regular.ttf"),
    *("NotoSansEthiopic[wght].ttf", "ebrima.ttf", "nyala.ttf", "Kefa.ttc", "KefaIII.ttf", "FreeSerif.ttf"),
)
_LATIN_FONTS = ("LiberationSerif-Regular.ttf", "times.ttf", "Times.ttc", "AbyssinicaSIL-Regular.ttf", "DejaVuSans.ttf")
_RUN = regex.compile(r"\p{Ethiopic}+|\P{Ethiopic}+")


def can_print(text: str) -> bool:
    return not ETHIOPIC.search(text) or _first_found(_ETHIOPIC_FONTS) is not None


def lettering(text: str, size: int) -> Image.Image:
    """A mask. Letters that no font has are left out."""
    runs = [
        (run, _font(bool(ETHIOPIC.match(run)), size)) for run in _RUN.findall(" ".join(text.split())) if can_print(run)
    ]
    width = math.ceil(sum(font.getlength(run) for run, font in runs))
    mask = Image.new("L", (max(width, 1), math.ceil((ASCENT + _DESCENT) * size)))
    draw, x = ImageDraw.Draw(mask), 0.0
    for run, font in runs:
        draw.text((x, ASCENT * size), run, 255, font, anchor="ls")
        x += font.getlength(run)
    return mask


@lru_cache(32)
def _font(is_ethiopic: bool, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    path = _first_found(_ETHIOPIC_FONTS if is_ethiopic else _LATIN_FONTS)
    return (
        ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC) if path else ImageFont.load_default(size)
    )


@cache
def _first_found(names: tuple[str, ...]) -> str | None:
    for name in names:
        try:
            return str(ImageFont.truetype(name).path)
        except OSError:
            continue
    return None
