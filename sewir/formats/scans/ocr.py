"""Reads the picture of a page, whichever way up it lies."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from sewir.formats.scans import tesseract
from sewir.formats.scans.blocks import blocks_of
from sewir.formats.scans.ink import ground_of, marks_in, middle_of, skew_of, strokes_in
from sewir.formats.scans.words import ETHIOPIC, Box, Word

SURE = 70  # of Tesseract's 100
DOUBTFUL = 50

_VERY_SURE = 90
_MOST_PIXELS = 20_000_000
_SMALL_SIDE = 2400
_PROBE_SIDE = 1000
_MOST_STRIPS = 100


class Recognition(NamedTuple):
    words: list[Word]
    unread: int
    """About how many letters' worth of marks no word explains."""


def text_of(image: Image.Image) -> str:
    return "\n\n".join(block.text for block in blocks_of(recognize(image).words))


def recognize(image: Image.Image) -> Recognition:
    """For a whole page, of any resolution."""
    enlargement = min(max(_SMALL_SIDE // max(image.size), 1), 3)
    scale = min(enlargement, math.sqrt(_MOST_PIXELS / (image.width * image.height)))
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    grey = image.convert("L").resize(size, Image.Resampling.LANCZOS)
    if not marks_in(grey):
        return Recognition([], strokes_in(grey))
    angle = skew_of(grey)
    words = _read(grey, angle, tesseract.PAGE)
    if 2 * _sure_letters(words) <= sum(len(word.text) for word in words) and (turn := _turn_of(grey)):
        other_angle = turn + skew_of(grey.rotate(turn, expand=True))
        if _sure_letters(others := _read(grey, other_angle, tesseract.PAGE)) > _sure_letters(words):
            angle, words = other_angle, others
    words, unread = _completed(grey, angle, words)
    return Recognition([word.moved(0, 0, 1 / scale, word.angle) for word in words], unread)


def recognize_part(grey: Image.Image, angle: float) -> Recognition:
    """For some of a page whose resolution suits Tesseract, and whose text is known to run at `angle`."""
    return _completed(grey, angle, _read(grey, angle, tesseract.PAGE))


def confidence_of(words: Sequence[Word]) -> float:
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)


def _completed(grey: Image.Image, angle: float, words: list[Word]) -> Recognition:
    """Tesseract's layout analysis drops cells of tables, words beside stamps and text that runs up the margin."""
    turns = (0, 90, 270) if any(_is_upended(word) and word.confidence >= SURE for word in words) else (0,)
    usual = median([word.box.height for word in words] or [0])
    words = _reread_as_amharic(grey, _reread_as_english(grey, [word for word in words if _is_writing(word, usual)]))
    rest = _without(grey.copy(), words)
    for turn in turns:
        if not marks_in(rest):
            break
        found = _read(rest, (angle + turn) % 360 if turn else angle, tesseract.SCATTERED)
        found = [word for word in found if word.confidence >= SURE and _letters(word) > 1]
        found = [word for word in found if _is_writing(word, usual or word.box.height)]
        words, rest = words + found, _without(rest, found)
    return Recognition(words, strokes_in(rest))


def _read(grey: Image.Image, angle: float, layout: str) -> list[Word]:
    frame = Box(0, 0, *grey.size)
    upright = grey.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=ground_of(grey, frame))
    left, top, _, _ = frame.turned(-angle)
    return [word.moved(left, top, angle=angle) for word in tesseract.words_in(upright, layout)]


def _turn_of(grey: Image.Image) -> int:
    """By trial, since Tesseract's own detector of orientation does not know Ethiopic."""
    sample = grey.crop(middle_of(grey, _PROBE_SIDE))
    return max((90, 180, 270), key=lambda turn: _sure_letters(_read(sample, turn, tesseract.LINES)))


def _reread_as_english(grey: Image.Image, words: list[Word]) -> list[Word]:
    """Given both languages, Tesseract takes a lone word of an English line for Amharic: 5ከፀ for she."""
    is_english = [word.text.isascii() and any(map(str.isalpha, word.text)) for word in words]
    suspects = [
        n
        for n in range(1, len(words) - 1)
        if is_english[n - 1] and is_english[n + 1] and ETHIOPIC.search(words[n].text)
    ]
    return _reread(grey, words, suspects, tesseract.ENGLISH, _VERY_SURE)


def _reread_as_amharic(grey: Image.Image, words: list[Word]) -> list[Word]:
    """Given both languages, Tesseract takes some Amharic words for Latin ones: NAA for ክልል."""
    is_amharic = [bool(ETHIOPIC.search(word.text)) for word in words]
    suspects = [
        n
        for n, word in enumerate(words)
        if not is_amharic[n] and any(map(str.isalpha, word.text)) and any(is_amharic[max(n - 1, 0) : n + 2])
    ]
    return _reread(grey, words, suspects, tesseract.AMHARIC, DOUBTFUL)


def _reread(grey: Image.Image, words: list[Word], suspects: list[int], language: str, least: int) -> list[Word]:
    """Read the suspects again in one language, and take each reading that is no less sure than the old or `least`."""
    if not (suspects := suspects[:_MOST_STRIPS]):
        return words
    readings = tesseract.words_in_strips([strip_of(grey, words[n]) for n in suspects], language)
    for n, reading in zip(suspects, readings, strict=True):
        text, confidence = " ".join(word.text for word in reading), confidence_of(reading)
        is_own_script = bool(ETHIOPIC.search(text)) == (language == tesseract.AMHARIC)
        if is_own_script and confidence >= max(words[n].confidence, least):
            words[n] = replace(words[n], text=text, boxes=(words[n].box,) * len(text), confidence=confidence)
    return words


def strip_of(image: Image.Image, word: Word) -> Image.Image:
    """A word alone, upright and dark on light."""
    around = word.on_page.grown(3).within(Box(0, 0, *image.size))
    strip = (image.crop(around) if around.area else Image.new("L", (1, 1), "white")).convert("L")
    if ground_of(strip, Box(0, 0, *strip.size))[0] < 128:
        strip = ImageOps.invert(strip)
    return ImageOps.autocontrast(strip).rotate(word.angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def _without(grey: Image.Image, words: Iterable[Word]) -> Image.Image:
    draw = ImageDraw.Draw(grey)
    for word in words:
        draw.polygon(word.box.grown(2 + word.size // 10).corners(word.angle), ground_of(grey, word.on_page))
    return grey


def _letters(word: Word) -> int:
    return sum(map(str.isalnum, word.text))


def _sure_letters(words: Iterable[Word]) -> int:
    return sum(n for word in words if (n := _letters(word)) > 2 and word.confidence >= SURE and not _is_upended(word))


def _is_upended(word: Word) -> bool:
    return len(word.text) > 2 and word.box.height > 1.5 * word.box.width


def _is_writing(word: Word, usual_height: float) -> bool:
    """Tesseract also makes a letter or two of a speck, a signature or a seal."""
    is_speck = word.confidence < DOUBTFUL and _letters(word) < 2
    is_flourish = word.box.height > 2.5 * usual_height and _letters(word) < 4 and word.confidence < 90
    return bool(word.box.area) and not (is_speck or is_flourish or _is_upended(word))
