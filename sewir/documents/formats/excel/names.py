"""The names of sheets, ranges, tables and their columns. Formulas follow each that changes."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from sewir.documents.formats.excel.cells import CellReader, SheetCell, first_cell
from sewir.documents.formats.excel.formulas import Formulas
from sewir.documents.formats.excel.strings import MAIN, UniqueNames, escaped, unescaped, without_brackets
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import Element
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Segment

_LONGEST_SHEET = 31
_NOT_IN_SHEET = re.compile(r"[:*?/\\'\x00-\x1f]")
_AUTOMATIC = re.compile(r"_xl[a-z]{2,5}\.[\w.]+|(?:Sheet|Table|Chart)[0-9]{0,4}")
_BETWEEN_WORDS = re.compile(r"[_.\\]+|(?<=[a-z])(?=[A-Z0-9])")


class WorkbookNames:
    def __init__(self, book: Element, formulas: Formulas, cells: CellReader, texts: Texts) -> None:
        self._formulas, self._cells, self._texts = formulas, cells, texts
        self._sheets = book.findall(f"{MAIN}sheets/{MAIN}sheet")
        self._distinct_sheet = UniqueNames((sheet.get("name", "") for sheet in self._sheets), _LONGEST_SHEET)
        self._named: list[tuple[Element, str]] = []
        self._columns: list[tuple[Element, SheetCell | None]] = []
        self._new_columns: dict[Element, str] = {}

    def sheet(self, sheet: Element, place: str, *, is_shown: bool) -> None:
        old = sheet.get("name", "")

        def write(changes: Sequence[Change]) -> None:
            wanted = _NOT_IN_SHEET.sub("-", without_brackets(changed(old, changes)))
            sheet.set("name", new := self._distinct_sheet(wanted))
            self._formulas.sheets[old.casefold()] = new

        if not _AUTOMATIC.fullmatch(old):
            self._texts.add(Segment(old.replace("_", " "), f"{place}, name", is_shown=is_shown), write)

    def identifier(self, element: Element, attribute: str, place: str) -> None:
        """A range's or a table's name has no room for a replacement, so all of it goes."""
        name = element.get(attribute, "")
        self._named.append((element, attribute))
        if not _AUTOMATIC.fullmatch(name):
            segment = Segment(_BETWEEN_WORDS.sub(" ", unescaped(name)), place, is_shown=False)
            self._texts.add(segment, lambda _: self._formulas.names.setdefault(name.casefold(), ""))

    def table(self, table: Element, rows: Mapping[int, Mapping[int, SheetCell]], place: str) -> None:
        for attribute in ("name", "displayName"):
            self.identifier(table, attribute, place)
        row, first = first_cell(table.get("ref", ""))
        headers = rows.get(row, {}) if table.get("headerRowCount") != "0" else {}
        for position, column in enumerate(table.iterfind(f"{MAIN}tableColumns/{MAIN}tableColumn"), first):
            name, header = unescaped(column.get("name")), headers.get(position)
            self._columns.append((column, header))
            if not header or header.text != name:
                self._texts.add(Segment(name, place, is_shown=False), partial(self._change_column, column, name))

    def finish(self) -> None:
        """Once all changes have been applied, and before the formulas are rewritten."""
        names = self._formulas.names
        distinct = UniqueNames(element.get(attribute, "").replace("_", " ") for element, attribute in self._named)
        for old in names:
            names[old] = distinct("Hidden name").replace(" ", "_")
        for element, attribute in self._named:
            if new := names.get(element.get(attribute, "").casefold()):
                element.set(attribute, new)
        self._rename_columns()

    def _change_column(self, column: Element, name: str, changes: Sequence[Change]) -> None:
        self._new_columns[column] = changed(name, changes)

    def _rename_columns(self) -> None:
        """A column's name must be its header's text."""
        renamed = self._formulas.columns
        olds = [unescaped(column.get("name")).casefold() for column, _ in self._columns]
        distinct = UniqueNames(olds)
        for old, (column, header) in zip(olds, self._columns, strict=True):
            wanted = self._cells.new_texts.get(header.element) if header else None
            if old not in renamed and (wanted := self._new_columns.get(column, wanted)) is not None:
                renamed[old] = distinct(without_brackets(wanted))
        for old, (column, header) in zip(olds, self._columns, strict=True):
            if old in renamed:
                column.set("name", escaped(renamed[old]))
                if header:
                    self._cells.set_text(header.element, renamed[old])
