"""Tells a person's name from the other things that stand in an author's or a sender's field."""

import re
from functools import lru_cache

import regex

from sewir.packs.pack import Pack, packs_declaring

_FIELD = re.compile(r"(?i)(?:\w+[.:])?(?:authors?|creator|contributors?|changedby|last-?author|byl)")
_NO_NAME = r"@|//|^[^a-z\x80-\U0010ffff]*$"  # an address, or no letters


def is_author_field(name: str) -> bool:
    """Tell whether a metadata field of this name holds an author."""
    return bool(_FIELD.fullmatch(name))


def is_person(name: str, packs: tuple[Pack, ...]) -> bool:
    """Tell whether an author's or a sender's name looks like a person's, by the packs' `not_authors`.

    A person's name is hidden wherever its words stand, which would be wrong for "Support Team". The models still read
    any name that fails this test.
    """
    return not _not_persons(packs).search(name)


@lru_cache(maxsize=4)
def _not_persons(packs: tuple[Pack, ...]) -> regex.Pattern[str]:
    listing = packs_declaring(lambda pack: pack.word_lists.not_authors, packs)
    patterns = [_NO_NAME, *(pattern for pack in listing for pattern in pack.word_lists.not_authors)]
    return regex.compile("|".join(patterns), regex.IGNORECASE)
