"""Turns the blocks of a file's pages into segments: prose, cells under their headers, and sentences that are cut."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import regex

from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.layout import CellPosition, Extent
from sewir.documents.formats.scans.words import LOCAL_SCRIPT
from sewir.region import REGION
from sewir.structure.layout import Column, Quote, Segment
from sewir.structure.tables import columns_of

_PARAGRAPH = re.compile(r"[^\n]+")
_WORD = re.compile(r"\S+")
_SENTENCE_END = re.compile(
    rf"(?:[{REGION.full_stops}{REGION.semicolons};?!]|[:{REGION.word_dividers}]{{2}}|(?:\w{{5}}|\d)\.)\W{{0,2}}$"
)
_NO_LETTERS = regex.compile(r"\P{L}+")
_LEAST_PROSE, _CONTEXT = 5, 12  # words
_HEADER_PARAGRAPHS = 4  # paragraphs at the top and at the foot of a page
_MOST_CONTINUATIONS = 2  # paragraphs that may go on from a cut: OCR does not read a running header alike on each page
_SAMPLE = 500  # cells
_MOST_EMPTY = 2  # columns


class _Cell(NamedTuple):
    page: int
    block: int
    position: CellPosition
    text: str


class _Paragraph(NamedTuple):
    block: tuple[int, int]
    """The index of its page, and that of its block on the page."""
    start: int
    text: str


def segments_of(pages: Sequence[Sequence[Block]]) -> list[list[Segment]]:
    """Return for each page one segment for each of its blocks."""
    segments = [[Segment(block.text, f"page {n}") for block in blocks] for n, blocks in enumerate(pages, 1)]
    for table in _tables(pages):
        for cell, number, column in _under_headers(table):
            table_number, row, _, _ = cell.position
            place = f"page {cell.page + 1}, table {table_number + 1}, row {row + 1}, column {number + 1}"
            segments[cell.page][cell.block] = Segment(cell.text, place, column=column)
    return segments


def with_continuations(
    segments: list[Segment], pages: Sequence[Sequence[Block]], firsts: Sequence[int]
) -> list[Segment]:
    """Add an unshown segment for each sentence that runs on into another column or page, so that it is read whole.

    `firsts` has the index of each page's first segment.
    """
    segments = list(segments)
    for tail, head in _cut_sentences(pages):
        start = [word.start() for word in _WORD.finditer(tail.text)][-_CONTEXT:][0]
        end = [word.end() for word in _WORD.finditer(head.text)][:_CONTEXT][-1]
        before, after = (len(segments) - firsts[page] - index for page, index in (tail.block, head.block))
        text = tail.text[start:] + " "
        quotes = (
            Quote(0, len(text) - 1, before, tail.start + start),
            Quote(len(text), len(text) + end, after, head.start),
        )
        segments.append(Segment(text + head.text[:end], f"page {head.block[0] + 1}", is_shown=False, quotes=quotes))
    return segments


def _tables(pages: Sequence[Sequence[Block]]) -> list[list[_Cell]]:
    """Return the cells of each table. A table that goes on over a page's end is one."""
    tables: list[list[_Cell]] = []
    for page, blocks in enumerate(pages):
        by_number: dict[int, list[_Cell]] = {}
        for index, block in enumerate(blocks):
            if block.position:
                by_number.setdefault(block.position.table, []).append(_Cell(page, index, block.position, block.text))
        for table in by_number.values():
            if tables and tables[-1][-1].page == page - 1 and _is_continuation(tables[-1][:_SAMPLE], table):
                tables[-1] += table
            else:
                tables.append(table)
    return tables


def _is_continuation(table: list[_Cell], following: list[_Cell]) -> bool:
    width, next_width, together = (len(_extents(cells)) for cells in (table, following, table + following))
    return together == width and next_width >= width - _MOST_EMPTY


def _extents(cells: Iterable[_Cell]) -> list[Extent]:
    """Return the left and right of each column. The narrowest cells tell them, since others may span several."""
    extents: list[Extent] = []
    for extent in sorted({cell.position[2:] for cell in cells}, key=lambda sides: (sides[1] - sides[0], sides)):
        if not any(_overlap(extent, other) for other in extents):
            extents.append(extent)
    return sorted(extents)


def _overlap(first: Extent, other: Extent) -> bool:
    return 2 * (min(first[1], other[1]) - max(first[0], other[0])) >= min(first[1] - first[0], other[1] - other[0])


def _under_headers(table: list[_Cell]) -> Iterator[tuple[_Cell, int, Column | None]]:
    """Yield each cell of a table with the number of its column and the header over it."""
    extents, rows = _extents(table), dict[tuple[int, int], list[tuple[int, _Cell]]]()
    for cell in table:
        rows.setdefault((cell.page, -1), [])  # after an empty row, another header may come
        number = next(n for n, extent in enumerate(extents) if _overlap(cell.position[2:], extent))
        rows.setdefault((cell.page, cell.position.row), []).append((number, cell))
    texts = [{number: cell.text for number, cell in row} for row in rows.values()]
    for row, columns in zip(rows.values(), columns_of(texts), strict=True):
        yield from ((cell, number, columns.get(number)) for number, cell in row)


def _cut_sentences(pages: Sequence[Sequence[Block]]) -> Iterator[tuple[_Paragraph, _Paragraph]]:
    """Yield each paragraph that a block's end cuts, with a paragraph that may continue it.

    Running headers, page numbers and the other language of a bilingual page are passed over.
    """
    paragraphs = [
        [
            _Paragraph((page, index), found.start(), found[0])
            for index, block in enumerate(blocks)
            for found in _PARAGRAPH.finditer(block.text)
            if not block.position
        ]
        for page, blocks in enumerate(pages)
    ]
    marginal = Counter(
        key
        for group in paragraphs
        for key in set(map(_letters, group[:_HEADER_PARAGRAPHS] + group[-_HEADER_PARAGRAPHS:]))
    )
    by_script: dict[bool, list[_Paragraph]] = {}
    for paragraph in chain.from_iterable(paragraphs):
        if len(letters := _letters(paragraph)) > 1 and marginal[letters] < 2:
            by_script.setdefault(2 * len(LOCAL_SCRIPT.findall(letters)) > len(letters), []).append(paragraph)
    for group in by_script.values():
        tails = {other.block: n for n, other in enumerate(group) if len(other.text.split()) >= _LEAST_PROSE}
        for block, n in tails.items():
            heads = [
                other for other in group[n + 1 : n + _HEADER_PARAGRAPHS] if block < other.block < (block[0] + 2, 0)
            ]
            if not _SENTENCE_END.search(group[n].text[-10:]):
                yield from ((group[n], head) for head in heads[:_MOST_CONTINUATIONS])


def _letters(paragraph: _Paragraph) -> str:
    return _NO_LETTERS.sub("", paragraph.text)
