"""The cells of all sheets. One that changes gets its text inline, since a shared string may change in many ways."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from lxml import etree

from sewir.documents.formats.excel.formulas import Formulas, giving, names_other_file, only_constant
from sewir.documents.formats.excel.strings import MAIN, change_rich_text, escaped, rich_text, unescaped
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import Element, set_text
from sewir.errors import InputError
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Segment
from sewir.structure.tables import columns_of

_FORMULA, _VALUE, _INLINE = f"{MAIN}f", f"{MAIN}v", f"{MAIN}is"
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
    def __init__(self, styles: Element | None, *, is_from_1904: bool) -> None:
        self._epoch = date(1904, 1, 1) if is_from_1904 else date(1899, 12, 30)
        self._shows: dict[str, Callable[[str], str]] = {}
        if styles is not None:
            codes = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind(f"{MAIN}numFmts/*")}
            for index, style in enumerate(styles.iterfind(f"{MAIN}cellXfs/{MAIN}xf")):
                number = style.get("numFmtId")
                code = codes.get(number, "d" if number in _BUILT_IN_DATES else "")[:_LONGEST_FORMAT]
                if re.search("[dy]", _LITERAL.sub("", code), re.IGNORECASE):
                    self._shows[str(index)] = self._date
                elif code:
                    self._shows[str(index)] = partial(_filled, code)

    def shown(self, value: str, style: str | None) -> str:
        text = plain(value)
        return self._shows[style](text) if style in self._shows else text

    def _date(self, text: str) -> str:
        days = text.partition(".")[0]
        is_day = days.isascii() and days.isdigit() and len(days) < 8 and 0 < int(days) < _LAST_DAY
        return (self._epoch + timedelta(int(days))).isoformat() if is_day else text


def plain(value: str) -> str:
    """1.000706127371E+12 in full, and 0.30000000000000004 as 0.3."""
    if value.isdigit():
        return value
    try:
        number = float(value)
    except ValueError:
        return value
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e21 else f"{number:.15g}"


def _filled(code: str, digits: str) -> str:
    """Under a format such as 0000000000 or "+251 "000-000-000."""
    sections = code.split(";")
    section = sections[-1] if code.startswith("[<") else sections[0]  # the first is then for short numbers
    if not digits.isdigit():
        return digits
    shown, rest, first = [], digits, 0
    for quoted, single, place, other in reversed(_PIECE.findall(section)):
        if place:
            shown.append(rest[-1:] or "0" * (place == "0"))
            rest, first = rest[:-1], len(shown)
        else:
            shown.append(quoted or single or other)
    shown.insert(first, rest)
    text = "".join(reversed(shown)).strip()
    return text if first and _DIGITS_AND_MARKS.fullmatch(text) else digits


class SheetCell(NamedTuple):
    element: Element
    text: str


class CellReader:
    def __init__(
        self, shared: Element | None, numbers: NumberFormats, formulas: Formulas, texts: Texts, name: str
    ) -> None:
        self._shared, self._numbers, self._formulas, self._texts, self._name = shared, numbers, formulas, texts, name
        self._strings = [] if shared is None else shared.findall(f"{MAIN}si")
        self._string_texts = list(map(rich_text, self._strings))
        self._users: dict[Element, int] = {}
        self._frozen: set[str | None] = set()
        self.new_texts: dict[Element, str] = {}

    def read(self, sheet: Element, place: str, *, is_shown: bool) -> dict[int, dict[int, SheetCell]]:
        """The cells that hold something, by row and column from 1."""
        self._frozen = set()
        rows: dict[int, dict[int, SheetCell]] = {}
        lines: list[tuple[int, bool, dict[int, SheetCell]]] = []
        number = 0
        for data in sheet.iter(f"{MAIN}sheetData"):
            for stray in [one for one in data if one.tag != f"{MAIN}row" or data.getparent() is not sheet]:
                data.remove(stray)
        for row in sheet.iterfind(f"{MAIN}sheetData/{MAIN}row"):
            above, number = number, _integer(row.get("r"), number + 1)
            if number != above + 1:
                lines.append((number, False, {}))
            rows[number] = self._row(row, place)
            lines.append((number, is_shown and row.get("hidden") not in _TRUE, rows[number]))
        hidden = set(_hidden_columns(sheet))
        texts = [{position: cell.text for position, cell in cells.items()} for _, _, cells in lines]
        grid = columns_of(texts, _merged_widths(sheet, {line[0]: index for index, line in enumerate(lines)}))
        for (number, is_open, cells), columns in zip(lines, grid, strict=True):
            for position, cell in cells.items():
                where, shows = f"{place}, cell {_letters(position)}{number}", is_open and position not in hidden
                self._texts.add(
                    Segment(cell.text, where, None, columns.get(position), shows), partial(self._write, cell)
                )
        return rows

    def set_text(self, cell: Element, text: str) -> None:
        """For a cell with no formula."""
        set_text(etree.SubElement(self._emptied(cell), f"{MAIN}t"), escaped(text[:_LONGEST_TEXT]))

    def drop_unused_strings(self) -> None:
        """Those of the cells that changed, and those that an editor left behind."""
        if self._shared is None:
            return
        numbers = {old: new for new, old in enumerate(sorted(set(self._users.values())))}
        for cell, old in self._users.items():
            cell.findall(_VALUE)[0].text = str(numbers[old])
        self._shared.clear()
        self._shared.extend(self._strings[old] for old in numbers)
        self._shared.attrib.update({"count": str(len(self._users)), "uniqueCount": str(len(numbers))})

    def _row(self, row: Element, place: str) -> dict[int, SheetCell]:
        cells, position = {}, 0
        for element in list(row):
            reference = _REFERENCE.fullmatch(element.get("r", ""))
            position = position_of(reference)[1] if reference else position + 1
            if element.tag != f"{MAIN}c" or position in cells:
                row.remove(element)
            elif len(element) and (text := self._text(element, place)).strip():
                cells[position] = SheetCell(element, text)
        return cells

    def _text(self, cell: Element, place: str) -> str:
        kind, children = cell.get("t"), dict[str, Element]()
        cell.attrib.pop("vm", "")  # a picture or a linked record, whose part is dropped
        for child in list(cell):
            if child.tag in children or child.tag not in (_FORMULA, _INLINE if kind == "inlineStr" else _VALUE):
                cell.remove(child)
            children.setdefault(child.tag, child)
        value = children[_VALUE].text or "" if _VALUE in children else ""
        if (formula := children.get(_FORMULA)) is not None:
            if 'CELL("FILENAME"' in (formula.text or "").upper() and kind == "str" and value:
                value = children[_VALUE].text = ""
            self._read_formula(cell, formula, place)
            if not value and kind != "inlineStr":
                return only_constant(formula.text or "")
        if kind == "inlineStr":
            return rich_text(children[_INLINE]) if _INLINE in children else ""
        if kind == "s" and value:
            if not 0 <= (index := _integer(value.strip(), -1)) < len(self._strings):
                raise InputError(f"{self._name} is damaged (a cell's text is missing): repair it and save it again")
            self._users[cell] = index
            return self._string_texts[index]
        if kind in ("b", "e") and _NO_TEXT.fullmatch(value):
            return ""
        if kind == "d":
            return value.removesuffix("T00:00:00")
        return unescaped(value) if kind == "str" else self._numbers.shown(value, cell.get("s"))

    def _read_formula(self, cell: Element, formula: Element, place: str) -> None:
        """One that reads another file gives way to its last value, as do the cells that share it."""
        group = formula.get("si") if formula.get("t") == "shared" else None
        if names_other_file(formula.text or "") or (group and group in self._frozen):
            self._frozen.add(group)
            cell.remove(formula)
            cell.attrib.pop("cm", "")
        elif formula.text:
            self._formulas.element(formula, f"{place}, formula")

    def _write(self, cell: SheetCell, changes: Sequence[Change]) -> None:
        element = cell.element
        self.new_texts[element] = text = changed(cell.text, changes)
        holder = self._strings[self._users[element]] if element in self._users else element.find(_INLINE)
        if (formula := element.find(_FORMULA)) is not None:
            if formula.text:
                formula.text = giving(formula.text, "\n".join(cell.text[one.start : one.end] for one in changes), text)
            self._users.pop(element, None)
            element[:] = [formula]
            element.set("t", "str")
            etree.SubElement(element, _VALUE).text = escaped(text)
        elif holder is None:
            self.set_text(element, text)
        else:
            runs = list(map(deepcopy, holder))
            inline = self._emptied(element)
            inline.extend(runs)
            change_rich_text(inline, changes)

    def _emptied(self, cell: Element) -> Element:
        self._users.pop(cell, None)
        del cell[:]
        cell.set("t", "inlineStr")
        return etree.SubElement(cell, _INLINE)


def position_of(reference: re.Match[str]) -> tuple[int, int]:
    column = 0
    for letter in reference[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(reference[2]), column


def first_cell(area: str) -> tuple[int, int]:
    return position_of(reference) if (reference := _REFERENCE.match(area)) else (0, 0)


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _merged_widths(sheet: Element, lines: Mapping[int, int]) -> dict[tuple[int, int], int]:
    widths = {}
    for merged in sheet.iterfind(f"{MAIN}mergeCells/*"):
        (row, first), (_, last) = map(first_cell, merged.get("ref", "").partition(":")[::2])
        widths[lines.get(row, -1), first] = max(last - first + 1, 1)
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
