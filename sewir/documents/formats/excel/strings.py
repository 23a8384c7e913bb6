"""Excel's text: its escapes, its runs, and names that must differ from their neighbours'."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from sewir.documents.formats.legacy_fonts import legacy_font, share_of_high_codes
from sewir.documents.formats.office.texts import spread
from sewir.documents.formats.office.xml import Element, set_text
from sewir.errors import InputError
from sewir.structure.changes import Change, changed

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
LONGEST_LABEL = 255

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def unescaped(text: str | None) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text or "")


def escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def rich_text(holder: Element) -> str:
    """Of a shared string, an inline one or a comment. It loses all but its runs: the phonetic ones repeat a name."""
    holder.text = None
    for child in list(holder):
        if child.tag not in (f"{MAIN}t", f"{MAIN}r"):
            holder.remove(child)
    return "".join(unescaped(piece.text) for piece in holder.iter(f"{MAIN}t"))


def change_rich_text(holder: Element, changes: Sequence[Change]) -> None:
    elements = list(holder.iter(f"{MAIN}t"))
    pieces = [unescaped(element.text) for element in elements]
    for index, own in spread(pieces, changes).items():
        set_text(elements[index], escaped(changed(pieces[index], own)))


def without_brackets(name: str) -> str:
    return name.replace("[", "(").replace("]", ")")


class UniqueNames:
    """Excel calls a file damaged if two sheets, columns or pivot items have one name, in whatever letter case."""

    def __init__(self, taken: Iterable[str], longest: int = LONGEST_LABEL) -> None:
        self._taken, self._longest = {name.casefold() for name in taken}, longest
        self._counts: Counter[str] = Counter()

    def __call__(self, wanted: str) -> str:
        wanted = wanted[: self._longest].strip() or "-"
        name = wanted
        while name.casefold() in self._taken:
            self._counts[wanted] += 1
            number = f" {self._counts[wanted] + 1}"
            name = wanted[: self._longest - len(number)] + number
        self._taken.add(name.casefold())
        return name


_LONGEST_NAME = 40
_SMALL_LETTERS = re.compile("[a-z]")
_TELLING = 8  # small letters; codes such as AA/123 and N/A have none
_UNICODE = re.compile("[\u1200-\u139f]")


class LegacyFontCheck:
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
