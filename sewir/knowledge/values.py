"""The terms that a source's names and values give."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

import regex

from sewir.errors import InputError
from sewir.knowledge.index import code_of
from sewir.knowledge.terms import LONGEST, Vocabulary, key_of_name, key_of_part
from sewir.link.names import Parts
from sewir.packs.schema import CalendarName
from sewir.text.dates import ETHIOPIAN, GREGORIAN, Date, Written

EntityFinder = Callable[[str], Iterable[str]]

_SEPARATOR = regex.compile(r"[;፣፤|()\n]|,(?![0-9])|\s[/-]\s|(?<=\p{L}{3})/(?=\p{L}{3})")
_MAY_HOLD_A_DATE = regex.compile(r"(?<![0-9])[0-9]{1,4}(?![0-9])|[፩-፻]")
_TIME = regex.compile(r"(?i)(?<=[0-9]),?[T ][0-9]{1,2}:[0-9]{2}\S*(?: [AP]M)?")
_CODE = regex.compile(r"(?:\p{L}-|/)$")  # before a number that only looks like a year
_DAY_COUNT = regex.compile(r"[1-5][0-9]{4}(?:[.,][0-9]+)?")
_LONGEST_ITEM = 4  # words
_LETTER = regex.compile(r"\p{L}")


class ValueReader:
    """Also notes what the index needs to know of all the values together."""

    def __init__(self, vocabulary: Vocabulary, entities: EntityFinder, month_first: bool) -> None:
        self._vocabulary, self._entities, self._month_first = vocabulary, entities, month_first
        packs = vocabulary.router.packs
        self._designators = {word for pack in packs for word in pack.lexicon.designators}
        self._genitives = [prefix for pack in packs for prefix in pack.term_words.genitives]
        self._date_words = {word for pack in packs for word in pack.term_words.columns.dates}
        self.openings: set[int] = set()
        self._calendars: set[CalendarName | None] = set()
        self._is_ethiopian = False

    def calendars(self) -> list[CalendarName]:
        """A date that names no calendar may be in either, if anything in the sources is Ethiopian."""
        unsure = {GREGORIAN, ETHIOPIAN if self._is_ethiopian else GREGORIAN} if None in self._calendars else set()
        return sorted({*filter(None, self._calendars), *unsure})

    def name_keys(self, parts: Parts) -> set[str]:
        names = {key_of_name(form) for form in (parts, parts[:2], (*parts[:1], *parts[1:][-1:])) if form}
        return names | {key_of_part(part) for part in parts if self._vocabulary.tells_as_a_name(part)}

    def text_keys(self, text: str) -> set[str]:
        return {key for entity in set(self._entities(text)) for key in self._keys(entity, strict=False)}

    def value_keys(self, label: str, value: str) -> set[str]:
        if _DAY_COUNT.fullmatch(value) and self._date_words.intersection(label.split()):
            raise InputError("a date is a spreadsheet's count of days: format its column as dates, and save again")
        keys = self._keys(value, strict=True)
        if value.isdecimal() and len(value) <= 2:
            keys.update(self._phrase_keys(f"{label} {value}"))  # "kebele 3", since one digit is no term
        if not self._is_ethiopian and not (label + value).isascii():
            owners = map(self._vocabulary.router.owner, (label, value))
            self._is_ethiopian = any(pack and pack.term_words.calendar == ETHIOPIAN for pack in owners)
        return keys | self.text_keys(value) if _is_prose(value) else keys

    def _keys(self, value: str, *, strict: bool) -> set[str]:
        keys: set[str] = set()
        if _MAY_HOLD_A_DATE.search(value):
            value = _TIME.sub(" ", self._vocabulary.router.tokenizer.normalizer.view(value).text)
            for written in reversed(list(self._vocabulary.dates.find(value))):
                before, after = value[: written.span[0]], value[written.span[1] :]
                if (written.date.month or not _CODE.search(before)) and (date := self._date(written, strict)):
                    keys.update(date.year_keys(), date.finer_keys())
                    self._calendars.add(written.calendar)
                    value = f"{before};{after}" if date.month else value
        return keys.union(*map(self._phrase_keys, _SEPARATOR.split(value)))

    def _date(self, written: Written, strict: bool) -> Date | None:
        date = written.date.swapped() if written.may_be_swapped and self._month_first else written.date
        if date.is_possible():
            self._is_ethiopian |= date.month == 13
            return date
        if not (written.may_be_swapped and date.swapped().is_possible()):
            return None
        if strict and date.day <= 12 and written.span[0] == 0:
            order, fix = ("day", "leave out") if self._month_first else ("month", "give")
            raise InputError(f"a date has its {order} first: {fix} --month-first, or write dates as 1988-07-25")
        return date.swapped()

    def _phrase_keys(self, phrase: str) -> Iterator[str]:
        words = self._vocabulary.word_keys(phrase)
        yield from self._word_keys(words)
        for genitive in self._genitives if len(words) > 1 else ():
            if words[0].startswith(genitive) and len(stem := words[0].removeprefix(genitive)) > 1:
                yield from self._word_keys([stem, *words[1:]])

    def _word_keys(self, words: list[str]) -> Iterator[str]:
        bare = [word for word in words if word not in self._designators]
        for keys in (words, *[bare] * (bare != words and any(map(_LETTER.match, bare)))):
            if len(key := "".join(keys)) > 1 and len(keys) <= LONGEST:
                self.openings.update(map(code_of, accumulate(keys[:-1])))
                yield self._vocabulary.usual(key)


def _is_prose(value: str) -> bool:
    """A long list is none: a piece of one of its items is no fact about the person, and would swell a count."""
    return len(value.split()) > LONGEST and any(len(item.split()) > _LONGEST_ITEM for item in _SEPARATOR.split(value))
