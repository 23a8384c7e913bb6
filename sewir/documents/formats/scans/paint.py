"""Overwrites what is hidden in a page's picture, and prints the replacements in its place."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFont

from sewir.documents.formats.scans.blocks import Block, LineSpan
from sewir.documents.formats.scans.pixels import background_of
from sewir.documents.formats.scans.words import Box
from sewir.packs.pack import Pack, packs_declaring
from sewir.region import REGION
from sewir.structure.changes import Change, Changes, changed

_WORD = re.compile(r"\S+")
_NARROWEST = 0.7  # of a letter's width; what still does not fit is set smaller
_LARGEST = 400  # pixels
_INK_CONTRAST = 60  # grey levels

_ASCENT = 1.0  # ems above the baseline, in a picture of a line
_DESCENT = 0.35


class PrintedRun(NamedTuple):
    """A word or a replacement as it stands on the finished page."""

    text: str
    box: Box
    baseline: int
    size: int
    angle: float


class Typesetter:
    """Prints text in the fonts that the installed packs and `packs` name for their scripts."""

    def __init__(self, packs: Iterable[Pack] = ()) -> None:
        fonts: dict[str, tuple[str, ...]] = {}
        for pack in packs_declaring(lambda pack: pack.declaration.scans.fonts, packs):
            fonts[pack.script.name] = fonts.get(pack.script.name, ()) + pack.declaration.scans.fonts
        self._default_fonts = fonts.pop(REGION.code_script, ())
        self._local_fonts = [(regex.compile(rf"\p{{{script}}}"), names) for script, names in fonts.items()]

    def can_print(self, text: str) -> bool:
        """Tell whether a font is installed for each local script in a text."""
        return all(_first_found(names) for script, names in self._local_fonts if script.search(text))

    def printable(self, change: Change) -> Change:
        """Return the change, with its token as the replacement if no installed font can print the replacement."""
        return change if self.can_print(change.replacement) else change._replace(replacement=change.token)

    def line_mask(self, text: str, size: int) -> Image.Image:
        """Return a picture of one line of text, white on black. Letters that no font has are left out."""
        letters = filter(self.can_print, " ".join(text.split()))
        glyphs = [_glyph(letter, self._fonts_for(letter), size) for letter in letters]
        width = math.ceil(sum(advance for _, _, advance in glyphs))
        mask, x = Image.new("L", (max(width, 1), math.ceil((_ASCENT + _DESCENT) * size))), 0.0
        for shape, (left, top), advance in glyphs:
            mask.paste(255, (round(x) + left, round(_ASCENT * size) + top), shape)
            x += advance
        return mask

    def draw(self, image: Image.Image, run: PrintedRun) -> None:
        """Print a run on a page. It is narrowed, and then set smaller, until it fits the width of its box."""
        size = min(max(run.size, 4), _LARGEST)
        mask = self.line_mask(run.text, size)
        squeeze = min(max(run.box.width, 1) / mask.width, 1)
        scale = min(squeeze / _NARROWEST, 1) ** 0.5
        mask = mask.resize((math.ceil(mask.width * squeeze), math.ceil(mask.height * scale)), Image.Resampling.LANCZOS)
        top = round(run.baseline - _ASCENT * size * scale)
        place = Box(run.box.left, top, run.box.left + mask.width, top + mask.height).rotated(run.angle)
        # Without shades of grey, a page in black and white stays one.
        mask = mask.rotate(-run.angle, Image.Resampling.BICUBIC, expand=True).point(lambda tone: 255 * (tone > 100))
        is_dark = max(background_of(image, run.box.rotated(run.angle))) < 128
        colour = "white" if is_dark else "silver" if _is_slanted(run.angle) else "black"
        image.paste(colour, (place.left, place.top), mask)

    def _fonts_for(self, letter: str) -> tuple[str, ...]:
        return next((names for script, names in self._local_fonts if script.match(letter)), self._default_fonts)


def repaint(image: Image.Image, blocks: Sequence[Block], changes: Changes, typesetter: Typesetter) -> list[PrintedRun]:
    """Paint each block's changes into a grey or RGB page, and return all the page's text in reading order."""
    patches = [
        list(_patches(block, map(typesetter.printable, of_block)))
        for block, of_block in zip(blocks, changes, strict=True)
    ]
    erased = [
        (_erase(image, block, span), block.angle)
        for block, of_block in zip(blocks, patches, strict=True)
        for start, end, _ in of_block
        for span in block.line_spans(start, end)
    ]
    runs = [run for block, of_block in zip(blocks, patches, strict=True) for run in _runs(block, of_block)]
    watermarks = [(box, angle) for box, angle in erased if _is_slanted(angle)]
    finished = []
    # From the end, so that a long replacement stops short of the next one.
    for run, is_new in reversed(runs):
        finished.append(_widened_run(image, run, typesetter) if is_new else run)
        if is_new:
            typesetter.draw(image, finished[-1])
    for run, is_new in runs if watermarks else ():
        is_crossed = any(run.box.rotated(run.angle - angle).within(box).area for box, angle in watermarks)
        if is_crossed and not is_new and not _is_slanted(run.angle) and typesetter.can_print(run.text):
            _fill(image, run.box, run.angle)
            typesetter.draw(image, run)
    return finished[::-1]


def _patches(block: Block, changes: Iterable[Change]) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and new text of each span that is printed anew."""
    groups: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        start, end = block.widened(change.start, change.end)
        if groups and start < groups[-1][1]:
            start, _, members = groups.pop()
        else:
            members = []
        groups.append(
            (start, end, [*members, Change(change.start - start, change.end - start, change.replacement, "")])
        )
    for start, end, members in groups:
        yield start, end, changed(block.text[start:end], members)


def _erase(image: Image.Image, block: Block, span: LineSpan) -> Box:
    """Paint the background over a span, and return the box that was painted."""
    left, top, right, bottom = span.box.grown(1 + span.size // 12)
    if block.text[max(span.start - 1, 0) : span.start].strip():
        left = span.box.left
    if not _ends_word(block, span.end):
        right = span.box.right - 1
    _fill(image, box := Box(left, top, right, bottom), block.angle)
    return box


def _fill(image: Image.Image, box: Box, angle: float) -> None:
    ImageDraw.Draw(image).polygon(box.corners(angle), background_of(image, box.rotated(angle)))


def _is_slanted(angle: float) -> bool:
    """Tell whether text at this angle lies across other text, as a watermark does."""
    return 15 < angle % 90 < 75


def _runs(block: Block, patches: Sequence[tuple[int, int, str]]) -> Iterator[tuple[PrintedRun, bool]]:
    """Yield a block's runs, each with whether it has yet to be printed."""
    position = 0
    for start, end, text in patches:
        yield from ((run, False) for run in _untouched(block, position, start))
        position = end
        if text.strip() and (spans := list(block.line_spans(start, end))):
            _, _, box, baseline, size = max(spans, key=lambda span: span.box.width)
            yield PrintedRun(text + " " * _ends_word(block, end), box, baseline, size, block.angle), True
    yield from ((run, False) for run in _untouched(block, position, len(block.text)))


def _untouched(block: Block, start: int, end: int) -> Iterator[PrintedRun]:
    for word in _WORD.finditer(block.text, start, end):
        for first, last, box, baseline, size in block.line_spans(*word.span()):
            yield PrintedRun(block.text[first:last] + " " * _ends_word(block, last), box, baseline, size, block.angle)


def _ends_word(block: Block, offset: int) -> bool:
    return not block.text[offset : offset + 1].strip()


def _widened_run(image: Image.Image, run: PrintedRun, typesetter: Typesetter) -> PrintedRun:
    """Return a run that takes as much of the blank paper to its right as its text needs."""
    box, angle, space = run.box, run.angle, run.size // 3
    width = typesetter.line_mask(run.text, min(run.size, _LARGEST)).width
    wanted = Box(box.right + 2, box.top, box.left + width + space, box.bottom)
    if width <= box.width or not wanted.area:
        return run
    beyond = image.crop(wanted.rotated(angle)).convert("L").rotate(round(angle / 90) * 90, expand=True)
    tones = np.asarray(beyond, np.int16)
    is_inked = (abs(tones - np.mean(background_of(image, box.rotated(angle)))) > _INK_CONTRAST).any(0)
    blank = int(is_inked.argmax()) if is_inked.any() else wanted.width
    return run._replace(box=box._replace(right=box.right + max(blank - space, 0)))


@lru_cache(512)
def _glyph(letter: str, font_names: tuple[str, ...], size: int) -> tuple[Image.Image, tuple[int, int], float]:
    """Return a letter's mask, the offset of the mask from the letter's origin, and the letter's advance."""
    font = _font(font_names, size)
    left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
    shape = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(shape).text((-left, -top), letter, 255, font, anchor="ls")
    return shape, (left, top), font.getlength(letter)


@lru_cache(16)
def _font(names: tuple[str, ...], size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if path := _first_found(names):
        return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    return ImageFont.load_default(size)


@cache
def _first_found(names: tuple[str, ...]) -> str | None:
    """Return the path of the first of some font files that is installed."""
    for name in names:
        try:
            return str(ImageFont.truetype(name).path)
        except OSError:
            continue
    return None
