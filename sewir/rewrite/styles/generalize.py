"""The style generalize: a wider value that is still true."""

import datetime
from collections.abc import Container, Iterable, Iterator
from functools import cached_property, lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.policy.styles import Style
from sewir.rewrite.context import Replacement, RewriteContext, in_case_of
from sewir.rewrite.dates import DocumentDate
from sewir.rewrite.gazetteer import COMMAS, ListedPlace, gazetteer_of
from sewir.rewrite.grammar import as_opening, suffix_after, word_before
from sewir.text.dates import date_of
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


class Generalizer:
    def __init__(self, context: RewriteContext) -> None:
        self._context, areas = context, PlaceGeneralizer(context)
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

    def __call__(self, decision: Decision, style: Style) -> Replacement | None:
        return next(filter(None, (way(decision, style) for way in self._ways.get(decision.type, ()))), None)

    def _date(self, decision: Decision, style: Style) -> Replacement | None:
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
        return Replacement(start, end, text + "." * context.doc.text.endswith(".", 0, end), is_prose=True)

    def _with_weekday(self, start: int, pack: Pack) -> int:
        """It would narrow the date again."""
        comma = word_before(self._context, start, set(COMMAS))
        weekday = word_before(
            self._context, comma[0] if comma else start, set(pack.lexicon.fold(pack.inventions.weekdays))
        )
        return weekday[0] if weekday else start

    def _wider_dates(self, one: DocumentDate, style: Style, pack: Pack) -> Iterator[tuple[str, str, list[str]]]:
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

    def _with_era(self, one: DocumentDate, text: str) -> str:
        if not (span := one.fields.get("era")):
            return text
        is_first = span[0] == one.span[0]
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

    def _band(self, decision: Decision, match: regex.Match[str], least: int, most: int) -> Replacement | None:
        members = map(str, range(least, most + 1)) if most - least <= _MOST_MEMBERS else [match[0]]
        if not self._context.may_widen("", members):
            return None
        ends = (f"{n:,}" if match[0].isascii() or not 0 < n < 10_000 else in_numerals(n) for n in (least, most))
        text = self._context.spliced(*decision[:2], [(*match.span(), "–".join(ends))])
        return Replacement(decision.start, decision.end, text, is_prose=True)

    def _occupation(self, decision: Decision, style: Style) -> Replacement | None:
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
                    return Replacement(decision.start, decision.end, text, is_prose=True)
        return None


def _has_short_year(one: DocumentDate) -> bool:
    start, end = one.fields["year"]
    return end - start == len("99")


@lru_cache(maxsize=16)
def _fields(pack: Pack) -> dict[str, str]:
    fields = pack.generalizations.occupations
    return {phrase_key(one.split()): field for field in fields for one in pack.lexicon.fold(fields[field])}


_MOST_DESIGNATORS = 2  # ክፍለ ከተማ
_BETWEEN_PLACES = f" {''.join(COMMAS)}\n"


class PlaceGeneralizer:
    def __init__(self, context: RewriteContext) -> None:
        self._context, self._atlas = context, gazetteer_of(tuple(context.router.packs))
        self._last = Replacement(0, 0, "")

    def widened(self, decision: Decision, style: Style) -> Replacement | None:
        context, pack = self._context, self._context.pack_of(decision)
        start, end = decision.start, self._past(decision.end, pack.lexicon.designators)
        around = (place for name in self._names(decision) for place in self._around(name))
        wider = next((place for place in around if self._may_stand(place, style)), None)
        if not wider or not (name := wider.name_in(pack)):
            return None
        text = pack.generalizations.areas.get(wider.area.kind, "{}").format(name)
        last, self._last = self._last, Replacement(start, end, text)
        # Of "Kutaber, South Wollo", the region is left once.
        if last.text == text and self._adjoins(last.end, start) and context.is_free(last.end, start):
            return Replacement(last.end, end, "")
        original = context.original(start, end)
        return Replacement(start, end, text if original.islower() else in_case_of(original, text), is_prose=True)

    def dropped(self, decision: Decision, style: Style) -> Replacement | None:
        context, doc, pack = self._context, self._context.doc, self._context.pack_of(decision)
        words = pack.lexicon.fold(pack.generalizations.smallest_areas)
        start, end = self._before(decision.start, words), self._past(decision.end, words)
        if start < decision.start:
            end = decision.end
        if words.isdisjoint(doc.words(start, end)):
            return None
        first = doc.tokens.touching(start, end).start
        before = doc.forms[first - 1] if first else ""
        is_in_a_list = before in COMMAS or before in pack.lexicon.designators or 0 < context.free_from >= start - 1
        if doc.tokens.starts[first] < start or suffix_after(context, end) or not is_in_a_list:
            return Replacement(start, end, pack.generalizations.some_area)
        gap = doc.tokens.ends[first - 1] - (before in COMMAS)
        return Replacement(gap if context.is_free(gap, start) else start, end, "")

    def _names(self, decision: Decision) -> list[list[str]]:
        """The place with the most areas around it comes first."""
        words = self._context.doc.words(*decision[:2])
        names = [words[name.start : name.stop] for name in self._atlas.names_in(words)]
        return sorted(names, key=lambda name: -len(self._around(name)))

    def _around(self, name: list[str]) -> list[ListedPlace]:
        """The areas that hold every place of this name."""
        places = self._atlas.called(name)
        # A woreda may be named after a far better known place.
        places = [place for place in places if place.area.kind != "woreda"] or places
        chains = [list(self._atlas.around(place)) for place in places]
        return [wider for wider in chains[0] if all(wider in chain for chain in chains)] if chains else []

    def _may_stand(self, place: ListedPlace, style: Style) -> bool:
        """Not if it has the name of a hidden place: Gondar lies in Central Gondar."""
        if place.area.kind == "zone" and style.places_to != "zone":
            return False
        names = [name.split() for name in place.spellings()]
        if any(self._atlas.key(part) in self._hidden for name in names for part in (name, *([word] for word in name))):
            return False
        return self._context.may_widen(place.spellings()[-1], self._atlas.names_within(place))

    @cached_property
    def _hidden(self) -> set[str]:
        places = (one for one in self._context.doc.decisions if one.type in (LOCATION, OTHER))
        return {self._atlas.key(name) for one in places for name in self._names(one)}

    def _adjoins(self, end: int, start: int) -> bool:
        return start - end <= len(_BETWEEN_PLACES) and not self._context.doc.text[end:start].strip(_BETWEEN_PLACES)

    def _past(self, end: int, words: Container[str]) -> int:
        """The end of the words that follow, if they are some of these; their suffixes stay."""
        context, doc = self._context, self._context.doc
        for position in range(_MOST_DESIGNATORS):
            index = doc.tokens.touching(end - 1, end).stop
            if position and any(form[0].isnumeric() for form in doc.forms[index + 1 : index + 2]):
                break  # the ቀበሌ of ጅማ ከተማ ቀበሌ 03
            if suffix_after(context, end) or index == len(doc.forms) or doc.forms[index] in self._small:
                break
            cuts = (cut for cut in doc.splits(index) if not cut.prefix and cut.stem in words)
            if not (cut := next(cuts, None)) or not context.is_free(end, doc.tokens.ends[index]):
                break
            end = doc.tokens.ends[index] - cut.suffix
        return end

    def _before(self, start: int, words: Container[str]) -> int:
        """Where the word before a number begins, less its prefix, if it is one of these."""
        doc = self._context.doc
        index = doc.tokens.touching(start, start + 1).start - 1
        if index >= 0 and not doc.text[start].isalpha():
            for cut in doc.splits(index):
                first = doc.tokens.starts[index] + cut.prefix
                if not cut.suffix and cut.stem in words and self._context.is_free(first, start):
                    return first
        return start

    @cached_property
    def _small(self) -> set[str]:
        return {word for pack in self._context.doc.packs for word in pack.lexicon.common_words}
