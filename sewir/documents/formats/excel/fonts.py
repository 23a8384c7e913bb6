"""Cells typed in a font older than Unicode. Their letters are not the ones on the screen, so no name would be found."""

import re
from collections import defaultdict

from sewir.documents.formats.excel.strings import MAIN
from sewir.documents.formats.legacy_fonts import legacy_font, share_of_high_codes
from sewir.documents.formats.office.xml import Element
from sewir.errors import InputError

_LONGEST_NAME = 40
_SMALL_LETTERS = re.compile("[a-z]")
_TELLING = 8  # small letters; codes such as AA/123 and N/A have none
_UNICODE = re.compile("[\u1200-\u139f]")


class Fonts:
    def __init__(self, styles: Element | None) -> None:
        self._old_styles: dict[str, str] = {}
        self._typed: dict[str, list[str]] = defaultdict(list)
        if styles is not None:
            names = {str(n): _old_font(font, "name") for n, font in enumerate(styles.iterfind(f"{MAIN}fonts/*"))}
            formats = enumerate(styles.iterfind(f"{MAIN}cellXfs/{MAIN}xf"))
            self._old_styles = {str(n): name for n, one in formats if (name := names.get(one.get("fontId", "0")))}

    def see_cell(self, cell: Element, text: str) -> None:
        if name := self._old_styles.get(cell.get("s", "0")):
            self._typed[name].append(text)

    def see_runs(self, root: Element) -> None:
        for run in root.iter(f"{MAIN}r"):
            for properties in run.iterfind(f"{MAIN}rPr"):
                if name := _old_font(properties, "rFont"):
                    self._typed[name].append(run.findtext(f"{MAIN}t") or "")

    def refuse_old(self, file_name: str) -> None:
        for name, texts in self._typed.items():
            font = legacy_font(name)
            text = " ".join(one for one in texts if font and not _UNICODE.search(one) and font.is_used_for(one))
            if share_of_high_codes(text) > 0.05 or len(_SMALL_LETTERS.findall(text)) >= _TELLING:
                raise InputError(
                    f"{file_name} has cells in {name[:_LONGEST_NAME]}, a font older than Unicode, and they can't be "
                    "read: convert them to Unicode"
                )


def _old_font(properties: Element, tag: str) -> str:
    name = next((one.get("val", "") for one in properties.iterfind(MAIN + tag)), "")
    return name if legacy_font(name) else ""
