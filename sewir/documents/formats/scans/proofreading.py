"""Reads doubtful words again, at another scale and contrast, and decides which words were really read."""

from collections.abc import Container, Sequence
from dataclasses import replace

import regex
from PIL import Image, ImageOps

from sewir.documents.formats.scans import tesseract
from sewir.documents.formats.scans.layout import lines_of
from sewir.documents.formats.scans.pixels import ground_of
from sewir.documents.formats.scans.words import ETHIOPIC, Box, Word

# Of Tesseract's 100.
CERTAIN, CONFIDENT, SURE, DOUBTFUL = 93, 85, 70, 50

_STRAY = 90  # what a lone word needs in a line of the other script

_UNSUPPORTED = 4  # taken off a word that was found only in the enhanced picture
_MOST_STRIPS = 250
_PHRASE_GAP = 2.5  # ems
_SOME_PRINT, _LONG_PHRASE = 8, 12  # letters
_NUMERAL = regex.compile(r"[\u1369-\u137c]")


def confidence_of(words: Sequence[Word]) -> float:
    """Return the mean confidence of the words' letters."""
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)


def letters_of(word: Word) -> str:
    """Return a word without its punctuation."""
    return "".join(filter(str.isalnum, word.text))


def phrases_of(words: Sequence[Word]) -> list[list[Word]]:
    """Group words into the stretches of a line between its wide gaps."""
    phrases: list[list[Word]] = []
    for angle in dict.fromkeys(word.angle for word in words):
        for line in lines_of([word for word in words if word.angle == angle]):
            phrases.append([])
            for before, word in zip([line[0], *line], line, strict=False):
                if word.box.left - before.box.right > _PHRASE_GAP * min(word.size, before.size):
                    phrases.append([])
                phrases[-1].append(word)
    return phrases


def is_print(phrase: Sequence[Word]) -> bool:
    """Whether a phrase has too many well-read letters to be handwriting or a seal's."""
    good = sum(len(letters_of(word)) for word in phrase if word.confidence >= CONFIDENT)
    return good >= _LONG_PHRASE and 2 * good > sum(len(letters_of(word)) for word in phrase)


def better(old: Word, new: Word) -> Word:
    """Return the surer of two readings of a word. If they agree, the word counts as read with confidence."""
    best = new if new.confidence > old.confidence else old
    if letters_of(old) == letters_of(new) and (len(letters_of(old)) > 2 or best.confidence >= SURE):
        return replace(old, confidence=max(best.confidence, CONFIDENT))
    return best


def proofread(words: Sequence[Word], legible: Image.Image, first: Container[Box]) -> tuple[list[Word], list[Word]]:
    """Return the words that were read, and those that stay doubtful.

    `legible` is the enhanced picture of the page, and `first` has the boxes of the words that were found without it.
    """
    phrases = phrases_of(words)
    again: dict[int, Word] = {}
    for language in (tesseract.AMHARIC, tesseract.ENGLISH):
        suspects = [word for phrase in phrases for word in _suspects(phrase, language)]
        suspects = sorted(suspects, key=lambda word: -len(word.text))[:_MOST_STRIPS]
        readings = tesseract.words_in_strips([strip_of(legible, word) for word in suspects], language)
        for word, reading in zip(suspects, readings, strict=True):
            again[id(word)] = _reconciled(again.get(id(word), word), reading, language, word.box in first)
    read, doubtful = list[Word](), list[Word]()
    for phrase in phrases:
        phrase = [again.get(id(word), word) for word in phrase]
        phrase = [one if one.box in first else replace(one, confidence=one.confidence - _UNSUPPORTED) for one in phrase]
        for word in phrase:
            (read if _is_read(word, phrase) else doubtful).append(word)
    return read, doubtful


def strip_of(image: Image.Image, word: Word) -> Image.Image:
    """Return a word alone, upright and dark on light."""
    around = word.on_page.grown(3).within(Box(0, 0, *image.size))
    strip = (image.crop(around) if around.area else Image.new("L", (1, 1), "white")).convert("L")
    if ground_of(strip, Box(0, 0, *strip.size))[0] < 128:
        strip = ImageOps.invert(strip)
    return ImageOps.autocontrast(strip).rotate(word.angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def _suspects(phrase: Sequence[Word], language: str) -> list[Word]:
    """Given both languages, Tesseract takes some words for the other's: 5ከፀ for she, NAA for ክልል."""
    is_own = [_is_in(word.text, language) for word in phrase]
    suspects = []
    for n, word in enumerate(phrase):
        beside = [*is_own[max(n - 1, 0) : n], *is_own[n + 1 : n + 2]]
        is_amid = any(beside) if language == tesseract.AMHARIC else beside == [True, True]
        is_stray = not is_own[n] and is_amid and any(map(str.isalpha, word.text))
        is_figure = language == tesseract.ENGLISH and any(map(str.isdecimal, word.text))
        if is_stray or (word.confidence < CONFIDENT and letters_of(word) and (is_own[n] or is_figure or not beside)):
            suspects.append(word)
    return suspects


def _is_in(text: str, language: str) -> bool:
    is_ethiopic = bool(ETHIOPIC.search(text))
    return is_ethiopic if language == tesseract.AMHARIC else not is_ethiopic and any(map(str.isalpha, text))


def _reconciled(word: Word, reading: Sequence[Word], language: str, is_independent: bool) -> Word:
    """Two readings of the same picture err alike, so only an independent one confirms a word."""
    text, confidence = " ".join(one.text for one in reading), confidence_of(reading)
    new = replace(word, text=text, boxes=(word.box,) * len(text), confidence=confidence)
    was_ethiopic = bool(ETHIOPIC.search(word.text))
    if not letters_of(new) or (was_ethiopic and language == tesseract.ENGLISH and confidence < _STRAY):
        return word
    if ETHIOPIC.search(text) and not was_ethiopic and confidence >= CONFIDENT and word.confidence < CERTAIN:
        return new
    if _is_numeral(word) and confidence < CONFIDENT:
        return word
    return better(word, new) if is_independent else max(word, new, key=lambda one: one.confidence)


def _is_numeral(word: Word) -> bool:
    """Tesseract has not learned all Ge'ez numerals, and reads some as digits."""
    letters = letters_of(word)
    numerals, digits = len(_NUMERAL.findall(letters)), sum(map(str.isdecimal, letters))
    return 0 < numerals >= digits / 3 and 3 * (numerals + digits) >= 2 * len(letters)


def _is_read(word: Word, phrase: Sequence[Word]) -> bool:
    """In a line of print less confidence will do, and beside poorly read words more is needed."""
    others, letters = [one for one in phrase if one is not word], letters_of(word)
    poor = sum(len(letters_of(one)) for one in others if one.confidence < SURE and not _is_numeral(one))
    good = sum(len(letters_of(one)) for one in others if one.confidence >= CONFIDENT)
    is_amharic = any(ETHIOPIC.search(one.text) for one in others)
    if not others and len(letters) < 2 and not letters.isdecimal():
        return False  # a bullet or a tick box, which stays as a mark
    if _is_numeral(word) and good >= max(poor, 2):
        return True
    if is_amharic and len(letters) > 2 and [one for one in phrase if _is_in(one.text, tesseract.ENGLISH)] == [word]:
        return word.confidence >= _STRAY
    if good > 2 * poor and good >= _SOME_PRINT:
        is_numbered = bool(_NUMERAL.search(letters)) and not any(map(str.isdecimal, letters))  # no name has one
        return word.confidence >= SURE or len(letters) < 3 or is_numbered
    return word.confidence >= (_STRAY if poor > good or len(letters) < 2 else CONFIDENT)
