"""Tells the fonts whose text layer says what their glyphs show from those whose layer is junk."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

import regex
from PIL import Image

from sewir.documents.formats.pdf.glyphs import UNNAMED
from sewir.documents.formats.pdf.text_layer import LayerWord
from sewir.documents.formats.scans import tesseract
from sewir.documents.formats.scans.proofreading import SURE, confidence_of, strip_of
from sewir.documents.formats.scans.words import ETHIOPIC, Word

_OLD_FONT = re.compile(r"^(?!.*unicode).*(ge.?ez|^vg|agafari|washra|samawerfa|ethiopi|amharic|addis9)", re.IGNORECASE)
_LATIN = regex.compile(r"\p{Latin}")
_FIGURES = re.compile(r"[0-9./,()-]+")
_CHUNK = 12  # words: too few to be refused for their language
_SAMPLE = 6  # words
_TELLING = 6  # letters
_MOST_PROOFS = 40  # fonts on a page
_SPACE = 24  # pixels

_Key = tuple[str, bool]
"""A font, and whether the words are in Ethiopic."""


class Fonts:
    """Each is proofread once by OCR, since an old font can spell a name in harmless letters: xbb kbd."""

    def __init__(self, is_legible: Callable[[str], bool]) -> None:
        self._is_legible = is_legible
        self._verdicts: dict[_Key, bool | None] = {}

    def trusted(self, shown: Sequence[LayerWord], picture: Image.Image) -> list[Word]:
        groups: dict[_Key, list[Word]] = {}
        for word, font, _ in shown:
            if UNNAMED not in word.text:
                groups.setdefault((font, bool(ETHIOPIC.search(word.text))), []).append(word)
        self._proofread({key: words for key, words in groups.items() if key not in self._verdicts}, picture)
        trusted = []
        for (font, is_ethiopic), words in groups.items():
            verdict = self._verdicts.get((font, is_ethiopic))
            # Where the page itself shows noise, as when an old font is not embedded, the pipeline hides or refuses it.
            if verdict or (verdict is None and (is_ethiopic or not (_OLD_FONT.search(font) or self._is_noise(words)))):
                trusted += words
            elif "number" not in font.lower() and (verdict is None or _OLD_FONT.search(font)):
                trusted += [word for word in words if _FIGURES.fullmatch(word.text)]  # old fonts left these in place
        return trusted

    def _is_noise(self, words: Sequence[Word]) -> bool:
        texts = [" ".join(word.text for word in words[n : n + _CHUNK]) for n in range(0, len(words), _CHUNK)]
        texts = texts[:: len(texts) // 8 + 1]
        return 3 * sum(bool(_LATIN.search(text)) and not self._is_legible(text) for text in texts) >= len(texts)

    def _proofread(self, groups: dict[_Key, list[Word]], picture: Image.Image) -> None:
        samples = dict([(key, sample) for key, words in groups.items() if (sample := _sample(words))][:_MOST_PROOFS])
        if not samples or not tesseract.is_installed():
            return
        # Amharic alone is read in a third of the time, but it can only confirm a font.
        ethiopic = {key: sample for key, sample in samples.items() if key[1]}
        self._verdicts |= {key: True for key, agrees in _verdicts(ethiopic, picture, tesseract.AMHARIC) if agrees}
        rest = {key: sample for key, sample in samples.items() if key not in self._verdicts}
        self._verdicts.update(_verdicts(rest, picture, tesseract.BOTH))


def _verdicts(
    samples: Mapping[_Key, Sequence[Word]], picture: Image.Image, languages: str
) -> Iterator[tuple[_Key, bool | None]]:
    """Yield for each sample whether OCR reads what the layer says, or None if it is not sure of anything else."""
    readings = tesseract.words_in_strips([_line_of(sample, picture) for sample in samples.values()], languages)
    for (key, sample), reading in zip(samples.items(), readings, strict=True):
        said, seen = ("".join(word.text for word in words).lower() for words in (sample, reading))
        agrees = SequenceMatcher(None, said, seen).ratio() >= 0.5
        is_sure = confidence_of(reading) >= SURE and 2 * len(seen) > len(said)
        yield key, True if agrees else False if is_sure else None


def _sample(words: Sequence[Word]) -> list[Word]:
    lettered = [word for word in words if word.angle % 90 == 0 and 1 < sum(map(str.isalpha, word.text)) < 30]
    sample = sorted(lettered, key=lambda word: -min(len(word.text), _TELLING))[:_SAMPLE]
    return sample if sum(len(word.text) for word in sample) >= _TELLING else []


def _line_of(words: Sequence[Word], picture: Image.Image) -> Image.Image:
    """At one size and on one baseline."""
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
