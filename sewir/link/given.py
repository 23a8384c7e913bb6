"""Reads and indexes the values that the caller gives: `known`, `subject`, `only` and `keep`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from copy import copy
from functools import cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from sewir.errors import ConfigurationError, InputError
from sewir.link.lists import cells_of, short_lines
from sewir.link.names import Name, NameKeys, Parts
from sewir.link.values import PHONE_DIGITS, value_key
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.values import DATE_TIME, LOCATION, OTHER, PHONE_NUMBER

KNOWN, SUBJECT, ONLY, KEEP = "known", "subject", "only", "keep"
HIDING_ROLES = SUBJECT, ONLY, KNOWN
_PERSON_ROLES = SUBJECT, ONLY

_LONGEST_NAME = 6  # tokens
_ITEM_NUMBER = rf"[0-9{REGION.numerals}]{{1,3}}(?:[{REGION.ordinal_marks}][.)/]?|[.)/])"
_NUMBER_OR_ASIDE = regex.compile(rf"^\s*(?:{_ITEM_NUMBER}|\p{{L}}\)|[-–*•·])\s*|\([^()]*\)")
_BETWEEN_NAMES = regex.compile(rf"(?:\s*[\r\n\t;|{REGION.commas}{REGION.semicolons}])+\s*(?=\S)")
_PHONE = regex.compile(rf"(?:\+|0[^0]|{REGION.calling_code})[0-9 ()-]+")
_CONTACT = regex.compile(
    rf"(?<![\w/.+@-])(?:(?:\+|0|{REGION.calling_code})(?:[ ()-]{{0,2}}[0-9]){{8,14}}(?!\w)"
    r"|[\w.+-]++@[\w-]++\.[\w.-]*\w)"
)

ValueId = tuple[str, str]
"""A value's role and key."""
NO_VALUE: ValueId = "", ""


class Given(NamedTuple):
    """One reading of a value that the caller gave."""

    role: str
    words: list[str]
    """In lower case, and without titles if it may be a name."""
    may_be_name: bool
    key: str
    """Its `phrase_key`."""
    keys: set[str]
    """Its key as each kind of value that it may be."""
    value: ValueId = NO_VALUE


class GivenValues:
    """The caller's values, indexed once. Linking a document then takes time by the document, not by the lists."""

    def __init__(self, values: list[Given], router: Router) -> None:
        self.values = values
        self.subject_words = {word for value in values if value.role in _PERSON_ROLES for word in value.words}
        self.only = list(dict.fromkeys(value.value for value in values if value.role == ONLY))
        """The people to protect in place of everyone, in the caller's order."""
        self.to_hide = _matcher(value for value in values if value.role != KEEP)
        self.to_keep = _matcher(value for value in values if value.role == KEEP)
        self.by_key: dict[Hashable, list[Given]] = {}
        for value in values:
            for key in value.keys:
                self.by_key.setdefault(key, []).append(value)

        self.name_keys = NameKeys(router)
        self.names = [(self.name_keys.name(value.words), value) for value in values if value.may_be_name]
        self.pairs = {pair for name, _ in self.names for pair in pairwise(name.parts)}
        """The parts that follow each other in a name."""
        self.by_part: dict[str, list[int]] = {}
        """For each part, the places in `names` of those that have it."""
        self._by_form: dict[Parts, list[int]] = {}
        self._by_parts: dict[Parts, list[int]] = {}
        for place, (name, _) in enumerate(self.names):
            self._by_parts.setdefault(name.parts, []).append(place)
            for part in name.parts:
                self.by_part.setdefault(part, []).append(place)
            for form in name.forms():
                self._by_form.setdefault(form, []).append(place)
        self._matched: set[ValueId] | None = None
        if self.only:
            self._refuse_keeping_protected()

    def _refuse_keeping_protected(self) -> None:
        readings = [
            *((value.key, value) for value in self.values),
            *((name.parts, value) for name, value in self.names),
        ]
        kept = {key for key, value in readings if value.role == KEEP}
        if both := [value.value for key, value in readings if value.role == ONLY and key in kept]:
            raise ConfigurationError(f"{self._label(both[0])} is also in `keep`: take it out of one of them")

    def _label(self, value: ValueId) -> str:
        return f"name {self.only.index(value) + 1} of `only`" if len(self.only) > 1 else "the name in `only`"

    def names_like(
        self, names: Iterable[Name], forms: Iterable[Iterable[Parts]], parts: Iterable[Iterable[str]]
    ) -> list[tuple[Name, Given]]:
        """Return the given names that may be the same persons as a document's names, short forms or lone parts."""
        if not self.names:
            return []
        distinct = set(names)
        lone = {*(name.parts[0] for name in distinct if len(name.parts) == 1), *chain.from_iterable(parts)}
        places = {place for part in lone for place in self.by_part.get(part, ())}
        for form in {*(name.parts for name in distinct), *chain.from_iterable(forms)}:
            places.update(self._by_form.get(form, ()))
        # A given name may also be short for one of the document's, or for one of those just found.
        for form in {
            form for name in (*distinct, *(self.names[place][0] for place in places)) for form in name.forms()
        }:
            places.update(self._by_parts.get(form, ()))
        return [self.names[place] for place in sorted(places)]

    def watched(self, matched: set[ValueId]) -> "GivenValues":
        """Return the same values, each of which is added to `matched` when a document is found to have it."""
        watched = copy(self)
        watched._matched = matched
        return watched

    def watched_for_only(self) -> "GivenValues":
        """Return the values, watched if they have `only` and are not watched already."""
        return self.watched(set()) if self.only and self._matched is None else self

    def lacks_only(self, matched: Collection[ValueId] | None = None) -> list[ValueId]:
        """Return the names of `only` that are not among those `matched`, or else that no watched document had."""
        matched = self._matched if matched is None else matched
        return [value for value in self.only if value not in (matched or ())]

    def require_only(self, where: str, matched: Collection[ValueId] | None = None) -> None:
        """Raise if a name of `only` was not found, since a typing error would leave that person in the open."""
        if lacking := self.lacks_only(matched):
            raise InputError(f"{self._label(lacking[0])} is nowhere in {where}: check its spelling, or leave it out")

    def note_found(self, values: Iterable[Given]) -> None:
        """Note that a document has some of the values, if they are `watched`."""
        if self._matched is not None:
            self._matched.update(value.value for value in values)


def read_given(role: str, entries: Iterable[str], router: Router) -> list[Given]:
    """Return the readings of the values in some entries, each of which may be a value, a row or a table."""
    given: list[Given] = []
    read = partial(_read, role, cache(partial(_read_word, router)))
    values = _values(role, list(entries), router)
    for (value, is_counted), words in zip(values.items(), router.tokenizer.words_of_many(list(values)), strict=True):
        readings = [read(words)]
        if not value.replace(" ", "").isalpha():
            readings += _further_readings(value, lambda text: read(router.tokenizer.words(text)))
        if role == ONLY and all(
            is_title(word, router) or not any(map(str.isalnum, word)) for word in readings[0].words
        ):
            raise ConfigurationError("`only` has an empty name, or a title without a name")
        value_id = (role, readings[0].key) if is_counted else NO_VALUE
        given += [Given(*reading[:-1], value_id) for reading in readings if reading.key]
    return given


def is_title(word: str, router: Router) -> bool:
    """Tell whether a word in lower case is a title or a rank, and no name, in a language of its script."""
    lexicons = [pack.lexicon for pack in router.packs_of(word)]
    return any(word in own.titles_and_ranks for own in lexicons) and not any(word in own.names for own in lexicons)


def _matcher(values: Iterable[Given]) -> PhraseMatcher[list[Given]]:
    by_key = defaultdict(list)
    for value in values:
        by_key[value.key].append(value)
    return PhraseMatcher(dict(by_key))


def _values(role: str, entries: list[str], router: Router) -> dict[str, bool]:
    """Return the texts to look for, and whether each is a value of its own or only another reading of some."""
    if role == ONLY:
        return dict.fromkeys((name for entry in entries for name in _separate_names(entry)), True)
    cells, lines = [cell for cell in cells_of(entries, router) if cell.is_value], short_lines(entries)
    if role == KEEP:  # one word of a row may be a part of a name, and would free everyone who bears it
        return dict.fromkeys([*lines, *(cell.text for cell in cells if cell.is_alone or not cell.text.isalpha())], True)
    numbered = (line for line in lines if {*"\t;"}.isdisjoint(line) and any(map(str.isdigit, line)))
    return dict.fromkeys(numbered, False) | dict.fromkeys((cell.text for cell in cells), True)


def _separate_names(entry: str) -> list[str]:
    """Return the names in an entry of `only`. Each must be found by itself. "Ashby, Tom" is one."""
    names: list[str] = []
    for line in _BETWEEN_NAMES.split(entry.strip()):
        sides = line.split(",")
        names += sides if all(len(side.split()) > 1 for side in sides) else [line]
    return names


def _further_readings(value: str, read: Callable[[str], Given]) -> list[Given]:
    """Read the contact details and the names inside a value, and a phone number without its country's code."""
    texts = list(dict.fromkeys([value, *_CONTACT.findall(value)]))
    readings = list(map(read, texts[1:]))
    readings += [name for text in _names_in(value) if (name := read(text)).may_be_name]
    for phone in filter(_PHONE.fullmatch, texts):
        if len(digits := "".join(filter(str.isdigit, phone))) > PHONE_DIGITS:
            readings.append(read(digits[-PHONE_DIGITS:]))
    return readings


def _names_in(value: str) -> list[str]:
    """Return the names in an item of a list of parties: "2. Ashby, Tom (plaintiff)", "Tom Ashby: 0911234567"."""
    bare, contacts = _CONTACT.subn("", _NUMBER_OR_ASIDE.sub("", value))
    bare = bare.strip(f" ,:{REGION.colons}–-<>") if contacts else bare
    before, comma, after = bare.partition(",")
    sides = [side for side in bare.split(",") if len(side.split()) > 1]
    names = [bare, *([f"{after} {before}", *sides] if comma else [])]
    # One word before a number is as likely its label.
    return [text for text in names if text != value and (not contacts or len(text.split()) > 1)]


class _Word(NamedTuple):
    """What the packs say of one word of a value."""

    form: str
    packs: list[Pack]
    opens_a_name: bool
    """Whether it is a title or its dot, which is no part of the name."""
    fits_a_name: bool
    rules_out_a_name: bool
    is_designator: bool


def _read_word(router: Router, word: str) -> _Word:
    form, packs = word.lower(), router.packs_of(word)
    lexicons = [pack.lexicon for pack in packs]
    # With a capital, Will, An and He may be names.
    is_small = bool(lexicons) and all(word in lexicon.never_names for lexicon in lexicons)
    return _Word(
        form,
        packs,
        opens_a_name=word == "." or is_title(form, router),
        fits_a_name=(bool(packs) and not word.isnumeric()) or word in "./-,",
        rules_out_a_name=is_small or any(form in lexicon.institutions for lexicon in lexicons),
        is_designator=any(form in lexicon.designators for lexicon in lexicons),
    )


def _read(role: str, read_word: Callable[[str], _Word], tokens: list[str]) -> Given:
    name = written = list(map(read_word, tokens))
    packs = list({pack: None for word in written for pack in word.packs})
    while len(name) > 1 and name[0].opens_a_name:
        name = name[1:]
    is_name = bool(packs) and len(name) <= _LONGEST_NAME
    is_name = is_name and all(
        word.fits_a_name and (role in _PERSON_ROLES or not word.rules_out_a_name) for word in name
    )
    words = [word.form for word in (name if is_name else written)]
    key = phrase_key(words)
    kinds = [] if "".join(words).isalpha() else [OTHER, DATE_TIME]
    kinds += [LOCATION] * any(word.is_designator for word in written) + [PHONE_NUMBER] * (not packs)
    return Given(role, words, is_name, key, {key, *(value_key(words, kind, packs) for kind in kinds)})
