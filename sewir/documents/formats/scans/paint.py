"""Overwrites what is hidden in a page's picture, and prints the replacements in its place."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sewir.documents.formats.scans.blocks import Block, Piece
from sewir.documents.formats.scans.pixels import ground_of
from sewir.documents.formats.scans.words import ETHIOPIC, Box
from sewir.structure.changes import Change, changed

_WORD = re.compile(r"\S+")
_NARROWEST = 0.7  # of a letter's width; what still does not fit is set smaller
_LARGEST = 400  # pixels
_BLEMISH = 60  # grey levels

ASCENT = 1.0  # ems above the baseline, in a picture of a line
_DESCENT = 0.35
_ETHIOPIC_FONTS = (
    *("AbyssinicaSIL-Regular.ttf", "NotoSerifEthiopic-Regular.ttf", "NotoSansEthiopic-Regular.ttf"),
    *("NotoSansEthiopic[wght].ttf", "ebrima.ttf", "nyala.ttf", "Kefa.ttc", "KefaIII.ttf", "FreeSerif.ttf"),
)
_LATIN_FONTS = ("LiberationSerif-Regular.ttf", "times.ttf", "Times.ttc", "AbyssinicaSIL-Regular.ttf", "DejaVuSans.ttf")


class Run(NamedTuple):
    """Text as it stands on the finished page."""

    text: str
    box: Box
    baseline: int
    size: int
    angle: float


def repaint(image: Image.Image, blocks: Sequence[Block], changes: Sequence[Sequence[Change]]) -> list[Run]:
    """`image` is grey or RGB. Gives all of the page's text, in reading order."""
    patches = [list(_patches(block, own)) for block, own in zip(blocks, changes, strict=True)]
    erased = [
        (_erase(image, block, piece), block.angle)
        for block, own in zip(blocks, patches, strict=True)
        for start, end, _ in own
        for piece in block.pieces(start, end)
    ]
    runs = [one for block, own in zip(blocks, patches, strict=True) for one in _runs(block, own)]
    watermarks = [(box, angle) for box, angle in erased if _is_slanted(angle)]
    finished = []
    # From the end, so that a long replacement stops short of the next one.
    for run, is_new in reversed(runs):
        finished.append(_with_room(image, run) if is_new else run)
        if is_new:
            print_run(image, finished[-1])
    for run, is_new in runs if watermarks else ():
        is_crossed = any(run.box.turned(run.angle - angle).within(box).area for box, angle in watermarks)
        if is_crossed and not is_new and not _is_slanted(run.angle) and can_print(run.text):
            _fill(image, run.box, run.angle)
            print_run(image, run)
    return finished[::-1]


def print_run(image: Image.Image, run: Run) -> None:
    """Narrowed, and then set smaller, until it fits the width of its box."""
    size = min(max(run.size, 4), _LARGEST)
    mask = lettering(run.text, size)
    squeeze = min(max(run.box.width, 1) / mask.width, 1)
    scale = min(squeeze / _NARROWEST, 1) ** 0.5
    mask = mask.resize((math.ceil(mask.width * squeeze), math.ceil(mask.height * scale)), Image.Resampling.LANCZOS)
    top = round(run.baseline - ASCENT * size * scale)
    place = Box(run.box.left, top, run.box.left + mask.width, top + mask.height).turned(run.angle)
    # Without shades, a page in black and white stays one.
    mask = mask.rotate(-run.angle, Image.Resampling.BICUBIC, expand=True).point(lambda tone: 255 * (tone > 100))
    is_dark = max(ground_of(image, run.box.turned(run.angle))) < 128
    image.paste("white" if is_dark else "silver" if _is_slanted(run.angle) else "black", (place.left, place.top), mask)


def _patches(block: Block, changes: Sequence[Change]) -> Iterator[tuple[int, int, str]]:
    """The spans that are printed anew, each with its text."""
    groups: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        start, end = block.widened(change.start, change.end)
        if groups and start < groups[-1][1]:
            start, _, members = groups.pop()
        else:
            members = []
        printable = change.replacement if can_print(change.replacement) else change.token
        groups.append((start, end, [*members, Change(change.start - start, change.end - start, printable, "")]))
    for start, end, members in groups:
        yield start, end, changed(block.text[start:end], members)


def _erase(image: Image.Image, block: Block, piece: Piece) -> Box:
    left, top, right, bottom = piece.box.grown(1 + piece.size // 12)
    if block.text[max(piece.start - 1, 0) : piece.start].strip():
        left = piece.box.left
    if not _ends_word(block, piece.end):
        right = piece.box.right - 1
    _fill(image, box := Box(left, top, right, bottom), block.angle)
    return box


def _fill(image: Image.Image, box: Box, angle: float) -> None:
    ImageDraw.Draw(image).polygon(box.corners(angle), ground_of(image, box.turned(angle)))


def _is_slanted(angle: float) -> bool:
    """As a watermark is, which lies across other text."""
    return 15 < angle % 90 < 75


def _runs(block: Block, patches: Sequence[tuple[int, int, str]]) -> Iterator[tuple[Run, bool]]:
    """Each with whether it is yet to be printed."""
    position = 0
    for start, end, text in patches:
        yield from ((run, False) for run in _untouched(block, position, start))
        position = end
        if text.strip() and (pieces := list(block.pieces(start, end))):
            _, _, box, baseline, size = max(pieces, key=lambda piece: piece.box.width)
            yield Run(text + " " * _ends_word(block, end), box, baseline, size, block.angle), True
    yield from ((run, False) for run in _untouched(block, position, len(block.text)))


def _untouched(block: Block, start: int, end: int) -> Iterator[Run]:
    for word in _WORD.finditer(block.text, start, end):
        for first, last, box, baseline, size in block.pieces(*word.span()):
            yield Run(block.text[first:last] + " " * _ends_word(block, last), box, baseline, size, block.angle)


def _ends_word(block: Block, offset: int) -> bool:
    return not block.text[offset : offset + 1].strip()


def _with_room(image: Image.Image, run: Run) -> Run:
    """A long replacement may take the blank paper to its right."""
    box, angle, space = run.box, run.angle, run.size // 3
    width = lettering(run.text, min(run.size, _LARGEST)).width
    wanted = Box(box.right + 2, box.top, box.left + width + space, box.bottom)
    if width <= box.width or not wanted.area:
        return run
    beyond = image.crop(wanted.turned(angle)).convert("L").rotate(round(angle / 90) * 90, expand=True)
    tones = np.asarray(beyond, np.int16)
    is_inked = (abs(tones - np.mean(ground_of(image, box.turned(angle)))) > _BLEMISH).any(0)
    blank = int(is_inked.argmax()) if is_inked.any() else wanted.width
    return run._replace(box=box._replace(right=box.right + max(blank - space, 0)))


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
