"""The styles that put a word, and perhaps a number, in place of a value."""

import base64
import binascii
import hmac
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Protocol

import regex
from pydantic import Field, RootModel

from sewir.config import Phrase, Settings, TypeName, folder_of, load_yaml
from sewir.keys import Key, required
from sewir.packs.pack import Pack
from sewir.policy.styles import Style
from sewir.rewrite.context import Replacement, RewriteContext
from sewir.rewrite.grammar import agreeing
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.tokenize.normalizer import Normalizer
from sewir.values import DESCRIPTIONS, PERSON, TYPES

OwnWords = Mapping[str, Mapping[str, str]]
"""A policy's words, by language and type."""

_NUMBERED = ("numbered", "token")
_NO_PART_OF_A_KEY = regex.compile(r"[\[\]<>\\]")


class Wording(Protocol):
    def replacement(self, kind: str, number: int, pack: Pack) -> str: ...


class _Substitute:
    def __init__(self, own: OwnWords) -> None:
        self._own = own

    def replacement(self, kind: str, number: int, pack: Pack) -> str:
        return self._own.get(pack.code, {}).get(kind) or pack.substitutions.words.get(kind, pack.substitutions.other)


class _Numbered(_Substitute):
    def replacement(self, kind: str, number: int, pack: Pack) -> str:
        word = self._own.get(pack.code, {}).get(kind) or pack.substitutions.numbered_words.get(kind)
        word = word or super().replacement(kind, number, pack)
        stem = word.rstrip("])>}»")
        return f"{stem}{pack.substitutions.before_number}{number}{word[len(stem) :]}"


class _Template(Settings):
    template: Phrase
    words: dict[TypeName, Phrase] = Field(default_factory=dict)

    def replacement(self, kind: str, number: int, pack: Pack) -> str:
        return self.words.get(kind) or self.template.format(
            type=kind, name=kind.lower().replace("_", " "), number=number
        )


class PlaceholderWriter:
    def __init__(self, context: RewriteContext, own: OwnWords) -> None:
        self._context, self._own, self._wordings = context, own, wordings(own)

    def __call__(self, decision: Decision, style: Style) -> Replacement:
        context, wording = self._context, self._wordings[style.style]
        pack, is_plain = context.pack_of(decision), style.style == "substitute"
        is_own = decision.type in self._own.get(pack.code, ())
        may_agree = is_plain and context.policy.agreement and decision.type == PERSON and not is_own
        if may_agree and (draft := agreeing(context, decision)):
            return draft
        number, identity = self._number(decision, wording) if style.style in _NUMBERED else (0, "")
        word = wording.replacement(decision.type, number, pack)
        remember_placeholder(context, decision, word, identity)
        return Replacement(decision.start, decision.end, word, is_prose=is_plain and is_own)

    def _number(self, decision: Decision, wording: Wording) -> tuple[int, str]:
        """A value's number, and its identity in the ledger. Numbers that the text's placeholders have are skipped."""
        context, ledger, kind = self._context, self._context.ledger, decision.type
        word = wording.replacement(kind, 0, (context.router if context.is_recorded else context.doc).packs[0])
        numbers, identity = ledger.numbers.setdefault(word, {}), str(decision.entity)
        # A vault may have numbered the value under its Ge'ez numerals.
        if context.is_recorded and (identity := context.identities[decision.entity]) not in numbers:
            identity = context.identities_in_digits[decision.entity]
        if identity not in numbers:
            number = ledger.counts.get(word, 0) + 1
            while self._taken and self._is_taken(wording, kind, number):
                number += 1
            numbers[identity] = ledger.counts[word] = number
        return numbers[identity], identity

    def _is_taken(self, wording: Wording, kind: str, number: int) -> bool:
        fold = self._context.router.tokenizer.normalizer.letters
        return any(fold(wording.replacement(kind, number, pack)) in self._taken for pack in self._context.doc.packs)

    @cached_property
    def _taken(self) -> set[str]:
        return {self._context.doc.text[start:end] for start, end in self._context.doc.placeholders}


def wordings(own: OwnWords) -> dict[str, Wording]:
    return {"substitute": _Substitute(own), "numbered": _Numbered(own), **_templates()}


@cache
def _templates() -> dict[str, _Template]:
    return load_yaml(folder_of("sewir.rules") / "styles.yaml", RootModel[dict[str, _Template]]).root


def with_own_types(own: OwnWords, types: Iterable[str], packs: Iterable[Pack]) -> OwnWords:
    """A policy's own type that is called like one of the entity model's does not get that one's word."""
    alike = [kind for kind in types if kind in DESCRIPTIONS]
    return {pack.code: {**dict.fromkeys(alike, pack.substitutions.other), **own.get(pack.code, {})} for pack in packs}


def placeholder_key(placeholder: str, router: Router) -> str:
    """The same in any letter case, with or without brackets, and with Markdown's backslashes."""
    return " ".join(_NO_PART_OF_A_KEY.sub("", router.tokenizer.normalizer.letters(placeholder)).lower().split())


def remember_placeholder(context: RewriteContext, decision: Decision, placeholder: str, identity: str = "") -> None:
    """It stands for its entity's fullest mention."""
    if context.is_recorded:
        key, identity = placeholder_key(placeholder, context.router), identity or context.identities[decision.entity]
        context.ledger.add_placeholder(key, identity, placeholder, context.fullest[decision.entity])


OPENING = "[enc:"
ENCRYPTED = r"[A-Za-z0-9_-]{22,}\]"
"""What follows the opening."""


def hashed(context: RewriteContext, decision: Decision, style: Style) -> Replacement:
    """Of the entity, so that all its forms have one hash."""
    message = f"{style.salt}\0{context.identities[decision.entity]}".encode(errors="surrogatepass")
    digest = hmac.digest(required(context.key, "the style hash").secret("hash"), message, style.hash_type).hex()
    remember_placeholder(context, decision, digest)
    return Replacement(decision.start, decision.end, digest)


def encrypted(context: RewriteContext, decision: Decision, style: Style) -> Replacement:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    cipher = AESSIV(required(context.key, "the style encrypt").secret("encrypt"))
    data = cipher.encrypt(context.original(decision.start, decision.end).encode(errors="surrogatepass"), None)
    return Replacement(decision.start, decision.end, f"{OPENING}{base64.urlsafe_b64encode(data).decode().rstrip('=')}]")


def decrypted(placeholder: str, key: Key) -> str | None:
    """None if it has been changed, or was made with another key."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    try:
        data = base64.urlsafe_b64decode(placeholder[len(OPENING) : -1] + "==")
        return AESSIV(key.secret("encrypt")).decrypt(data, None).decode(errors="surrogatepass")
    except (InvalidTag, binascii.Error):
        return None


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
