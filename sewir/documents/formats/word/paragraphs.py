"""Paragraphs as segments: as they read now, and as they read with what was deleted or is hidden."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.documents.formats.office.texts import Texts, spread
from sewir.documents.formats.office.xml import COMPATIBILITY, Element
from sewir.documents.formats.word.fonts import Fonts
from sewir.documents.formats.word.markup import MATH, W, child, is_on, properties_of, value_of
from sewir.documents.formats.word.pieces import CHARACTERS, GAPS, TEXTS, Piece, write_piece
from sewir.documents.formats.word.tables import columns_of
from sewir.structure.changes import Change, Changes
from sewir.structure.layout import Column, Segment
from sewir.values import Note

_FALLBACK = f"{COMPATIBILITY}Fallback"
_HOLDERS = {f"{W}p", _FALLBACK, f"{W}rt", f"{MATH}oMath"}
_INSERTIONS, _DELETIONS = {f"{W}ins", f"{W}moveTo"}, {f"{W}del", f"{W}moveFrom"}
_SYMBOL_CODE = re.compile("[0-9A-CF][0-9A-F]{3}", re.IGNORECASE)
_BLACK = "000000"


class _View:
    """Some pieces of a paragraph as one text, with old fonts converted."""

    def __init__(self, pieces: list[Piece], fonts: Fonts) -> None:
        self._pieces, self._offsets = pieces, None
        self.text = "".join(piece.text for piece in pieces)
        if any(legacy_font(piece.font) for piece in pieces):
            letters = list(_letters(pieces, fonts))
            self._offsets = [*(offset for offset, _ in letters), len(self.text)]
            self.text = "".join(letter for _, letter in letters)

    def shares(self, changes: Sequence[Change]) -> Iterator[tuple[Piece, list[Change]]]:
        if offsets := self._offsets:
            changes = [change._replace(start=offsets[change.start], end=offsets[change.end]) for change in changes]
        gaps = {index for index, piece in enumerate(self._pieces) if piece.element is None}
        for index, own in spread([piece.text for piece in self._pieces], changes, gaps).items():
            yield self._pieces[index], own


def read_paragraphs(root: Element, fonts: Fonts, texts: Texts, place: str, *, is_shown: bool) -> None:
    pieces, covered = _pieces_of(root, fonts)
    shown = {
        holder: _View([piece for piece in own if not piece.is_deleted and not piece.is_hidden], fonts)
        for holder, own in pieces.items()
    }
    columns = columns_of(root, {holder: view.text for holder, view in shown.items()})
    for number, (holder, view) in enumerate(shown.items(), 1):
        where, column = f"{place}, paragraph {number}", columns.get(holder)
        is_copy = holder.tag == _FALLBACK or next(holder.iterancestors(_FALLBACK), None) is not None
        views = [(view, is_shown and not is_copy)]
        if any(piece.is_deleted or piece.is_hidden for piece in pieces[holder]):
            views.append((_View(list(_earlier(pieces[holder])), fonts), False))
        _add([(view, shows) for view, shows in views if view.text.strip()], texts, where, column)
    if covered:
        texts.notes.append(Note(place, "text under a black highlight", "removed"))


def _add(views: list[tuple[_View, bool]], texts: Texts, place: str, column: Column | None) -> None:
    segments = [Segment(view.text, place, column=column, is_shown=is_shown) for view, is_shown in views]
    texts.together(segments, partial(_write, [view for view, _ in views]))


def _write(views: list[_View], changes: Changes) -> None:
    by_piece: dict[Piece, list[Change]] = defaultdict(list)
    for view, own in zip(views, changes, strict=True):
        for piece, share in view.shares(own) if own else ():
            by_piece[piece] += share
    for piece, share in by_piece.items():
        write_piece(piece, share)


def _earlier(pieces: list[Piece]) -> Iterator[Piece]:
    was_hidden = False
    for piece in pieces:
        if piece.is_deleted or piece.is_hidden or not piece.is_inserted:
            if piece.is_hidden != was_hidden:  # nobody minds the spaces round hidden text
                yield Piece(" ")
            was_hidden = piece.is_hidden
            yield piece


def _letters(pieces: list[Piece], fonts: Fonts) -> Iterator[tuple[int, str]]:
    start = 0
    # A letter's base and its vowel mark may lie in two runs.
    for font, group in groupby(pieces, lambda piece: legacy_font(piece.font)):
        stretch = list(group)
        text = "".join(piece.text for piece in stretch)
        if font and font.is_used_for(text):
            if not font.codes:
                raise fonts.refusal(stretch[0].font)
            yield from ((start + offset, letter) for offset, letter in font.letters(text))
        else:
            yield from enumerate(text, start)
        start += len(text)


def _pieces_of(root: Element, fonts: Fonts) -> tuple[dict[Element, list[Piece]], bool]:
    """By paragraph, and whether any text had been blacked out."""
    pieces: dict[Element, list[Piece]] = {}
    inherited, covered = {}, False
    for element in root.iter(*TEXTS, *CHARACTERS, *GAPS):
        run = element.getparent()
        if run is None or run.tag == f"{W}tabs":
            continue
        holder, around = _holder_of(run)
        if holder not in pieces:
            pieces[holder], inherited[holder] = [], fonts.of_paragraph(holder)
        properties = properties_of(run)
        piece = _piece_of(element)
        if piece.element is not None:
            piece.font = piece.font or fonts.of_run(properties, inherited[holder], piece.text)
        if element.tag in TEXTS and piece.text.strip() and _is_blacked_out(properties):
            piece.text = element.text = "█" * 3
            covered = True
        piece.is_inserted = not around.isdisjoint(_INSERTIONS)
        piece.is_deleted = element.tag == f"{W}delText" or not around.isdisjoint(_DELETIONS)
        piece.is_hidden = is_on(properties, "vanish")
        pieces[holder].append(piece)
    return pieces, covered


def _holder_of(element: Element) -> tuple[Element, set[str]]:
    """The paragraph, and the tags on the way up to it."""
    around = set()
    while element.tag not in _HOLDERS and (parent := element.getparent()) is not None:
        around.add(element.tag)
        element = parent
    return element, around


def _piece_of(element: Element) -> Piece:
    if element.tag in GAPS:
        return Piece(GAPS[element.tag])
    font, code = element.get(f"{W}font", ""), element.get(f"{W}char", "")
    if _SYMBOL_CODE.fullmatch(code):
        letter = chr(int(code, 16))
        if letter.isalnum() or (letter >= " " and legacy_font(font)):
            return Piece(letter, element, font)
    return Piece(CHARACTERS.get(element.tag) or element.text or "", element)


def _is_blacked_out(properties: Element | None) -> bool:
    colour, shading = value_of(properties, "color"), child(properties, "shd")
    if value_of(properties, "highlight") == "black":
        return colour in (None, "auto", _BLACK)
    return colour == _BLACK and shading is not None and shading.get(f"{W}fill") == _BLACK
