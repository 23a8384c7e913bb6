"""The styles that put a word, a number, a hash or a ciphertext in place of a value."""

import base64
import binascii
import hmac
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Protocol

import regex
from pydantic import Field, RootModel

from sewir.config import Phrase, Settings, TypeName, folder_of, load_yaml
from sewir.keys import Key, required
from sewir.packs.pack import Pack
from sewir.policy.policy import Policy
from sewir.policy.styles import Style
from sewir.region import REGION
from sewir.rewrite.context import Replacement, RewriteContext
from sewir.rewrite.grammar import agreeing_substitute
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.tokenize.normalizer import Normalizer
from sewir.values import DESCRIPTIONS, PERSON, TYPES

OwnWords = Mapping[str, Mapping[str, str]]
"""A policy's words, by language and type."""
OPENING = "[enc:"
"""How a replacement in the style encrypt begins."""
NUMBERED = ("numbered", "token")
"""The styles that give each value a number."""

_SUBSTITUTE = "substitute"
_NO_PART_OF_A_KEY = regex.compile(r"[\[\]<>\\]")
_CIPHERTEXT = r"[A-Za-z0-9_-]{22,}\]"
_ANY_NUMBER = 987_654_321
_OTHER_TOOLS = ("REDACTED", "NAME", "EMAIL", "PHONE", "ADDRESS", "DATE", "ORG")


class _Wording(Protocol):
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
    """Writes the styles substitute, numbered, token, label and placeholder."""

    def __init__(self, policy: Policy, own: OwnWords) -> None:
        self._agreement, self._own, self._wordings = policy.agreement, own, _wordings(own)

    def fixed_words(self, styles: Mapping[str, Style], pack: Pack) -> dict[str, str]:
        """Return a pack's word for each type whose replacement is the same in every sentence."""
        return {
            kind: self._wordings[style.style].replacement(kind, 0, pack)
            for kind, style in styles.items()
            if style.style in self._wordings and style.style not in NUMBERED
            if style.style != _SUBSTITUTE or not (self._is_own(kind, pack) or (self._agreement and kind == PERSON))
        }

    def __call__(self, context: RewriteContext, decision: Decision, style: Style) -> Replacement:
        """Return a decision's placeholder. A policy's own word is prose, with which its sentence has to agree."""
        wording, pack, is_plain = self._wordings[style.style], context.pack_of(decision), style.style == _SUBSTITUTE
        is_own = self._is_own(decision.type, pack)
        may_agree = is_plain and self._agreement and decision.type == PERSON and not is_own
        if may_agree and (draft := agreeing_substitute(context, decision)):
            return draft
        number, identity = _number(context, decision, wording) if style.style in NUMBERED else (0, "")
        word = wording.replacement(decision.type, number, pack)
        _record_placeholder(context, decision, word, identity)
        return Replacement(decision.start, decision.end, word, is_prose=is_plain and is_own)

    def _is_own(self, kind: str, pack: Pack) -> bool:
        return kind in self._own.get(pack.code, ())


def _number(context: RewriteContext, decision: Decision, wording: _Wording) -> tuple[int, str]:
    """Return a value's number and its identity in the ledger. Numbers that the text already has are skipped."""
    kind, taken, fold = decision.type, context.placeholders, context.router.tokenizer.normalizer.letters
    word = wording.replacement(kind, 0, (context.router if context.is_recorded else context.doc).packs[0])

    def is_taken(number: int) -> bool:
        return bool(taken) and any(fold(wording.replacement(kind, number, pack)) in taken for pack in context.doc.packs)

    return context.number_of(decision, word, is_taken)


def _wordings(own: OwnWords) -> dict[str, _Wording]:
    return {_SUBSTITUTE: _Substitute(own), "numbered": _Numbered(own), **_templates()}


@cache
def _templates() -> dict[str, _Template]:
    return load_yaml(folder_of("sewir.rules") / "styles.yaml", RootModel[dict[str, _Template]]).root


def with_own_types(own: OwnWords, types: Iterable[str], packs: Iterable[Pack]) -> OwnWords:
    """Return a policy's words, where a type of its own that has a built-in type's name gets the word for "other"."""
    alike = [kind for kind in types if kind in DESCRIPTIONS]
    return {pack.code: {**dict.fromkeys(alike, pack.substitutions.other), **own.get(pack.code, {})} for pack in packs}


def placeholder_key(placeholder: str, router: Router) -> str:
    """Return the key that a placeholder has in any letter case, without brackets and with Markdown's backslashes."""
    return " ".join(_NO_PART_OF_A_KEY.sub("", router.tokenizer.normalizer.letters(placeholder)).lower().split())


def _record_placeholder(context: RewriteContext, decision: Decision, placeholder: str, identity: str = "") -> None:
    """Store in the vault that a placeholder stands for its entity's longest mention."""
    if context.is_recorded:
        key, identity = placeholder_key(placeholder, context.router), identity or context.identities[decision.entity]
        context.ledger.add_placeholder(key, identity, placeholder, context.longest_mentions[decision.entity])


def hashed(context: RewriteContext, decision: Decision, style: Style) -> Replacement:
    """Replace a value by the keyed hash of its entity, so that all of its forms have one hash."""
    message = f"{style.salt}\0{context.identities[decision.entity]}".encode(errors="surrogatepass")
    digest = hmac.digest(required(context.key, "the style hash").secret("hash"), message, style.hash_type).hex()
    _record_placeholder(context, decision, digest)
    return Replacement(decision.start, decision.end, digest)


def encrypted(context: RewriteContext, decision: Decision, style: Style) -> Replacement:
    """Replace a value by the ciphertext of its words as they are written."""
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    cipher = AESSIV(required(context.key, "the style encrypt").secret("encrypt"))
    data = cipher.encrypt(context.original(decision.start, decision.end).encode(errors="surrogatepass"), None)
    return Replacement(decision.start, decision.end, f"{OPENING}{base64.urlsafe_b64encode(data).decode().rstrip('=')}]")


def decrypted(placeholder: str, key: Key) -> str | None:
    """Return what `encrypted` replaced, or None if the placeholder was changed or made with another key."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    try:
        data = base64.urlsafe_b64decode(placeholder[len(OPENING) : -1] + "==")
        return AESSIV(key.secret("encrypt")).decrypt(data, None).decode(errors="surrogatepass")
    except (InvalidTag, binascii.Error):
        return None


def placeholder_pattern(
    packs: Sequence[Pack], own_types: Iterable[str], own: OwnWords, normalizer: Normalizer
) -> regex.Pattern[str]:
    """Return a pattern for the placeholders of every style, and for the usual ones of other tools."""
    types = [*TYPES, *DESCRIPTIONS, *own_types]
    styles = [style for words in ({}, own) for style in _wordings(words).values()]
    words = {style.replacement(kind, _ANY_NUMBER, pack) for style in styles for kind in types for pack in packs}
    words |= {template.format(name) for name in (*types, *_OTHER_TOOLS) for template in ("[{}]", "<{}>")}
    by_initial: dict[str, list[str]] = {
        "[": [r"[A-Z][A-Z_]{1,30}_[0-9]{1,6}\]", OPENING[1:] + _CIPHERTEXT],
        "<": ["[A-Z][A-Z_]{1,30}_[0-9]{1,6}>"],
    }
    # Where packs share a script, a sentence has the letter folds of its own pack alone.
    scripts = [pack.script.name for pack in packs]
    normalizers = [normalizer, *(Normalizer([pack.script]) for pack in packs if scripts.count(pack.script.name) > 1)]

    def spellings(texts: Iterable[str]) -> list[str]:
        folded = {each.view(text).text for text in texts for each in normalizers}
        return sorted(folded, key=lambda text: (-len(text), text))

    # A placeholder that is a bare word must not match inside a longer word.
    prefixes = "|".join(map(regex.escape, spellings(p for pack in packs for p in pack.declaration.clitics.prefixes)))
    suffixes = "|".join(map(regex.escape, spellings(s for pack in packs for s in pack.declaration.clitics.suffixes)))
    letter = REGION.code_letter
    for word in spellings(words):
        rest = regex.escape(word[1:]).replace(str(_ANY_NUMBER), "[0-9]{1,6}(?![0-9])")
        if word.isascii() and word != word[0] * 3:  # XXX is part of no word
            rest = f"(?<!{letter}.)" * word[0].isalpha() + rest + f"(?!{letter})" * word[-1].isalpha()
        elif word.isalpha() and not word.isascii():
            rest = rf"(?<=(?<!\p{{L}})(?:{prefixes})?.){rest}(?=(?:{suffixes})?(?!\p{{L}}))"
        by_initial.setdefault(word[0], []).append(rest)
    return regex.compile("|".join(f"{regex.escape(first)}(?:{'|'.join(rests)})" for first, rests in by_initial.items()))
