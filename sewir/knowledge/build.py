"""Gathers the sources' records into an index."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from sewir.errors import InputError
from sewir.knowledge.index import About, Arrays, code_of, write_index
from sewir.knowledge.sources.records import PersonRecord
from sewir.knowledge.terms import Vocabulary, key_of_name
from sewir.knowledge.values import EntityFinder, ValueReader
from sewir.text.router import Router

_NAME, _TEXT = "name", "text about them"
_MOST_LABELS = 2**16
_REMEMBERED = 2**17  # values and names


class Builder:
    def __init__(self, router: Router, entities: EntityFinder, month_first: bool = False) -> None:
        self._vocabulary = Vocabulary(router)
        self._reader = reader = ValueReader(self._vocabulary, entities, month_first)
        self._value_codes = lru_cache(_REMEMBERED)(lambda *fact: _codes(reader.value_keys(*fact)))
        self._name_parts = lru_cache(_REMEMBERED)(self._vocabulary.name_parts)
        self._persons: dict[int, int] = {}
        self._labels: dict[str, int] = {}
        self._entries = array("Q"), array("I"), array("H")
        self.guesses = 0
        """How often one of several namesakes was taken for a person of another source."""
        self.namesakes = 0
        """The persons who have the name of an earlier one in their source."""

    @property
    def persons(self) -> int:
        return len(self._persons)

    def add(self, records: Iterable[PersonRecord], source: Path) -> int:
        """Gives the number of persons in the source."""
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
        """The builder is spent after this."""
        about = About(persons=self.persons, labels=list(self._labels), calendars=self._reader.calendars())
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
        write_index(target, about, Arrays(codes, labels[begins_term], bounds, persons[is_new], openings))

    def _person(self, name: str, namesakes: Counter[int], known: int) -> int:
        """Sources are joined by name, the namesakes of each in their order, since who counts twice hides nobody."""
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
