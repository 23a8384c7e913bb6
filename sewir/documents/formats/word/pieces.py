"""The elements that hold a paragraph's characters, and how changes are written into them."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from lxml import etree

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.documents.formats.office.xml import Element, set_text
from sewir.documents.formats.word.markup import MATH, W, child, properties_of
from sewir.structure.changes import Change, changed

TEXTS = (f"{W}t", f"{W}delText", f"{MATH}t")
CHARACTERS = {f"{W}noBreakHyphen": "-", f"{W}softHyphen": "\u00ad", f"{W}sym": " "}
GAPS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n"}


@dataclass(slots=True, eq=False)
class Piece:
    text: str = field(repr=False)
    element: Element | None = None
    """None for a gap, which no change removes."""
    font: str = ""
    is_inserted: bool = False
    is_deleted: bool = False
    is_hidden: bool = False


def write_piece(piece: Piece, changes: Iterable[Change]) -> None:
    """The changes may overlap, as they come from two readings of one paragraph."""
    if (element := piece.element) is None:
        return
    if element.tag in CHARACTERS:
        element.attrib.clear()
        element.tag = f"{W}delText" if piece.is_deleted else f"{W}t"
    merged, font, run = _merged(changes), legacy_font(piece.font), element.getparent()
    if font and run is not None and run.tag == f"{W}r":
        _write_beside(piece.text, merged, element, run, font.unicode_font)
    else:
        set_text(element, changed(piece.text, merged))


def _merged(changes: Iterable[Change]) -> list[Change]:
    merged: list[Change] = []
    for change in sorted(changes, key=lambda change: change.start):
        if merged and change.start < (last := merged[-1]).end:
            replacement = last.replacement or change.replacement
            merged[-1] = last._replace(end=max(last.end, change.end), replacement=replacement)
        else:
            merged.append(change)
    return merged


def _write_beside(text: str, changes: Sequence[Change], element: Element, run: Element, font: str) -> None:
    """An old font would draw other letters, so each replacement gets a run in a Unicode font."""
    following, last = list(element.itersiblings()), run
    set_text(element, text[: changes[0].start])
    for change, end in zip(changes, [*(change.start for change in changes[1:]), len(text)], strict=True):
        if change.replacement:
            last.addnext(last := _run_like(run, element.tag, change.replacement))
            _set_font(last, font)
        if change.end < end or (following and change is changes[-1]):
            last.addnext(last := _run_like(run, element.tag, text[change.end : end]))
    last.extend(following)


def _run_like(run: Element, tag: str, text: str) -> Element:
    new = run.makeelement(f"{W}r")
    if (properties := properties_of(run)) is not None:
        new.append(deepcopy(properties))
    set_text(etree.SubElement(new, tag), text)
    return new


def _set_font(run: Element, font: str) -> None:
    if (properties := properties_of(run)) is None:
        run.insert(0, properties := run.makeelement(f"{W}rPr"))
    if (fonts := child(properties, "rFonts")) is None:
        properties.insert(int(child(properties, "rStyle") is not None), fonts := run.makeelement(f"{W}rFonts"))
    fonts.attrib.clear()
    for slot in ("ascii", "hAnsi", "eastAsia", "cs"):
        fonts.set(W + slot, font)
