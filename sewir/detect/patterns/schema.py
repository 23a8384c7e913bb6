"""Patterns as they stand in YAML: in rules/, in a pack or in a policy."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from sewir.config import Regex, Settings, Share, TypeName, Words, context_for, folder_of, load_yaml, read_yaml
from sewir.detect.patterns.validators import VALIDATORS

PATTERNS_FILE = "patterns.yaml"

_PART = re.compile(r"<<(\w+)>>")


def _expand(source: object, info: ValidationInfo) -> object:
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
    regex: _Regex | None = Field(None, description="The value, or a text whose group `value` is the value.")
    after: Words = Field((), description="Labels, one of which must stand right before the value.")
    near: Words = Field((), description="Words, one of which must stand near the value.")
    unless_near: Words = Field((), description="Words that must not stand near the value.")
    needs: Words = Field((), description="For speed: a text that has none of these is not searched.")
    around: _Regex | None = Field(None, description="For speed: only 32 characters either side of this are searched.")
    beside: Words = Field((), description="For speed: as `around`, for strings in any letter case.")
    digits: int = Field(0, ge=0, description="For speed: only what is near a number of so many digits is searched.")
    validator: Annotated[str, AfterValidator(_check_validator)] | None = None

    @model_validator(mode="after")
    def _matches_something(self) -> Self:
        if not self.regex and not self.after:
            raise ValueError("a pattern needs `regex` or `after`")
        return self


class Pattern(Shape):
    type: TypeName
    score: Share = 0.9


class PatternFile(Settings):
    parts: dict[str, str] = Field(default_factory=dict)
    patterns: tuple[Pattern, ...] = ()
    stays: tuple[Shape, ...] = ()


def load_patterns(folder: Path) -> PatternFile:
    parts = context_for(folder)
    for path in (folder_of("sewir.rules") / PATTERNS_FILE, folder / PATTERNS_FILE):
        if isinstance(own := read_yaml(path).get("parts"), dict):
            parts |= {name: str(part) for name, part in own.items()}
    return load_yaml(folder / PATTERNS_FILE, PatternFile, parts)


@cache
def shared_patterns() -> PatternFile:
    return load_patterns(folder_of("sewir.rules"))
