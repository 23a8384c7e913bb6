"""The keys under which the spellings of a word or a phrase are equal. Vaults and indexes store them."""

import unicodedata
from collections.abc import Iterable

from sewir.tokenize.normalizer import is_plain

OPENING = 4
"""How many letters of a key are compared first, when phrases are searched for."""

_LONG_NUMBER = 7  # in a shorter one the marks count: 18.47 is not 1847


def word_key(word: str) -> str:
    """Return a word without its letter case, accents and marks."""
    word = word.casefold()
    if word.isalnum() and (word.isascii() or unicodedata.is_normalized("NFKD", word)):
        return word
    key = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))
    return word if key.isdigit() and len(key) < _LONG_NUMBER else key


def word_keys(words: list[str]) -> list[str]:
    """Return `word_key` for many words. Most are their own keys."""
    if is_plain("".join(words)):
        return [word if word.isalnum() else word_key(word) for word in words]
    return list(map(word_key, words))


def phrase_key(words: Iterable[str]) -> str:
    """Return the keys of some words, joined without spaces."""
    joined = "".join(words := list(words))
    if joined.isalnum() and (joined.isascii() or is_plain(joined)):
        return joined.casefold()
    return "".join(map(word_key, words))
