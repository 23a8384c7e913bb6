"""The values that the caller gives: `known`, `subject` and `keep`."""

from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

import regex

from sewir.link.lists import cells_of, short_lines
from sewir.link.values import PHONE_DIGITS, value_key
from sewir.packs.pack import Pack
from sewir.text.phrases import phrase_key
from sewir.text.router import Router
from sewir.values import DATE_TIME, LOCATION, OTHER, PHONE_NUMBER

KNOWN, SUBJECT, KEEP = "known", "subject", "keep"

_LONGEST_NAME = 6  # tokens
_NUMBER_OR_ASIDE = regex.compile(r"^\s*(?:[0-9፩-፻]{1,3}(?:ኛ[.)/]?|[.)/])|\p{L}\)|[-–*•·])\s*|\([^()]*\)")
_PHONE = regex.compile(r"(?:\+|0[^0]|251)[0-9 ()-]+")
_CONTACT = regex.compile(r"(?<![\w/.+@-])(?:(?:\+|0|251)(?:[ ()-]{0,2}[0-9]){8,14}(?!\w)|[\w.+-]++@[\w-]++\.[\w.-]*\w)")

ValueId = tuple[str, str]
"""A value's role and key."""
NO_VALUE: ValueId = "", ""


class Given(NamedTuple):
    """One reading of a value."""

    role: str
    words: list[str]
    """In lower case, and without titles if it may be a name."""
    may_be_name: bool
    keys: set[str]
    """Its key as each kind of value that it may be."""
    value: ValueId = NO_VALUE


class GivenValues:
    """The caller's `known`, `subject` and `keep` values, read once for any number of documents."""

    def __init__(self, values: list[Given]) -> None:
        self.values = values
        self.matched: set[ValueId] | None = None

    def watched(self, matched: set[ValueId]) -> "GivenValues":
        """Return the same values, each of which is added to `matched` when a document is found to have it."""
        watched = copy(self)
        watched.matched = matched
        return watched


def read_given(role: str, entries: Iterable[str], router: Router) -> list[Given]:
    """The readings of the values in the entries, each of which may be a value, a row or a table."""
    given: list[Given] = []
    for value, is_counted in _values(role, list(entries), router).items():
        contacts = _CONTACT.findall(value)
        readings = [_read(role, text, router) for text in dict.fromkeys([value, *contacts])]
        readings += [name for text in _names_in(value) if (name := _read(role, text, router)).may_be_name]
        for phone in filter(_PHONE.fullmatch, dict.fromkeys([value, *contacts])):
            if len(digits := "".join(filter(str.isdigit, phone))) > PHONE_DIGITS:
                readings.append(_read(role, digits[-PHONE_DIGITS:], router))
        value_id = (role, phrase_key(readings[0].words)) if is_counted else NO_VALUE
        given += (one._replace(value=value_id) for one in readings if phrase_key(one.words))
    return given


def _values(role: str, entries: list[str], router: Router) -> dict[str, bool]:
    """The texts to look for, and whether each is a value of its own or only another reading of some."""
    cells, lines = [cell for cell in cells_of(entries, router) if cell.is_value], short_lines(entries)
    if role == KEEP:  # one word of a row may be a part of a name, and would free everyone who bears it
        return dict.fromkeys([*lines, *(cell.text for cell in cells if cell.is_alone or not cell.text.isalpha())], True)
    numbered = (line for line in lines if {*"\t;"}.isdisjoint(line) and any(map(str.isdigit, line)))
    return dict.fromkeys(numbered, False) | dict.fromkeys((cell.text for cell in cells), True)


def _names_in(value: str) -> list[str]:
    """As a list of parties has them: "2. Ashby, Tom (plaintiff)", "Tom Ashby: 0911234567"."""
    bare, contacts = _CONTACT.subn("", _NUMBER_OR_ASIDE.sub("", value))
    bare = bare.strip(" ,:፦–-<>") if contacts else bare
    before, comma, after = bare.partition(",")
    sides = [side for side in bare.split(",") if len(side.split()) > 1]
    names = [bare, *([f"{after} {before}", *sides] if comma else [])]
    # One word before a number is as likely its label.
    return [text for text in names if text != value and (not contacts or len(text.split()) > 1)]


def _read(role: str, value: str, router: Router) -> Given:
    name = written = router.tokenizer.words(value)
    packs = list(dict.fromkeys(filter(None, map(router.owner, written))))
    while len(name) > 1 and (name[0] == "." or is_title(name[0].lower(), router)):
        name = name[1:]
    is_name = bool(packs) and len(name) <= _LONGEST_NAME
    is_name = is_name and all((router.owner(word) and not word.isnumeric()) or word in "./-," for word in name)
    is_name = is_name and (role == SUBJECT or not any(_rules_out_a_name(word, pack) for pack in packs for word in name))
    words = [word.lower() for word in (name if is_name else written)]
    kinds = [OTHER, LOCATION, DATE_TIME, *([] if packs else [PHONE_NUMBER])]
    return Given(role, words, is_name, {value_key(words, kind, packs) for kind in kinds})


def _rules_out_a_name(word: str, pack: Pack) -> bool:
    """With a capital, a small word may be a name after all: Will, An, He."""
    return word in pack.lexicon.never_names or word.lower() in pack.lexicon.institutions


def is_title(word: str, router: Router) -> bool:
    pack = router.owner(word)
    return pack is not None and word in pack.lexicon.titles_and_ranks and word not in pack.lexicon.names
