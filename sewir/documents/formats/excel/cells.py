"""Reads the cells of a sheet as they are shown, and writes their changes.

A cell that changes gets an inline string, since a shared string may change differently in each of its cells.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from datetime import date, timedelta
from functools import cache, lru_cache, partial, reduce
from itertools import chain, compress, islice
from string import ascii_uppercase, digits
from typing import NamedTuple, cast

from lxml import etree

from sewir.documents.formats.excel.formulas import Formulas, names_other_file, only_constant, without_hidden_constants
from sewir.documents.formats.excel.plain_rows import PlainRow, PlainRows
from sewir.documents.formats.excel.strings import MAIN, change_rich_text, escaped, rich_text, unescaped
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.xml import Element, set_text
from sewir.errors import InputError
from sewir.structure.changes import Change, Changes, changed
from sewir.structure.layout import Column, Segment, Segments
from sewir.structure.tables import columns_of

_CELL, _FORMULA, _VALUE, _INLINE, _TEXT = (MAIN + tag for tag in ("c", "f", "v", "is", "t"))
_STRING_VALUES = etree.XPath("m:sheetData/m:row/m:c[@t='s']/m:v", namespaces={"m": MAIN[1:-1]})
_COLUMN = re.compile(r"\$?([A-Z]{1,3})\$?")
_FILE_NAME = re.compile(r'CELL\("FILENAME"', re.IGNORECASE)
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
_TRUE = ("1", "true")
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_NO_TEXT = re.compile(r"[01]|true|false|#[A-Z_/0]+[!?]?", re.IGNORECASE)
_BUILT_IN_DATES = {str(number) for number in (*range(14, 18), 22, *range(27, 32), 36, *range(50, 59))}
_LAST_DAY = 2_900_000
_LONGEST_FORMAT = 255
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]\[]*\]')
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[[^\]\[]*\]|[_*].|([0#?])|(.)')
_DIGITS_AND_MARKS = re.compile(r"[0-9+() /-]*")


class NumberFormats:
    """The number formats that matter to detection: dates, and digit patterns that give a phone number its zero."""

    def __init__(self, styles: Element | None, *, is_from_1904: bool) -> None:
        self._epoch = date(1904, 1, 1) if is_from_1904 else date(1899, 12, 30)
        self._formatters: dict[str, Callable[[str], str]] = {}
        if styles is not None:
            codes = {
                entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind(f"{MAIN}numFmts/*")
            }
            for index, style in enumerate(styles.iterfind(f"{MAIN}cellXfs/{MAIN}xf")):
                number = style.get("numFmtId")
                code = codes.get(number, "d" if number in _BUILT_IN_DATES else "")[:_LONGEST_FORMAT]
                if re.search("[dy]", _LITERAL.sub("", code), re.IGNORECASE):
                    self._formatters[str(index)] = self._date
                elif code:
                    self._formatters[str(index)] = partial(_apply_digit_format, code)

    def shown(self, value: str, style: str | None) -> str:
        """Return a stored number as a cell of some style shows it."""
        text = plain_number(value)
        return self._formatters[style](text) if style in self._formatters else text

    def _date(self, text: str) -> str:
        days = text.partition(".")[0]
        is_day = days.isascii() and days.isdigit() and len(days) < 8 and 0 < int(days) < _LAST_DAY
        return (self._epoch + timedelta(int(days))).isoformat() if is_day else text


def plain_number(value: str) -> str:
    """Return a stored number in plain digits: 1.000706127371E+12 in full, and 0.30000000000000004 as 0.3."""
    if value.isdigit():
        return value
    try:
        number = float(value)
    except ValueError:
        return value
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e21 else f"{number:.15g}"


def _apply_digit_format(code: str, number: str) -> str:
    """Return a whole number under a format such as 0000000000 or "+251 "000-000-000."""
    sections = code.split(";")
    section = sections[-1] if code.startswith("[<") else sections[0]  # the first is then for short numbers
    if not number.isdigit():
        return number
    shown, rest, first = [], number, 0
    for quoted, single, place, other in reversed(_PIECE.findall(section)):
        if place:
            shown.append(rest[-1:] or "0" * (place == "0"))
            rest, first = rest[:-1], len(shown)
        else:
            shown.append(quoted or single or other)
    shown.insert(first, rest)
    text = "".join(reversed(shown)).strip()
    return text if first and _DIGITS_AND_MARKS.fullmatch(text) else number


class SheetCell(NamedTuple):
    """A cell that holds something, with the text that it shows."""

    element: Element
    text: str


class SheetRow(NamedTuple):
    """The cells of a row that hold something, by their column's number from 1."""

    number: int
    is_hidden: bool
    texts: dict[int, str]
    elements: Sequence[Element] = ()
    plain: PlainRow | None = None
    indexes: Sequence[int] = ()
    """A plain row has no elements. These are the indexes of its cells that hold something."""

    def cells(self) -> list[SheetCell]:
        """Return the cells with their elements, which for a plain row are copies."""
        elements = map(list(self.plain.element()).__getitem__, self.indexes) if self.plain else self.elements
        return list(map(SheetCell, elements, self.texts.values()))

    def cell(self, column: int) -> SheetCell | None:
        """Return the cell in a column, if it holds something."""
        if column not in self.texts:
            return None
        return SheetCell(self.elements[list(self.texts).index(column)], self.texts[column])


_RowCells = tuple[PlainRow | None, Sequence[int], Sequence[Element]]


class CellReader:
    """The reader and writer of all sheets' cells. `shared` is the table of shared strings, if the workbook has one."""

    def __init__(
        self,
        shared: Element | None,
        formats: NumberFormats,
        formulas: Formulas,
        texts: SegmentCollector,
        file_name: str,
    ) -> None:
        self._shared, self._formats, self._formulas, self._texts = shared, formats, formulas, texts
        self._file_name = file_name
        self._strings = [] if shared is None else shared.findall(f"{MAIN}si")
        self._string_texts = list(map(rich_text, self._strings))
        self._formatted_texts = {
            text for text, string in zip(self._string_texts, self._strings, strict=True) if not _is_unformatted(string)
        }
        self._sheets: dict[Element, PlainRows] = {}
        self._frozen_groups: set[str | None] = set()
        self.new_texts: dict[Element, str] = {}
        """The text of each cell that has changed."""

    def read(self, sheet: Element, plain_rows: PlainRows, place: str, *, is_shown: bool) -> list[SheetRow]:
        """Add a segment for each cell of a sheet, and return its rows. An empty row stands for each gap in them."""
        self._sheets[sheet] = plain_rows
        self._frozen_groups = set()
        etree.strip_attributes(sheet, "vm")  # a picture or a linked record, whose part is dropped
        for data in sheet.iter(f"{MAIN}sheetData"):
            for stray in [child for child in data if child.tag != f"{MAIN}row" or data.getparent() is not sheet]:
                data.remove(stray)
        rows = list(self._read_rows(sheet, plain_rows, place))
        hidden = set(_hidden_columns(sheet))
        widths = _merged_widths(sheet, {row.number: index for index, row in enumerate(rows)})

        def template(is_row_shown: bool, position: int, column: Column | None) -> Segment:
            cell = f"{place}, cell {_column_letters(position)}{{}}"
            return Segment("", cell, column=column, is_shown=is_row_shown and position not in hidden)

        segments, templates = Segments(), {shown: cache(partial(template, shown)) for shown in (True, False)}
        for row, columns in zip(rows, columns_of([row.texts for row in rows], widths), strict=True):
            own = map(templates[is_shown and not row.is_hidden], row.texts, map(columns.get, row.texts))
            segments.add_cells(row.texts.values(), own, row.number)
        holders = [(row.plain, row.indexes, row.elements) for row in rows]
        self._texts.add_group(segments, partial(self._write_all, holders, segments.texts))
        return rows

    def set_text(self, cell: Element, text: str) -> None:
        """Replace the content of a cell that has no formula."""
        set_text(etree.SubElement(_make_inline(cell), _TEXT), escaped(text[:_LONGEST_TEXT]))

    def drop_unused_strings(self) -> dict[int, str]:
        """Remove the shared strings that no cell has any more. Return the new number of each that is left."""
        if self._shared is None:
            return {}
        found = (cast("list[Element]", _STRING_VALUES(sheet)) for sheet in self._sheets)
        values = [value for value in chain.from_iterable(found) if value.text]
        used = [int(value.text or "") for value in values]
        used += chain.from_iterable(rows.shared_strings() for rows in self._sheets.values())
        numbers = {old: str(new) for new, old in enumerate(sorted(set(used)))}
        for value, old in zip(values, used, strict=False):
            value.text = numbers[old]
        self._shared.clear()
        self._shared.extend(self._strings[old] for old in numbers)
        self._shared.attrib.update({"count": str(len(used)), "uniqueCount": str(len(numbers))})
        return numbers

    def _read_rows(self, sheet: Element, plain_rows: PlainRows, place: str) -> Iterator[SheetRow]:
        number, shown = 0, cache(self._shown_value)  # equal cells share one string
        for element in sheet.iterfind(f"{MAIN}sheetData/{MAIN}row"):
            rows = [_read_plain_row(row, shown) for row in plain_rows.read(element)]
            for row in rows or [self._read_row(element, _integer(element.get("r"), number + 1), place)]:
                if row.number != number + 1:
                    yield SheetRow(row.number, True, {})
                yield row
                number = row.number

    def _read_row(self, element: Element, number: int, place: str) -> SheetRow:
        elements, texts, position = [], dict[int, str](), 0
        for cell in _only_children(element, _CELL):
            position = _column_number(cell.get("r", "").rstrip(digits)) or position + 1
            if position in texts:
                element.remove(cell)
            elif len(cell) and (text := self._read_cell(cell, place)).strip():
                elements.append(cell)
                texts[position] = text
        return SheetRow(number, element.get("hidden") in _TRUE, texts, elements)

    def _read_cell(self, cell: Element, place: str) -> str:
        """Return the text that a cell shows, and remove all of the cell but its value and its formula."""
        kind = cell.get("t")
        wanted, holder = _INLINE if kind == "inlineStr" else _VALUE, cell[0]
        if len(cell) > 1 or holder.tag != wanted:
            formula, found = (next(cell.iterchildren(tag), None) for tag in (_FORMULA, wanted))
            cell[:] = [child for child in cell if child is formula or child is found]
            if formula is not None:
                if found is not None and found.text and kind == "str" and _FILE_NAME.search(formula.text or ""):
                    found.text = ""
                self._read_formula(cell, formula, place)
                if kind != "inlineStr" and (found is None or not found.text):
                    return only_constant(formula.text or "")
            if found is None:
                return ""
            holder = found
        return rich_text(holder) if kind == "inlineStr" else self._shown_value(holder.text or "", kind, cell.get("s"))

    def _shown_value(self, value: str, kind: str | None, style: str | None) -> str:
        if kind == "s" and value:
            if not 0 <= (index := _integer(value.strip(), -1)) < len(self._strings):
                raise InputError(
                    f"{self._file_name} is damaged (a cell's text is missing): repair it and save it again"
                )
            return self._string_texts[index]
        if kind in ("b", "e") and _NO_TEXT.fullmatch(value):
            return ""
        if kind == "d":
            return value.removesuffix("T00:00:00")
        return unescaped(value) if kind in ("str", "inlineStr") else self._formats.shown(value, style)

    def _read_formula(self, cell: Element, formula: Element, place: str) -> None:
        """Read a formula. One that reads another file gives way to its last value, as do the cells that share it."""
        group = formula.get("si") if formula.get("t") == "shared" else None
        if names_other_file(formula.text or "") or (group and group in self._frozen_groups):
            self._frozen_groups.add(group)
            cell.remove(formula)
            cell.attrib.pop("cm", "")
        elif formula.text:
            self._formulas.add_element(formula, f"{place}, formula")

    def _write_all(self, rows: Sequence[_RowCells], texts: Sequence[str], changes: Changes) -> None:
        cells = zip(texts, changes, strict=True)
        for plain, indexes, elements in rows:
            own = list(islice(cells, len(indexes or elements)))
            are_changed = [cell[1] for cell in own]
            if plain and any(are_changed):
                self._write_plain_row(plain, dict(compress(zip(indexes, own, strict=True), are_changed)))
            for element, cell in compress(zip(elements, own, strict=False), are_changed):
                self._write_cell(element, *cell)

    def _write_plain_row(self, row: PlainRow, cells: Mapping[int, tuple[str, Sequence[Change]]]) -> None:
        new: dict[int, str | Element] = {}
        for index, (old, changes) in cells.items():
            if old in self._formatted_texts:
                new[index] = element = row.element()[index]
                self._write_cell(element, old, changes)
            else:
                new[index] = changed(old, changes)[:_LONGEST_TEXT]
        row.replace(new)

    def _write_cell(self, cell: Element, old: str, changes: Sequence[Change]) -> None:
        self.new_texts[cell] = text = changed(old, changes)
        children = {child.tag: child for child in cell}
        if (formula := children.get(_FORMULA)) is not None:
            if formula.text:
                hidden = "\n".join(old[change.start : change.end] for change in changes)
                formula.text = without_hidden_constants(formula.text, hidden, text)
            cell[:] = [formula]
            cell.set("t", "str")
            etree.SubElement(cell, _VALUE).text = escaped(text)
            return
        index = children[_VALUE].text if _VALUE in children and cell.get("t") == "s" else None
        holder = self._strings[int(index)] if index else children.get(_INLINE)
        if holder is None or _is_unformatted(holder):
            self.set_text(cell, text)
        else:  # each run keeps its formatting
            runs = list(map(deepcopy, holder))
            inline = _make_inline(cell)
            inline.extend(runs)
            change_rich_text(inline, changes)


def first_cell(area: str) -> tuple[int, int]:
    """Return the row and the column at which an area such as B2:D9 begins, or zeros if it is no area."""
    reference = _REFERENCE.match(area)
    return (int(reference[2]), _column_number(reference[1])) if reference else (0, 0)


def _read_plain_row(row: PlainRow, shown: Callable[[str, str, str], str]) -> SheetRow:
    indexes, texts, repeated = [], dict[int, str](), dict[int, None]()
    for index, (letters, style, kind, value) in enumerate(row.cells()):
        if (position := _column_number(letters)) in texts:
            repeated[index] = None
        elif value and (text := shown(value, kind, style)).strip():
            indexes.append(index - len(repeated))
            texts[position] = text
    if repeated:
        row.replace(repeated)
    return SheetRow(row.number, row.is_hidden, texts, (), row, indexes)


def _is_unformatted(string: Element) -> bool:
    return len(string) == 1 and not len(string[0])


def _only_children(parent: Element, tag: str) -> list[Element]:
    """Return an element's children with one tag, and remove the others."""
    children = list(parent.iterchildren(tag))
    if len(children) < len(parent):
        parent[:] = children
    return children


def _make_inline(cell: Element) -> Element:
    """Empty a cell, and return the element that takes its inline string."""
    del cell[:]
    cell.set("t", "inlineStr")
    return etree.SubElement(cell, _INLINE)


@lru_cache(maxsize=_MOST_COLUMNS)
def _column_number(letters: str) -> int:
    """Return the number of a column from its letters, or 0 if they name none."""
    if (column := ascii_uppercase.find(letters)) >= 0 and len(letters) == 1:
        return column + 1
    match = _COLUMN.fullmatch(letters)
    return reduce(lambda number, letter: 26 * number + _column_number(letter), match[1], 0) if match else 0


def _column_letters(number: int) -> str:
    if number <= len(ascii_uppercase):
        return ascii_uppercase[number - 1]
    return _column_letters((number - 1) // 26) + ascii_uppercase[(number - 1) % 26]


def _merged_widths(sheet: Element, row_indexes: Mapping[int, int]) -> dict[tuple[int, int], int]:
    """Return the width of each merged cell, by its row's index and its column."""
    widths = {}
    for merged in sheet.iterfind(f"{MAIN}mergeCells/*"):
        (row, first), (_, last) = map(first_cell, merged.get("ref", "").partition(":")[::2])
        widths[row_indexes.get(row, -1), first] = max(last - first + 1, 1)
    return widths


def _hidden_columns(sheet: Element) -> Iterator[int]:
    last = 0
    for column in sheet.iterfind(f"{MAIN}cols/{MAIN}col"):
        if column.get("hidden") in _TRUE:
            first, end = max(_integer(column.get("min"), 0), last + 1), _integer(column.get("max"), 0)
            last = max(last, min(end, _MOST_COLUMNS))
            yield from range(first, last + 1)


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else default
