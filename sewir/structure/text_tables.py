"""Finds the tables in plain text: lines that one separator cuts into the same columns of short cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from sewir.region import REGION
from sewir.structure.openings import has_messages
from sewir.structure.tables import QUOTED_CELL, SAMPLE_ROWS, SEPARATORS, CsvCell, is_header, is_value, rows_of

Row = list[CsvCell]

_PUNCTUATION = ",;"  # the separators that prose has too
_RULE = re.compile(r"[-=+:\s]*+")
_LABEL_END = re.compile(rf"[:{REGION.colons}{REGION.word_dividers}]-?\s*+\Z")
_THOUSANDS = re.compile(r"(?<=[0-9]),[0-9]{3}(?![0-9,])")
_UNSPACED = {mark: re.compile(rf"{mark}(?=[^\s{mark}])(?!(?<=[0-9],)[0-9]{{3}}(?![0-9,]))") for mark in _PUNCTUATION}
_CLOSED_CELL = re.compile(rf"(?<![^{SEPARATORS}\r\n]) *+{QUOTED_CELL} *+(?![^{SEPARATORS}\r\n])")
_HL7_MESSAGE = re.compile(r"(?:^|\r)(?:MSH\|\W|(?:PID|PV1|NK1|OB[RX]|IN1|GT1|ORC)\|[0-9]*\|)", re.MULTILINE)
_CODE = re.compile(r"""^\s*+[(\[]|\{(?![0-9A-Fa-f-]{36}\})|=[^"]|"\s*+:|\w\([^)]*+$""")
_CELL_WORDS, _HEADER_WORDS = 6, 30
_CAPTIONS = 2  # lines in a row


class TextTable(NamedTuple):
    """A table in a text. Lines of dashes are not among its rows."""

    separator: str
    rows: list[Row]

    @property
    def span(self) -> tuple[int, int]:
        """The span from its first cell to its last, with their quotes."""
        first, last = self.rows[0][0], self.rows[-1][-1]
        return first.start - first.is_quoted, last.end + last.is_quoted


def tables_in(text: str) -> list[TextTable]:
    """Return the tables of a text in their order. Where two separators fit, the one that gives more cells counts."""
    if "\n" not in text and "\r" not in text:
        return []
    separators = [separator for separator in SEPARATORS if _may_separate_cells(text, separator)]
    if not separators or ("|" in text and _HL7_MESSAGE.search(text)):  # the detector knows a message's fields
        return []
    found = [
        TextTable(separator, rows)
        for separator in separators
        for block in _blocks(text, separator)
        if _is_table(text, separator, rows := _trimmed(block))
    ]
    found = [table for table in found if not has_messages(text[table.span[0] : table.span[1]])]
    tables: list[TextTable] = []
    for table in sorted(found, key=lambda table: table.span):
        if not tables or tables[-1].span[1] < table.span[0]:
            tables.append(table)
        elif _size(table) > _size(tables[-1]):
            tables[-1] = table
    return tables


def _may_separate_cells(text: str, separator: str) -> bool:
    """Tell whether `_is_table` could accept any lines of a text. This spares prose the splitting into cells."""
    if text.find(separator) == text.rfind(separator):
        return False
    if '"' in text and _CLOSED_CELL.search(text):
        return True
    edges = separator + " \t"
    lines = [line for line in text.replace("\r", "\n").split("\n") if separator in line.strip(edges)]
    if len(lines) < 2 or separator not in _PUNCTUATION:
        return len(lines) > 1
    if len(list(islice(_UNSPACED[separator].finditer(text), 2))) > 1:
        return True
    # With a space behind each separator, a table has equally wide rows that have values.
    runs = (list(run) for _, run in groupby(lines, key=lambda line: line.count(separator)))
    return any(sum(any(map(is_value, line.split(separator))) for line in run) > 1 for run in runs if len(run) > 1)


def _size(table: TextTable) -> tuple[int, int]:
    return len(table.rows), len(table.rows[0])


def _blocks(text: str, separator: str) -> Iterator[list[Row]]:
    """Yield runs of rows with several cells. A run goes on behind a blank line or a caption if its width stays."""
    block: list[Row] = []
    captions: list[Row] = []
    follows_blank = False
    for row in rows_of(text, separator):
        if all(_RULE.fullmatch(cell.value) for cell in row):
            follows_blank |= len(row) == 1 and not row[0].value.strip()
        elif len(row) == 1:
            captions.append(row)
        else:
            is_caption = len(captions) <= _CAPTIONS and all(_is_short(caption[0]) for caption in captions)
            if block and (follows_blank or captions) and not (is_caption and len(row) == len(block[-1])):
                yield block
                block = []
            block += [*captions, row] if block else [row]
            captions, follows_blank = [], False
    yield block


def _trimmed(block: list[Row]) -> list[Row]:
    """Return a block without the titles and sentences around it that have the separator by chance.

    A last row may lack some cells.
    """
    if len(block) < 2:
        return []
    counts = Counter(len(row) for row in block if len(row) > 1)
    width = max(counts, key=lambda width: (counts[width], width))
    fitting = [
        n for n, row in enumerate(block) if len(row) == width or (2 * len(row) > width and all(map(_is_short, row)))
    ]
    return block[fitting[0] : fitting[-1] + 1]


def _is_table(text: str, separator: str, rows: Sequence[Row]) -> bool:
    """Tell whether rows are a table, and not prose, a form or source code."""
    rows = [row for row in rows[:SAMPLE_ROWS] if len(_filled(row)) > 1]
    if len(rows) < 2:
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    cells = [cell for row in rows for cell in _filled(row).values()]
    is_form = 2 * sum(bool(_LABEL_END.search(next(iter(_filled(row).values())).value)) for row in rows) >= len(rows)
    is_code = 2 * sum(any(not cell.is_quoted and _CODE.search(cell.value) for cell in row) for row in rows) > len(rows)
    if is_form or is_code or (2 * count <= len(rows) and separator != "\t"):
        return False
    first = {position: cell.value for position, cell in _filled(rows[0]).items()}
    has_header = is_header(first) and all(len(header.split()) <= _HEADER_WORDS for header in first.values())
    has_short_header = has_header and 2 * sum(map(_is_short, rows[0])) > len(rows[0])
    body = rows[1:] if has_header else rows
    values = Counter(position for row in body for position, cell in _filled(row).items() if is_value(cell.value))
    has_values = 3 * max(values.values(), default=0) >= 2 * len(body)
    is_short = 3 * sum(map(_is_short, cells)) >= 2 * len(cells)
    if separator in _PUNCTUATION and 5 * sum(_is_unspaced(text, row) for row in rows) < 4 * len(rows):
        # Typed with a space behind each comma, it differs from prose only by being quite regular.
        return has_short_header and has_values and is_short and count == len(rows) > 2
    if has_short_header:
        return has_values or (is_short and len(rows) > 2)
    return has_values and is_short and (width > 2 or len(rows) > 2)


def _filled(row: Row) -> dict[int, CsvCell]:
    return {position: cell for position, cell in enumerate(row) if cell.value.strip()}


def _is_short(cell: CsvCell) -> bool:
    return len(cell.value.split(maxsplit=_CELL_WORDS)) <= _CELL_WORDS


def _is_unspaced(text: str, row: Row) -> bool:
    """Tell whether a row has a separator that prose would not have: before no space, and not inside an amount."""
    return any(
        cell.is_quoted or not (cell.value[:1].isspace() or _THOUSANDS.match(text, cell.start - 1))
        for cell in row[1:]
        if cell.value
    )
