"""Handles Excel's strings: their escapes, their formatted runs, unique names, and fonts older than Unicode."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import regex

from sewir.documents.formats.legacy_fonts import legacy_font, share_of_high_codes
from sewir.documents.formats.office.collector import split_changes
from sewir.documents.formats.office.xml import Element, set_text
from sewir.errors import InputError
from sewir.region import REGION
from sewir.structure.changes import Change, changed

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
LONGEST_LABEL = 255

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_NAME = 40
_SMALL_LETTERS = re.compile("[a-z]")
_LEAST_SMALL_LETTERS = 8  # codes such as AA/123 and N/A have none
_OTHER_SCRIPT = regex.compile(rf"[^{REGION.code_letter}\p{{Common}}\p{{Inherited}}\p{{Co}}]")


def unescaped(text: str | None) -> str:
    """Return a string with its escapes such as `_x000D_` decoded."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if text and "_x" in text else text or ""


def escaped(text: str) -> str:
    """Return a string with the characters that XML can't hold written as escapes."""
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def rich_text(holder: Element) -> str:
    """Return the text of a shared string, an inline string or a comment.

    All but the runs of text is removed from it, because phonetic runs repeat a name.
    """
    holder.text = None
    if len(holder) == 1 and (only := holder[0]).tag == f"{MAIN}t" and not len(only):
        return unescaped(only.text)
    for child in list(holder):
        if child.tag not in (f"{MAIN}t", f"{MAIN}r"):
            holder.remove(child)
    return "".join(unescaped(piece.text) for piece in holder.iter(f"{MAIN}t"))


def change_rich_text(holder: Element, changes: Sequence[Change]) -> None:
    """Apply changes to a string's runs, which keep their formatting."""
    elements = list(holder.iter(f"{MAIN}t"))
    pieces = [unescaped(element.text) for element in elements]
    for index, own in split_changes(pieces, changes).items():
        set_text(elements[index], escaped(changed(pieces[index], own)))


def without_brackets(name: str) -> str:
    """Replace the square brackets, which no name of a sheet or a column may have."""
    return name.replace("[", "(").replace("]", ")")


class UniqueNames:
    """A source of unused names. Excel refuses two sheets, columns or pivot items of one name, in any letter case."""

    def __init__(self, taken: Iterable[str], longest: int = LONGEST_LABEL) -> None:
        self._taken, self._longest = {name.casefold() for name in taken}, longest
        self._counts: Counter[str] = Counter()

    def __call__(self, wanted: str) -> str:
        """Return the wanted name, cut to length and numbered if it is taken."""
        wanted = wanted[: self._longest].strip() or "-"
        name = wanted
        while name.casefold() in self._taken:
            self._counts[wanted] += 1
            number = f" {self._counts[wanted] + 1}"
            name = wanted[: self._longest - len(number)] + number
        self._taken.add(name.casefold())
        return name


class LegacyFontCheck:
    """The check for text in fonts older than Unicode. Its codes are not the letters shown, so names would be missed."""

    def __init__(self, styles: Element | None) -> None:
        self._legacy_styles: dict[str, str] = {}
        self._texts_by_font: dict[str, list[str]] = defaultdict(list)
        if styles is not None:
            names = {
                str(index): _legacy_name(font, "name") for index, font in enumerate(styles.iterfind(f"{MAIN}fonts/*"))
            }
            formats = enumerate(styles.iterfind(f"{MAIN}cellXfs/{MAIN}xf"))
            self._legacy_styles = {
                str(index): name for index, style in formats if (name := names.get(style.get("fontId", "0")))
            }

    def add_cells(self, cells: Iterable[tuple[Element, str]]) -> None:
        """Gather the text of the cells whose style has such a font."""
        for cell, text in cells if self._legacy_styles else ():
            if name := self._legacy_styles.get(cell.get("s", "0")):
                self._texts_by_font[name].append(text)

    def add_runs(self, root: Element) -> None:
        """Gather the text of a part's runs that have such a font."""
        for run in root.iter(f"{MAIN}r"):
            for properties in run.iterfind(f"{MAIN}rPr"):
                if name := _legacy_name(properties, "rFont"):
                    self._texts_by_font[name].append(run.findtext(f"{MAIN}t") or "")

    def check(self, file_name: str) -> None:
        """Raise `InputError` if the gathered text was really typed in such a font."""
        for name, texts in self._texts_by_font.items():
            font = legacy_font(name)
            text = " ".join(
                text for text in texts if font and not _OTHER_SCRIPT.search(text) and font.is_used_for(text)
            )
            if share_of_high_codes(text) > 0.05 or len(_SMALL_LETTERS.findall(text)) >= _LEAST_SMALL_LETTERS:
                raise InputError(
                    f"{file_name} has cells in {name[:_LONGEST_NAME]}, a font older than Unicode, and they can't be "
                    "read: convert them to Unicode"
                )


def _legacy_name(properties: Element, tag: str) -> str:
    name = next((child.get("val", "") for child in properties.iterfind(MAIN + tag)), "")
    return name if legacy_font(name) else ""
