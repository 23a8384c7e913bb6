"""Finds dates in a text, and converts them between the Gregorian calendar and the region's own."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from sewir.packs.pack import Pack
from sewir.packs.schema import CalendarName
from sewir.region import GREGORIAN, REGION
from sewir.text.doc import Doc
from sewir.text.spans import Span
from sewir.tokenize.numerals import THOUSAND, number_of, numerals_between

LOCAL = REGION.calendar.name
"""The region's calendar, which has twelve months of 30 days and a short thirteenth."""

_LAST_SHORT_YEAR = 29  # as in Excel, 29 is 2029 and 30 is 1930
_FIRST_LIKELY_YEAR = 1600  # a smaller number is more often a time of day
_FIELDS = ("day", "month", "name", "year", "era", "other")
_NUMERALS = numerals_between(1, 100)
_DAY = rf"(?P<day>[0-3]?[0-9](?![0-9])|[{numerals_between(1, 30)}]{{1,2}}(?![{_NUMERALS}]|{THOUSAND}))"
_CENTURIES = rf"[{numerals_between(1, 20)}]{{1,2}}(?:{numerals_between(100, 100)}|{THOUSAND} ?)"
_YEAR = rf"(?P<year>(?:1[0-9]|20)[0-9]{{2}}(?![0-9])|{_CENTURIES}[{numerals_between(1, 90)}]{{0,2}})"
_ANY_YEAR = rf"(?:{_YEAR}|(?P<year>[0-9]{{2}})(?![0-9]))"


class Date(NamedTuple):
    """A year, a month and a day, in either calendar. 0 stands for a part that is not given."""

    year: int
    month: int
    day: int

    def swapped(self) -> "Date":
        """Return the date with its day and its month exchanged."""
        return Date(self.year, self.day, self.month)

    def is_possible(self) -> bool:
        """Tell whether the month and the day are small enough for some calendar."""
        return self.month <= 13 and self.day <= 31


class WrittenDate(NamedTuple):
    """A date as it stands in a text."""

    date: Date
    calendar: CalendarName | None
    """The calendar, if the name of the month or an era tells it."""
    may_be_swapped: bool
    """Whether the date is all numbers with the year last. It is then read day first."""
    span: Span
    year_span: Span
    rest_span: Span
    """The span of the day and the month. In a date that is all numbers, both spans are the whole of it."""
    other_day: int
    """The 17 of 17-19 March, or 0."""
    fields: dict[str, Span]
    """The spans of those that it has: `day`, `month` or the month's `name`, `year`, `era` and the `other` day."""


class DateFinder:
    """Finds dates with the months, eras and small words of some packs."""

    def __init__(self, packs: Iterable[Pack]) -> None:
        self._months: dict[str, tuple[int, CalendarName]] = {}
        self._months_by_pack: dict[Pack, dict[str, tuple[int, CalendarName]]] = {}
        self._eras: dict[str, CalendarName] = {}
        fillers: set[str] = set()
        links: set[str] = set()
        prefixes: set[str] = set()
        for pack in packs:
            words, fold = pack.term_words, pack.lexicon.fold
            fillers |= fold(words.date_fillers)
            links |= fold(words.day_links)
            prefixes |= pack.lexicon.bare_prefixes
            months = {name: (number, words.calendar) for name, number in pack.lexicon.months.items()}
            for name, calendar in words.calendars.items():
                months |= {
                    word: (n, name) for n, spellings in enumerate(calendar.months, 1) for word in fold(spellings)
                }
                self._eras |= dict.fromkeys((era.rstrip(".") for era in fold(calendar.eras)), name)
            self._months, self._months_by_pack[pack] = months | self._months, months
        letter = REGION.code_letter  # in another script, a clitic may touch the word
        month = rf"(?P<name>{_any_of(self._months)})(?<=(?<!\p{{L}})(?:{_any_of(prefixes)})?(?P=name))(?!{letter})"
        gap = rf"(?:\s++|[,{REGION.commas}./*_>-]|{_any_of(fillers)}){{0,8}}"
        filler, other = rf"(?:(?:{_any_of(fillers)})(?!\p{{L}}))?", r"(?P<other>[0-3]?[0-9](?![0-9]))"
        link = rf"{filler}\s*+(?:\p{{Pd}}|{_any_of(links)})\s*+"
        day_first = rf"(?P<rest>(?:{other}{link})?{_DAY}{gap}{month})"
        month_first = rf"(?P<rest>{month}{gap}{_DAY}(?:{link}{other}(?!{gap}{month}))?{filler})"
        era = rf"(?<!{letter})(?P<era>{_any_of(self._eras)})(?!{letter})"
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
        self._era = regex.compile(era)
        self._date = regex.compile(rf"(?:{era}\.?\s*\p{{L}}?)?(?<![0-9{_NUMERALS}])(?:{'|'.join(shapes)})(?:\s*{era})?")

    def find(self, folded: str, offset: int = 0) -> Iterator[WrittenDate]:
        """Yield the dates of a normalized text that begins at an offset. A year alone counts as a date."""
        for match in self._date.finditer(folded.lower()):
            year, month, day, other = (number_of(match[name] or "") for name in ("year", "month", "day", "other"))
            month, calendar = self._months.get(match["name"]) or (month, self._eras.get(match["era"]))
            if match["year"] and year < 100:
                year += 2000 if year <= _LAST_SHORT_YEAR else 1900
            yield WrittenDate(
                date=Date(year, month, day),
                calendar=calendar,
                may_be_swapped=bool(match["mark"]),
                span=_span(match, 0, offset),
                year_span=_span(match, "whole" if match["whole"] else "year", offset),
                rest_span=_span(match, "whole" if match["whole"] else "rest", offset),
                other_day=other,
                fields={name: _span(match, name, offset) for name in _FIELDS if match[name]},
            )

    def find_in(self, doc: Doc, start: int, end: int) -> Iterator[WrittenDate]:
        """Yield the dates in a span of a document. A month's name means what it does in its sentence's pack."""
        for written in self.find(doc.text[start:end], start):
            name = written.fields.get("name")
            pack = doc.owners[doc.tokens.touching(*name).start] if name else None
            if name and pack and (own := self._months_by_pack[pack].get(doc.text[slice(*name)].lower())):
                yield written._replace(date=written.date._replace(month=own[0]), calendar=own[1])
            else:
                yield written

    def is_month_of(self, name: str, pack: Pack) -> bool:
        """Tell whether a pack has a month of this name."""
        return name.lower() in self._months_by_pack[pack]

    def eras(self, folded: str) -> set[CalendarName]:
        """Return the calendars whose eras a normalized text names."""
        return {self._eras[match["era"]] for match in self._era.finditer(folded.lower())}


@lru_cache(maxsize=8)
def date_finder(packs: tuple[Pack, ...]) -> DateFinder:
    """Return the finder for some packs, which is compiled once."""
    return DateFinder(packs)


def year_spans(folded: str) -> list[Span]:
    """Return where the years of a date stand. Two digits count only in a date that is all numbers: 23/11/85."""
    years = [
        written.fields["year"] for written in date_finder(()).find(folded) if written.date.year >= _FIRST_LIKELY_YEAR
    ]
    return [span for span in years if number_of(folded[slice(*span)]) >= 100] or years


def date_key(words: Sequence[str], packs: Sequence[Pack]) -> str | None:
    """Return "day/month/year" for the words of a date, whether its month is a word or a number.

    Keyed hashes and vaults store this key, so it must not change when `DateFinder` learns to read more.
    """
    numbers = "".join(character if character.isdecimal() else " " for character in " ".join(words)).split()
    known = ([pack.lexicon.months[word] for pack in packs if word in pack.lexicon.months] for word in words)
    if len(months := [readings[0] for readings in known if readings]) == 1 and len(numbers) == 2:
        numbers.insert(1, str(months[0]))
    if len(numbers) != 3:
        return None
    return "/".join(number.lstrip("0") for number in (numbers[::-1] if len(numbers[0]) == 4 else numbers))


def in_other_calendar(date: Date, calendar: CalendarName) -> set[Date]:
    """Return a date in the other calendar. A year or a month gives the two that it overlaps."""
    year, month, day = date
    ends = [Date(year, month or 1, day or 1), Date(year, month or 12, day or 28)]
    try:
        others = [date_of(_count(end, calendar), GREGORIAN if calendar == LOCAL else LOCAL) for end in ends]
    except ValueError:
        return set()
    return {Date(other.year, month and other.month, day and other.day) for other in others if year}


def day_count(date: Date, calendar: CalendarName) -> int | None:
    """Return a day's number as `date.toordinal` counts, or None for a day that the calendar lacks."""
    try:
        count = _count(date, calendar)
        return count if date_of(count, calendar) == date else None
    except ValueError:
        return None


def date_of(count: int, calendar: CalendarName) -> Date:
    """Return the date of a day that `day_count` has numbered."""
    if calendar == GREGORIAN:
        return Date(*datetime.date.fromordinal(count).timetuple()[:3])
    days = count - REGION.calendar.first_day
    year = (4 * days + 1463) // 1461
    month, day = divmod(days - 365 * (year - 1) - year // 4, 30)
    return Date(year, month + 1, day + 1)


def _count(date: Date, calendar: CalendarName) -> int:
    year, month, day = date
    if calendar == GREGORIAN:
        return datetime.date(year, month, day).toordinal()
    return REGION.calendar.first_day + 365 * (year - 1) + year // 4 + 30 * (month - 1) + day - 1


def _span(match: regex.Match[str], group: str | int, offset: int) -> Span:
    return offset + match.start(group), offset + match.end(group)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"
