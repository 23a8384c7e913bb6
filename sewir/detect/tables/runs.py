"""Groups a document's cells into runs under their headers, and into rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from sewir.detect.tables.cells import CellInspector, CellKind, TableCell, distinct
from sewir.detect.tables.headers import KEEP, HeaderKind, HeaderMeaning, HeaderReader
from sewir.structure.layout import Column
from sewir.values import PERSON

_Cell = TypeVar("_Cell")


@dataclass(eq=False, repr=False)
class ColumnRun:
    """The cells under one header. A column has several runs if another header stands further down in it."""

    column: Column
    header: HeaderMeaning | None
    header_cell: TableCell | None
    """The cell that has the header's text. A field's name is no cell."""
    cells: list[TableCell] = field(default_factory=list)

    @property
    def kind(self) -> HeaderKind | None:
        """The kind of its header, if that has a known word."""
        return self.header.kind if self.header else None

    @property
    def type(self) -> str | None:
        """The type that its header names."""
        return self.header.type if self.header else None

    @property
    def is_of_figures(self) -> bool:
        """Whether its header speaks of amounts, counts or dates."""
        return self.kind in (HeaderKind.FIGURE, HeaderKind.TOTAL)

    @cached_property
    def texts(self) -> list[str]:
        """The text of each cell."""
        return [cell.text for cell in self.cells]

    @cached_property
    def distinct_cells(self) -> list[TableCell]:
        """One cell for each different text."""
        return distinct(self.cells)


def runs_of(table: Sequence[TableCell], inspector: CellInspector, headers: HeaderReader) -> list[ColumnRun]:
    """Group cells into runs, and leave out the blank ones.

    A format's guess at the header may be a title, the first of two rows, or the header of the table above. So a cell
    of header words can begin a new run.
    """
    runs: list[ColumnRun] = []
    current: dict[Column, ColumnRun] = {}
    without_column: dict[str, TableCell] = {}
    for index, cell in enumerate(table):
        if (column := cell.column) is None:
            without_column[cell.text] = cell
            continue
        if (run := current.get(column)) is None:
            header_cell = without_column.pop(headers.fold(column.header.strip()), None)
            run = current[column] = ColumnRun(column, headers.read_column(column), header_cell)
            runs.append(run)
        if cell.meaning is None:
            run.cells.append(cell)
            continue
        is_field = any(column.path[-1:])  # its name is no guess
        beside = [other.label for other in table[max(index - 1, 0) : index + 2] if other.column is not column]
        is_header = cell.label and not is_field and _begins_run(run, cell.label, beside)
        if is_header and inspector.kind_of(cell) is not CellKind.NAME:
            current[column] = ColumnRun(Column(cell.text), cell.label, cell)
            runs.append(current[column])
        elif run.kind is HeaderKind.POLICY or not inspector.is_blank(cell):
            run.cells.append(cell)
    return runs


def rows_of(cells: Iterable[tuple[_Cell, Column | None]]) -> Iterator[list[_Cell]]:
    """Group cells into rows. A row ends where one of its columns comes again, or a cell has none."""
    row: dict[Column, _Cell] = {}
    for cell, column in cells:
        if row and (column is None or column in row):
            yield list(row.values())
            row = {}
        if column:
            row[column] = cell
    if row:
        yield list(row.values())


def _begins_run(above: ColumnRun, label: HeaderMeaning, beside: Sequence[HeaderMeaning | None]) -> bool:
    """Tell whether a cell of header words is a new header. `beside` has what its neighbours would mean as headers."""
    if label.kind is HeaderKind.POLICY:
        return label.type != KEEP or any(beside) or above.header in (None, label)
    if above.kind is HeaderKind.POLICY and above.type != KEEP:
        return False
    if label.type == PERSON and label.kind is not HeaderKind.ROLE:
        return True
    return any(beside) and any(meaning and meaning.is_unambiguous for meaning in (label, *beside))
