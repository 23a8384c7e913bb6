"""The style generalize, which replaces a value by a wider one that is still true."""

import datetime
from collections.abc import Container, Iterable, Iterator
from functools import cached_property, lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.policy.styles import Style
from sewir.region import REGION
from sewir.rewrite.context import Replacement, RewriteContext, in_case_of
from sewir.rewrite.dates import DocumentDate
from sewir.rewrite.grammar import capitalized_at, suffix_after, word_before
from sewir.rewrite.languages import own_words
from sewir.text.dates import date_of
from sewir.text.gazetteer import COMMAS, ListedPlace, gazetteer_of
from sewir.text.keys import phrase_key
from sewir.text.layers import Decision
from sewir.tokenize.numerals import in_numerals, number_of, numerals_between
from sewir.values import AGE, DATE_OF_BIRTH, DATE_TIME, DEMOGRAPHIC, LOCATION, OTHER, QUANTITY

_NUMBER = regex.compile(
    r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,15})(?:\.[0-9]+)?|" + f"[{numerals_between(1, 100)}]+"
)
_DATE_WIDTHS = ("month", "year", "decade")
_OLDEST = 120
_LONGEST_OCCUPATION = 3  # words
_MOST_MEMBERS = 5000
_MOST_DESIGNATORS = 2  # words, as in "sub city"
_BETWEEN_PLACES = f" {''.join(COMMAS)}\n"


class Generalizer:
    """Widens the places, dates, ages, amounts and occupations of one document."""

    def __init__(self, context: RewriteContext) -> None:
        self._context, areas = context, PlaceGeneralizer(context)
        self._methods = {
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

    def __call__(self, decision: Decision, style: Style) -> Replacement | None:
        """Return a wider value, or None if there is none or k-anonymity allows none."""
        return next(filter(None, (method(decision, style) for method in self._methods.get(decision.type, ()))), None)

    def _date(self, decision: Decision, style: Style) -> Replacement | None:
        context, pack, (start, end) = self._context, self._context.pack_of(decision), decision[:2]
        words, changes = pack.generalizations, []
        for found in (dates := self._context.dates.alone_in(start, end)):
            wider = (
                text for text, term, years in self._wider_dates(found, style, pack) if context.may_widen(term, years)
            )
            if not (text := next(wider, None)):
                return None
            changes.append((*found.span, text))
        if not dates:
            return None
        # Of the words before the date, "until" still holds, and "Monday the" does not.
        links = pack.lexicon.fold(pack.term_words.day_links) | pack.lexicon.bare_prefixes
        first = start if links.issuperset(own_words(context.doc, start, dates[0].span[0])) else dates[0].span[0]
        text = context.spliced(first, dates[-1].span[1], changes)
        start = self._with_weekday(start, pack)
        if text.startswith(f"{words.before_decade} ") and word_before(context, start, {words.before_decade}):
            text = text.removeprefix(f"{words.before_decade} ")
        elif dates[0].date.day and (span := word_before(context, start, set(words.before_wider_dates))):
            written = context.original(*span)
            word = words.before_wider_dates[written.lower()]
            start, text = span[0], f"{word if written.islower() else word.capitalize()} {text}"
        return Replacement(start, end, text + "." * context.doc.text.endswith(".", 0, end), is_prose=True)

    def _with_weekday(self, start: int, pack: Pack) -> int:
        """Return where a date begins with its weekday, which would narrow a wider date again."""
        comma = word_before(self._context, start, set(COMMAS))
        weekday = word_before(
            self._context, comma[0] if comma else start, set(pack.lexicon.fold(pack.inventions.weekdays))
        )
        return weekday[0] if weekday else start

    def _wider_dates(self, found: DocumentDate, style: Style, pack: Pack) -> Iterator[tuple[str, str, list[str]]]:
        """Yield ever wider dates: each as it is to be written, as a term, and as the years that it stands for."""
        (year, month, day), words = found.date, pack.generalizations
        if year > date_of(datetime.date.today().toordinal(), found.calendar).year and _has_short_year(found):
            year -= 100
        widths = _DATE_WIDTHS[_DATE_WIDTHS.index(style.dates_to) :]
        if day and (not year or "month" in widths):
            name = self._context.dates.month_name(found, month, pack)
            text = self._with_era(found, f"{name} {self._context.dates.year_as_written(found, year)}" if year else name)
            yield text, text, []
        if year and month and "year" in widths:
            yield self._with_era(found, self._context.dates.year_as_written(found, year)), str(year), []
        if year and words.decade:
            first = year // 10 * 10
            decade = words.decade.format(self._context.dates.year_as_written(found, first))
            text = f"{words.before_decade} {decade}".strip()
            yield self._with_era(found, text), "", [str(number) for number in range(first, first + 10)]

    def _with_era(self, found: DocumentDate, text: str) -> str:
        if not (span := found.fields.get("era")):
            return text
        is_first = span[0] == found.span[0]
        stop = is_first and self._context.doc.text.startswith(".", span[1])
        era = self._context.original(span[0], span[1] + stop)
        return f"{era} {text}" if is_first else f"{text} {era}"

    def _age(self, decision: Decision, style: Style) -> Replacement | None:
        units = (word for pack in self._context.doc.packs for word in pack.generalizations.age_units)
        if not (match := self._lone_number(decision, units)) or not match[0].isalnum():
            return None
        if (age := number_of(match[0])) > _OLDEST:
            return None
        least = age // style.age_band * style.age_band
        return self._band(decision, match, least, least + style.age_band - 1)

    def _amount(self, decision: Decision, style: Style) -> Replacement | None:
        """Replace an amount by its band: 1 to 5, 5 to 10, 10 to 50, and so on."""
        packs = self._context.doc.packs
        units = (word for pack in packs for word in (*pack.generalizations.units, *pack.generalizations.age_units))
        if not (match := self._lone_number(decision, units)):
            return None
        amount = number_of(match[0].replace(",", "").partition(".")[0])
        power = 10 ** (len(str(amount)) - 1)
        least, most = (0, 1) if not amount else (power, 5 * power) if amount < 5 * power else (5 * power, 10 * power)
        return self._band(decision, match, least, most)

    def _lone_number(self, decision: Decision, units: Iterable[str]) -> regex.Match[str] | None:
        """Return a decision's number, if all of its other words are units."""
        doc, (start, end) = self._context.doc, decision[:2]
        if not (match := _NUMBER.search(doc.text, start, end)):
            return None
        known = set(map(self._context.key_of, units))
        rest = (word for span in ((start, match.start()), (match.end(), end)) for word in doc.words(*span))
        return match if all(self._context.key_of(word) in known | {""} for word in rest) else None

    def _band(self, decision: Decision, match: regex.Match[str], least: int, most: int) -> Replacement | None:
        members = map(str, range(least, most + 1)) if most - least <= _MOST_MEMBERS else [match[0]]
        if not self._context.may_widen("", members):
            return None
        ends = (f"{n:,}" if match[0].isascii() or not 0 < n < 10_000 else in_numerals(n) for n in (least, most))
        text = self._context.spliced(*decision[:2], [(*match.span(), "–".join(ends))])
        return Replacement(decision.start, decision.end, text, is_prose=True)

    def _occupation(self, decision: Decision, style: Style) -> Replacement | None:
        context, doc = self._context, self._context.doc
        tokens, words = doc.tokens.touching(*decision[:2]), own_words(doc, *decision[:2])
        if not (pack := doc.owners[tokens[-1]]):
            return None
        # The last word is the one that tells: a school nurse is no educator.
        for first in range(max(0, len(words) - _LONGEST_OCCUPATION), len(words)):
            for split in pack.lexicon.splits(words[first]):
                if not split.suffix and (field := _fields(pack).get(phrase_key([split.stem, *words[first + 1 :]]))):
                    if not context.may_widen(field, pack.generalizations.occupations[field]):
                        return None
                    if decision.start > doc.tokens.starts[tokens[0]]:  # another prefix takes the place of the genitive
                        field = next(map(field.removeprefix, pack.term_words.genitives), field)
                    text = in_case_of(context.original(*decision[:2]), capitalized_at(context, decision.start, field))
                    return Replacement(decision.start, decision.end, text, is_prose=True)
        return None


def _has_short_year(found: DocumentDate) -> bool:
    start, end = found.fields["year"]
    return end - start == len("99")


@lru_cache(maxsize=16)
def _fields(pack: Pack) -> dict[str, str]:
    fields = pack.generalizations.occupations
    return {phrase_key(job.split()): field for field in fields for job in pack.lexicon.fold(fields[field])}


class PlaceGeneralizer:
    """Widens or drops the places of one document."""

    def __init__(self, context: RewriteContext) -> None:
        self._context, self._gazetteer = context, gazetteer_of(tuple(context.router.packs))
        self._last = Replacement(0, 0, "")

    def widened(self, decision: Decision, style: Style) -> Replacement | None:
        """Replace a listed place by the smallest area around it that the style and k-anonymity allow."""
        context, pack = self._context, self._context.pack_of(decision)
        start, end = decision.start, self._end_of_following(decision.end, pack.lexicon.designators)
        around = (place for name in self._names(decision) for place in self._around(name))
        wider = next((place for place in around if self._may_replace(place, style)), None)
        if not wider or not (name := self._gazetteer.in_list_of(pack, wider).name_in(pack)):
            return None
        text = pack.generalizations.areas.get(wider.area.kind, "{}").format(name)
        last, self._last = self._last, Replacement(start, end, text)
        # Of "Kutaber, South Wollo", the region is left once.
        if last.text == text and self._adjoins(last.end, start) and context.is_free(last.end, start):
            return Replacement(last.end, end, "")
        original = context.original(start, end)
        return Replacement(start, end, text if original.islower() else in_case_of(original, text), is_prose=True)

    def dropped(self, decision: Decision, style: Style) -> Replacement | None:
        """Remove an area of the smallest kind from a list of places, or replace it by the pack's word for one."""
        context, doc, pack = self._context, self._context.doc, self._context.pack_of(decision)
        words = pack.lexicon.fold(pack.generalizations.smallest_areas)
        start, end = self._start_of_preceding(decision.start, words), self._end_of_following(decision.end, words)
        if start < decision.start:
            end = decision.end
        if words.isdisjoint(own_words(doc, start, end)):
            return None
        first = doc.tokens.touching(start, end).start
        before = doc.forms[first - 1] if first else ""
        is_in_a_list = before in COMMAS or before in pack.lexicon.designators or 0 < context.last_edit_end >= start - 1
        if doc.tokens.starts[first] < start or suffix_after(doc, end) or not is_in_a_list:
            return Replacement(start, end, pack.generalizations.some_area)
        gap = doc.tokens.ends[first - 1] - (before in COMMAS)
        return Replacement(gap if context.is_free(gap, start) else start, end, "")

    def _names(self, decision: Decision) -> list[list[str]]:
        """Return the places that a decision names, first the one with the most areas around it."""
        words = self._context.doc.words(*decision[:2])
        names = [words[name.start : name.stop] for name in self._gazetteer.names_in(words)]
        return sorted(names, key=lambda name: -len(self._around(name)))

    def _around(self, name: list[str]) -> list[ListedPlace]:
        """Return the areas that contain every place of a name."""
        places = self._gazetteer.find(name)
        # A district may be named after a far better known place.
        places = [place for place in places if place.area.kind != REGION.district] or places
        chains = [list(self._gazetteer.around(place)) for place in places]
        return [wider for wider in chains[0] if all(wider in chain for chain in chains)] if chains else []

    def _may_replace(self, place: ListedPlace, style: Style) -> bool:
        """Tell whether an area may be shown. It may not if it has a hidden place's name, as Central Gondar has."""
        if place.area.kind == "zone" and style.places_to != "zone":
            return False
        names = [name.split() for name in place.spellings()]
        if any(
            self._gazetteer.key(part) in self._hidden for name in names for part in (name, *([word] for word in name))
        ):
            return False
        return self._context.may_widen(place.spellings()[-1], self._gazetteer.names_within(place))

    @cached_property
    def _hidden(self) -> set[str]:
        places = (decision for decision in self._context.doc.decisions if decision.type in (LOCATION, OTHER))
        return {self._gazetteer.key(name) for decision in places for name in self._names(decision)}

    def _adjoins(self, end: int, start: int) -> bool:
        return start - end <= len(_BETWEEN_PLACES) and not self._context.doc.text[end:start].strip(_BETWEEN_PLACES)

    def _end_of_following(self, end: int, words: Container[str]) -> int:
        """Return the end of the stems after an offset that are among the `words`, or else the offset."""
        context, doc = self._context, self._context.doc
        for position in range(_MOST_DESIGNATORS):
            index = doc.tokens.touching(end - 1, end).stop
            if position and any(form[0].isnumeric() for form in doc.forms[index + 1 : index + 2]):
                break  # this word belongs to the number after it
            if suffix_after(doc, end) or index == len(doc.forms) or doc.forms[index] in self._common_words:
                break
            splits = (split for split in doc.splits(index) if not split.prefix and split.stem in words)
            if not (split := next(splits, None)) or not context.is_free(end, doc.tokens.ends[index]):
                break
            end = doc.tokens.ends[index] - split.suffix
        return end

    def _start_of_preceding(self, start: int, words: Container[str]) -> int:
        """Return the start of the stem before a number if it is among the `words`, or else the number's start."""
        doc = self._context.doc
        index = doc.tokens.touching(start, start + 1).start - 1
        if index >= 0 and not doc.text[start].isalpha():
            for split in doc.splits(index):
                first = doc.tokens.starts[index] + split.prefix
                if not split.suffix and split.stem in words and self._context.is_free(first, start):
                    return first
        return start

    @cached_property
    def _common_words(self) -> set[str]:
        return {word for pack in self._context.doc.packs for word in pack.lexicon.common_words}
