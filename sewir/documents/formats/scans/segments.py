"""The blocks of a file's pages as segments: cells under their headers, and the seams where a sentence is cut."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.layout import Extent, Slot
from sewir.documents.formats.scans.words import ETHIOPIC
from sewir.structure.layout import Column, Quote, Segment
from sewir.structure.tables import columns_of

_PARAGRAPH = re.compile(r"[^\n]+")
_WORD = re.compile(r"\S+")
_CLOSED = re.compile(r"(?:[።፤;?!]|[:፡]{2}|(?:\w{5}|\d)\.)\W{0,2}$")
_NO_LETTERS = regex.compile(r"\P{L}+")
_LEAST_PROSE, _CONTEXT = 5, 12  # words
_MARGINAL = 4  # paragraphs at the top and at the foot of a page
_HEADS = 2  # paragraphs that may go on from a cut: OCR does not read a running header alike on each page
_SAMPLE = 500  # cells
_MOST_EMPTY = 2  # columns


class _Cell(NamedTuple):
    page: int
    position: int
    slot: Slot
    text: str


class _Paragraph(NamedTuple):
    block: tuple[int, int]
    """The page, and the index on it."""
    start: int
    text: str


def segments_of(pages: Sequence[Sequence[Block]]) -> list[list[Segment]]:
    """For each page, one for each block."""
    segments = [[Segment(block.text, f"page {n}") for block in blocks] for n, blocks in enumerate(pages, 1)]
    for table in _tables(pages):
        for cell, number, column in _under_headers(table):
            place = f"page {cell.page + 1}, table {cell.slot.table + 1}, row {cell.slot.row + 1}, column {number + 1}"
            segments[cell.page][cell.position] = Segment(cell.text, place, column=column)
    return segments


def with_seams(segments: list[Segment], pages: Sequence[Sequence[Block]], firsts: Sequence[int]) -> list[Segment]:
    """Adds, unseen, each sentence that runs on into another column or page. `firsts` has each page's first segment."""
    segments = list(segments)
    for tail, head in _cuts(pages):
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
    """A table that goes on over a page's end is one."""
    tables: list[list[_Cell]] = []
    for page, blocks in enumerate(pages):
        own: dict[int, list[_Cell]] = {}
        for index, block in enumerate(blocks):
            if block.slot:
                own.setdefault(block.slot.table, []).append(_Cell(page, index, block.slot, block.text))
        for table in own.values():
            if tables and tables[-1][-1].page == page - 1 and _goes_on(tables[-1][:_SAMPLE], table):
                tables[-1] += table
            else:
                tables.append(table)
    return tables


def _goes_on(table: list[_Cell], following: list[_Cell]) -> bool:
    width, own, together = (len(_extents(cells)) for cells in (table, following, table + following))
    return together == width and own >= width - _MOST_EMPTY


def _extents(cells: Iterable[_Cell]) -> list[Extent]:
    """Of the columns. The narrowest cells tell them, since others may span several."""
    extents: list[Extent] = []
    for extent in sorted({cell.slot[2:] for cell in cells}, key=lambda one: (one[1] - one[0], one)):
        if not any(_overlap(extent, other) for other in extents):
            extents.append(extent)
    return sorted(extents)


def _overlap(one: Extent, other: Extent) -> bool:
    return 2 * (min(one[1], other[1]) - max(one[0], other[0])) >= min(one[1] - one[0], other[1] - other[0])


def _under_headers(table: list[_Cell]) -> Iterator[tuple[_Cell, int, Column | None]]:
    extents, rows = _extents(table), dict[tuple[int, int], list[tuple[int, _Cell]]]()
    for cell in table:
        rows.setdefault((cell.page, -1), [])  # after an empty row, another header may come
        number = next(n for n, extent in enumerate(extents) if _overlap(cell.slot[2:], extent))
        rows.setdefault((cell.page, cell.slot.row), []).append((number, cell))
    texts = [{number: cell.text for number, cell in row} for row in rows.values()]
    for row, columns in zip(rows.values(), columns_of(texts), strict=True):
        yield from ((cell, number, columns.get(number)) for number, cell in row)


def _cuts(pages: Sequence[Sequence[Block]]) -> Iterator[tuple[_Paragraph, _Paragraph]]:
    """Past running headers and page numbers, and past the other language of a gazette."""
    paragraphs = [
        [
            _Paragraph((page, index), found.start(), found[0])
            for index, block in enumerate(blocks)
            for found in _PARAGRAPH.finditer(block.text)
            if not block.slot
        ]
        for page, blocks in enumerate(pages)
    ]
    marginal = Counter(key for own in paragraphs for key in set(map(_letters, own[:_MARGINAL] + own[-_MARGINAL:])))
    by_script: dict[bool, list[_Paragraph]] = {}
    for paragraph in (one for own in paragraphs for one in own):
        if len(letters := _letters(paragraph)) > 1 and marginal[letters] < 2:
            by_script.setdefault(2 * len(ETHIOPIC.findall(letters)) > len(letters), []).append(paragraph)
    for own in by_script.values():
        tails = {one.block: n for n, one in enumerate(own) if len(one.text.split()) >= _LEAST_PROSE}
        for block, n in tails.items():
            heads = [one for one in own[n + 1 : n + _MARGINAL] if block < one.block < (block[0] + 2, 0)]
            if not _CLOSED.search(own[n].text[-10:]):
                yield from ((own[n], head) for head in heads[:_HEADS])


def _letters(paragraph: _Paragraph) -> str:
    return _NO_LETTERS.sub("", paragraph.text)
