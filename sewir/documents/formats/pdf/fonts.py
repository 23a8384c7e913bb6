"""Tells the fonts whose text layer says what their glyphs show from those whose text layer is wrong."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

import regex
from PIL import Image

from sewir.documents.formats.legacy_fonts import is_suspect_in_pdf
from sewir.documents.formats.pdf.glyphs import UNNAMED
from sewir.documents.formats.pdf.text_layer import LayerWord
from sewir.documents.formats.scans.proofreading import SURE, confidence_of, strip_of
from sewir.documents.formats.scans.tesseract import OcrScript, Tesseract
from sewir.documents.formats.scans.words import Word
from sewir.region import REGION

_CODE_LETTER = regex.compile(REGION.code_letter)
_FIGURES = re.compile(r"[0-9./,()-]+")
_CHUNK = 12  # words: too few to be refused for their language
_SAMPLE = 6  # words
_ENOUGH_LETTERS = 6  # letters
_MOST_CHECKED = 40  # fonts on a page
_SPACE = 24  # pixels

_Key = tuple[str, OcrScript | None]
"""A font's name, and the local script of the words, if they are in one."""


class FontVerifier:
    """Checks each font once by OCR, since a legacy font can spell a name in harmless letters: "xbb kbd"."""

    def __init__(self, is_legible: Callable[[str], bool], tesseract: Tesseract) -> None:
        self._is_legible, self._tesseract = is_legible, tesseract
        self._local_scripts = [script for script in tesseract.scripts if script.is_local]
        self._verdicts: dict[_Key, bool | None] = {}

    def trusted(self, shown: Sequence[LayerWord], picture: Image.Image) -> list[Word]:
        """Return the shown words whose text can be believed. `picture` is the page that they stand on."""
        groups: dict[_Key, list[Word]] = {}
        for word, font, _ in shown:
            if UNNAMED not in word.text:
                script = next((script for script in self._local_scripts if script.letter.search(word.text)), None)
                groups.setdefault((font, script), []).append(word)
        self._proofread({key: words for key, words in groups.items() if key not in self._verdicts}, picture)
        trusted = []
        for (font, script), words in groups.items():
            verdict = self._verdicts.get((font, script))
            # Where the page itself shows noise, as when an old font is not embedded, the pipeline hides or refuses it.
            if verdict or (verdict is None and (script or not (is_suspect_in_pdf(font) or self._is_noise(words)))):
                trusted += words
            elif "number" not in font.lower() and (verdict is None or is_suspect_in_pdf(font)):
                trusted += [word for word in words if _FIGURES.fullmatch(word.text)]  # old fonts left these in place
        return trusted

    def _is_noise(self, words: Sequence[Word]) -> bool:
        """Tell whether a third or more of some samples of the words are in no language of the packs."""
        texts = [" ".join(word.text for word in words[n : n + _CHUNK]) for n in range(0, len(words), _CHUNK)]
        texts = texts[:: len(texts) // 8 + 1]
        return 3 * sum(bool(_CODE_LETTER.search(text)) and not self._is_legible(text) for text in texts) >= len(texts)

    def _proofread(self, groups: dict[_Key, list[Word]], picture: Image.Image) -> None:
        """Read a few words of each font by OCR, and store whether the text layer agrees."""
        samples = dict([(key, sample) for key, words in groups.items() if (sample := _sample(words))][:_MOST_CHECKED])
        if not samples or not self._tesseract.is_installed():
            return
        # One local script alone is read in a third of the time, but that reading can only confirm a font.
        for script in self._local_scripts:
            in_script = {key: sample for key, sample in samples.items() if key[1] == script}
            self._verdicts |= {
                key: True for key, agrees in _verdicts(in_script, picture, self._tesseract, script) if agrees
            }
        rest = {key: sample for key, sample in samples.items() if key not in self._verdicts}
        self._verdicts.update(_verdicts(rest, picture, self._tesseract))


def _verdicts(
    samples: Mapping[_Key, Sequence[Word]], picture: Image.Image, tesseract: Tesseract, script: OcrScript | None = None
) -> Iterator[tuple[_Key, bool | None]]:
    """Yield for each sample whether OCR reads what the layer says, or None if it is not sure of anything else."""
    readings = tesseract.read_strips([_line_of(sample, picture) for sample in samples.values()], script)
    for (key, sample), reading in zip(samples.items(), readings, strict=True):
        said, seen = ("".join(word.text for word in words).lower() for words in (sample, reading))
        agrees = SequenceMatcher(None, said, seen).ratio() >= 0.5
        is_sure = confidence_of(reading) >= SURE and 2 * len(seen) > len(said)
        yield key, True if agrees else False if is_sure else None


def _sample(words: Sequence[Word]) -> list[Word]:
    """Return a few long words to check a font by, or none if they have too few letters."""
    lettered = [word for word in words if word.angle % 90 == 0 and 1 < sum(map(str.isalpha, word.text)) < 30]
    sample = sorted(lettered, key=lambda word: -min(len(word.text), _ENOUGH_LETTERS))[:_SAMPLE]
    return sample if sum(len(word.text) for word in sample) >= _ENOUGH_LETTERS else []


def _line_of(words: Sequence[Word], picture: Image.Image) -> Image.Image:
    """Return a picture of the words side by side, at one size and on one baseline."""
    size = 2 * _SPACE
    line, x = Image.new("L", (size * 30 * len(words), 2 * size), "white"), 0
    for word in words:
        strip, scale = strip_of(picture, word), size / word.size
        strip = strip.resize(
            (min(round(strip.width * scale), line.width) + 1, min(round(strip.height * scale), 99) + 1)
        )
        line.paste(strip, (x, round(1.3 * size - (word.baseline - word.box.top + 3) * scale)))
        x += strip.width + _SPACE
    return line.crop((0, 0, min(x, line.width), line.height))
