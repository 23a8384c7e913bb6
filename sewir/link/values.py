"""Computes the keys under which the forms of a value are equal, and finds a value's other mentions."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse

from sewir.packs.pack import Pack
from sewir.region import GREGORIAN
from sewir.text.dates import LOCAL, date_finder, date_key, day_count
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.layers import Section
from sewir.text.phrases import PhraseMatch, PhraseMatcher
from sewir.text.spans import Mention
from sewir.tokenize.numerals import NUMERAL, in_digits
from sewir.values import AGE, DATE_OF_BIRTH, DATE_TIME, LOCATION, ORGANIZATION, PERSON, PHONE_NUMBER

SOURCE = "link"
"""The source of a mention that repeats another."""
PHONE_DIGITS = 9  # what a number has in common with and without its country's code
_MANY_VALUES = 100
_FEW_BIRTHS = 8  # among more, some other date is a birthday by chance
_UNMISTAKABLE = 9  # characters
_SHORTEST_IN_VOLUME = 5  # characters
_LEAST_DIGITS = 3  # a shorter number means something else wherever it stands


def value_key(words: Sequence[str], kind: str, packs: Iterable[Pack]) -> str:
    """Return the key of a value from its words in lower case. It is the same in digits and in other numerals."""
    written = " ".join(words)
    plain = written if written.isascii() else in_digits(written)
    return written_key(words if plain == written else plain.split(), kind, packs)


def written_key(words: Sequence[str], kind: str, packs: Iterable[Pack]) -> str:
    """Return a `value_key` that tells numerals apart. Hashes and pseudonyms are made from it, so it never changes."""
    if kind == LOCATION:
        words = _without_designators(words, packs)
    key = phrase_key(words)
    if kind == PHONE_NUMBER:
        return (key if key.isdigit() else "".join(filter(str.isdigit, key)))[-PHONE_DIGITS:]
    if kind in (DATE_TIME, DATE_OF_BIRTH) and (date := date_key(words, tuple(packs))):
        return date
    return f"{kind} {key}" if kind == AGE or (key.isdigit() and len(key) < _LEAST_DIGITS) else key


def spread_values(doc: Doc, mentions: Iterable[Mention]) -> list[Mention]:
    """Return each other occurrence of the mentions' words, as a copy of the mention that it repeats."""
    originals: dict[str, Mention] = {}
    keys, keyed = list[str](), list[Mention]()
    for mention in mentions:
        if mention.type == AGE or (mention.type == DATE_TIME and mention.source == "tagger"):
            continue  # too vague to mean the same elsewhere
        words = written = doc.whole_words(mention[:2])
        if mention.type == LOCATION:
            words = _without_designators(words, doc.packs)
        key = phrase_key(words)
        is_short = len(key) < (_LEAST_DIGITS if key.isascii() else 2) or (mention.type == PERSON and len(words) < 2)
        if not is_short and (key not in originals or originals[key].source == "tagger"):
            originals[key] = mention
        if not is_short and mention[:2] not in doc.pieces and key.isalnum() and key == "".join(written):
            keys.append(key)
            keyed.append(mention)
        if mention.type == PHONE_NUMBER:
            national = key[-PHONE_DIGITS:] if key.isdecimal() else value_key(words, PHONE_NUMBER, ())
            if len(national) == PHONE_DIGITS:
                originals.setdefault(national, mention)
    originals = _in_other_numerals(doc, originals) | originals
    matcher = PhraseMatcher(originals)
    known = _own_places(doc, matcher, zip(keys, keyed, strict=True), originals) if len(keys) > _MANY_VALUES else ()
    return [
        Mention(repeat.start, repeat.end, *repeat.value[2:])
        for repeat in matcher.find(doc, known)
        if repeat[:2] != repeat.value[:2]
        and not doc.placeholders.touches(repeat.start, repeat.end)
        and (not doc.protected.touches(repeat.start, repeat.end) or _is_unmistakable(repeat, doc.text))
        and not (repeat.value.source == "tagger" and _is_plain_speech(doc, repeat.tokens))
    ]


def within_decisions(doc: Doc, repeats: list[Mention], originals: Iterable[Mention]) -> list[Mention]:
    """Return the repeats in a volume, less the short numbers, dates and initials that only another decision has."""

    def key(mention: Mention) -> tuple[Section, str]:
        return doc.section_at(mention.start), value_key(doc.words(*mention[:2]), mention.type, doc.packs)

    def is_telling(mention: Mention) -> bool:
        if mention.type in (LOCATION, ORGANIZATION):
            return True
        size = max(map(len, doc.words(*mention[:2]))) if mention.type == PERSON else mention.end - mention.start
        return mention.type != DATE_TIME and size >= (2 if mention.type == PERSON else _SHORTEST_IN_VOLUME)

    own = set(map(key, originals))
    return [repeat for repeat in repeats if is_telling(repeat) or key(repeat) in own]


def with_birth_dates(doc: Doc, values: list[Mention]) -> list[Mention]:
    """Return the values, where a date that gives a birth's day in another calendar or form is a birth date too."""
    births = [value for value in values if value.type == DATE_OF_BIRTH]
    if not 0 < len(births) <= _FEW_BIRTHS or all(value.type != DATE_TIME for value in values):
        return values
    days = set[int]().union(*(_days_meant(doc, birth) for birth in births))
    return [
        value._replace(type=DATE_OF_BIRTH)
        if days and value.type == DATE_TIME and days & _days_meant(doc, value)
        else value
        for value in values
    ]


def _days_meant(doc: Doc, mention: Mention) -> set[int]:
    """Return the days that a date may mean, in either calendar and with its month first or second."""
    return {
        count
        for written in date_finder(tuple(doc.packs)).find_in(doc, mention.start, mention.end)
        for date in ((written.date, written.date.swapped()) if written.may_be_swapped else (written.date,))
        for calendar in ((written.calendar,) if written.calendar else (LOCAL, GREGORIAN))
        if all(date) and (count := day_count(date, calendar))
    }


def is_sure(mention: Mention) -> bool:
    """Tell whether a mention, or a repeat of it, wins over the places and organisations that the tagger finds."""
    return mention.source != "tagger" or mention.type == PERSON


def as_links(mentions: Iterable[Mention]) -> list[Mention]:
    """Return the mentions, marked as repeats of others."""
    return [Mention(start, end, kind, score, SOURCE) for start, end, kind, score, _ in mentions]


def _own_places(
    doc: Doc, matcher: PhraseMatcher[Mention], keyed: Iterable[tuple[str, Mention]], originals: Mapping[str, Mention]
) -> Sequence[int]:
    """Return the mentions at which a search could only find themselves, as `PhraseMatcher.find` takes them.

    In a register these are nearly all. A guess of the tagger's is not among them if a surer mention has its key.
    """
    tokens, extensible, stops = doc.tokens, matcher.extensible_keys(), array("i", [0]) * len(doc.ids)
    for key, mention in keyed if doc.common_forms is doc.forms else ():
        if key not in extensible and (is_sure(mention) or not is_sure(originals[key])):
            own = tokens.touching(mention.start, mention.end)
            if tokens.starts[own.start] == mention.start and tokens.ends[own.stop - 1] == mention.end:
                stops[own.start] = own.stop
    return stops


def _in_other_numerals(doc: Doc, originals: dict[str, Mention]) -> dict[str, Mention]:
    """Return the mentions under their keys in digits, and under the document's numerals that spell those keys."""
    if not originals or not (numerals := NUMERAL.findall(doc.text)):
        return {}
    plain = {digits: mention for key, mention in originals.items() if len(digits := in_digits(key)) >= _LEAST_DIGITS}
    return plain | {
        phrase_key([number]): plain[digits] for number in numerals if (digits := in_digits(number)) in plain
    }


def _is_unmistakable(repeat: PhraseMatch[Mention], text: str) -> bool:
    """Tell whether a repeat counts even inside an amount or a citation. Across two cells, it is only chance."""
    written = text[repeat.start : repeat.end]
    return repeat.value.source != "tagger" and len(written) >= _UNMISTAKABLE and "\n\n" not in written


def _is_plain_speech(doc: Doc, tokens: range) -> bool:
    return len(tokens) == 1 and (doc.is_everyday(tokens[0]) or doc.owners[tokens[0]] is None)


def _without_designators(words: Sequence[str], packs: Iterable[Pack]) -> list[str]:
    left = list(words)
    for pack in packs:
        left = list(filterfalse(pack.lexicon.designators.__contains__, left))
    return left or list(words)
