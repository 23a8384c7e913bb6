"""Reads patterns from YAML: those of `rules/`, of a pack or of a policy."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from sewir.config import Regex, Settings, Share, TypeName, Words, context_for, folder_of, load_yaml, read_yaml
from sewir.detect.patterns.validators import VALIDATORS

PATTERNS_FILE = "patterns.yaml"
HINTS = ("needs", "around", "beside", "number", "digits")
"""The keys that say where in a text a pattern is searched for."""

_PART = re.compile(r"<<(\w+)>>")


def _expand(source: object, info: ValidationInfo) -> object:
    """Replace each `<<name>>` in an expression by the part of that name."""
    parts: Mapping[str, str] = info.context or {}

    def expand(text: str, within: frozenset[str]) -> str:
        for name in _PART.findall(text):
            if name not in parts or name in within:
                raise ValueError(f"the part <<{name}>> is not defined, or is part of itself")
        return _PART.sub(lambda match: expand(parts[match[1]], within | {match[1]}), text)

    return expand(source, frozenset()) if isinstance(source, str) else source


def _check_validator(name: str) -> str:
    if name not in VALIDATORS:
        raise ValueError(f"unknown validator; choose one of {', '.join(VALIDATORS)}")
    return name


_Regex = Annotated[Regex, BeforeValidator(_expand)]


class Shape(Settings):
    """How a value is recognized: by its form, its label or the words near it."""

    regex: _Regex | None = Field(None, description="The value, or a text whose group `value` is the value.")
    after: Words = Field((), description="Labels, one of which must stand right before the value.")
    near: Words = Field((), description="Words, one of which must stand near the value.")
    unless_near: Words = Field((), description="Words that must not stand near the value.")
    needs: Words = Field((), description="For speed: a text that has none of these is not searched.")
    around: _Regex | None = Field(None, description="For speed: only 32 characters either side of this are searched.")
    beside: Words = Field((), description="For speed: as `around`, for strings in any letter case.")
    number: _Regex | None = Field(None, description="For speed: as `around`, for the outlines of numbers.")
    digits: int = Field(0, ge=0, description="For speed: only what is near a number of so many digits is searched.")
    validator: Annotated[str, AfterValidator(_check_validator)] | None = None

    @model_validator(mode="after")
    def _matches_something(self) -> Self:
        if not self.regex and not self.after:
            raise ValueError("a pattern needs `regex` or `after`")
        return self


class Pattern(Shape):
    """A shape, with the type and the score of its values."""

    type: TypeName
    score: Share = 0.9


class PatternFile(Settings):
    """The contents of a `patterns.yaml`. The shapes under `stays` only look like identifiers."""

    parts: dict[str, str] = Field(default_factory=dict)
    patterns: tuple[Pattern, ...] = ()
    stays: tuple[Shape, ...] = ()


def load_patterns(folder: Path) -> PatternFile:
    """Read a folder's `patterns.yaml`, whose expressions may also use the parts of the shared file."""
    parts = context_for(folder)
    for path in (folder_of("sewir.rules") / PATTERNS_FILE, folder / PATTERNS_FILE):
        if isinstance(own := read_yaml(path).get("parts"), dict):
            parts |= {name: str(part) for name, part in own.items()}
    return load_yaml(folder / PATTERNS_FILE, PatternFile, parts)


@cache
def shared_patterns() -> PatternFile:
    """Return the patterns that need no language."""
    return load_patterns(folder_of("sewir.rules"))
