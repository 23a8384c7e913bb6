"""Dates in the Ethiopian and Gregorian calendars, and the terms that they give."""

import datetime
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.packs.schema import CalendarName
from sewir.text.spans import Span

GREGORIAN: CalendarName = "gregorian"
ETHIOPIAN: CalendarName = "ethiopian"

_ETHIOPIAN_EPOCH = 2796  # 1 Meskerem of the year 1, as `date.toordinal` counts
_LAST_SHORT_YEAR = 29  # as in Excel, 29 is 2029 and 30 is 1930
_NUMERALS = dict(zip("፩፪፫፬፭፮፯፰፱፲፳፴፵፶፷፸፹፺", [*range(1, 10), *range(10, 100, 10)], strict=True))
_MULTIPLIERS = {"፻": 100, "ሺ": 1000}
_FIELDS = ("day", "month", "name", "year", "era", "other")
_DAY = r"(?P<day>[0-3]?[0-9](?![0-9])|[፩-፴]{1,2}(?![፩-፻ሺ]))"
_YEAR = r"(?P<year>(?:1[0-9]|20)[0-9]{2}(?![0-9])|[፩-፳]{1,2}(?:፻|ሺ ?)[፩-፺]{0,2})"
_ANY_YEAR = rf"(?:{_YEAR}|(?P<year>[0-9]{{2}})(?![0-9]))"


class Date(NamedTuple):
    """0 stands for a part that is not given."""

    year: int
    month: int
    day: int

    def year_keys(self) -> list[str]:
        """A year is the same term as its number."""
        return [str(self.year)] if self.year else []

    def finer_keys(self) -> list[str]:
        year, month, day = self
        parts = dict.fromkeys([(year, month, day), (year, month, 0), (0, month, day)])
        return [f"date:{y}-{m}-{d}" for y, m, d in parts if m and (y or d)]

    def swapped(self) -> "Date":
        return Date(self.year, self.day, self.month)

    def is_possible(self) -> bool:
        return self.month <= 13 and self.day <= 31


class WrittenDate(NamedTuple):
    date: Date
    calendar: CalendarName | None
    """If the name of its month or an era tells."""
    may_be_swapped: bool
    """Whether it is all numbers with the year last. It is then read day first."""
    span: Span
    year_span: Span
    rest_span: Span
    """Of its day and month. In a date that is all numbers, both spans are the whole of it."""
    other_day: int
    """The 17 of 17-19 March, or 0."""
    fields: dict[str, Span]
    """Of its `day`, `month` or month's `name`, `year`, `era` and `other` day, where it has them."""


class DateFinder:
    def __init__(self, packs: Iterable[Pack]) -> None:
        self._months: dict[str, tuple[int, CalendarName]] = {}
        self._eras: dict[str, CalendarName] = {}
        fillers: set[str] = set()
        links: set[str] = set()
        prefixes: set[str] = set()
        for pack in packs:
            words, fold = pack.term_words, pack.lexicon.fold
            fillers |= fold(words.date_fillers)
            links |= fold(words.day_links)
            prefixes |= pack.lexicon.bare_prefixes
            self._months |= {name: (number, words.calendar) for name, number in pack.lexicon.months.items()}
            for name, calendar in words.calendars.items():
                self._months |= {
                    m: (n, name) for n, spellings in enumerate(calendar.months, 1) for m in fold(spellings)
                }
                self._eras |= dict.fromkeys((era.rstrip(".") for era in fold(calendar.eras)), name)
        month = rf"(?P<name>{_any_of(self._months)})(?<=(?<!\p{{L}})(?:{_any_of(prefixes)})?(?P=name))(?!\p{{Latin}})"
        gap = rf"(?:\s++|[,፣./*_>-]|{_any_of(fillers)}){{0,8}}"
        filler, other = rf"(?:(?:{_any_of(fillers)})(?!\p{{L}}))?", r"(?P<other>[0-3]?[0-9](?![0-9]))"
        link = rf"{filler}\s*+(?:\p{{Pd}}|{_any_of(links)})\s*+"
        day_first = rf"(?P<rest>(?:{other}{link})?{_DAY}{gap}{month})"
        month_first = rf"(?P<rest>{month}{gap}{_DAY}(?:{link}{other}(?!{gap}{month}))?{filler})"
        era = rf"(?<!\p{{Latin}})(?P<era>{_any_of(self._eras)})(?!\p{{Latin}})"
        self._era = regex.compile(era)
        shapes = (
            rf"(?P<whole>{_YEAR}[-/.](?P<month>[01]?[0-9])[-/.]{_DAY})",
            rf"(?P<whole>{_DAY}(?P<mark>[-/.])(?P<month>[0-3]?[0-9])(?P=mark){_ANY_YEAR})",
            rf"(?P<whole>{_YEAR}-(?P<month>0[1-9]|1[0-2])(?![0-9])|(?P<month>0?[1-9]|1[0-3])/{_YEAR})",
            rf"{day_first}(?:{gap}{_YEAR}|[-/]{_ANY_YEAR})",
            rf"{month_first}(?:{gap}{_YEAR}|/{_ANY_YEAR})?",
            day_first,
            rf"(?P<rest>{month}){gap}{_YEAR}",
            _YEAR,
        )
        self._pattern = regex.compile(rf"(?:{era}\.?\s*\p{{L}}?)?(?<![0-9፩-፻])(?:{'|'.join(shapes)})(?:\s*{era})?")

    def find(self, folded: str) -> Iterator[WrittenDate]:
        for match in self._pattern.finditer(folded.lower()):
            month, calendar = self._months.get(match["name"]) or (
                number_of(match["month"]),
                self._eras.get(match["era"]),
            )
            year = number_of(match["year"])
            if match["year"] and year < 100:
                year += 2000 if year <= _LAST_SHORT_YEAR else 1900
            spans = match.span("whole" if match["whole"] else "year"), match.span("whole" if match["whole"] else "rest")
            date = Date(year, month, number_of(match["day"]))
            fields = {name: match.span(name) for name in _FIELDS if match[name]}
            yield WrittenDate(
                date, calendar, bool(match["mark"]), match.span(), *spans, number_of(match["other"]), fields
            )

    def eras(self, folded: str) -> set[CalendarName]:
        return {self._eras[match["era"]] for match in self._era.finditer(folded.lower())}


def in_other_calendar(date: Date, calendar: CalendarName) -> set[Date]:
    """A year or a month overlaps two of the other calendar."""
    year, month, day = date
    ends = [(month or 1, day or 1), (month or 12, day or 28)]
    other = GREGORIAN if calendar == ETHIOPIAN else ETHIOPIAN
    try:
        others = [date_of(_count(Date(year, *end), calendar), other) for end in ends]
    except ValueError:
        return set()
    return {Date(one.year, month and one.month, day and one.day) for one in others if year}


def day_count(date: Date, calendar: CalendarName) -> int | None:
    """As `date.toordinal` counts. None for a day that the calendar lacks."""
    try:
        count = _count(date, calendar)
        return count if date_of(count, calendar) == date else None
    except ValueError:
        return None


def date_of(count: int, calendar: CalendarName) -> Date:
    if calendar == GREGORIAN:
        return Date(*datetime.date.fromordinal(count).timetuple()[:3])
    days = count - _ETHIOPIAN_EPOCH
    year = (4 * days + 1463) // 1461
    month, day = divmod(days - 365 * (year - 1) - year // 4, 30)
    return Date(year, month + 1, day + 1)


def _count(date: Date, calendar: CalendarName) -> int:
    year, month, day = date
    if calendar == GREGORIAN:
        return datetime.date(year, month, day).toordinal()
    return _ETHIOPIAN_EPOCH + 365 * (year - 1) + year // 4 + 30 * (month - 1) + day - 1


def in_numerals(number: int, like: str = "") -> str:
    """From 1 to 9,999, in Ge'ez numerals. Thousands are written with ሺ if `like` has one."""
    mark = "ሺ" if "ሺ" in like and number % 1000 < 100 else "፻"
    many, rest = divmod(number, _MULTIPLIERS[mark])
    numerals = {value: numeral for numeral, value in _NUMERALS.items()}
    head, tail = (numerals.get(n // 10 * 10, "") + numerals.get(n % 10, "") for n in (many, rest))
    return (head + mark if many > 1 or (many and mark == "ሺ") else mark * many) + tail


def number_of(written: str | None) -> int:
    if not written or written.isdecimal():
        return int(written or 0)
    number = 0
    for numeral in written:
        number = (
            (number or 1) * _MULTIPLIERS[numeral] if numeral in _MULTIPLIERS else number + _NUMERALS.get(numeral, 0)
        )
    return number


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"
