"""Reads and writes Excel workbooks. They are edited as XML, so that formats, formulas, charts and pivots survive.

`pruning` removes what is not read. `cells`, `labels`, `names` and `pivots` each read one kind of text, and `formulas`
keeps the formulas in step with all of them. `plain_rows` holds the bulk of a large sheet as text.
"""

from functools import partial
from typing import BinaryIO

from sewir.documents.formats.excel import pruning
from sewir.documents.formats.excel.cells import CellReader, NumberFormats, first_cell
from sewir.documents.formats.excel.formulas import Formulas
from sewir.documents.formats.excel.labels import LabelReader, clear_persons, read_comments
from sewir.documents.formats.excel.names import WorkbookNames
from sewir.documents.formats.excel.pivots import PivotCache
from sewir.documents.formats.excel.plain_rows import PlainRows
from sewir.documents.formats.excel.strings import MAIN, LegacyFontCheck
from sewir.documents.formats.office.file import OfficeFile
from sewir.documents.formats.office.package import Part, Relationship
from sewir.documents.formats.office.xml import RELATIONSHIP, Element
from sewir.documents.formats.source import ReadOptions
from sewir.errors import InputError
from sewir.structure.changes import Changes

_SHEETS = {"worksheet", "chartsheet"}
_LABELLED = {"styles", "table", "pivottable", "pivotcachedefinition", "ctrlprop", "sheetmetadata"}
_DRAWINGS = {"drawing", "vmldrawing", "chart", "chartex", "chartusershapes"}
_OTHERS = {"sharedstrings", "comments", "threadedcomment", "person", "pivotcacherecords"}


def read(stream: BinaryIO, options: ReadOptions) -> "Workbook":
    """Read a workbook."""
    return Workbook(stream, options)


class Workbook(OfficeFile):
    """A workbook as a source of segments."""

    def __init__(self, stream: BinaryIO, options: ReadOptions) -> None:
        super().__init__(stream, options)
        package, texts, book = self.package, self.texts, self.package.main.root
        if book.tag != f"{MAIN}workbook":
            raise InputError(f"{options.name} is no Excel workbook, whatever its name says: give it its own suffix")
        self._plain_rows: dict[Part, PlainRows] = {}
        self._sheets = {sheet: self._part_of(sheet) for sheet in book.iterfind(f"{MAIN}sheets/{MAIN}sheet")}
        self._caches = self._own_caches()
        pruning.prune(package, texts)
        self._drop_unread_parts()

        styles, strings = self._root_of("styles"), self._root_of("sharedstrings")
        is_from_1904 = any(setting.get("date1904") in ("1", "true") for setting in book.iterfind(f"{MAIN}workbookPr"))
        self._formulas = Formulas(texts)
        self._cells = CellReader(
            strings, NumberFormats(styles, is_from_1904=is_from_1904), self._formulas, texts, options.name
        )
        self._names = WorkbookNames(book, self._formulas, self._cells, texts)
        self._labels = LabelReader(self._formulas, texts)
        self._fonts = LegacyFontCheck(styles)
        for number, (sheet, part) in enumerate(self._sheets.items(), 1):
            self._read_sheet(sheet, part, f"sheet {number}")
        for part in package.parts("sharedstrings", "worksheet", "comments"):
            self._fonts.add_runs(part.root)
        self._fonts.check(options.name)
        if styles is not None:
            pruning.read_styles(styles, texts)
        self._read_other_parts(book)
        self.read_shared()

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the workbook with its segments changed."""
        self.texts.apply(changes)
        self._names.finish()
        self._formulas.rewrite()
        for cache in self._caches:
            cache.finish(self._formulas)
        numbers = self._cells.drop_unused_strings()
        for part in (self.package.main, *self._sheets.values()):
            pruning.drop_empty_lists(part.root)
        for rows in self._plain_rows.values():
            rows.put_back(numbers)
        self.package.write(stream)

    def _part_of(self, sheet: Element) -> Part:
        part, name = self.package.main.target(sheet.get(f"{RELATIONSHIP}id")), self.options.name
        if part and part.kind not in _SHEETS:
            raise InputError(f"{name} has a macro or dialog sheet, which can't be read: delete that sheet")
        if part and part not in self._plain_rows:
            tables = (table.root for table in part.related("table") if table.kind == "table")
            headers = {first_cell(table.get("ref", ""))[0] for table in tables}
            self._plain_rows[part] = PlainRows(part, headers)
        if not part or part.root.tag != MAIN + part.kind:
            raise InputError(f"{name} is damaged (a sheet is missing): repair it and save it again")
        return part

    def _own_caches(self) -> list[PivotCache]:
        """Return the pivot caches whose source is in this workbook, and drop the others."""
        caches = [PivotCache(part, self.package, self.texts) for part in self.package.parts("pivotcachedefinition")]
        for cache in caches:
            if not cache.is_of_this_file:
                cache.drop()
        return [cache for cache in caches if cache.is_of_this_file]

    def _drop_unread_parts(self) -> None:
        """Drop each part that is not where it belongs: a sheet that the workbook does not list would go unread."""
        package, sheets = self.package, set(self._sheets.values())
        if not sheets or len(sheets) < len(self._sheets):
            raise InputError(f"{self.options.name} is damaged (a sheet is missing): repair it and save it again")
        self.keep_only(_SHEETS | _LABELLED | _DRAWINGS | _OTHERS)
        read = {part for sheet in sheets for part in sheet.related("comments", "threadedcomment", "table")} | sheets
        read.update(part for cache in self._caches for part in cache.part.related("pivotcacherecords"))
        read.update(*(package.main.related(kind)[:1] for kind in ("styles", "sharedstrings")))
        placed = (*_SHEETS, "comments", "threadedcomment", "table", "pivotcacherecords", "styles", "sharedstrings")
        package.drop(*(part for part in package.parts(*placed) if part not in read))

    def _root_of(self, kind: str) -> Element | None:
        return next((part.root for part in self.package.main.related(kind)), None)

    def _read_sheet(self, sheet: Element, part: Part, place: str) -> None:
        is_shown = sheet.get("state", "visible") == "visible"
        self._names.add_sheet(sheet, place, is_shown=is_shown)
        rows = self._cells.read(part.root, self._plain_rows[part], place, is_shown=is_shown)
        self._fonts.add_cells(cell for row in rows for cell in row.cells())
        by_number = {row.number: row for row in rows}
        for table in part.related("table"):
            self._names.add_table(table.root, by_number, f"{place}, table")
        read_comments(part, self.texts, place)
        self._labels.read(part.root, place)

    def _read_other_parts(self, book: Element) -> None:
        for name in book.iter(f"{MAIN}definedName"):
            self._names.add_identifier(name, "name", "defined name")
        self._labels.read(book, "workbook")
        for cache in self._caches:
            cache.read()
        for part in self.package.parts():
            if part.kind in _LABELLED:
                self._labels.read(part.root, "pivot table" if "pivot" in part.kind else "workbook")
            elif part.kind in _DRAWINGS:
                self._labels.read_drawing(part.root, "drawing")
            elif part.kind == "person":
                clear_persons(part, self.texts)
            for link in part.relationships.values():
                if not link.part and link.address.startswith("#"):
                    self._formulas.add(
                        partial(str, link.address[1:]), partial(self._update_link, link, link.address), "link"
                    )

    def _update_link(self, link: Relationship, old: str, formula: str) -> None:
        if f"#{formula}" != old:
            link.address = f"#{formula}"
