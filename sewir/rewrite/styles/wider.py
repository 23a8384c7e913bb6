"""The style generalize: a wider value that is still true."""

import datetime
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.policy.styles import Style
from sewir.rewrite.calendars import Dated
from sewir.rewrite.context import Draft, RewriteContext, in_case_of
from sewir.rewrite.grammar import as_opening, word_before
from sewir.rewrite.styles.areas import Areas
from sewir.text.dates import date_of, in_numerals, number_of
from sewir.text.layers import Decision
from sewir.text.phrases import phrase_key
from sewir.values import AGE, DATE_OF_BIRTH, DATE_TIME, DEMOGRAPHIC, LOCATION, OTHER, QUANTITY

_NUMBER = regex.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,5}(?:\.[0-9]+)?|[0-9]{1,15}(?:\.[0-9]+)?|[፩-፻]+")
_DATE_WIDTHS = ("month", "year", "decade")
_OLDEST = 120
_LONGEST_OCCUPATION = 3  # words
_MOST_MEMBERS = 5000


class Generalizer:
    def __init__(self, context: RewriteContext) -> None:
        self._context, areas = context, Areas(context)
        self._ways = {
            LOCATION: [areas.dropped, areas.widened],
            "STREET_ADDRESS": [areas.dropped],
            DATE_TIME: [self._date],
            DATE_OF_BIRTH: [self._date],
            AGE: [self._age],
            QUANTITY: [self._amount],
            DEMOGRAPHIC: [self._age, self._occupation],
            "JOB_TITLE": [self._occupation],
            OTHER: [areas.dropped, areas.widened, self._date, self._age, self._amount, self._occupation],
        }

    def __call__(self, decision: Decision, style: Style) -> Draft | None:
        return next(filter(None, (way(decision, style) for way in self._ways.get(decision.type, ()))), None)

    def _date(self, decision: Decision, style: Style) -> Draft | None:
        context, pack, (start, end) = self._context, self._context.pack_of(decision), decision[:2]
        words, changes = pack.generalizations, []
        for one in (dates := self._context.calendars.alone_in(start, end)):
            wider = (
                text for text, term, years in self._wider_dates(one, style, pack) if context.may_widen(term, years)
            )
            if not (text := next(wider, None)):
                return None
            changes.append((*one.span, text))
        if not dates:
            return None
        # Of the words before the date, "until" still holds, and "Monday the" does not.
        links = pack.lexicon.fold(pack.term_words.day_links) | pack.lexicon.bare_prefixes
        first = start if links.issuperset(context.doc.words(start, dates[0].span[0])) else dates[0].span[0]
        text = context.spliced(first, dates[-1].span[1], changes)
        start = self._with_weekday(start, pack)
        if text.startswith(f"{words.before_decade} ") and word_before(context, start, {words.before_decade}):
            text = text.removeprefix(f"{words.before_decade} ")
        elif dates[0].date.day and (span := word_before(context, start, set(words.before_wider_dates))):
            written = context.original(*span)
            word = words.before_wider_dates[written.lower()]
            start, text = span[0], f"{word if written.islower() else word.capitalize()} {text}"
        return Draft(start, end, text + "." * context.doc.text.endswith(".", 0, end), is_prose=True)

    def _with_weekday(self, start: int, pack: Pack) -> int:
        """It would narrow the date again."""
        comma = word_before(self._context, start, {",", "፣"})
        weekday = word_before(
            self._context, comma[0] if comma else start, set(pack.lexicon.fold(pack.inventions.weekdays))
        )
        return weekday[0] if weekday else start

    def _wider_dates(self, one: Dated, style: Style, pack: Pack) -> Iterator[tuple[str, str, list[str]]]:
        """Each as it is to be written, as a term, and with the years that it stands for."""
        (year, month, day), words = one.date, pack.generalizations
        if year > date_of(datetime.date.today().toordinal(), one.calendar).year and _has_short_year(one):
            year -= 100
        widths = _DATE_WIDTHS[_DATE_WIDTHS.index(style.dates_to) :]
        if day and (not year or "month" in widths):
            name = self._context.calendars.month_name(one, month, pack)
            text = self._with_era(one, f"{name} {self._context.calendars.year(one, year)}" if year else name)
            yield text, text, []
        if year and month and "year" in widths:
            yield self._with_era(one, self._context.calendars.year(one, year)), str(year), []
        if year and words.decade:
            first = year // 10 * 10
            text = f"{words.before_decade} {words.decade.format(self._context.calendars.year(one, first))}".strip()
            yield self._with_era(one, text), "", [str(number) for number in range(first, first + 10)]

    def _with_era(self, one: Dated, text: str) -> str:
        if not (span := one.fields.get("era")):
            return text
        is_first = span[0] == one.span[0]
        stop = is_first and self._context.doc.text.startswith(".", span[1])
        era = self._context.original(span[0], span[1] + stop)
        return f"{era} {text}" if is_first else f"{text} {era}"

    def _age(self, decision: Decision, style: Style) -> Draft | None:
        units = (word for pack in self._context.doc.packs for word in pack.generalizations.age_units)
        if not (match := self._lone_number(decision, units)) or not match[0].isalnum():
            return None
        if (age := number_of(match[0])) > _OLDEST:
            return None
        least = age // style.age_band * style.age_band
        return self._band(decision, match, least, least + style.age_band - 1)

    def _amount(self, decision: Decision, style: Style) -> Draft | None:
        """Between 1 and 5, 5 and 10, 10 and 50, and so on."""
        packs = self._context.doc.packs
        units = (word for pack in packs for word in (*pack.generalizations.units, *pack.generalizations.age_units))
        if not (match := self._lone_number(decision, units)):
            return None
        amount = number_of(match[0].replace(",", "").partition(".")[0])
        power = 10 ** (len(str(amount)) - 1)
        least, most = (0, 1) if not amount else (power, 5 * power) if amount < 5 * power else (5 * power, 10 * power)
        return self._band(decision, match, least, most)

    def _lone_number(self, decision: Decision, units: Iterable[str]) -> regex.Match[str] | None:
        """If all else in the span is a unit."""
        doc, (start, end) = self._context.doc, decision[:2]
        if not (match := _NUMBER.search(doc.text, start, end)):
            return None
        known = set(map(self._context.key_of, units))
        rest = (word for span in ((start, match.start()), (match.end(), end)) for word in doc.words(*span))
        return match if all(self._context.key_of(word) in known | {""} for word in rest) else None

    def _band(self, decision: Decision, match: regex.Match[str], least: int, most: int) -> Draft | None:
        members = map(str, range(least, most + 1)) if most - least <= _MOST_MEMBERS else [match[0]]
        if not self._context.may_widen("", members):
            return None
        ends = (f"{n:,}" if match[0].isascii() or not 0 < n < 10_000 else in_numerals(n) for n in (least, most))
        text = self._context.spliced(*decision[:2], [(*match.span(), "–".join(ends))])
        return Draft(decision.start, decision.end, text, is_prose=True)

    def _occupation(self, decision: Decision, style: Style) -> Draft | None:
        context, doc = self._context, self._context.doc
        tokens, words = doc.tokens.touching(*decision[:2]), doc.words(*decision[:2])
        if not (pack := doc.owners[tokens[-1]]):
            return None
        # The last word is the one that tells: a school nurse is no educator.
        for first in range(max(0, len(words) - _LONGEST_OCCUPATION), len(words)):
            for cut in pack.lexicon.splits(words[first]):
                if not cut.suffix and (field := _fields(pack).get(phrase_key([cut.stem, *words[first + 1 :]]))):
                    if not context.may_widen(field, pack.generalizations.occupations[field]):
                        return None
                    if decision.start > doc.tokens.starts[tokens[0]]:  # another prefix takes the place of የ
                        field = next(map(field.removeprefix, pack.term_words.genitives), field)
                    text = in_case_of(context.original(*decision[:2]), as_opening(context, decision.start, field))
                    return Draft(decision.start, decision.end, text, is_prose=True)
        return None


def _has_short_year(one: Dated) -> bool:
    start, end = one.fields["year"]
    return end - start == len("99")


@lru_cache(maxsize=16)
def _fields(pack: Pack) -> dict[str, str]:
    fields = pack.generalizations.occupations
    return {phrase_key(one.split()): field for field in fields for one in pack.lexicon.fold(fields[field])}
