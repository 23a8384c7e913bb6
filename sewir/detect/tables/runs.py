"""Sorts a file's cells into runs under their headers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sewir.detect.tables.cells import LOOSE_TYPES, CellInspector, CellKind, TableCell
from sewir.detect.tables.headers import KEEP, HeaderKind, HeaderMeaning, HeaderReader
from sewir.structure.layout import Column
from sewir.values import PERSON

_NO_LABELS = (HeaderKind.BLANK, HeaderKind.TOTAL)


@dataclass(slots=True, eq=False)
class ColumnRun:
    """The cells under one header."""

    column: Column
    header: HeaderMeaning | None
    heads: list[int]
    """Where the header's text stands, if it is a cell."""
    cells: list[TableCell] = field(default_factory=list)

    @property
    def is_of_figures(self) -> bool:
        """Whether its header speaks of amounts, counts or dates."""
        return self.header is not None and self.header.kind in (HeaderKind.FIGURE, HeaderKind.TOTAL)


def label_of(header: HeaderMeaning | None) -> HeaderMeaning | None:
    """The header that a cell would be, if it holds nothing else."""
    return header if header and header.is_whole and header.kind not in _NO_LABELS else None


def is_blank(cell: TableCell, cells: CellInspector, headers: HeaderReader) -> bool:
    """Whether it says "none" or "total" in place of a value."""
    meaning = headers.read(cells.text(cell))
    return bool(meaning and meaning.kind in _NO_LABELS and meaning.is_whole) and not cells.has_listed_name(cell)


def runs_of(table: Sequence[TableCell], cells: CellInspector, headers: HeaderReader) -> list[ColumnRun]:
    """A format's guess at the header may be a title, or the first of two rows, or that of the table above."""
    labels = [label_of(headers.read(cells.text(cell))) for cell in table]
    runs: list[ColumnRun] = []
    current: dict[Column, ColumnRun] = {}
    free: dict[str, list[int]] = {}
    for index, (cell, label) in enumerate(zip(table, labels, strict=True)):
        if cell.column is None:
            free.setdefault(cells.text(cell), []).append(index)
            continue
        if (run := current.get(cell.column)) is None:
            heads = free.pop(headers.fold(cell.column.header.strip()), [])[-1:]
            runs.append(run := current.setdefault(cell.column, ColumnRun(cell.column, headers.of(cell.column), heads)))
        beside = [
            labels[n] for n in (index - 1, index + 1) if 0 <= n < len(table) and table[n].column is not cell.column
        ]
        is_field = any(cell.column.path[-1:])  # its name is no guess
        if label and not is_field and _begins_anew(run.header, label, beside) and cells.look(cell) is not CellKind.NAME:
            current[cell.column] = ColumnRun(Column(cells.text(cell)), label, [index])
            runs.append(current[cell.column])
        elif (run.header and run.header.kind is HeaderKind.POLICY) or not is_blank(cell, cells, headers):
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


def _begins_anew(above: HeaderMeaning | None, label: HeaderMeaning, beside: Sequence[HeaderMeaning | None]) -> bool:
    if label.kind is HeaderKind.POLICY:
        return label.type != KEEP or any(beside) or above is None or above == label
    if above and above.kind is HeaderKind.POLICY and above.type != KEEP:
        return False
    if label.type == PERSON and label.kind is not HeaderKind.ROLE:
        return True
    return any(beside) and any(one and is_plain_header(one) for one in (label, *beside))


def is_plain_header(label: HeaderMeaning) -> bool:
    """ከተማ, Judge and Price are also names and values."""
    return label.kind in (HeaderKind.POLICY, HeaderKind.SURE, HeaderKind.NAME) and label.type not in LOOSE_TYPES
