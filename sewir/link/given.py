"""The values that the caller gives: `known`, `subject` and `keep`."""

from collections.abc import Iterable
from typing import NamedTuple

from sewir.detect.phrases import phrase_key
from sewir.link.values import value_key
from sewir.route.router import Router
from sewir.values import DATE_TIME, LOCATION, OTHER, PHONE_NUMBER

KNOWN, SUBJECT, KEEP = "known", "subject", "keep"

_LONGEST_NAME = 6  # tokens


class Given(NamedTuple):
    role: str
    words: list[str]
    """In lower case, and without titles if it may be a name."""
    may_be_name: bool
    keys: set[str]
    """Its key as each kind of value that it may be."""


def read_given(role: str, values: Iterable[str], router: Router) -> list[Given]:
    given = (_read(role, [word.lower() for word in router.tokenizer.words(value)], router) for value in values)
    return [one for one in given if phrase_key(one.words)]


def _read(role: str, words: list[str], router: Router) -> Given:
    packs = list(dict.fromkeys(filter(None, map(router.owner, words))))
    name = words
    while len(name) > 1 and (name[0] == "." or _is_title(name[0], router)):
        name = name[1:]
    is_name = all(router.owner(word) or word in "./-," for word in name) and len(name) <= _LONGEST_NAME
    is_name = is_name and bool(packs) and not any(word in pack.lexicon.never_names for pack in packs for word in name)
    words = name if is_name else words
    kinds = [OTHER, LOCATION, DATE_TIME, *([] if packs else [PHONE_NUMBER])]
    return Given(role, words, is_name, {value_key(words, kind, packs) for kind in kinds})


def _is_title(word: str, router: Router) -> bool:
    pack = router.owner(word)
    return pack is not None and word in pack.lexicon.titles_and_ranks and word not in pack.lexicon.names
