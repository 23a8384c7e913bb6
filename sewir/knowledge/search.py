"""Finds an index's terms in a document, whatever the tagger saw there."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from sewir.knowledge.index import Index
from sewir.knowledge.terms import (
    LONGEST,
    TermVocabulary,
    day_and_month_keys,
    key_of_name,
    key_of_part,
    key_of_word,
    year_keys,
)
from sewir.packs.lexicon import AffixSplit
from sewir.text.dates import Date, WrittenDate, in_other_calendar
from sewir.text.doc import Doc
from sewir.text.phrases import NextWord, PhraseMatch, PhraseMatcher
from sewir.text.spans import Span, SpanSet
from sewir.values import DATE_TIME, OTHER, PERSON

_MOST_MARKS = 2  # between the words of a term
_LAYOUT = set("*_>")  # emphasis and quoted mail, which part no words
_SHORT_NUMBER = 3  # digits
_BREAK = regex.compile(r"(?r)\p{L}-?(?:[^\S\n]*\n[^\S\n]*)?\p{L}")  # matched backwards
_PIECE = regex.compile("[^-]+")


class TermOccurrence(NamedTuple):
    """A span that may be read as a term, with the type that it gets if it is hidden."""

    start: int
    end: int
    term: int
    type: str


class _Phrase(NamedTuple):
    key: str
    terms: set[int]


class _IndexedPhrases(dict[str, _Phrase]):
    """The phrases that spell a term. An index has only hashes, so each key is looked up when it is first asked for."""

    def __init__(self, index: Index, vocabulary: TermVocabulary) -> None:
        self._index, self._vocabulary = index, vocabulary

    def __contains__(self, key: Any) -> bool:
        return bool(self[key].terms)

    def __missing__(self, key: str) -> _Phrase:
        terms = map(self._index.find, {key, self._vocabulary.canonical(key), *self._vocabulary.stems(key)})
        return self.setdefault(key, _Phrase(key, {term for term in terms if term is not None}))


class _TermMatcher(PhraseMatcher[_Phrase]):
    """Finds the phrases of an index. Unlike a given value, a term also counts inside another, or inside Gondar-born."""

    def __init__(self, index: Index, vocabulary: TermVocabulary) -> None:
        super().__init__(_IndexedPhrases(index, vocabulary))
        self._is_small = vocabulary.is_small
        self._opens = cache(lambda key: key in vocabulary.openings or index.opens_a_term(key))
        self._key = cache(lambda stem: "".join(map(key_of_word, filter(None, stem.split("-")))))

    def find(self, doc: Doc, known: Sequence[int] = ()) -> Iterator[PhraseMatch[_Phrase]]:
        """Yield every occurrence that does not end in a small word."""
        for index in range(len(doc.forms)):
            for split in self._splits(doc, index):
                for match in self._from(doc, index, split, key) if (key := self._key(split.stem)) else ():
                    last = _written(doc, match.tokens[-1], match.start, match.end)
                    if not self._is_small(last) or _is_broken_at(doc, match.tokens[-1], match.start):
                        yield match

    def _splits(self, doc: Doc, index: int) -> list[AffixSplit]:
        if "-" not in (form := doc.common_forms[index]):
            return doc.splits(index)
        pieces = [piece.span() for piece in _PIECE.finditer(form)]
        runs = [(start, end) for start, _ in pieces for _, end in reversed(pieces) if start < end]
        return [AffixSplit(start, form[start:end], len(form) - end) for start, end in runs]

    def _next_word(self, doc: Doc, start: int, words: list[int], key: str) -> NextWord | None:
        marks = 0
        for index in range(words[-1] + 1, len(doc.forms) if len(words) < LONGEST else 0):
            if whole := self._key(form := doc.common_forms[index]):
                if not self._continues(doc, start, [*words, index], key):
                    break
                return index, whole, [self._key(split.stem) for split in self._splits(doc, index)]
            if (marks := marks + (form not in _LAYOUT)) > _MOST_MARKS:
                break
        return None

    def _continues(self, doc: Doc, start: int, words: list[int], key: str) -> bool:
        """Tell whether a phrase with a key may go on with the last of the `words`."""
        if _is_broken_at(doc, words[-1], start):
            return True
        if len(words) == 2 and "-" not in (first := _written(doc, words[0], start, doc.tokens.ends[words[0]])):
            if self._is_small(first):
                return False
            second = doc.tokens.words[words[1]].partition("-")[0]
            if all(word.isalpha() and not word.islower() for word in (first, second)):
                return True  # Bahir Dar, where the register has Bahirdar
        return self._opens(key)


def _written(doc: Doc, index: int, start: int, end: int) -> str:
    """Return a token as it is written. Of one with hyphens, return only the pieces within a span."""
    first, last = doc.tokens.starts[index], doc.tokens.ends[index]
    return doc.view.common[slice(max(first, start), min(last, end)) if "-" in doc.forms[index] else slice(first, last)]


def _is_broken_at(doc: Doc, index: int, start: int) -> bool:
    """Tell whether a token may be the rest of a word after `start` that a hyphen or a line break has parted."""
    return bool(_BREAK.match(doc.text, start, doc.tokens.starts[index] + 1))


class _Part(NamedTuple):
    """A word, or the two of a compound, read as a part of a name."""

    span: Span
    key: str
    last: int


class TermSearch:
    """Searches one document. Terms may overlap, and a phrase that can be read in several ways gives a term for each."""

    def __init__(self, index: Index, vocabulary: TermVocabulary, doc: Doc, protected: SpanSet) -> None:
        """`protected` has the amounts and the citations of law."""
        self._index, self._vocabulary, self._doc, self._protected = index, vocabulary, doc, protected
        self._find = cache(index.find)
        # A source has no sentences, so its names may have the keys of any pack of their script.
        self._name_keys = cache(lambda word: {pack.speller.key(word) for pack in vocabulary.router.packs_of(word)})

    def occurrences(self) -> list[TermOccurrence]:
        """Return every occurrence of a value, a name or a date of the index, sorted."""
        dates = list(self._vocabulary.dates.find_in(self._doc, 0, len(self._doc.text)))
        explained = SpanSet([*self._protected, *(written.rest_span for written in dates if written.date.day)])
        return sorted({*self._values(explained), *self._names(), *self._dates(dates)})

    def _values(self, explained: SpanSet) -> Iterator[TermOccurrence]:
        """Yield the values. A short number in an `explained` span is an amount, an article or a day, and no age."""
        for start, end, _, (key, terms) in _TermMatcher(self._index, self._vocabulary).find(self._doc):
            if not (key.isdecimal() and len(key) <= _SHORT_NUMBER and explained.touches(start, end)):
                # The 's of Brazil's is a word, and no plural ending.
                is_letter = len(key_of_word(self._doc.words(start, end)[-1].rpartition("-")[2])) <= 1
                yield from (
                    TermOccurrence(start, end, term, OTHER)
                    for term in terms
                    if not is_letter or term == self._find(key)
                )

    def _names(self) -> Iterator[TermOccurrence]:
        """Yield the names and their parts. A part that is an everyday word counts only beside the next part."""
        doc = self._doc
        parts = [list(self._parts(position)) for position in range(len(doc.forms))]
        for first, readings in enumerate(parts):
            for span, key, last in readings:
                if (term := self._find(key_of_part(key))) is None:
                    continue
                if last > first or not self._is_everyday(first):
                    yield TermOccurrence(*span, term, OTHER)  # as likely a place, or the tagger would have found it
                for following in parts[last + 1] if last + 1 < len(parts) else ():
                    if (name := self._find(key_of_name((key, following.key)))) is not None:
                        yield TermOccurrence(span[0], following.span[1], name, PERSON)

    def _is_everyday(self, position: int) -> bool:
        """Tell whether a token is an everyday word or a country. A large index has most words as surnames."""
        doc, form = self._doc, self._doc.forms[position]
        is_everyday = any(form in pack.networks.everyday for pack in doc.packs)
        return is_everyday or doc.is_everyday(position) or self._vocabulary.canonical(form) in self._vocabulary.listed

    def _parts(self, position: int) -> Iterator[_Part]:
        doc, tokens = self._doc, self._doc.tokens
        if not (pack := doc.owners[position]):
            return
        for split in doc.splits(position):
            start = tokens.starts[position] + split.prefix
            if self._vocabulary.may_be_name_part(split.stem):
                span = start, tokens.ends[position] - split.suffix
                yield from (_Part(span, key, position) for key in self._name_keys(split.stem))
            if split.stem in pack.lexicon.compound_heads and doc.owners[position + 1 : position + 2] == [pack]:
                for tail in doc.splits(position + 1):
                    span = start, tokens.ends[position + 1] - tail.suffix
                    yield from (_Part(span, key, position + 1) for key in self._name_keys(split.stem + tail.stem))

    def _dates(self, dates: list[WrittenDate]) -> Iterator[TermOccurrence]:
        for written in dates:
            if not written.date.month and self._protected.touches(*written.year_span):
                continue
            for date in self._readings(written):
                for keys, span in ((year_keys(date), written.year_span), (day_and_month_keys(date), written.rest_span)):
                    yield from (
                        TermOccurrence(*span, term, DATE_TIME) for term in map(self._find, keys) if term is not None
                    )

    def _readings(self, written: WrittenDate) -> set[Date]:
        """Return the dates that a written one may be. The index has each in its source's calendar."""
        dates = set(filter(Date.is_possible, [written.date, *[written.date.swapped()] * written.may_be_swapped]))
        dates |= {written.date._replace(day=written.other_day)} if written.other_day else set()
        packs = self._doc.packs[0], self._doc.sentence_packs[self._doc.sentence_at(written.span[0])]
        calendars = {written.calendar or pack.term_words.calendar for pack in packs}
        foreign = [calendar for calendar in calendars if set(self._index.about.calendars) - {calendar}]
        return dates.union(*(in_other_calendar(date, calendar) for date in dates for calendar in foreign))
