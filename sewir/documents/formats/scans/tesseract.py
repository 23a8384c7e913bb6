"""Runs the Tesseract program. Pictures and text go through pipes, never through files."""

import io
import os
import re
import shutil
import subprocess
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple

import regex
from lxml import etree
from PIL import Image

from sewir.documents.formats.scans.words import Box, Word
from sewir.errors import ConfigurationError, InputError
from sewir.packs.pack import Pack, packs_declaring
from sewir.region import REGION

# Tesseract's page segmentation modes.
AUTO_LAYOUT, UNIFORM_LINES, SPARSE_TEXT = "3", "6", "11"

_MOST_SECONDS = 300
_MARGIN = 24
_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


class OcrScript(NamedTuple):
    """A script that OCR reads, with the languages that are written in it."""

    languages: str
    """Tesseract's names for them, joined by `+`."""
    letter: regex.Pattern[str]
    is_local: bool
    """False for the region's code script."""


class Tesseract:
    """The Tesseract program, set up to read the languages of the installed packs and of `packs`."""

    def __init__(self, packs: Iterable[Pack] = ()) -> None:
        readable = packs_declaring(lambda pack: pack.declaration.scans.tesseract, packs)
        readable.sort(key=lambda pack: (pack.script.name == REGION.code_script, pack.script.name))
        self._names = {pack.declaration.scans.tesseract or "": pack.declaration.name for pack in readable}
        self.scripts: list[OcrScript] = []
        """The local scripts, and then the code script."""
        for name, group in groupby(readable, lambda pack: pack.script.name):
            languages = "+".join(dict.fromkeys(pack.declaration.scans.tesseract or "" for pack in group))
            self.scripts.append(OcrScript(languages, regex.compile(rf"\p{{{name}}}"), name != REGION.code_script))

    def is_installed(self) -> bool:
        """Tell whether the program and the data for all the languages are installed."""
        program = shutil.which("tesseract")
        return bool(program and self._names.keys() <= _installed_languages(program, os.environ.get("TESSDATA_PREFIX")))

    def read(self, image: Image.Image, layout: str, script: OcrScript | None = None) -> list[Word]:
        """Return the words in an upright picture. They are read in one `script`, or else in all."""
        if not self.is_installed():
            raise ConfigurationError(self._how_to_install())
        picture = io.BytesIO()
        image.convert("L").save(picture, "PPM")
        languages = script.languages if script else "+".join(self._names)
        options = ["-l", languages, "--psm", layout, "--dpi", "300", "-c", "tessedit_create_hocr=1"]
        try:
            done = subprocess.run(
                [shutil.which("tesseract") or "tesseract", "stdin", "stdout", *options],
                input=picture.getvalue(),
                capture_output=True,
                check=False,
                timeout=_MOST_SECONDS,
                env={"OMP_THREAD_LIMIT": "1", **os.environ},  # its own threads only slow it down
            )
            if failed := re.search(rb"Failed loading language '(\w+)'", done.stderr):  # it goes on with the others
                data_file = f"{failed[1].decode()}.traineddata"
                raise ConfigurationError(
                    f"Tesseract can't load {data_file}, which may be damaged: install that file anew"
                )
            done.check_returncode()
            return _without_doubled_letters(
                _words(etree.fromstring(done.stdout, etree.XMLParser(resolve_entities=False)))
            )
        except (OSError, subprocess.SubprocessError, etree.XMLSyntaxError):
            message = f"Tesseract failed on a page, or took over {_MOST_SECONDS} s: scan the page anew"
            raise InputError(message) from None

    def read_strips(self, strips: Sequence[Image.Image], script: OcrScript | None = None) -> list[list[Word]]:
        """Return the words in several pictures of one line each, with their places in their own picture.

        The pictures are stacked into one, so that the program starts only once.
        """
        if not strips:
            return []
        tops = list(accumulate((strip.height + _MARGIN for strip in strips), initial=_MARGIN))
        stack = Image.new("L", (max(strip.width for strip in strips) + 2 * _MARGIN, tops[-1]), "white")
        for strip, top in zip(strips, tops, strict=False):
            stack.paste(strip, (_MARGIN, top))
        found: list[list[Word]] = [[] for _ in strips]
        for word in self.read(stack, UNIFORM_LINES, script):
            number = bisect_right(tops[1:-1], (word.box.top + word.box.bottom) // 2)
            found[number].append(word.moved(-_MARGIN, -tops[number]))
        return found

    def _how_to_install(self) -> str:
        names = " and ".join(self._names.values())
        packages = " ".join(f"tesseract-ocr-{language.replace('_', '-')}" for language in self._names)
        return (
            f"reading a scan, a picture or a page without a usable text layer needs Tesseract with its {names} data. "
            f"Install it: `sudo apt install tesseract-ocr {packages}` (Debian, Ubuntu), `brew install tesseract "
            f"tesseract-lang` (macOS), or `winget install UB-Mannheim.TesseractOCR` with {names} ticked (Windows)"
        )


@cache
def _installed_languages(program: str, _data_folder: str | None) -> frozenset[str]:
    """Return the words that the program prints as its list of languages. The folder is only a key for the cache."""
    listed = subprocess.run([program, "--list-langs"], capture_output=True, check=False).stdout
    return frozenset(listed.decode(errors="replace").split())


def _words(hocr: etree._Element) -> Iterator[Word]:
    """Yield the words of Tesseract's hOCR output."""
    for line in (element for element in hocr.iter("{*}span") if element.get("class") in _LINE_CLASSES):
        facts = _properties(line)
        start, _, _, foot = facts["bbox"]
        slope, offset = facts.get("baseline", (0, 0))
        size = facts["x_size"][0]
        for element in line:
            if text := "".join("".join(map(str, element.itertext())).split()):
                word_properties = _properties(element)
                box = Box(*map(int, word_properties["bbox"]))
                baseline = round(foot + offset + slope * (box.left - start))
                if "baseline" in facts and abs(slope) < 1 and box.top < baseline < box.bottom + size:
                    # A word's box may reach into the lines above and below.
                    box = box.within(Box(box.left, int(baseline - 1.2 * size), box.right, int(baseline + size / 2)))
                else:
                    baseline = box.bottom
                yield Word.whole(text, box, baseline, round(size), word_properties["x_wconf"][0])


def _without_doubled_letters(words: Iterable[Word]) -> list[Word]:
    """Drop a word's first letter where Tesseract gave it twice, once as a word of its own."""
    joined: list[Word] = []
    for word in words:
        if joined and joined[-1].text == word.text[0] and joined[-1].box.within(word.box).area:
            word = Word.whole(
                word.text, Box.around([joined.pop().box, word.box]), word.baseline, word.size, word.confidence
            )
        joined.append(word)
    return joined


def _properties(element: etree._Element) -> dict[str, list[float]]:
    """Return the numeric properties in an hOCR element's title."""
    pairs = re.findall(r"(\w+) ([-\d. e+]+)(?:;|$)", element.get("title", ""))
    return {key: list(map(float, numbers.split())) for key, numbers in pairs}
