"""The styles that put a word, and perhaps a number, in place of a value."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Protocol

import regex
from pydantic import Field, RootModel

from sewir.config import Phrase, Settings, TypeName, folder_of, load_yaml
from sewir.decide.decisions import Decision
from sewir.decide.styles import Style
from sewir.packs.pack import Pack
from sewir.rewrite.grammar import agreeing
from sewir.rewrite.ledger import remember
from sewir.rewrite.scene import Draft, Scene
from sewir.route.router import Router
from sewir.values import DESCRIPTIONS, PERSON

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


class Words:
    def __init__(self, scene: Scene, own: OwnWords) -> None:
        self._scene, self._own, self._wordings = scene, own, wordings(own)

    def __call__(self, decision: Decision, style: Style) -> Draft:
        scene, wording = self._scene, self._wordings[style.style]
        pack, is_plain = scene.pack_of(decision), style.style == "substitute"
        is_own = decision.type in self._own.get(pack.code, ())
        may_agree = is_plain and scene.policy.agreement and decision.type == PERSON and not is_own
        if may_agree and (draft := agreeing(scene, decision)):
            return draft
        number, identity = self._number(decision, wording) if style.style in _NUMBERED else (0, "")
        word = wording.replacement(decision.type, number, pack)
        remember_placeholder(scene, decision, word, identity)
        return Draft(decision.start, decision.end, word, is_prose=is_plain and is_own)

    def _number(self, decision: Decision, wording: Wording) -> tuple[int, str]:
        """A value's number, and its identity in the ledger. Numbers that the text's placeholders have are skipped."""
        scene, ledger, kind = self._scene, self._scene.ledger, decision.type
        word = wording.replacement(kind, 0, (scene.router if scene.is_recorded else scene.document).packs[0])
        numbers, identity = ledger.numbers.setdefault(word, {}), str(decision.entity)
        # A vault may have numbered the value under its Ge'ez numerals.
        if scene.is_recorded and (identity := scene.identities[decision.entity]) not in numbers:
            identity = scene.identities_in_digits[decision.entity]
        if identity not in numbers:
            number = ledger.counts.get(word, 0) + 1
            while self._taken and self._is_taken(wording, kind, number):
                number += 1
            numbers[identity] = ledger.counts[word] = number
        return numbers[identity], identity

    def _is_taken(self, wording: Wording, kind: str, number: int) -> bool:
        fold = self._scene.router.tokenizer.folder.letters
        return any(fold(wording.replacement(kind, number, pack)) in self._taken for pack in self._scene.document.packs)

    @cached_property
    def _taken(self) -> set[str]:
        return {self._scene.document.text[start:end] for start, end in self._scene.placeholders}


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
    return " ".join(_NO_PART_OF_A_KEY.sub("", router.tokenizer.folder.letters(placeholder)).lower().split())


def remember_placeholder(scene: Scene, decision: Decision, placeholder: str, identity: str = "") -> None:
    """It stands for its entity's fullest mention."""
    if scene.is_recorded:
        key, identity = placeholder_key(placeholder, scene.router), identity or scene.identities[decision.entity]
        remember(scene.ledger.placeholders, key, identity, placeholder, scene.fullest[decision.entity])
