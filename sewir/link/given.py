"""The values that the caller gives: `known`, `subject` and `keep`."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from sewir.detect.phrases import phrase_key
from sewir.link.values import PHONE_DIGITS, value_key
from sewir.packs.pack import Pack
from sewir.route.router import Router
from sewir.values import DATE_TIME, LOCATION, OTHER, PHONE_NUMBER

KNOWN, SUBJECT, KEEP = "known", "subject", "keep"

_LONGEST_NAME = 6  # tokens
_NUMBER_OR_ASIDE = regex.compile(r"^\s*[0-9]{1,3}ኛ?[.)/]\s*|\([^()]*\)")
_PHONE = regex.compile(r"(?:\+|0[^0]|251)[0-9 ()-]+")


class Given(NamedTuple):
    role: str
    words: list[str]
    """In lower case, and without titles if it may be a name."""
    may_be_name: bool
    keys: set[str]
    """Its key as each kind of value that it may be."""


def read_given(role: str, values: Iterable[str], router: Router) -> list[Given]:
    given = []
    for value in values:
        given.append(_read(role, value, router))
        given += [name for text in _names_in(value) if (name := _read(role, text, router)).may_be_name]
        if _PHONE.fullmatch(value) and len(digits := "".join(filter(str.isdigit, value))) > PHONE_DIGITS:
            given.append(_read(role, digits[-PHONE_DIGITS:], router))
    return [one for one in given if phrase_key(one.words)]


def _names_in(value: str) -> list[str]:
    """As a list of parties has them: "2. Ashby, Tom (plaintiff)"."""
    bare = _NUMBER_OR_ASIDE.sub("", value)
    before, comma, after = bare.partition(",")
    sides = [side for side in (before, after) if len(side.split()) > 1]
    return [text for text in (bare, *([f"{after} {before}", *sides] if comma else [])) if text != value]


def _read(role: str, value: str, router: Router) -> Given:
    name = written = router.tokenizer.words(value)
    packs = list(dict.fromkeys(filter(None, map(router.owner, written))))
    while len(name) > 1 and (name[0] == "." or is_title(name[0].lower(), router)):
        name = name[1:]
    is_name = bool(packs) and len(name) <= _LONGEST_NAME and all(router.owner(word) or word in "./-," for word in name)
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
