"""Reads a page: from its text layer as far as that can be trusted, and by OCR whatever else it shows."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mode

import numpy as np
import regex
from PIL import Image

from sewir.errors import InputError
from sewir.formats.pdf.figures import PICTURE, Figure, blanked, figures_of, is_large
from sewir.formats.pdf.fonts import Fonts
from sewir.formats.pdf.glyphs import MOST_GLYPHS, UNNAMED, CrowdedPageError
from sewir.formats.pdf.layer import Layer, differs, layer_of
from sewir.formats.pdf.pdfium import Pages, Pixels
from sewir.formats.scans.blocks import Block, blocks_of
from sewir.formats.scans.grids import unruled_part
from sewir.formats.scans.ink import is_paper, marks_in, strokes_in
from sewir.formats.scans.ocr import DOUBTFUL, SURE, Recognition, recognize, recognize_part
from sewir.formats.scans.quality import judge
from sewir.formats.scans.words import Box, Word
from sewir.formats.source import Reading
from sewir.values import Note

_FEW_LETTERS = 200  # a header, a page number or a stamp's line on a scan
_PAGE_OF_WORDS = 15
_MARGIN = 40  # pixels
_REMEMBERED = 8
_TIDY = regex.compile(r"\p{P}?(?:\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{Ethiopic}/-]+|[\d.,/()+-]+|\S[^\s@]*+@\S+)?\p{P}{0,2}")
_ACTIONS = {"remove": "removed", "read": "read by OCR", "keep": "kept"}


@dataclass(frozen=True, slots=True)
class Page:
    blocks: list[Block]
    removed: list[Figure]
    has_hidden_text: bool
    hidden_text: str = field(repr=False)
    """What the layer says and the page does not show, if it can be read."""
    notes: list[Note]


def layer_and_figures(pages: Pages, index: int, name: str) -> tuple[Layer, list[Figure]]:
    try:
        with pages.canvas(index) as canvas:
            layer = layer_of(canvas)
            return layer, figures_of(canvas, layer.ground, any(one.sight == "shown" for one in layer.words))
    except CrowdedPageError:
        raise InputError(f"{name} has more than {MOST_GLYPHS:,} characters on page {index + 1}: split it") from None


class PageReader:
    def __init__(self, pages: Pages, reading: Reading) -> None:
        self._pages, self._reading = pages, reading
        self._fonts = Fonts(reading.is_legible)
        self._recent: dict[bytes, Recognition] = {}

    def read(self, index: int) -> Page:
        place, policy = f"page {index + 1}", self._reading.pictures
        layer, figures = layer_and_figures(self._pages, index, self._reading.name)
        shown = [one for one in layer.words if one.sight == "shown"]
        hidden = [one.word for one in layer.words if one.sight != "shown"]
        letters, frame = _letters([one.word for one in shown]), _frame(layer.picture)

        trusted = self._fonts.trusted(shown, Image.fromarray(layer.picture))
        unread = [figure.box for figure in figures if policy != "read" and not figure.may_be_text]
        is_typeset = letters >= _FEW_LETTERS or (shown and not figures)
        angle = mode(one.word.angle for one in shown) if is_typeset else None
        found = self._recognize(_rest(layer, trusted, unread), angle)

        scans = [figure for figure in figures if _is_text(figure, found.words, layer.ground, letters)]
        pictures = [figure for figure in figures if figure not in scans]
        if policy != "read" and (late := [figure.box for figure in pictures if figure.may_be_text]):
            found = _outside(found, late, layer, _rest(layer, [*trusted, *found.words], unread + late))
        words = [*trusted, *found.words]

        rests_on_ocr = (
            any(is_large(figure.box, frame) or not shown for figure in scans)
            or _letters(found.words) > max(_letters(trusted) / 2, _FEW_LETTERS if pictures or trusted else 0)
            or letters > max(2 * _letters(trusted), _FEW_LETTERS)
        )
        notes = judge(found, place, self._reading, is_whole_page=rests_on_ocr)
        for box, what, _ in pictures:
            is_the_page = letters < _FEW_LETTERS and is_large(box, frame)
            notes.append(Note(place, what, _ACTIONS[policy], check=policy != "remove" or is_the_page))
        if any(letter.isalnum() for word in hidden for letter in word.text):
            is_most = _letters(hidden) > 2 * _letters(words)  # perhaps a font is missing
            notes.append(Note(place, "text that is covered or invisible", "removed", check=is_most))
        removed = pictures if policy == "remove" else []
        blocks = blocks_of(words, layer.ground)
        return Page(blocks, removed, bool(hidden), self._legible(hidden, found.words, frame), notes)

    def _recognize(self, rest: Pixels, angle: float | None) -> Recognition:
        """Read the rest of a page by OCR. A running header or a watermark is alike on all pages, and is read once."""
        if not (around := unruled_part(rest)):
            return Recognition([], 0)
        image, marked = Image.fromarray(rest), Image.fromarray(rest[around.slices])
        if not (marks := marks_in(marked)):
            return Recognition([], strokes_in(marked))
        if angle is None:
            return recognize(image)
        box = marks.moved(around.left, around.top).grown(_MARGIN).within(_frame(rest))
        part = image.crop(box)
        key = hashlib.sha256(repr((box, angle)).encode() + part.tobytes()).digest()
        if not (found := self._recent.pop(key, None)):
            found = recognize_part(part, angle)
            words = [
                word.moved(*Box(*box[:2], *box[:2]).turned(-word.angle)[:2], 1, word.angle) for word in found.words
            ]
            found = found._replace(words=words)
        self._recent = dict([*self._recent.items(), (key, found)][-_REMEMBERED:])
        return found

    def _legible(self, hidden: Sequence[Word], seen: Sequence[Word], frame: Box) -> str:
        """So that a name under a black box goes elsewhere too. A scan's old OCR layer is junk, or repeats the page."""
        if not hidden or sum(bool(_TIDY.fullmatch(word.text)) for word in hidden) < 0.85 * len(hidden):
            return ""
        is_seen = np.zeros((frame.height, frame.width), bool)
        for word in seen:
            is_seen[word.on_page.slices] = True
        unseen = [word for word in hidden if UNNAMED not in word.text and not is_seen[word.on_page.slices].any()]
        text = "\n\n".join(block.text for block in blocks_of(unseen))
        return text if self._reading.is_legible(text) else ""


def _rest(layer: Layer, read: Sequence[Word], unread: Sequence[Box]) -> Pixels:
    """The page without the words that are known, and without the figures that are not to be read."""
    ground, rest = blanked(layer.ground, unread) if unread else layer.ground, layer.picture.copy()
    for box in unread:
        rest[box.slices] = np.where(differs(layer.picture[box.slices], layer.ground[box.slices]), 0, 255)
    for word in read:
        place = word.on_page.grown(2).slices
        rest[place] = ground[place]
    return rest


def _is_text(figure: Figure, words: Sequence[Word], ground: Pixels, letters: int) -> bool:
    """`letters` is how many the page shows as real text."""
    has_text, frame = letters >= _FEW_LETTERS, _frame(ground)
    if not figure.may_be_text:
        return False
    inside = [word for word in words if 2 * word.on_page.within(figure.box).area > min(word.box.area, figure.box.area)]
    if figure.what == PICTURE and is_large(figure.box, frame):
        is_typed = sum(word.confidence >= SURE for word in inside) >= _PAGE_OF_WORDS
        is_alone = not letters or (not has_text and figure.box.area > 0.7 * frame.area)  # unlike a watermark
        return is_typed or (is_alone and is_paper(Image.fromarray(ground[figure.box.slices])))
    area = sum(word.on_page.within(figure.box).area for word in inside if word.confidence >= DOUBTFUL)
    return 4 * area > figure.box.area or (not has_text and sum(word.confidence >= SURE for word in inside) > 3)


def _outside(found: Recognition, boxes: Sequence[Box], layer: Layer, rest: Pixels) -> Recognition:
    """Without what OCR made of some figures. Text that is printed over them stays."""

    def is_in_figure(place: Box) -> bool:
        is_inside = any(2 * place.within(box).area > place.area for box in boxes)
        return is_inside and not differs(layer.picture[place.slices], layer.ground[place.slices]).any()

    words = [word for word in found.words if not is_in_figure(word.on_page)]
    rest = blanked(rest, (word.on_page.grown(word.size // 4) for word in found.words))
    return Recognition(words, found.unread and strokes_in(Image.fromarray(rest)))


def _letters(words: Sequence[Word]) -> int:
    return sum(len(word.text) for word in words)


def _frame(pixels: Pixels) -> Box:
    return Box(0, 0, pixels.shape[1], pixels.shape[0])
