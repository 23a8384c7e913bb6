"""Reads paragraphs and table cells as segments, and writes changes back into their runs.

A paragraph with deleted or hidden text is read twice: as it is shown, and with that text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from lxml import etree

from sewir.documents.formats.legacy_fonts import decode, legacy_font
from sewir.documents.formats.office.collector import SegmentCollector, split_changes
from sewir.documents.formats.office.drawings import BLACKED_OUT_TEXT, BLACKOUT
from sewir.documents.formats.office.tables import OfficeTableCell, Row, columns_of_table
from sewir.documents.formats.office.xml import COMPATIBILITY, Element, set_text
from sewir.documents.formats.word.properties import (
    MATH,
    TEXTS,
    W,
    WordFonts,
    child,
    is_on,
    number_of,
    properties_of,
    value_of,
)
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Column, Segment
from sewir.values import Note

_FALLBACK = f"{COMPATIBILITY}Fallback"
_HOLDERS = {f"{W}p", _FALLBACK, f"{W}rt", f"{MATH}oMath"}
_INSERTIONS, _DELETIONS = {f"{W}ins", f"{W}moveTo"}, {f"{W}del", f"{W}moveFrom"}
_SYMBOL_CODE = re.compile("[0-9A-CF][0-9A-F]{3}", re.IGNORECASE)
_BLACK = "000000"

_CHARACTERS = {f"{W}noBreakHyphen": "-", f"{W}softHyphen": "\u00ad", f"{W}sym": " "}
_GAPS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n"}


@dataclass(slots=True, eq=False)
class RunText:
    """The characters of one element in a run, with its font and its state of revision."""

    text: str = field(repr=False)
    element: Element | None = None
    """None for a tab or a break, which no change removes."""
    font: str = ""
    is_inserted: bool = False
    is_deleted: bool = False
    is_hidden: bool = False


class _ParagraphView:
    """Some pieces of a paragraph as one text, with legacy fonts decoded."""

    def __init__(self, pieces: list[RunText], fonts: WordFonts) -> None:
        self._pieces, self._offsets = pieces, None
        self.text = "".join(piece.text for piece in pieces)
        if any(legacy_font(piece.font) for piece in pieces):
            letters = list(_decoded_letters(pieces, fonts))
            self._offsets = [*(offset for offset, _ in letters), len(self.text)]
            self.text = "".join(letter for _, letter in letters)

    def changes_by_piece(self, changes: Sequence[Change]) -> Iterator[tuple[RunText, list[Change]]]:
        if offsets := self._offsets:
            changes = [change._replace(start=offsets[change.start], end=offsets[change.end]) for change in changes]
        gaps = {index for index, piece in enumerate(self._pieces) if piece.element is None}
        for index, share in split_changes([piece.text for piece in self._pieces], changes, gaps).items():
            yield self._pieces[index], share


def read_paragraphs(root: Element, fonts: WordFonts, texts: SegmentCollector, place: str, *, is_shown: bool) -> None:
    """Add a part's paragraphs. Text under a black highlight is blacked out for good."""
    pieces, covered = _pieces_of(root, fonts)
    shown = {
        holder: _ParagraphView([piece for piece in held if not piece.is_deleted and not piece.is_hidden], fonts)
        for holder, held in pieces.items()
    }
    columns = _table_columns(root, {holder: view.text for holder, view in shown.items()})
    for number, (holder, view) in enumerate(shown.items(), 1):
        where, column = f"{place}, paragraph {number}", columns.get(holder)
        is_copy = holder.tag == _FALLBACK or next(holder.iterancestors(_FALLBACK), None) is not None
        views = [(view, is_shown and not is_copy)]
        if any(piece.is_deleted or piece.is_hidden for piece in pieces[holder]):
            views.append((_ParagraphView(list(_before_revisions(pieces[holder])), fonts), False))
        _add([(view, shows) for view, shows in views if view.text.strip()], texts, where, column)
    if covered:
        texts.notes.append(Note(place, BLACKED_OUT_TEXT, "removed"))


def _add(views: list[tuple[_ParagraphView, bool]], texts: SegmentCollector, place: str, column: Column | None) -> None:
    segments = [Segment(view.text, place, column=column, is_shown=is_shown) for view, is_shown in views]
    texts.add_group(segments, partial(_write, [view for view, _ in views]))


def _write(views: list[_ParagraphView], changes: Changes) -> None:
    by_piece: dict[RunText, list[Change]] = defaultdict(list)
    for view, in_view in zip(views, changes, strict=True):
        for piece, share in view.changes_by_piece(in_view) if in_view else ():
            by_piece[piece] += share
    for piece, share in by_piece.items():
        _write_piece(piece, share)


def _before_revisions(pieces: list[RunText]) -> Iterator[RunText]:
    """Yield the pieces that a paragraph had before its tracked changes, with its hidden text."""
    was_hidden = False
    for piece in pieces:
        if piece.is_deleted or piece.is_hidden or not piece.is_inserted:
            if piece.is_hidden != was_hidden:  # nobody minds the spaces round hidden text
                yield RunText(" ")
            was_hidden = piece.is_hidden
            yield piece


def _decoded_letters(pieces: list[RunText], fonts: WordFonts) -> Iterator[tuple[int, str]]:
    """Yield each letter that a reader sees, with its offset in the pieces' joined text."""
    start = 0
    # A letter's base and its vowel mark may lie in two runs.
    for _, group in groupby(pieces, lambda piece: legacy_font(piece.font)):
        stretch = list(group)
        text = "".join(piece.text for piece in stretch)
        decoded = decode(text, stretch[0].font, fonts.file_name)
        yield from ((start + offset, letter) for offset, letter in (enumerate(text) if decoded is None else decoded))
        start += len(text)


def _pieces_of(root: Element, fonts: WordFonts) -> tuple[dict[Element, list[RunText]], bool]:
    """Return the pieces of each paragraph, and whether any text had been blacked out."""
    pieces: dict[Element, list[RunText]] = {}
    inherited, covered = {}, False
    for element in root.iter(*TEXTS, *_CHARACTERS, *_GAPS):
        run = element.getparent()
        if run is None or run.tag == f"{W}tabs":
            continue
        holder, around = _paragraph_of(run)
        if holder not in pieces:
            pieces[holder], inherited[holder] = [], fonts.of_paragraph(holder)
        properties = properties_of(run)
        piece = _piece_of(element)
        if piece.element is not None:
            piece.font = piece.font or fonts.of_run(properties, inherited[holder], piece.text)
        if element.tag in TEXTS and piece.text.strip() and _is_blacked_out(properties):
            piece.text = element.text = BLACKOUT
            covered = True
        piece.is_inserted = not around.isdisjoint(_INSERTIONS)
        piece.is_deleted = element.tag == f"{W}delText" or not around.isdisjoint(_DELETIONS)
        piece.is_hidden = is_on(properties, "vanish")
        pieces[holder].append(piece)
    return pieces, covered


def _paragraph_of(element: Element) -> tuple[Element, set[str]]:
    """Return the paragraph that holds an element, and the tags on the way up to it."""
    around = set()
    while element.tag not in _HOLDERS and (parent := element.getparent()) is not None:
        around.add(element.tag)
        element = parent
    return element, around


def _piece_of(element: Element) -> RunText:
    if element.tag in _GAPS:
        return RunText(_GAPS[element.tag])
    font, code = element.get(f"{W}font", ""), element.get(f"{W}char", "")
    if _SYMBOL_CODE.fullmatch(code):
        letter = chr(int(code, 16))
        if letter.isalnum() or (letter >= " " and legacy_font(font)):
            return RunText(letter, element, font)
    return RunText(_CHARACTERS.get(element.tag) or element.text or "", element)


def _is_blacked_out(properties: Element | None) -> bool:
    colour, shading = value_of(properties, "color"), child(properties, "shd")
    if value_of(properties, "highlight") == "black":
        return colour in (None, "auto", _BLACK)
    return colour == _BLACK and shading is not None and shading.get(f"{W}fill") == _BLACK


def _write_piece(piece: RunText, changes: Iterable[Change]) -> None:
    """Write changes into a piece. They may overlap, since they come from two views of one paragraph."""
    if (element := piece.element) is None:
        return
    if element.tag in _CHARACTERS:
        element.attrib.clear()
        element.tag = f"{W}delText" if piece.is_deleted else f"{W}t"
    merged, font, run = _merged(changes), legacy_font(piece.font), element.getparent()
    if font and run is not None and run.tag == f"{W}r":
        _write_in_new_runs(piece.text, merged, element, run, font.unicode_font)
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


def _write_in_new_runs(text: str, changes: Sequence[Change], element: Element, run: Element, font: str) -> None:
    """Give each replacement a run in a Unicode font, since the legacy font would draw other letters."""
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


def _table_columns(root: Element, texts: Mapping[Element, str]) -> dict[Element, Column]:
    """Return the column of each paragraph in a table. `texts` has each paragraph's text."""
    by_cell = defaultdict(list)
    for paragraph in texts:
        by_cell[_nearest(paragraph, "tc")].append(paragraph)
    rows: dict[Element | None, Row] = defaultdict(dict)
    places: dict[Element | None, int] = {}
    for cell in root.iter(f"{W}tc"):
        row = _nearest(cell, "tr")
        place = places[row] if row in places else number_of(child(row, "trPr"), "gridBefore", 0)
        places[row] = place + number_of(child(cell, "tcPr"), "gridSpan", 1)
        paragraphs, is_header = by_cell[cell], is_on(child(row, "trPr"), "tblHeader")
        text = " ".join(texts[paragraph] for paragraph in paragraphs).strip()
        rows[row][place] = OfficeTableCell(paragraphs, text, _is_bold(paragraphs), is_header)
    tables = defaultdict(list)
    for row, cells in rows.items():
        tables[None if row is None else _nearest(row, "tbl")].append(cells)
    return {paragraph: column for table in tables.values() for paragraph, column in columns_of_table(table).items()}


def _is_bold(paragraphs: list[Element]) -> bool:
    return any(is_on(child(run, "rPr"), "b") for paragraph in paragraphs for run in paragraph.iter(f"{W}r"))


def _nearest(element: Element, name: str) -> Element | None:
    return next(element.iterancestors(W + name), None)
