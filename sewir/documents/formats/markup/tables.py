"""Which header each cell of a table stands under, or beside."""

from dataclasses import dataclass, field

from sewir.structure.layout import Column

_WIDEST = 200
_LONGEST_HEADER = 60
_LABEL_ENDS = (":", "፦", "፡-", ":-")


@dataclass(slots=True)
class _Cell:
    index: int
    width: int
    is_header: bool
    text: str = field(default="", repr=False)

    @property
    def is_label(self) -> bool:
        return self.is_header or self.text.endswith(_LABEL_ENDS)

    def column(self) -> Column | None:
        return Column(self.text) if 0 < len(self.text) <= _LONGEST_HEADER else None


class Table:
    """Word and LibreOffice mark no header, so the first row that fills two cells is taken for one."""

    def __init__(self) -> None:
        self._columns: dict[int, Column | None] = {}
        self._row: list[_Cell] = []
        self._number = 0
        self._taken_until: dict[int, int] = {}

    def begin_row(self) -> None:
        row, self._row = self._row, []
        self._number += 1
        filled = [cell for cell in row if cell.text]
        is_marked = bool(filled) and all(cell.is_header for cell in filled) and (len(filled) > 1 or row[0].width == 1)
        if is_marked or (not self._columns and len(filled) > 1 and not filled[0].is_label):
            for cell in filled:
                self._columns |= {cell.index + offset: cell.column() for offset in range(cell.width)}

    def begin_cell(self, *, is_header: bool, width: int = 1, height: int = 1) -> None:
        index = self._row[-1].index + self._row[-1].width if self._row else 0
        while self._taken_until.get(index, 0) > self._number:
            index += 1
        self._row.append(cell := _Cell(index, min(width, _WIDEST), is_header))
        if height > 1:
            self._taken_until |= dict.fromkeys(range(index, min(index + cell.width, _WIDEST)), self._number + height)

    def column_for(self, text: str) -> Column | None:
        """For a paragraph of the cell that was begun last."""
        if not self._row:
            return None
        cell = self._row[-1]
        cell.text = f"{cell.text} {text}".strip()[: _LONGEST_HEADER + 1]
        if cell.is_header and (len(self._row) > 1 or not self._columns):
            return None
        if not self._columns and len(self._row) > 1 and self._row[-2].is_label:
            return self._row[-2].column()
        return self._columns.get(cell.index) if cell.width == 1 and not cell.is_header else None
