"""What stands in place of a hidden value."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Protocol, get_args

from pydantic import Field, RootModel

from sewir.config import Phrase, Settings, TypeName, folder_of, load_yaml
from sewir.decide.policy import StyleName
from sewir.errors import ConfigurationError
from sewir.packs.pack import Pack
from sewir.values import DESCRIPTIONS

STYLES: tuple[str, ...] = get_args(StyleName)
OwnWords = Mapping[str, Mapping[str, str]]
"""A policy's words, by language and type."""


class Style(Protocol):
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


@cache
def _templates() -> dict[str, _Template]:
    return load_yaml(folder_of("sewir.rules") / "styles.yaml", RootModel[dict[str, _Template]]).root


def with_own_types(own: OwnWords, types: Iterable[str], packs: Iterable[Pack]) -> OwnWords:
    """A policy's own type that is called like one of the entity model's does not get that one's word."""
    alike = [kind for kind in types if kind in DESCRIPTIONS]
    return {pack.code: {**dict.fromkeys(alike, pack.substitutions.other), **own.get(pack.code, {})} for pack in packs}


def make_style(name: str, own: OwnWords) -> Style:
    styles: dict[str, Style] = {"substitute": _Substitute(own), "numbered": _Numbered(own), **_templates()}
    if name not in styles:
        raise ConfigurationError(f"unknown style; choose one of {', '.join(STYLES)}")
    return styles[name]
