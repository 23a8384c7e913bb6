"""Sorts a file's cells into runs under their headers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sewir.detect.tables.cells import LOOSE_TYPES, Cell, Cells, Look
from sewir.detect.tables.headers import KEEP, Headers
from sewir.detect.tables.vocabulary import Claim, Header
from sewir.structure.layout import Column
from sewir.values import PERSON

_NO_LABELS = (Claim.BLANK, Claim.TOTAL)


@dataclass(slots=True, eq=False)
class Run:
    """The cells under one header."""

    column: Column
    header: Header | None
    heads: list[int]
    """Where the header's text stands, if it is a cell."""
    cells: list[Cell] = field(default_factory=list)

    @property
    def is_of_figures(self) -> bool:
        """Whether its header speaks of amounts, counts or dates."""
        return self.header is not None and self.header.claim in (Claim.FIGURE, Claim.TOTAL)


def label_of(header: Header | None) -> Header | None:
    """The header that a cell would be, if it holds nothing else."""
    return header if header and header.is_whole and header.claim not in _NO_LABELS else None


def is_blank(cell: Cell, cells: Cells, headers: Headers) -> bool:
    """Whether it says "none" or "total" in place of a value."""
    meaning = headers.read(cells.text(cell))
    return bool(meaning and meaning.claim in _NO_LABELS and meaning.is_whole) and not cells.has_listed_name(cell)


def runs_of(table: Sequence[Cell], cells: Cells, headers: Headers) -> list[Run]:
    """A format's guess at the header may be a title, or the first of two rows, or that of the table above."""
    labels = [label_of(headers.read(cells.text(cell))) for cell in table]
    runs: list[Run] = []
    current: dict[Column, Run] = {}
    free: dict[str, list[int]] = {}
    for index, (cell, label) in enumerate(zip(table, labels, strict=True)):
        if cell.column is None:
            free.setdefault(cells.text(cell), []).append(index)
            continue
        if (run := current.get(cell.column)) is None:
            heads = free.pop(headers.fold(cell.column.header.strip()), [])[-1:]
            runs.append(run := current.setdefault(cell.column, Run(cell.column, headers.of(cell.column), heads)))
        beside = [
            labels[n] for n in (index - 1, index + 1) if 0 <= n < len(table) and table[n].column is not cell.column
        ]
        is_field = any(cell.column.path[-1:])  # its name is no guess
        if label and not is_field and _begins_anew(run.header, label, beside) and cells.look(cell) is not Look.NAME:
            current[cell.column] = Run(Column(cells.text(cell)), label, [index])
            runs.append(current[cell.column])
        elif (run.header and run.header.claim is Claim.POLICY) or not is_blank(cell, cells, headers):
            run.cells.append(cell)
    return runs


def rows_of(cells: Iterable[tuple[int, Column | None]]) -> Iterator[list[int]]:
    """Group numbered cells into rows. A row ends where one of its columns comes again, or a cell has none."""
    row: dict[Column, int] = {}
    for number, column in cells:
        if row and (column is None or column in row):
            yield list(row.values())
            row = {}
        if column:
            row[column] = number
    if row:
        yield list(row.values())


def _begins_anew(above: Header | None, label: Header, beside: Sequence[Header | None]) -> bool:
    if label.claim is Claim.POLICY:
        return label.type != KEEP or any(beside) or above is None or above == label
    if above and above.claim is Claim.POLICY and above.type != KEEP:
        return False
    if label.type == PERSON and label.claim is not Claim.ROLE:
        return True
    return any(beside) and any(one and is_plain_header(one) for one in (label, *beside))


def is_plain_header(label: Header) -> bool:
    """ከተማ, Judge and Price are also names and values."""
    return label.claim in (Claim.POLICY, Claim.SURE, Claim.NAME) and label.type not in LOOSE_TYPES
