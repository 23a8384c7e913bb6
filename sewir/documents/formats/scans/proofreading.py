"""Reads doubtful words again, at another scale and contrast, and decides which words were really read."""

from collections.abc import Container, Sequence
from dataclasses import replace

import regex
from PIL import Image, ImageOps

from sewir.documents.formats.scans.layout import lines_of
from sewir.documents.formats.scans.pixels import background_of
from sewir.documents.formats.scans.tesseract import OcrScript, Tesseract
from sewir.documents.formats.scans.words import LOCAL_SCRIPT, Box, Word
from sewir.region import REGION

# Levels of Tesseract's confidence, which runs from 0 to 100.
CERTAIN, CONFIDENT, SURE, DOUBTFUL = 93, 85, 70, 50

_LONE_WORD = 90  # what a lone word needs in a line of the other script

_UNSUPPORTED = 4  # taken off a word that was found only in the enhanced picture
_MOST_STRIPS = 250
_PHRASE_GAP = 2.5  # ems
_SOME_PRINT, _LONG_PHRASE = 8, 12  # letters
_NUMERAL = regex.compile(f"[{REGION.numerals}]")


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
    """Tell whether a phrase has too many well-read letters to be handwriting or a seal's."""
    good = sum(len(letters_of(word)) for word in phrase if word.confidence >= CONFIDENT)
    return good >= _LONG_PHRASE and 2 * good > sum(len(letters_of(word)) for word in phrase)


def surer_reading(old: Word, new: Word) -> Word:
    """Return the surer of two readings of a word. If they agree, the word counts as read with confidence."""
    best = new if new.confidence > old.confidence else old
    if letters_of(old) == letters_of(new) and (len(letters_of(old)) > 2 or best.confidence >= SURE):
        return replace(old, confidence=max(best.confidence, CONFIDENT))
    return best


def proofread(
    words: Sequence[Word], legible: Image.Image, first: Container[Box], tesseract: Tesseract
) -> tuple[list[Word], list[Word]]:
    """Return the words that were read, and those that stay doubtful.

    `legible` is the enhanced picture of the page, and `first` has the boxes of the words that were found without it.
    """
    phrases = phrases_of(words)
    again: dict[int, Word] = {}
    for script in tesseract.scripts:
        suspects = [word for phrase in phrases for word in _words_to_reread(phrase, script)]
        suspects = sorted(suspects, key=lambda word: -len(word.text))[:_MOST_STRIPS]
        readings = tesseract.read_strips([strip_of(legible, word) for word in suspects], script)
        for word, reading in zip(suspects, readings, strict=True):
            again[id(word)] = _reconciled(again.get(id(word), word), reading, script, word.box in first)
    read, doubtful = list[Word](), list[Word]()
    for phrase in phrases:
        phrase = [again.get(id(word), word) for word in phrase]
        phrase = [
            word if word.box in first else replace(word, confidence=word.confidence - _UNSUPPORTED) for word in phrase
        ]
        for word in phrase:
            (read if _is_read(word, phrase) else doubtful).append(word)
    return read, doubtful


def strip_of(image: Image.Image, word: Word) -> Image.Image:
    """Return a word alone, upright and dark on light."""
    around = word.on_page.grown(3).within(Box(0, 0, *image.size))
    strip = (image.crop(around) if around.area else Image.new("L", (1, 1), "white")).convert("L")
    if background_of(strip, Box(0, 0, *strip.size))[0] < 128:
        strip = ImageOps.invert(strip)
    return ImageOps.autocontrast(strip).rotate(word.angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def _words_to_reread(phrase: Sequence[Word], script: OcrScript) -> list[Word]:
    """Return the words of a phrase that should be read again in one script alone.

    Given several scripts, Tesseract takes some words for another's: 5ከፀ for "she", NAA for ክልል.
    """
    is_own = [
        bool(script.letter.search(word.text)) if script.is_local else _is_in_code_script(word.text) for word in phrase
    ]
    suspects = []
    for n, word in enumerate(phrase):
        beside = [*is_own[max(n - 1, 0) : n], *is_own[n + 1 : n + 2]]
        is_amid = any(beside) if script.is_local else beside == [True, True]
        is_stray = not is_own[n] and is_amid and any(map(str.isalpha, word.text))
        is_figure = not script.is_local and any(map(str.isdecimal, word.text))
        if is_stray or (word.confidence < CONFIDENT and letters_of(word) and (is_own[n] or is_figure or not beside)):
            suspects.append(word)
    return suspects


def _is_in_code_script(text: str) -> bool:
    return not LOCAL_SCRIPT.search(text) and any(map(str.isalpha, text))


def _reconciled(word: Word, reading: Sequence[Word], script: OcrScript, is_independent: bool) -> Word:
    """Choose between a word and its second reading.

    Two readings of the same picture err alike, so only an independent one can confirm a word.
    """
    text, confidence = " ".join(part.text for part in reading), confidence_of(reading)
    new = replace(word, text=text, boxes=(word.box,) * len(text), confidence=confidence)
    was_local = bool(LOCAL_SCRIPT.search(word.text))
    if not letters_of(new) or (was_local and not script.is_local and confidence < _LONE_WORD):
        return word
    if LOCAL_SCRIPT.search(text) and not was_local and confidence >= CONFIDENT and word.confidence < CERTAIN:
        return new
    if _is_numeral(word) and confidence < CONFIDENT:
        return word
    return surer_reading(word, new) if is_independent else max(word, new, key=lambda candidate: candidate.confidence)


def _is_numeral(word: Word) -> bool:
    """Tell whether a word is a number in the region's numerals. Tesseract reads some of those as digits."""
    letters = letters_of(word)
    numerals, digits = len(_NUMERAL.findall(letters)), sum(map(str.isdecimal, letters))
    return 0 < numerals >= digits / 3 and 3 * (numerals + digits) >= 2 * len(letters)


def _is_read(word: Word, phrase: Sequence[Word]) -> bool:
    """Tell whether a word counts as read. It needs less confidence in a line of print, and more beside poor words."""
    others, letters = [other for other in phrase if other is not word], letters_of(word)
    poor = sum(len(letters_of(other)) for other in others if other.confidence < SURE and not _is_numeral(other))
    good = sum(len(letters_of(other)) for other in others if other.confidence >= CONFIDENT)
    is_local_line = any(LOCAL_SCRIPT.search(other.text) for other in others)
    if not others and len(letters) < 2 and not letters.isdecimal():
        return False  # a bullet or a tick box, which stays as a mark
    if _is_numeral(word) and good >= max(poor, 2):
        return True
    if is_local_line and len(letters) > 2 and [other for other in phrase if _is_in_code_script(other.text)] == [word]:
        return word.confidence >= _LONE_WORD
    if good > 2 * poor and good >= _SOME_PRINT:
        is_numbered = bool(_NUMERAL.search(letters)) and not any(map(str.isdecimal, letters))  # no name has one
        return word.confidence >= SURE or len(letters) < 3 or is_numbered
    return word.confidence >= (_LONE_WORD if poor > good or len(letters) < 2 else CONFIDENT)
