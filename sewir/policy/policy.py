"""The `Policy` model, which says what to hide and how, and the questions that the stages ask of it."""

import os
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from sewir.config import (
    Format,
    Phrase,
    Settings,
    Share,
    TypeName,
    Words,
    folder_of,
    load_yaml,
    read_yaml,
    split_at_commas,
)
from sewir.detect.patterns.schema import Pattern
from sewir.errors import ConfigurationError
from sewir.policy.styles import NamedStyle, Style, StyleName
from sewir.values import CATEGORIES, DESCRIPTIONS, TYPES, UNKNOWN_SCRIPT

LEAST_K = 2

_ALL, _DEFAULT = "ALL", "DEFAULT"
_THRESHOLD, _IDENTIFIER_THRESHOLD = 0.5, 0.4


@cache
def built_in_policies() -> dict[str, Path]:
    """Return the file of each built-in policy, by its name."""
    return {path.stem: path for path in sorted((folder_of("sewir.rules") / "policies").glob("*.yaml"))}


def _check_built_in(name: str) -> str:
    if name not in built_in_policies():
        raise ValueError(f"choose one of {', '.join(built_in_policies())}")
    return name


def _check_type(name: str, info: ValidationInfo) -> str:
    if not {"lists", "patterns"} <= info.data.keys():
        return name  # they have a fault of their own
    own = [*info.data["lists"], *(pattern.type for pattern in info.data["patterns"])]
    any_type = dict.fromkeys(("hide", "also_hide", "hide_in_sensitive_sentences", "invent"), _ALL) | {
        "styles": _DEFAULT
    }
    if name not in (*TYPES, *DESCRIPTIONS, *own, any_type.get(str(info.field_name))):
        raise ValueError(f"unknown type; choose one of {', '.join(dict.fromkeys([*TYPES, *DESCRIPTIONS, *own]))}")
    return name


def _check_column(name: str, info: ValidationInfo) -> str:
    return name if name == "keep" else _check_type(name, info)


def _check_category(name: str) -> str:
    if name not in CATEGORIES:
        raise ValueError(f"unknown category; choose one of {', '.join(CATEGORIES)}")
    return name


_Type = Annotated[str, AfterValidator(_check_type)]
_Types = Annotated[tuple[_Type, ...], split_at_commas]
_Categories = Annotated[tuple[Annotated[str, AfterValidator(_check_category)], ...], split_at_commas]
_Column = Annotated[str, AfterValidator(_check_column)]
_Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]


class Policy(Settings):
    """What to hide. A key that is left out has its value from the policy that `extends` names."""

    format: Format = 1
    extends: Annotated[str, AfterValidator(_check_built_in)] = "default"
    style: StyleName = "substitute"
    lists: dict[TypeName, Words] = Field(default_factory=dict, repr=False)
    patterns: tuple[Pattern, ...] = Field(default=(), repr=False)
    hide: _Types = ()
    also_hide: _Types = ()
    hide_in_sensitive_sentences: _Types = ()
    follow_persons: bool = False
    categories: _Categories = CATEGORIES
    sensitive_from: Share | None = None
    exact_dates_only: bool = False
    keep_courts: bool = False
    hide_unnamed: bool = False
    hide_identifiers: bool = False
    identifier_thresholds: dict[_Type, Share] = Field(default_factory=dict)
    confidential: Literal["keep", "flag", "hide"] = "keep"
    flag_descriptions: bool = False
    keep_judges: bool = False
    keep_citations: bool = False
    keep_own_number: bool = False
    keep_years: bool = False
    hide_towns_in_courts: bool = False
    find_decisions: bool = False
    hide_minors_ages: bool = False
    flag_titles: bool = False
    keep_intervals: bool = False
    k: Annotated[int, Field(ge=LEAST_K)] | None = None
    choice: Literal["greedy", "random"] = "greedy"
    seed: int = 0
    thresholds: dict[_Type, Share] = Field(default_factory=dict)
    known: Words = Field(default=(), repr=False)
    keep: Words = Field(default=(), repr=False)
    styles: dict[_Type, NamedStyle] = Field(default_factory=dict)
    agreement: bool = False
    invent: _Types = (_ALL,)
    shift_dates: bool = True
    mark_pseudonyms: bool = False
    columns: dict[Phrase, _Column] = Field(default_factory=dict, repr=False)
    json_fields: Words = ()
    pictures: Literal["remove", "read", "keep"] = "remove"
    objects: Literal["remove", "keep"] = "remove"
    poor_scans: Literal["refuse", "flag"] = "refuse"
    unread_ink: Literal["erase", "keep"] = "erase"
    words: dict[_Language, dict[_Type, Phrase]] = Field(default_factory=dict)

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """Read a built-in policy by its name, or a YAML file."""
        path = built_in_policies().get(source) if isinstance(source, str) else None
        if path is None and not os.path.exists(source):  # noqa: PTH110
            raise ConfigurationError(
                f"there is no policy {os.fspath(source)}: name a YAML file or one of {', '.join(built_in_policies())}"
            )
        return load_yaml(path or Path(source), cls)

    @model_validator(mode="after")
    def _check_intervals(self) -> Self:
        if self.keep_intervals and self.keep_years:
            raise ValueError("keep_intervals and keep_years together can give a hidden day away: choose one")
        return self

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, own: object) -> object:
        if not isinstance(own, dict) or not (path := built_in_policies().get(str(own.get("extends", "default")))):
            return own
        base = read_yaml(path)
        for key in ("thresholds", "identifier_thresholds"):
            if isinstance(thresholds := base.get(key), dict) and isinstance(own.get(key), dict):
                own = own | {key: thresholds | own[key]}
        return base | own


def threshold_of(policy: Policy, kind: str) -> float:
    """Return the score from which a finding of a type counts."""
    return policy.thresholds.get(kind, _THRESHOLD)


def identifier_threshold_of(policy: Policy, kind: str) -> float:
    """Return the rating from which an entity of a type is hidden as an identifier."""
    return policy.identifier_thresholds.get(kind, _IDENTIFIER_THRESHOLD)


def style_of(policy: Policy, kind: str, chosen: str | None) -> Style:
    """Return the style for a type. `chosen` replaces the general style, but not one named for the type."""
    if kind in policy.styles:
        return policy.styles[kind]
    style = policy.styles.get(_DEFAULT) or Style(style=policy.style)
    if chosen and chosen != style.style:
        style = Style.model_validate({"style": chosen})
    must_stay_true = style.style == "pseudonym" and {kind, _ALL}.isdisjoint(policy.invent)
    return substitute_of(policy) if must_stay_true else style


def substitute_of(policy: Policy) -> Style:
    """Return the style for a value that its own style cannot handle: `numbered` if the policy numbers its values."""
    numbers = "numbered" in (policy.style, _built_in_style(policy.extends))
    return Style(style="numbered" if numbers else "substitute")


@cache
def _built_in_style(built_in: str) -> str:
    return Policy.load(built_in).style


def own_types(policy: Policy) -> set[str]:
    """Return the types that the policy's own lists and patterns find."""
    return {*policy.lists, *(pattern.type for pattern in policy.patterns)}


def always_hides(policy: Policy, kind: str) -> bool:
    """Tell whether a type is hidden without being named under `hide`: unreadable text, and the policy's new types."""
    is_own = kind in own_types(policy) if kind in DESCRIPTIONS else kind not in TYPES
    return kind == UNKNOWN_SCRIPT or (is_own and kind not in policy.hide_in_sensitive_sentences)


def hides_everywhere(policy: Policy, kind: str) -> bool:
    """Tell whether the policy hides a type wherever it stands."""
    return always_hides(policy, kind) or any(name in policy.hide or name in policy.also_hide for name in (kind, _ALL))


def hides_if_sensitive(policy: Policy, kind: str) -> bool:
    """Tell whether the policy hides a type in sensitive sentences."""
    return kind in policy.hide_in_sensitive_sentences or _ALL in policy.hide_in_sensitive_sentences
