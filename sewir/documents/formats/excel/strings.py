"""Excel's text: its escapes, its runs, and names that must differ from their neighbours'."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sewir.documents.formats.office.texts import spread
from sewir.documents.formats.office.xml import Element, set_text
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


class Distinct:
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
