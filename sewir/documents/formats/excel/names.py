"""Reads and changes the names of sheets, ranges, tables and table columns."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from sewir.documents.formats.excel.cells import CellReader, SheetCell, SheetRow, first_cell
from sewir.documents.formats.excel.formulas import Formulas
from sewir.documents.formats.excel.strings import MAIN, UniqueNames, escaped, unescaped, without_brackets
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.xml import Element
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Segment

_LONGEST_SHEET = 31
_NOT_IN_SHEET = re.compile(r"[:*?/\\'\x00-\x1f]")
_AUTOMATIC = re.compile(r"_xl[a-z]{2,5}\.[\w.]+|(?:Sheet|Table|Chart)[0-9]{0,4}")
_BETWEEN_WORDS = re.compile(r"[_.\\]+|(?<=[a-z])(?=[A-Z0-9])")


class WorkbookNames:
    """The names that formulas refer to. Each new name is passed on to `Formulas`."""

    def __init__(self, book: Element, formulas: Formulas, cells: CellReader, texts: SegmentCollector) -> None:
        self._formulas, self._cells, self._texts = formulas, cells, texts
        self._sheets = book.findall(f"{MAIN}sheets/{MAIN}sheet")
        self._unique_sheet_name = UniqueNames((sheet.get("name", "") for sheet in self._sheets), _LONGEST_SHEET)
        self._named: list[tuple[Element, str]] = []
        self._columns: list[tuple[Element, SheetCell | None]] = []
        self._new_columns: dict[Element, str] = {}

    def add_sheet(self, sheet: Element, place: str, *, is_shown: bool) -> None:
        """Add a sheet's name as a segment, unless Excel chose it."""
        old = sheet.get("name", "")

        def write(changes: Sequence[Change]) -> None:
            wanted = _NOT_IN_SHEET.sub("-", without_brackets(changed(old, changes)))
            sheet.set("name", new := self._unique_sheet_name(wanted))
            self._formulas.sheets[old.casefold()] = new

        if not _AUTOMATIC.fullmatch(old):
            self._texts.add(Segment(old.replace("_", " "), f"{place}, name", is_shown=is_shown), write)

    def add_identifier(self, element: Element, attribute: str, place: str) -> None:
        """Add the name of a range or a table. It has no room for a replacement, so any change replaces all of it."""
        name = element.get(attribute, "")
        self._named.append((element, attribute))
        if not _AUTOMATIC.fullmatch(name):
            segment = Segment(_BETWEEN_WORDS.sub(" ", unescaped(name)), place, is_shown=False)
            self._texts.add(segment, lambda _: self._formulas.names.setdefault(name.casefold(), ""))

    def add_table(self, table: Element, rows: Mapping[int, SheetRow], place: str) -> None:
        """Add the names of a table and of its columns. `rows` has its sheet's rows by number."""
        for attribute in ("name", "displayName"):
            self.add_identifier(table, attribute, place)
        row, first = first_cell(table.get("ref", ""))
        headers = rows.get(row) if table.get("headerRowCount") != "0" else None
        for position, column in enumerate(table.iterfind(f"{MAIN}tableColumns/{MAIN}tableColumn"), first):
            name, header = unescaped(column.get("name")), headers.cell(position) if headers else None
            self._columns.append((column, header))
            if not header or header.text != name:
                self._texts.add(Segment(name, place, is_shown=False), partial(self._change_column, column, name))

    def finish(self) -> None:
        """Write the new names. Call it after all changes have been applied, and before the formulas are rewritten."""
        names = self._formulas.names
        unique = UniqueNames(element.get(attribute, "").replace("_", " ") for element, attribute in self._named)
        for old in names:
            names[old] = unique("Hidden name").replace(" ", "_")
        for element, attribute in self._named:
            if new := names.get(element.get(attribute, "").casefold()):
                element.set(attribute, new)
        self._rename_columns()

    def _change_column(self, column: Element, name: str, changes: Sequence[Change]) -> None:
        self._new_columns[column] = changed(name, changes)

    def _rename_columns(self) -> None:
        """Give each changed column and its header cell the same unique name, as Excel requires."""
        renamed = self._formulas.columns
        old_names = [unescaped(column.get("name")).casefold() for column, _ in self._columns]
        unique = UniqueNames(old_names)
        for old, (column, header) in zip(old_names, self._columns, strict=True):
            wanted = self._cells.new_texts.get(header.element) if header else None
            if old not in renamed and (wanted := self._new_columns.get(column, wanted)) is not None:
                renamed[old] = unique(without_brackets(wanted))
        for old, (column, header) in zip(old_names, self._columns, strict=True):
            if old in renamed:
                column.set("name", escaped(renamed[old]))
                if header:
                    self._cells.set_text(header.element, renamed[old])
