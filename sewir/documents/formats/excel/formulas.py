"""Reads the strings and long numbers in formulas as text, and updates the names in formulas after a renaming."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from sewir.documents.formats.excel.strings import LONGEST_LABEL, escaped, unescaped
from sewir.documents.formats.office.collector import NOWHERE, SegmentCollector
from sewir.documents.formats.office.xml import Element
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Column, Segment

_NO_REFERENCE = "#REF!"
_NAME = r"[^\s\"'!#$%&()*+,/:;<=>@\[\]^{}-]++"
_TOKEN = re.compile(
    r'"(?P<string>(?:[^"]|"")*+)"?'
    r"|#[A-Z/0]++[!?]?"
    r"|'(?P<quoted>(?:[^']|'')*+)'?(?P<mark>!?)"
    rf"|(?P<sheet>(?:\[[0-9]++\])?+(?:{_NAME}(?::{_NAME})?)?)!"
    r"|\[(?P<column>(?:'.|[^\[\]'])*+)\]"
    r"|(?P<number>[0-9]++(?:\.[0-9]*+)?+(?:[Ee][-+]?[0-9]++)?+)"
    rf"|(?P<name>{_NAME})(?P<call>\(?)"
)
_OTHER_FILE = re.compile(r"(?!\[0\]).*[\[\\/]")
_PATH = re.compile(r"[A-Za-z]:\\|\\\\|file:", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"(?<![0-9])[0-9]{5,}+(?<!000)")  # a round one is a factor or a limit
_ROWS = re.compile(r"[0-9]:\$?[0-9]")
_CELL_RANGE = re.compile(r"(\$?[A-Z]{1,3}\$?[0-9]+:)(.+)")
_SHORTEST_CONSTANT = 3  # characters


class Formulas:
    """All formulas of a workbook."""

    def __init__(self, texts: SegmentCollector) -> None:
        self.sheets: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.columns: dict[str, str] = {}
        """The new names, under the old ones in lower case."""
        self._texts = texts
        self._added_constants: set[str] = set()
        self._constants: dict[str, str] = {}
        self._formulas: list[tuple[Callable[[], str], Callable[[str], object]]] = []

    def add_element(self, element: Element, place: str, *, is_list: bool = False) -> None:
        """Add the formula that is an element's text."""
        self.add(lambda: element.text or "", partial(setattr, element, "text"), place, is_list=is_list)

    def add_attribute(self, element: Element, name: str, place: str) -> None:
        """Add the formula that is an attribute's value."""
        self.add(lambda: element.get(name, ""), partial(element.set, name), place)

    def add(
        self, get_formula: Callable[[], str], set_formula: Callable[[str], object], place: str, *, is_list: bool = False
    ) -> None:
        """Add a formula, with a segment for each new constant. One that reads another file becomes `#REF!`.

        `is_list` says that its strings are the comma-separated choices of a validation.
        """
        formula = get_formula()
        if names_other_file(formula):
            set_formula(_NO_REFERENCE)
            return
        self._formulas.append((get_formula, set_formula))
        if '"' in formula or _LONG_NUMBER.search(formula):
            for constant in filter(None, map(_constant, _TOKEN.finditer(formula))):
                if constant not in self._added_constants:
                    self._added_constants.add(constant)
                    self._add_constant(constant, place, is_list=is_list)

    def rewrite(self) -> None:
        """Put the new constants and names into all formulas. Call it after all changes have been applied."""
        if self.sheets or self.names or self.columns or self._constants:
            for get_formula, set_formula in self._formulas:
                set_formula(_TOKEN.sub(self._rewritten, get_formula()))

    def _add_constant(self, constant: str, place: str, *, is_list: bool) -> None:
        if _PATH.match(constant):
            self._constants[constant] = NOWHERE
            return
        items, column = (constant.split(","), Column("")) if is_list else ([constant], None)

        def write(index: int, changes: Sequence[Change]) -> None:
            items[index] = changed(items[index], changes)
            self._constants[constant] = ",".join(items[:LONGEST_LABEL])

        for index, item in enumerate(items):
            self._texts.add(Segment(item, place, column=column, is_shown=False), partial(write, index))

    def _rewritten(self, token: re.Match[str]) -> str:
        if (constant := _constant(token)) in self._constants:
            return _string_literal(self._constants[constant])
        if sheets := _sheets(token):
            start = ""
            if token["sheet"] and (cells := _CELL_RANGE.fullmatch(sheets)):  # Sheet!A1:Sheet!B2
                start, sheets = cells.groups()
            renamed = ":".join(self.sheets.get(name.casefold(), name) for name in sheets.split(":"))
            return token[0] if renamed == sheets else f"{start}{_quoted(renamed)}!"
        if token["column"] and (new := self.columns.get(unescaped(re.sub("'(.)", r"\1", token["column"])).casefold())):
            return "[" + re.sub("([#'])", r"'\1", escaped(new)) + "]"
        if token["name"] and not token["call"]:
            return self.names.get(token["name"].casefold(), token[0])
        return token[0]


def names_other_file(formula: str) -> bool:
    """Tell whether a formula refers to another file."""
    tokens = _TOKEN.finditer(formula) if "!" in formula else ()
    return any(_OTHER_FILE.match(_sheets(token)) for token in tokens)


def without_hidden_constants(formula: str, hidden: str, value: str) -> str:
    """Return a formula whose result was hidden, without the constants from which it would compute that result again.

    One that refers to no cell becomes the new `value`.
    """
    references = (token["column"] or (token["name"] and not token["call"]) for token in _TOKEN.finditer(formula))
    if not _ROWS.search(formula) and not any(references):
        return _string_literal(value)

    def blank(token: re.Match[str]) -> str:
        constant = _constant(token).strip()
        return '""' if sum(map(str.isalnum, constant)) >= _SHORTEST_CONSTANT and constant in hidden else token[0]

    return _TOKEN.sub(blank, formula)


def only_constant(formula: str) -> str:
    """Return the string or long number that is all of a formula, or an empty string."""
    token = _TOKEN.fullmatch(formula)
    return _constant(token) if token else ""


def _string_literal(text: str) -> str:
    return '"' + escaped(text[:LONGEST_LABEL]).replace('"', '""') + '"'


def _quoted(sheet: str) -> str:
    return "'" + sheet.replace("'", "''") + "'"


def _sheets(token: re.Match[str]) -> str:
    """Return the sheet, or the range of sheets, that a token names."""
    return token["quoted"].replace("''", "'") if token["mark"] else token["sheet"] or ""


def _constant(token: re.Match[str]) -> str:
    """Return a token's string, or its number if that is long enough to identify somebody."""
    if token["string"]:
        return unescaped(token["string"].replace('""', '"'))
    before, after = token.string[token.start() - 1 : token.start()], token.string[token.end() : token.end() + 1]
    is_row = before in ("$", ":") or after == ":"
    return token["number"] if token["number"] and _LONG_NUMBER.fullmatch(token["number"]) and not is_row else ""
