"""Finds an index's terms in a document, whatever the tagger saw there."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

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
from sewir.text.spans import Span, SpanSet
from sewir.values import DATE_TIME, OTHER, PERSON

_MOST_GAP = 2  # marks between the words of a term
_LAYOUT = set("*_>")  # emphasis and quoted mail, which part no words
_SHORT_NUMBER = 3  # digits
_BREAK = regex.compile(r"[-\u2010\u2011]?(?:[^\S\n]*+\n[^\S\n]*+)?")


class TermOccurrence(NamedTuple):
    start: int
    end: int
    term: int
    type: str


class _Word(NamedTuple):
    start: int
    written: str
    cuts: list[AffixSplit]
    joins: bool
    """Whether it can go on with a term that the word before it is in."""
    may_be_rest: bool
    """Whether it may be the rest of the word before it, after a hyphen or a line break."""


class _Part(NamedTuple):
    """A word, or the two of a compound, read as a part of a name."""

    span: Span
    key: str
    last: int


class TermSearch:
    """For one document. Terms may overlap, and a phrase that can be read in several ways gives a term for each."""

    def __init__(self, index: Index, vocabulary: TermVocabulary, doc: Doc, stays: SpanSet) -> None:
        """`stays` has the amounts and the citations of law."""
        self._index, self._vocabulary, self._doc, self._stays = index, vocabulary, doc, stays
        self._find = cache(index.find)
        self._opens = cache(lambda key: key in vocabulary.openings or index.opens_a_term(key))
        self._terms = cache(self._terms_of)
        self._key = cache(key_of_word)
        self._spell = cache(lambda word, pack: pack.speller.key(word))

    def occurrences(self) -> list[TermOccurrence]:
        dates = list(self._vocabulary.dates.find(self._doc.text))
        explained = SpanSet([*self._stays, *(written.rest_span for written in dates if written.date.day)])
        return sorted({*self._values(explained), *self._names(), *self._dates(dates)})

    def _values(self, explained: SpanSet) -> Iterator[TermOccurrence]:
        """A short number in an `explained` span is an amount, an article of law or a day, and so nobody's age."""
        words = list(self._words())
        for first, word in enumerate(words):
            for prefix in {cut.prefix for cut in word.cuts}:
                start = word.start + prefix
                for end, key, last in self._phrases(words[first : first + LONGEST], prefix):
                    if not (key.isdecimal() and len(key) <= _SHORT_NUMBER and explained.touches(start, end)):
                        # The 's of Brazil's is a word, and no plural ending.
                        terms = self._terms(key) if len(last) > 1 else [self._find(key)]
                        yield from (TermOccurrence(start, end, term, OTHER) for term in terms if term is not None)

    def _phrases(self, words: list[_Word], prefix: int) -> Iterator[tuple[int, str, str]]:
        """The end, the key and the last word's key of each phrase that begins after the first word's prefix."""
        key = ""
        for position, word in enumerate(words):
            if position and not self._goes_on(key, words, position):
                return
            cuts = [cut for cut in word.cuts if cut.prefix == (0 if position else prefix)]
            is_rest = position > 0 and word.may_be_rest
            for cut in () if self._vocabulary.is_small(word.written) and not is_rest else cuts:
                last = self._key(cut.stem)
                yield word.start + len(word.written) - cut.suffix, key + last, last
            key += self._key(cuts[0].stem)

    def _goes_on(self, key: str, words: list[_Word], position: int) -> bool:
        first, word = words[0], words[position]
        if not word.joins or word.may_be_rest:
            return word.joins
        if position == 1 and self._vocabulary.is_small(first.written):
            return False
        # Bahir Dar, where the register has Bahirdar.
        is_split = position == 1 and all(one.written.isalpha() and not one.written.islower() for one in (first, word))
        return is_split or self._opens(key)

    def _terms_of(self, key: str) -> list[int | None]:
        return list(map(self._index.find, {key, self._vocabulary.canonical(key), *self._vocabulary.stems(key)}))

    def _words(self) -> Iterator[_Word]:
        """Without marks, and with Gondar-born as two."""
        doc, tokens, marks, end = self._doc, self._doc.tokens, 0, 0
        for index, (start, written, form) in enumerate(zip(tokens.starts, tokens.words, doc.forms, strict=True)):
            if not self._key(form):
                marks += form not in _LAYOUT
                continue
            for piece in filter(None, written.split("-")):
                cuts = doc.splits(index) if piece == written else [AffixSplit(0, piece.lower(), 0)]
                between_letters = piece[0].isalpha() and doc.text[end - 1 : end].isalpha()
                may_be_rest = between_letters and bool(_BREAK.fullmatch(doc.text[end:start]))
                yield _Word(start, piece, cuts, marks <= _MOST_GAP, may_be_rest)
                end = start + len(piece)
                start, marks = end + 1, 0

    def _names(self) -> Iterator[TermOccurrence]:
        """A part of a name that is an everyday word counts only beside the next part."""
        doc = self._doc
        parts = [list(self._parts(position)) for position in range(len(doc.forms))]
        for first, readings in enumerate(parts):
            for span, key, last in readings:
                if (term := self._find(key_of_part(key))) is None:
                    continue
                if last > first or not self._is_plain_speech(first):
                    yield TermOccurrence(*span, term, OTHER)  # as likely a place, or the tagger would have found it
                for following in parts[last + 1] if last + 1 < len(parts) else ():
                    if (name := self._find(key_of_name((key, following.key)))) is not None:
                        yield TermOccurrence(span[0], following.span[1], name, PERSON)

    def _is_plain_speech(self, position: int) -> bool:
        """In any large index someone is called House, Long or American."""
        doc, form = self._doc, self._doc.forms[position]
        is_everyday = any(form in pack.networks.everyday for pack in doc.packs)
        return is_everyday or doc.is_everyday(position) or self._vocabulary.canonical(form) in self._vocabulary.listed

    def _parts(self, position: int) -> Iterator[_Part]:
        doc, tokens = self._doc, self._doc.tokens
        if not (pack := doc.owners[position]):
            return
        for cut in doc.splits(position):
            start = tokens.starts[position] + cut.prefix
            if self._vocabulary.may_be_name_part(cut.stem):
                yield _Part((start, tokens.ends[position] - cut.suffix), self._spell(cut.stem, pack), position)
            if cut.stem in pack.lexicon.compound_heads and doc.owners[position + 1 : position + 2] == [pack]:
                for tail in doc.splits(position + 1):
                    span = start, tokens.ends[position + 1] - tail.suffix
                    yield _Part(span, self._spell(cut.stem + tail.stem, pack), position + 1)

    def _dates(self, dates: list[WrittenDate]) -> Iterator[TermOccurrence]:
        for written in dates:
            if not written.date.month and self._stays.touches(*written.year_span):
                continue
            for date in self._readings(written):
                for keys, span in ((year_keys(date), written.year_span), (day_and_month_keys(date), written.rest_span)):
                    yield from (
                        TermOccurrence(*span, term, DATE_TIME) for term in map(self._find, keys) if term is not None
                    )

    def _readings(self, written: WrittenDate) -> set[Date]:
        """The index has each date as its source wrote it, so a text's date is tried in the other calendar too."""
        dates = set(filter(Date.is_possible, [written.date, *[written.date.swapped()] * written.may_be_swapped]))
        dates |= {written.date._replace(day=written.other_day)} if written.other_day else set()
        packs = self._doc.packs[0], self._doc.sentence_packs[self._doc.sentence_at(written.span[0])]
        calendars = {written.calendar or pack.term_words.calendar for pack in packs}
        foreign = [calendar for calendar in calendars if set(self._index.about.calendars) - {calendar}]
        return dates.union(*(in_other_calendar(date, calendar) for date in dates for calendar in foreign))
