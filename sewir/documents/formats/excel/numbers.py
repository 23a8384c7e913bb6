"""A number as its cell shows it, where that matters: a date, or a phone number that gets its zero from the format."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from sewir.documents.formats.excel.strings import MAIN
from sewir.documents.formats.office.xml import Element

_BUILT_IN_DATES = {str(number) for number in (*range(14, 18), 22, *range(27, 32), 36, *range(50, 59))}
_LAST_DAY = 2_900_000
_LONGEST_FORMAT = 255
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]\[]*\]')
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[[^\]\[]*\]|[_*].|([0#?])|(.)')
_DIGITS_AND_MARKS = re.compile(r"[0-9+() /-]*")


class Numbers:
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
