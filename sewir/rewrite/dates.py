"""Reads a document's dates with their calendars, and writes other dates in the same manner."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sewir.packs.pack import Pack
from sewir.packs.schema import CalendarName
from sewir.region import GREGORIAN, REGION
from sewir.rewrite.languages import LanguageChooser, own_words, owner_of
from sewir.text.dates import LOCAL, Date, WrittenDate, date_finder, date_of, day_count
from sewir.text.doc import Doc
from sewir.text.spans import Span, SpanSet
from sewir.tokenize.numerals import in_numerals

_ERA_REACH = 14  # characters
_SOME_YEAR, _MID_YEAR, _MID_MONTH = 2003, 7, 15
_MONTHS_AHEAD = REGION.calendar.first_month - 1
_ABBREVIATED = 3  # letters
_YEAR = 365.25  # days
_TURN_OF_YEAR = 9  # months back or on, from which a date with no year is taken to lie in the next or the last


class DocumentDate(NamedTuple):
    """A date in a document, whose calendar and order of day and month have been settled."""

    date: Date
    calendar: CalendarName
    span: Span
    fields: dict[str, Span]
    """Where its `day`, `month` or month's `name`, `year`, `era` and a range's `other` day stand."""
    other_day: int
    borrows_names: bool
    """Whether it is a Gregorian date with the local calendar's names of months: እ.ኤ.አ. ግንቦት 5."""
    implied_year: int = 0
    """For a date without a year, the year of the nearest date that has one."""

    def ordinal(self) -> int | None:
        """Return the number of its day, or of the middle of its month or year. An impossible date has none."""
        year, month, day = self.date
        year, middle = year or self.implied_year or _SOME_YEAR, 3 if month == 13 else _MID_MONTH
        return day_count(Date(year, month or _MID_YEAR, day or middle), self.calendar)

    def moved(self, days: int) -> Date:
        """Return the date some days later. A month or a year moves by whole ones, so that their intervals hold."""
        year, month, day = self.date
        if day:
            return date_of((self.ordinal() or 0) + days, self.calendar)
        if not month:
            return Date(year + round(days / _YEAR), 0, 0)
        year, month = divmod(12 * year + min(month, 12) - 1 + round(12 * days / _YEAR), 12)
        return Date(year, month + 1, 0)


class DocumentDates:
    """The dates of one document."""

    def __init__(self, doc: Doc, packs: Sequence[Pack], spans: Sequence[Span]) -> None:
        """Learn from the dates within `spans` whether the document writes the month first."""
        self._doc, self._packs, self._finder = doc, packs, date_finder(tuple(packs))
        self._languages = LanguageChooser(doc, SpanSet(()))
        numeric = [found.date for span in spans for found in self._finder.find_in(doc, *span) if found.may_be_swapped]
        self._month_first = any(date.month > 13 for date in numeric) and all(date.day <= 12 for date in numeric)
        self._small = {
            word
            for pack in packs
            for words in (pack.term_words.small_words, pack.term_words.date_fillers, pack.term_words.day_links,
                          pack.inventions.weekdays, pack.declaration.clitics.prefixes)
            for word in pack.lexicon.fold(words)
        }  # fmt: skip

    def alone_in(self, start: int, end: int) -> list[DocumentDate]:
        """Return a span's dates, or none if it has other words that may tell a time and would stay as they are."""
        dates, doc = list(map(self._with_year, self.within(start, end))), self._doc
        rest = SpanSet(found.span for found in dates).outside(start, end)
        words = (word for span in rest for word in own_words(doc, *span) if any(map(str.isalnum, word)))
        return dates if all(found.ordinal() for found in dates) and self._small.issuperset(words) else []

    def within(self, start: int, end: int) -> Iterator[DocumentDate]:
        """Yield the dates in a span."""
        for written in self._finder.find_in(self._doc, start, end):
            fields, span, date = written.fields, written.span, written.date
            eras = self._eras_beside(*span)
            usual = self._languages.at(span[0]).term_words.calendar
            calendar = written.calendar or (LOCAL if eras else usual)
            is_month_first = (
                self._month_first or date.month > 13 or (date.month == 13 and calendar == GREGORIAN and date.day > 6)
            )
            if written.may_be_swapped and is_month_first:
                date, fields = date.swapped(), fields | {"day": fields["month"], "month": fields["day"]}
            borrows = GREGORIAN in eras and calendar == LOCAL and "name" in fields and date.month < 13
            if borrows:
                date, calendar = date._replace(month=(date.month + _MONTHS_AHEAD - 1) % 12 + 1), GREGORIAN
            elif "name" not in fields:
                calendar = LOCAL if date.month == 13 else GREGORIAN if GREGORIAN in eras or date.day > 30 else calendar
            yield DocumentDate(date, calendar, span, fields, written.other_day, borrows)

    def shifted(self, found: DocumentDate, days: int) -> list[tuple[int, int, str]] | None:
        """Return the changes that move a date by some days, or None if a range of days would end in another month."""
        date = found.moved(days)
        numbers = {"day": date.day, "month": date.month, "year": date.year}
        if found.other_day:
            other = found.moved(days + found.other_day - found.date.day)
            if other.month != date.month:
                return None
            numbers["other"] = other.day
        changes = [self._number(found, name, number) for name, number in numbers.items() if name in found.fields]
        return (
            [*changes, (*found.fields["name"], self._renamed(found, date.month))] if "name" in found.fields else changes
        )

    def month_name(self, found: DocumentDate, month: int, pack: Pack) -> str:
        """Return a pack's name for a month of a date's calendar, or its number if the pack has none."""
        calendar = found.calendar
        if found.borrows_names:
            month, calendar = (month - _MONTHS_AHEAD - 1) % 12 + 1, LOCAL
        words = pack.term_words
        other = words.calendars.get(calendar)
        months = pack.word_lists.months if calendar == words.calendar else other.months if other else ()
        return months[month - 1][0].title() if month <= len(months) else str(month)

    def year_as_written(self, found: DocumentDate, year: int) -> str:
        """Return a year in the numerals of a date's own year."""
        written = self._doc.text[slice(*found.fields["year"])]
        return str(year) if written.isascii() else in_numerals(year, like=written)

    @cached_property
    def _written(self) -> list[WrittenDate]:
        return list(self._finder.find(self._doc.text))

    @cached_property
    def _with_years(self) -> list[DocumentDate]:
        return [found for found in self.within(0, len(self._doc.text)) if found.date.year and found.date.month]

    def _eras_beside(self, start: int, end: int) -> set[CalendarName]:
        """Return the eras beside a span, but not a neighbouring date's: ሐምሌ 5 ቀን 2012 (እ.ኤ.አ. 12/07/2020)."""
        first, last = max(0, start - _ERA_REACH), end + _ERA_REACH // 2
        if not self._finder.eras(self._doc.text[first:last]):
            return set()
        index = bisect_left(self._written, start, key=lambda found: found.span[0])
        for other in self._written[max(0, index - 2) : index + 2]:
            if other.span[0] >= end:
                last = min(last, other.span[0])
            elif other.span[1] <= start and other.fields.get("era", (0, 0))[1] == other.span[1]:
                first = max(first, other.span[1])
        return self._finder.eras(self._doc.text[first:last])

    def _with_year(self, found: DocumentDate) -> DocumentDate:
        """Give a date without a year that of the nearest date. The year decides where leap days lie."""
        if found.date.year or not self._with_years:
            return found
        index = bisect_left(self._with_years, found.span, key=lambda other: other.span)
        nearest = min(
            self._with_years[max(0, index - 1) : index + 1], key=lambda other: abs(other.span[0] - found.span[0])
        )
        if not (count := nearest.ordinal()):
            return found
        year, month, _ = date_of(count, found.calendar)
        months = month - found.date.month
        return found._replace(implied_year=year + (months >= _TURN_OF_YEAR) - (months <= -_TURN_OF_YEAR))

    def _number(self, found: DocumentDate, name: str, number: int) -> tuple[int, int, str]:
        (start, end), text = found.fields[name], self._doc.text
        if not (written := text[start:end]).isascii():
            return start, end, in_numerals(number, like=written)
        if name == "year":
            return start, end, str(number)[-len(written) :]
        is_padded = written[0] == "0" or ("month" in found.fields and len(written) == 2)
        for endings in (pack.inventions.ordinals for pack in self._packs):
            if (ending := text[end : end + 2]).lower() in endings:
                new = endings[number % 10 if number % 10 < len(endings) and number // 10 != 1 else 0]
                return start, end + 2, f"{number}{new.upper() if ending.isupper() else new}"
        return start, end, str(number).zfill(2 * is_padded)

    def _renamed(self, found: DocumentDate, month: int) -> str:
        written = self._doc.text[slice(*found.fields["name"])]
        packs = filter(None, (owner_of(self._doc, *found.fields["name"]), *self._packs))
        pack = next(pack for pack in packs if self._finder.is_month_of(written, pack))
        name, whole = self.month_name(found, month, pack), self.month_name(found, found.date.month, pack)
        if found.calendar == GREGORIAN and written.isascii() and len(written) < len(whole):
            name = name[:_ABBREVIATED]
        return name.upper() if written.isupper() else name.lower() if written.islower() else name
