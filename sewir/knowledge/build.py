"""Builds an index from the records of some sources."""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import regex

from sewir.errors import InputError
from sewir.knowledge.index import IndexArrays, IndexMetadata, code_of, write_index
from sewir.knowledge.sources.records import PersonRecord
from sewir.knowledge.terms import LONGEST, TermVocabulary, day_and_month_keys, key_of_name, key_of_part, year_keys
from sewir.link.names import Parts
from sewir.packs.schema import CalendarName
from sewir.region import GREGORIAN, REGION
from sewir.text.dates import LOCAL, Date, WrittenDate
from sewir.text.router import Router

EntityFinder = Callable[[str], Iterable[str]]

_NAME, _TEXT = "name", "text about them"
_MOST_LABELS = 2**16
_REMEMBERED = 2**17  # values and names
_SEPARATOR = regex.compile(
    rf"[;{REGION.commas}{REGION.semicolons}|()\n]|,(?![0-9])|\s[/-]\s|(?<=\p{{L}}{{3}})/(?=\p{{L}}{{3}})"
)
_MAY_HOLD_A_DATE = regex.compile(rf"(?<![0-9])[0-9]{{1,4}}(?![0-9])|[{REGION.numerals}]")
_TIME = regex.compile(r"(?i)(?<=[0-9]),?[T ][0-9]{1,2}:[0-9]{2}\S*(?: [AP]M)?")
_CODE = regex.compile(r"(?:\p{L}-|/)$")  # before a number that only looks like a year
_DAY_COUNT = regex.compile(r"[1-5][0-9]{4}(?:[.,][0-9]+)?")
_LONGEST_ITEM = 4  # words
_LETTER = regex.compile(r"\p{L}")


class IndexBuilder:
    """Collects the terms of records, and writes them as an index."""

    def __init__(self, router: Router, entities: EntityFinder, month_first: bool = False) -> None:
        self._vocabulary = TermVocabulary(router)
        self._reader = reader = ValueReader(self._vocabulary, entities, month_first)
        self._value_codes = lru_cache(_REMEMBERED)(lambda *fact: _codes(reader.value_keys(*fact)))
        self._name_parts = lru_cache(_REMEMBERED)(self._vocabulary.name_parts)
        self._persons: dict[int, int] = {}
        self._labels: dict[str, int] = {}
        self._entries = array("Q"), array("I"), array("H")
        self.guesses = 0
        """How often one of several namesakes was taken for a person of another source."""
        self.namesakes = 0
        """How many persons have the name of an earlier one in their source."""

    @property
    def persons(self) -> int:
        """The number of persons so far."""
        return len(self._persons)

    def add(self, records: Iterable[PersonRecord], source: Path) -> int:
        """Add the records of one source, and return how many persons it has."""
        persons: dict[Hashable, int] = {}
        namesakes = Counter[int]()
        known = self.persons
        for record in records:
            if (person := persons.get(record.identity)) is None:
                person = persons[record.identity] = self._person(record.names[0], namesakes, known)
                for name in record.names:
                    self._enter(_codes(self._reader.name_keys(self._name_parts(name))), person, _NAME)
            try:
                for label, value in record.facts:
                    self._enter(self._value_codes(label, value), person, label)
                if record.text:
                    self._enter(_codes(self._reader.text_keys(record.text)), person, _TEXT)
            except InputError as error:
                raise InputError(f"{source}, line {record.line}: {error}") from None
        if not persons:
            raise InputError(f"{source} holds no persons")
        return len(persons)

    def write(self, target: Path) -> None:
        """Write the index. The builder can't be used afterwards."""
        about = IndexMetadata(persons=self.persons, labels=list(self._labels), calendars=self._reader.calendars())
        codes, persons, labels = map(np.asarray, self._entries)
        if not len(codes):
            raise InputError("the sources hold no names and no values")
        del self._entries  # so that sorting needs no second copy of everything
        order = np.lexsort((persons, codes))
        codes = codes[order]
        persons, labels = persons[order], labels[order]
        del order
        begins_term = np.append(True, codes[1:] != codes[:-1])
        is_new = begins_term | np.append(True, persons[1:] != persons[:-1])
        bounds = np.flatnonzero(np.append(begins_term[is_new], True))
        openings = np.sort(np.fromiter(self._reader.openings, np.uint64))
        codes = codes[begins_term]
        write_index(target, about, IndexArrays(codes, labels[begins_term], bounds, persons[is_new], openings))

    def _person(self, name: str, namesakes: Counter[int], known: int) -> int:
        """Return a person's number. Sources are joined by name and namesakes by order, so nobody counts twice."""
        is_code = any(map(str.isdecimal, name))
        code = code_of(name.casefold() if is_code else key_of_name(self._name_parts(name) or [name]))
        rank = namesakes[code]
        namesakes[code] += 1
        is_shared = rank > 0 or self._persons.get(code + 1, known) < known
        self.namesakes += rank > 0
        self.guesses += is_shared and self._persons.get(code, known) < known
        return self._persons.setdefault(code + rank, len(self._persons))

    def _enter(self, codes: list[int], person: int, label: str) -> None:
        if (number := self._labels.setdefault(label, len(self._labels))) >= _MOST_LABELS:
            raise InputError(f"there are more than {_MOST_LABELS:,} relations: is the second column a relation?")
        for entries, values in zip(self._entries, (codes, [person] * len(codes), [number] * len(codes)), strict=True):
            entries.fromlist(values)


def _codes(keys: Iterable[str]) -> list[int]:
    return list(map(code_of, keys))


class ValueReader:
    """Turns values into the keys of terms, and notes the openings and calendars that they have."""

    def __init__(self, vocabulary: TermVocabulary, entities: EntityFinder, month_first: bool) -> None:
        self._vocabulary, self._entities, self._month_first = vocabulary, entities, month_first
        packs = vocabulary.router.packs
        self._designators = {word for pack in packs for word in pack.lexicon.designators}
        self._genitives = [prefix for pack in packs for prefix in pack.term_words.genitives]
        self._date_words = {word for pack in packs for word in pack.register_headers.dates}
        self.openings: set[int] = set()
        self._calendars: set[CalendarName | None] = set()
        self._has_local_signs = False

    def calendars(self) -> list[CalendarName]:
        """Return the calendars of the dates. One that names none may be local if the sources show any sign of that."""
        unsure = {GREGORIAN, LOCAL if self._has_local_signs else GREGORIAN} if None in self._calendars else set()
        return sorted({*filter(None, self._calendars), *unsure})

    def name_keys(self, parts: Parts) -> set[str]:
        """Return the keys of a name, of its short forms and of its parts."""
        names = {key_of_name(form) for form in (parts, parts[:2], (*parts[:1], *parts[1:][-1:])) if form}
        return names | {key_of_part(part) for part in parts if self._vocabulary.may_be_name_part(part)}

    def text_keys(self, text: str) -> set[str]:
        """Return the keys of the entities that a text mentions."""
        return {key for entity in set(self._entities(text)) for key in self._keys(entity, strict=False)}

    def value_keys(self, label: str, value: str) -> set[str]:
        """Return the keys of a value that stands under a header or relation."""
        if _DAY_COUNT.fullmatch(value) and self._date_words.intersection(label.split()):
            raise InputError("a date is a spreadsheet's count of days: format its column as dates, and save again")
        keys = self._keys(value, strict=True)
        if value.isdecimal() and len(value) <= 2:
            keys.update(self._phrase_keys(f"{label} {value}"))  # "ward 3", since one digit is no term
        if not self._has_local_signs and not (label + value).isascii():
            packs = (pack for text in (label, value) for pack in self._vocabulary.router.packs_of(text))
            self._has_local_signs = any(pack.term_words.calendar == LOCAL for pack in packs)
        return keys | self.text_keys(value) if _is_prose(value) else keys

    def _keys(self, value: str, *, strict: bool) -> set[str]:
        keys: set[str] = set()
        if _MAY_HOLD_A_DATE.search(value):
            value = _TIME.sub(" ", self._vocabulary.router.tokenizer.normalizer.view(value).text)
            for written in reversed(list(self._vocabulary.dates.find(value))):
                before, after = value[: written.span[0]], value[written.span[1] :]
                if (written.date.month or not _CODE.search(before)) and (date := self._date(written, strict)):
                    keys.update(year_keys(date), day_and_month_keys(date))
                    self._calendars.add(written.calendar)
                    value = f"{before};{after}" if date.month else value
        return keys.union(*map(self._phrase_keys, _SEPARATOR.split(value)))

    def _date(self, written: WrittenDate, strict: bool) -> Date | None:
        date = written.date.swapped() if written.may_be_swapped and self._month_first else written.date
        if date.is_possible():
            self._has_local_signs |= date.month == 13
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
                yield self._vocabulary.canonical(key)


def _is_prose(value: str) -> bool:
    """Tell whether a value is prose. A long list is not, since a piece of an item is no fact about the person."""
    return len(value.split()) > LONGEST and any(len(item.split()) > _LONGEST_ITEM for item in _SEPARATOR.split(value))
