"""Divides text into cells where its content is a table, JSON, XML or subtitles, whatever the file is called."""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import count, repeat
from operator import add, attrgetter
from typing import NamedTuple

from sewir.structure import json_tree, subtitles, telegram_page, xml_tree
from sewir.structure.layout import BETWEEN, Column, Layout, Segment, Segments
from sewir.structure.tables import columns_of, shown_span
from sewir.structure.text_tables import tables_in
from sewir.structure.trees import TooDeepError, TreeNode, fields_of


class _Piece(NamedTuple):
    start: int
    end: int
    column: Column | None = None
    is_key: bool = False
    gap: str = BETWEEN


class Divided(Layout):
    """A layout of the same text as another, with a segment for each cell."""

    def __init__(self, source: Layout, segments: Segments, starts: "array[int]", joints: Mapping[int, str]) -> None:
        self.text, self.segments, self.starts, self._source = source.text, segments, starts, source.undivided
        self.joints = joints
        """For each segment that goes on with the sentence before it, what the gap between the two reads as."""

    @property
    def undivided(self) -> Layout:
        """The segments as they were given, before any was divided into cells."""
        return self._source

    def place_at(self, offset: int) -> str:
        """Return where a person finds an offset, as the segments that were given tell it."""
        return self._source.place_at(offset)

    @property
    def gaps(self) -> Iterator[tuple[int, int, str]]:
        """The spans between the segments, which hold separators, quotes, tags and timings, with what each reads as."""
        ends, readings = (
            map(add, self.starts, map(len, self.segments.texts)),
            map(self.joints.get, count(1), repeat(BETWEEN)),
        )
        return zip(ends, self.starts[1:], readings, strict=False)


def divided(layout: Layout) -> Divided | None:
    """Return the layout with a segment for each cell, or None if it has no table. A cell is not divided again."""
    texts, templates = layout.segments.texts, layout.segments.templates
    prose = (index for index, template in enumerate(templates) if not (template.column or template.type))
    if not (tables := {index: pieces for index in prose if (pieces := _pieces_of(texts[index]))}):
        return None
    segments, starts, joints = Segments(), array("q"), dict[int, str]()
    for index, (segment, offset) in enumerate(zip(layout.segments, layout.starts, strict=True)):
        if pieces := tables.get(index, []):
            pieces = [_Piece(0, 0)] * (pieces[0].start > 0) + pieces
            joints |= {n: piece.gap for n, piece in enumerate(pieces, len(segments)) if piece.gap != BETWEEN}
            _add_pieces(segments, segment, pieces)
            starts.extend(offset + piece.start for piece in pieces)
        else:
            segments.append(segment)
            starts.append(offset)
    return Divided(layout, segments, starts, joints)


def _add_pieces(segments: Segments, whole: Segment, pieces: list[_Piece]) -> None:
    template = cache(lambda column, is_key: replace(whole, text="", column=column, quotes=(), is_key=is_key))
    texts = (whole.text[piece.start : piece.end] for piece in pieces)
    segments.add_cells(texts, (template(piece.column, piece.is_key) for piece in pieces))


def _pieces_of(text: str) -> list[_Piece]:
    """Return the cells of a text and the prose around them, sorted and disjoint, with only marks between them."""
    try:
        if json_tree.is_records(text):
            return _disjoint(list(_of_tree(json_tree.parse(text))))
        if telegram_page.is_telegram_page(text):
            return [_Piece(*cell) for cell in telegram_page.cells_of(text)]
        if subtitles.has_subtitles(text):
            return _of_subtitles(text)
        if xml_tree.is_xml(text):
            return _of_xml(text)
    except (TooDeepError, xml_tree.EntityError):
        return []
    return list(_of_tables(text))


def _of_subtitles(text: str) -> list[_Piece]:
    """Return the words of subtitles. An empty piece at the end makes a gap of the tags and timings behind them."""
    pieces = [_Piece(start, end, gap=gap) for start, end, gap in subtitles.pieces_of(text)]
    return pieces if pieces and pieces[-1].end == len(text) else [*pieces, _Piece(len(text), len(text))]


def _of_tables(text: str) -> Iterator[_Piece]:
    position = 0
    for table in tables_in(text):
        start, end = table.span
        yield from _prose(text, position, start)
        rows = [{n: shown_span(cell) for n, cell in enumerate(row) if cell.value.strip()} for row in table.rows]
        texts = [{n: text[slice(*span)] for n, span in row.items()} for row in rows]
        for row, columns in zip(rows, columns_of(texts), strict=True):
            yield from (_Piece(*span, columns.get(n)) for n, span in row.items())
        position = end
    if position:
        yield from _prose(text, position, len(text))


def _prose(text: str, start: int, end: int) -> Iterator[_Piece]:
    if stripped := text[start:end].strip():
        yield _Piece(first := text.index(stripped[0], start), first + len(stripped))


def _of_tree(root: TreeNode) -> Iterator[_Piece]:
    for node, column, is_of_key, is_label, is_vocabulary in fields_of(root):
        if span := node.key_span if is_of_key else node.span:
            yield _Piece(*span, column, is_label or is_vocabulary)


def _of_xml(text: str) -> list[_Piece]:
    """Return the pieces of XML, or none if it is prose with tags in it, as a web page is."""
    xml_tree.check(text)
    tree = xml_tree.parse(text)
    if 2 * sum(node.span[1] - node.span[0] for node in tree.paragraphs if node.span) > len(text):
        return []
    literals = {(start - len("<![CDATA["), end + len("]]>")): (start, end) for start, end in tree.literals}
    pieces = [_Piece._make((*literals.get(piece[:2], piece[:2]), *piece[2:])) for piece in _of_tree(tree.root)]
    pieces += [_Piece(*span, is_key=True) for span in (*tree.names, *tree.vocabulary)]
    return _disjoint(pieces + [_Piece(*span) for span in tree.comments])


def _disjoint(pieces: list[_Piece]) -> list[_Piece]:
    """Return the outermost pieces in their order, so that a paragraph takes in the elements inside it."""
    outermost: list[_Piece] = []
    for piece in sorted(pieces, key=attrgetter("start")):
        if piece.start < piece.end and (not outermost or outermost[-1].end <= piece.start):
            outermost.append(piece)
    return outermost
