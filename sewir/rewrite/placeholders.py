"""Recognises what an earlier run, or another tool, put in place of a value."""

from collections.abc import Iterable, Sequence

import regex

from sewir.packs.pack import Pack
from sewir.rewrite.styles.ciphers import ENCRYPTED, OPENING
from sewir.rewrite.styles.words import OwnWords, wordings
from sewir.tokenize.normalizer import Normalizer
from sewir.values import DESCRIPTIONS, TYPES

_ANY_NUMBER = 987_654_321
_OTHER_TOOLS = ("REDACTED", "NAME", "EMAIL", "PHONE", "ADDRESS", "DATE", "ORG")


def placeholder_pattern(
    packs: Sequence[Pack], own_types: Iterable[str], own: OwnWords, normalizer: Normalizer
) -> regex.Pattern[str]:
    types = [*TYPES, *DESCRIPTIONS, *own_types]
    styles = [style for words in ({}, own) for style in wordings(words).values()]
    words = {style.replacement(kind, _ANY_NUMBER, pack) for style in styles for kind in types for pack in packs}
    words |= {template.format(name) for name in (*types, *_OTHER_TOOLS) for template in ("[{}]", "<{}>")}
    by_initial: dict[str, list[str]] = {
        "[": [r"[A-Z][A-Z_]{1,30}_[0-9]{1,6}\]", OPENING[1:] + ENCRYPTED],
        "<": ["[A-Z][A-Z_]{1,30}_[0-9]{1,6}>"],
    }
    # A placeholder that is a bare word must stand as a word: ሰው is none in ሰውነት.
    clitics = [pack.declaration.clitics for pack in packs]
    prefixes = "|".join(regex.escape(normalizer.letters(prefix)) for one in clitics for prefix in one.prefixes)
    suffixes = "|".join(regex.escape(normalizer.letters(suffix)) for one in clitics for suffix in one.suffixes)
    for word in sorted((normalizer.view(word).text for word in words), key=lambda word: (-len(word), word)):
        rest = regex.escape(word[1:]).replace(str(_ANY_NUMBER), "[0-9]{1,6}(?![0-9])")
        if word.isascii() and word != word[0] * 3:  # XXX is part of no word
            rest = r"(?<!\p{Latin}.)" * word[0].isalpha() + rest + r"(?!\p{Latin})" * word[-1].isalpha()
        elif word.isalpha() and not word.isascii():
            rest = rf"(?<=(?<!\p{{L}})(?:{prefixes})?.){rest}(?=(?:{suffixes})?(?!\p{{L}}))"
        by_initial.setdefault(word[0], []).append(rest)
    return regex.compile("|".join(f"{regex.escape(first)}(?:{'|'.join(rests)})" for first, rests in by_initial.items()))
