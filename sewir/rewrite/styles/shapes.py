"""The styles that keep no more of a value than its shape: random, mask and redact."""

import string
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.policy.styles import Style
from sewir.region import REGION
from sewir.rewrite.context import KeyedRandom, Replacement, RewriteContext
from sewir.text.layers import Decision
from sewir.values import PHONE_NUMBER

TRIES = 60
"""How many candidates are drawn for a value before it gets its substitute."""

_RUN = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
# An extension or a second ending (/68) is no part of the number that is dialled.
_PHONE_OR_RUN = regex.compile(rf"(?P<phone>\(?\+?[0-9](?:[0-9]{{1,3}}/)?(?:[\s.()-]{{0,3}}[0-9]){{6,}})|{_RUN.pattern}")
_BLOCK = 256  # code points


def redacted(context: RewriteContext, decision: Decision, style: Style) -> Replacement:
    """Replace a value by nothing."""
    return Replacement(decision.start, decision.end, "")


def masked(context: RewriteContext, decision: Decision, style: Style) -> Replacement:
    """Replace all or some characters of a value by the style's mask."""
    original = context.decoded(decision.start, decision.end)
    size = min(style.chars_to_mask or len(original), len(original))
    mask = style.masking_char * size
    text = original[: len(original) - size] + mask if style.from_end else mask + original[size:]
    return Replacement(decision.start, decision.end, text)


def randomized(
    context: RewriteContext, invent_phone: Callable[[Decision], str | None], decision: Decision, style: Style
) -> Replacement | None:
    """Replace each word by random characters, so that a short form stays one. A phone gets a number nobody has."""
    original = context.original(decision.start, decision.end)
    folded = context.doc.text[decision.start : decision.end]
    # Folding is letter for letter unless there are invisible characters, which need not stay.
    shape = original if len(original) == len(folded) else folded
    pieces, position = [], 0
    for run in (_PHONE_OR_RUN if decision.type == PHONE_NUMBER else _RUN).finditer(folded):
        if run.lastgroup == "phone":
            word = invent_phone(decision._replace(start=decision.start + run.start(), end=decision.start + run.end()))
        else:
            word = _random_word(context, run[0], context.packs_for(decision))
        if not word:
            return None
        pieces += [shape[position : run.start()], word]
        position = run.end()
    text = "".join(pieces) + shape[position:]
    context.record_invention(text, original)
    return Replacement(decision.start, decision.end, text) if pieces else None


def scrambled(text: str, random: KeyedRandom, packs: Sequence[Pack]) -> str:
    """Return a text in which each letter and digit is a random one of its script, kind and letter case."""
    return "".join(
        random.choice(_alphabet_of(c, tuple(packs))) if c.isalnum() else c for c in text if not _is_accent(c)
    )


def _random_word(context: RewriteContext, word: str, packs: Sequence[Pack]) -> str | None:
    plain = "".join(c for c in word.lower() if not _is_accent(c))
    random = context.random("random", plain)

    def candidates() -> Iterator[str]:
        return (scrambled(plain, random, packs) for _ in range(TRIES))

    # There are too few short words and numbers for each to have one of its own.
    drawn = context.ledger.assign(
        f"random {plain}", candidates(), lambda new: context.key_of(new) not in context.real_keys
    )
    drawn = drawn or next((new for new in candidates() if new != plain), "")
    cases = (c.isupper() for c in word if not _is_accent(c))
    return "".join(c.upper() if is_upper else c for c, is_upper in zip(drawn, cases, strict=False))


def _is_accent(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


@lru_cache(maxsize=4096)
def _alphabet_of(character: str, packs: tuple[Pack, ...]) -> Sequence[str]:
    if character.isdecimal():
        return string.digits
    script = _script(character)
    if script[0] == REGION.code_script.upper():
        return string.ascii_uppercase if character.isupper() else string.ascii_lowercase
    for naming in (pack.declaration.names for pack in packs if character.isalpha() and pack.letter.match(character)):
        if naming.consonants:
            return [chr(ord(row[0]) + order) for row in naming.consonants for order in range(len(naming.vowels) - 1)]
    first = ord(character) // _BLOCK * _BLOCK
    return [other for other in map(chr, range(first, first + _BLOCK)) if _script(other) == script]


def _script(character: str) -> tuple[str, str]:
    return unicodedata.name(character, "").partition(" ")[0], unicodedata.category(character)
