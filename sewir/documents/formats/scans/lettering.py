"""Sets a line of text in the system's fonts."""

import math
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from sewir.documents.formats.scans.words import ETHIOPIC

ASCENT = 1.0  # ems above the baseline, in a picture of a line
_DESCENT = 0.35
_ETHIOPIC_FONTS = (
    *("AbyssinicaSIL-Regular.ttf", "NotoSerifEthiopic-Regular.ttf", "NotoSansEthiopic-Regular.ttf"),
    *("NotoSansEthiopic[wght].ttf", "ebrima.ttf", "nyala.ttf", "Kefa.ttc", "KefaIII.ttf", "FreeSerif.ttf"),
)
_LATIN_FONTS = ("LiberationSerif-Regular.ttf", "times.ttf", "Times.ttc", "AbyssinicaSIL-Regular.ttf", "DejaVuSans.ttf")


def can_print(text: str) -> bool:
    return not ETHIOPIC.search(text) or _first_found(_ETHIOPIC_FONTS) is not None


def lettering(text: str, size: int) -> Image.Image:
    """Set a line as a mask. Letters that no font has are left out."""
    glyphs = [_glyph(letter, size) for letter in " ".join(text.split()) if can_print(letter)]
    width = math.ceil(sum(advance for _, _, advance in glyphs))
    mask, x = Image.new("L", (max(width, 1), math.ceil((ASCENT + _DESCENT) * size))), 0.0
    for shape, (left, top), advance in glyphs:
        mask.paste(255, (round(x) + left, round(ASCENT * size) + top), shape)
        x += advance
    return mask


@lru_cache(512)
def _glyph(letter: str, size: int) -> tuple[Image.Image, tuple[int, int], float]:
    """A letter's mask, the place of the mask from the letter's origin, and its advance."""
    font = _font(bool(ETHIOPIC.match(letter)), size)
    left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
    shape = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(shape).text((-left, -top), letter, 255, font, anchor="ls")
    return shape, (left, top), font.getlength(letter)


@lru_cache(16)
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
