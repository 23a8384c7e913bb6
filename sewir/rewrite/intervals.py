"""Says how far each hidden date of a decision lies from its first, so that a ruling on limitation can be followed."""

from sewir.packs.schema import Intervals
from sewir.rewrite.context import Replacement, RewriteContext
from sewir.rewrite.dates import DocumentDate
from sewir.text.dates import Date, date_of, day_count
from sewir.text.layers import Decision, Section
from sewir.values import DATE_TIME

_MONTH = 365.25 / 12  # days


class IntervalWriter:
    """Adds the interval to the first mention of each hidden date in one document. Call it for each in turn.

    Birth dates are left out, since they would give ages back. So is a heading's date, which anyone can look up.
    """

    def __init__(self, context: RewriteContext) -> None:
        self._context = context
        self._firsts: dict[Section, tuple[DocumentDate, str]] = {}
        self._seen: set[tuple[Section, int]] = set()

    def with_interval(self, draft: Replacement, decision: Decision) -> Replacement:
        """Return a date's numbered replacement, with a note if the decision has had another hidden date."""
        context, section = self._context, self._context.doc.section_at(decision.start)
        dates = list(context.dates.within(*decision[:2])) if decision.type == DATE_TIME else []
        is_in_heading = section.heading is not None and decision.start < section.heading[1]
        if is_in_heading or (section, decision.entity) in self._seen:
            self._seen.add((section, decision.entity))
            return draft
        if len(dates) != 1 or not dates[0].date.year or not dates[0].ordinal():
            return draft
        self._seen.add((section, decision.entity))
        first, placeholder = self._firsts.setdefault(section, (dates[0], draft.text))
        if first is dates[0]:
            return draft
        if dates[0].date.day and not first.date.day:  # later days are measured from this one, and exactly
            self._firsts[section] = dates[0], draft.text
        words = context.pack_of(decision).substitutions.intervals
        earlier, later = sorted((first, dates[0]), key=lambda found: found.ordinal() or 0)
        template = words.after if earlier is first else words.before
        return draft._replace(note=template.format(date=placeholder, length=_length(earlier, later, words)))


def _length(earlier: DocumentDate, later: DocumentDate, words: Intervals) -> str:
    """Return the time between two dates, in years and days, or as roughly as the vaguer one is given."""
    start, end = earlier.ordinal() or 0, later.ordinal() or 0
    if not (earlier.date.day and later.date.day):
        months = round((end - start) / _MONTH)
        years, months = divmod(months, 12) if earlier.date.month and later.date.month else (round(months / 12), 0)
        return words.roughly.format(_joined(words, years, months, words.months))
    year, month, day = earlier.date
    last = date_of(end, earlier.calendar)
    years = last.year - year - (last[1:] < (month, day))
    # The anniversary of a leap day is the day before it.
    days = (day_count(Date(year + years, month, day - back), earlier.calendar) for back in (0, 1))
    return _joined(words, years, end - next(filter(None, days)), words.days)


def _joined(words: Intervals, years: int, rest: int, unit: tuple[str, str]) -> str:
    in_years, in_unit = words.years[years != 1].format(years), unit[rest != 1].format(rest)
    return words.joined.format(in_years, in_unit) if years and rest else in_years if years else in_unit
