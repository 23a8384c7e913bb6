"""Runs the Tesseract program. Pictures and text go through pipes, never through files."""

import io
import os
import re
import shutil
import subprocess
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate

from lxml import etree
from PIL import Image

from sewir.documents.formats.scans.words import Box, Word
from sewir.errors import ConfigurationError, InputError

BOTH, AMHARIC, ENGLISH = "amh+eng", "amh", "eng"
PAGE, LINES, SCATTERED = "3", "6", "11"

_MOST_SECONDS = 300
_MARGIN = 24
_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")
_NEEDED = (
    "reading a scan, a picture or a page without a usable text layer needs Tesseract with its Amharic and English data"
)
_INSTALL = (
    "Install it: `sudo apt install tesseract-ocr tesseract-ocr-amh` (Debian, Ubuntu), `brew install tesseract "
    "tesseract-lang` (macOS), or `winget install UB-Mannheim.TesseractOCR` with Amharic ticked (Windows)"
)


def is_installed() -> bool:
    program = shutil.which("tesseract")
    return bool(program and _has_languages(program, os.environ.get("TESSDATA_PREFIX")))


@cache
def _has_languages(program: str, _folder: str | None) -> bool:
    listed = subprocess.run([program, "--list-langs"], capture_output=True, check=False).stdout
    return {b"amh", b"eng"} <= set(listed.split())


def words_in(image: Image.Image, layout: str = PAGE, languages: str = BOTH) -> list[Word]:
    if not is_installed():
        raise ConfigurationError(f"{_NEEDED}. {_INSTALL}")
    picture = io.BytesIO()
    image.convert("L").save(picture, "PPM")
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
        if failed := re.search(rb"Failed loading language '(\w+)'", done.stderr):  # it goes on with the other one
            raise ConfigurationError(
                f"Tesseract can't load {failed[1].decode()}.traineddata, which may be damaged: install that file anew"
            )
        done.check_returncode()
        return _without_echoes(_words(etree.fromstring(done.stdout, etree.XMLParser(resolve_entities=False))))
    except (OSError, subprocess.SubprocessError, etree.XMLSyntaxError):
        raise InputError(f"Tesseract failed on a page, or took over {_MOST_SECONDS} s: scan the page anew") from None


def words_in_strips(strips: Sequence[Image.Image], languages: str = BOTH) -> list[list[Word]]:
    """Read several single lines for the price of starting the program once. Each word has its place in its strip."""
    if not strips:
        return []
    tops = list(accumulate((strip.height + _MARGIN for strip in strips), initial=_MARGIN))
    sheet = Image.new("L", (max(strip.width for strip in strips) + 2 * _MARGIN, tops[-1]), "white")
    for strip, top in zip(strips, tops, strict=False):
        sheet.paste(strip, (_MARGIN, top))
    found: list[list[Word]] = [[] for _ in strips]
    for word in words_in(sheet, LINES, languages):
        number = bisect_right(tops[1:-1], (word.box.top + word.box.bottom) // 2)
        found[number].append(word.moved(-_MARGIN, -tops[number]))
    return found


def _words(hocr: etree._Element) -> Iterator[Word]:
    for line in (element for element in hocr.iter("{*}span") if element.get("class") in _LINE_CLASSES):
        facts = _facts(line)
        start, _, _, foot = facts["bbox"]
        slope, offset = facts.get("baseline", (0, 0))
        size = facts["x_size"][0]
        for element in line:
            if text := "".join("".join(map(str, element.itertext())).split()):
                own = _facts(element)
                box = Box(*map(int, own["bbox"]))
                baseline = round(foot + offset + slope * (box.left - start))
                if "baseline" in facts and abs(slope) < 1 and box.top < baseline < box.bottom + size:
                    # A word's box may reach into the lines above and below.
                    box = box.within(Box(box.left, int(baseline - 1.2 * size), box.right, int(baseline + size / 2)))
                else:
                    baseline = box.bottom
                yield Word.whole(text, box, baseline, round(size), own["x_wconf"][0])


def _without_echoes(words: Iterable[Word]) -> list[Word]:
    """Tesseract may give a word's first letter twice, once as a word of its own."""
    joined: list[Word] = []
    for word in words:
        if joined and joined[-1].text == word.text[0] and joined[-1].box.within(word.box).area:
            word = Word.whole(
                word.text, Box.around([joined.pop().box, word.box]), word.baseline, word.size, word.confidence
            )
        joined.append(word)
    return joined


def _facts(element: etree._Element) -> dict[str, list[float]]:
    pairs = re.findall(r"(\w+) ([-\d. e+]+)(?:;|$)", element.get("title", ""))
    return {key: list(map(float, numbers.split())) for key, numbers in pairs}
