"""Reads a page: from its text layer in the fonts that can be trusted, and whatever else it shows by OCR."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import BinaryIO

import numpy as np
import regex
from PIL import Image

from sewir.documents.formats.legacy_fonts import is_suspect_in_pdf
from sewir.documents.formats.paged import Sheet
from sewir.documents.formats.pdf.figures import PdfFigure, figures_of, is_large
from sewir.documents.formats.pdf.graphics import GraphicsReader
from sewir.documents.formats.pdf.pdfium import PdfPages
from sewir.documents.formats.pdf.structure import PdfStructure
from sewir.documents.formats.pdf.text_layer import (
    MOST_GLYPHS,
    UNNAMED,
    LayerWord,
    TextLayer,
    TooManyGlyphsError,
    layer_of,
)
from sewir.documents.formats.scans.blocks import blocks_of
from sewir.documents.formats.scans.ocr import AcceptedText, apply_policy
from sewir.documents.formats.scans.pixels import Pixels, is_paper
from sewir.documents.formats.scans.proofreading import DOUBTFUL, SURE, confidence_of, strip_of
from sewir.documents.formats.scans.tesseract import OcrScript, Tesseract
from sewir.documents.formats.scans.words import LOCAL_SCRIPT, Box, Word
from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.region import REGION
from sewir.structure.layout import Segment
from sewir.values import Note

_FEW_LETTERS = 200  # a header, a page number or a stamp's line on a scan
_PAGE_OF_WORDS = 15
_ORDINARY_WORD = regex.compile(
    rf"\p{{P}}?(?:\p{{Lu}}?\p{{Ll}}+|\p{{Lu}}+|(?:{LOCAL_SCRIPT.pattern}|[/-])+|[\d.,/()+-]+|\S[^\s@]*+@\S+)?\p{{P}}{{0,2}}"
)
_ACTIONS = {"remove": "removed", "read": "read by OCR", "keep": "kept"}

_CODE_LETTER = regex.compile(REGION.code_letter)
_FIGURES = re.compile(r"[0-9./,()-]+")
_CHUNK = 12  # words: too few to be refused for their language
_SAMPLE = 6  # words
_ENOUGH_LETTERS = 6  # letters
_MOST_CHECKED = 40  # fonts on a page
_SPACE = 24  # pixels

_Key = tuple[str, OcrScript | None]
"""A font's name, and the local script of the words, if they are in one."""


def layer_and_figures(pages: PdfPages, index: int, name: str) -> tuple[TextLayer, list[PdfFigure]]:
    """Return a page's text layer and its pictures. `name` is what errors call the file."""
    try:
        with pages.canvas(index) as canvas:
            layer = layer_of(canvas)
            return layer, figures_of(
                canvas, layer.background, any(entry.visibility == "shown" for entry in layer.words)
            )
    except TooManyGlyphsError:
        raise InputError(f"{name} has more than {MOST_GLYPHS:,} characters on page {index + 1}: split it") from None


class PageReader:
    """Reads the pages of one PDF, and remembers what it has learned of its fonts and running headers."""

    def __init__(self, pages: PdfPages, options: ReadOptions) -> None:
        self._pages, self._options = pages, options
        tesseract = Tesseract(options.packs)
        self._fonts = _FontVerifier(options.is_legible, tesseract)
        self._graphics = GraphicsReader(pages, tesseract)

    def read(self, index: int) -> Sheet:
        """Return a page's content. Its range of `segments` is left for the caller to set."""
        place, policy = f"page {index + 1}", self._options.pictures
        layer, figures = layer_and_figures(self._pages, index, self._options.name)
        shown = [entry for entry in layer.words if entry.visibility == "shown"]
        hidden = [entry.word for entry in layer.words if entry.visibility != "shown"]
        letters, frame = _letters([entry.word for entry in shown]), _frame(layer.picture)

        trusted = self._fonts.trusted(shown, Image.fromarray(layer.picture))
        unread = [figure.box for figure in figures if policy != "read" and not figure.may_be_text]
        is_typeset = letters >= _FEW_LETTERS or (bool(shown) and not figures)
        found = self._graphics.read(index, layer, trusted, unread, is_typeset=is_typeset)
        guessed = [*found.words, *found.doubtful] if found else []

        scans = [figure for figure in figures if _is_text(figure, guessed, layer.background, letters)]
        pictures = [figure for figure in figures if figure not in scans]
        if policy != "read" and len(pictures) > len(unread):
            is_typeset |= bool(shown) and not scans
            found = self._graphics.read(
                index, layer, trusted, [figure.box for figure in pictures], is_typeset=is_typeset
            )
            guessed = [*found.words, *found.doubtful] if found else []

        rests_on_ocr = (
            any(is_large(figure.box, frame) or not shown for figure in scans)
            or (not shown and not figures)
            or _letters(guessed) > max(_letters(trusted) / 2, _FEW_LETTERS if pictures or trusted else 0)
            or letters > max(2 * _letters(trusted), _FEW_LETTERS)
        )
        words, erasure, notes = (
            apply_policy(found, trusted, self._options, frame=frame, place=place, is_whole_page=rests_on_ocr)
            if found
            else AcceptedText(trusted, None, [])
        )
        for box, what, _ in pictures:
            is_the_page = letters < _FEW_LETTERS and is_large(box, frame)
            notes.append(Note(place, what, _ACTIONS[policy], check=policy != "remove" or is_the_page))
        if any(letter.isalnum() for word in hidden for letter in word.text):
            is_most = _letters(hidden) > 2 * _letters(words)  # perhaps a font is missing
            notes.append(Note(place, "text that is covered or invisible", "removed", check=is_most))
        return Sheet(
            size=frame[2:],
            segments=(0, 0),
            blocks=blocks_of(words, layer.background),
            notes=notes,
            removed=[(box, what) for box, what, _ in pictures] if policy == "remove" else [],
            has_hidden_text=bool(hidden),
            hidden_text=self._legible(hidden, guessed, frame),
            erasure=erasure,
        )

    def _legible(self, hidden: Sequence[Word], seen: Sequence[Word], frame: Box) -> str:
        """Return the hidden words as a text, so that a name under a black box is hidden elsewhere too.

        A scan's old OCR layer gives nothing, since it is noise or only repeats the words that are `seen`.
        """
        if not hidden or sum(bool(_ORDINARY_WORD.fullmatch(word.text)) for word in hidden) < 0.85 * len(hidden):
            return ""
        is_seen = np.zeros((frame.height, frame.width), bool)
        for word in seen:
            is_seen[word.on_page.slices] = True
        unseen = [word for word in hidden if UNNAMED not in word.text and not is_seen[word.on_page.slices].any()]
        text = "\n\n".join(block.text for block in blocks_of(unseen))
        return text if self._options.is_legible(text) else ""


def _is_text(figure: PdfFigure, words: Sequence[Word], background: Pixels, letters: int) -> bool:
    """Tell whether a picture is a scan of text. `letters` is how many the page shows as real text."""
    has_text, frame = letters >= _FEW_LETTERS, _frame(background)
    if not figure.may_be_text:
        return False
    inside = [word for word in words if 2 * word.on_page.within(figure.box).area > min(word.box.area, figure.box.area)]
    if is_large(figure.box, frame):
        is_typed = sum(word.confidence >= SURE for word in inside) >= _PAGE_OF_WORDS
        is_alone = not letters or (not has_text and figure.box.area > 0.7 * frame.area)  # unlike a watermark
        return is_typed or (is_alone and is_paper(Image.fromarray(background[figure.box.slices])))
    area = sum(word.on_page.within(figure.box).area for word in inside if word.confidence >= DOUBTFUL)
    return 4 * area > figure.box.area or (not has_text and sum(word.confidence >= SURE for word in inside) > 3)


def _letters(words: Sequence[Word]) -> int:
    return sum(len(word.text) for word in words)


def _frame(pixels: Pixels) -> Box:
    return Box(0, 0, pixels.shape[1], pixels.shape[0])


def covered_text(stream: BinaryIO, name: str = "the PDF") -> list[Segment]:
    """Find failed redactions: return the text that still lies under dark boxes, a line at a time."""
    structure, segments = PdfStructure(stream, name), []
    with structure.open_pages() as pages:
        for index in range(structure.page_count):
            layer, _ = layer_and_figures(pages, index, name)
            blocks = blocks_of(entry.word for entry in layer.words if entry.visibility == "covered")
            lines = [line for block in blocks for line in block.text.splitlines() if any(map(str.isalnum, line))]
            segments += [Segment(line, f"page {index + 1}", is_shown=False) for line in lines]
    return segments


class _FontVerifier:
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
                key: True for key, agrees in _agreement(in_script, picture, self._tesseract, script) if agrees
            }
        rest = {key: sample for key, sample in samples.items() if key not in self._verdicts}
        self._verdicts.update(_agreement(rest, picture, self._tesseract))


def _agreement(
    samples: Mapping[_Key, Sequence[Word]], picture: Image.Image, tesseract: Tesseract, script: OcrScript | None = None
) -> Iterator[tuple[_Key, bool | None]]:
    """Yield for each sample whether OCR reads what the layer says, or None if it is not sure of anything else."""
    readings = tesseract.read_strips([_line_of(sample, picture) for sample in samples.values()], script)
    for (key, sample), reading in zip(samples.items(), readings, strict=True):
        stated, seen = ("".join(word.text for word in words).lower() for words in (sample, reading))
        agrees = SequenceMatcher(None, stated, seen).ratio() >= 0.5
        is_sure = confidence_of(reading) >= SURE and 2 * len(seen) > len(stated)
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
