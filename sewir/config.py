"""Reads YAML into checked models. A mistake is reported with its file, line and key."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, TypeVar, cast

import regex
import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
)

from sewir.errors import ConfigurationError

_Model = TypeVar("_Model", bound=BaseModel)
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MOST_FAULTS = 20


class Settings(BaseModel):
    """The base of all models of YAML files: immutable, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)


class BuiltInContext(dict[str, str]):
    """The validation context for a file that comes with Sewir, whose expressions are compiled only when needed."""


def _check_regex(source: str, info: ValidationInfo) -> str:
    if isinstance(info.context, BuiltInContext):
        return source
    try:
        regex.compile(source)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return source


def _check_format(version: int) -> int:
    if version != 1:
        raise ValueError(f"this release reads format 1, not {version}: upgrade Sewir")
    return version


def _split_at_commas(words: object) -> object:
    return [word.strip() for word in words.split(",") if word.strip()] if isinstance(words, str) else words


split_at_commas = BeforeValidator(_split_at_commas, json_schema_input_type=list[str] | str)
Regex = Annotated[str, Field(min_length=1), AfterValidator(_check_regex)]
Format = Annotated[int, AfterValidator(_check_format)]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Words = Annotated[tuple[Phrase, ...], split_at_commas]
Share = Annotated[float, Field(ge=0, le=1)]
TypeName = Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")]


def folder_of(package: str) -> Path:
    """Return the folder of a package, without importing it."""
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise ConfigurationError(f"the package {package} is not installed")
    return Path(next(iter(spec.submodule_search_locations)))


def context_for(folder: Path) -> dict[str, str]:
    """Return the validation context for the YAML files in a folder."""
    return BuiltInContext() if any(map(folder.is_relative_to, map(folder_of, ("sewir.langs", "sewir.rules")))) else {}


def read_yaml(path: Path) -> dict[str, object]:
    """Read a YAML file into mappings, lists and strings."""
    try:
        return cast(dict[str, object], _plain(_parse(path), path))
    except RecursionError:
        raise ConfigurationError(f"{path}: an alias refers to itself, or the nesting is too deep") from None


def load_yaml(path: Path, model: type[_Model], context: object = None) -> _Model:
    """Read a YAML file into a model, or raise an error that lists its faults with their lines."""
    try:
        return model.model_validate(read_yaml(path), context=context)
    except ValidationError as error:
        root, found = _parse(path), faults_of(error)
        faults = [f"{path}, line {_line_of(root, key)}: {message}" for key, message in found[:_MOST_FAULTS]]
        if len(found) > _MOST_FAULTS:
            faults.append(f"and {len(found) - _MOST_FAULTS:,} more")
        raise ConfigurationError("\n".join(faults)) from None


def place_of(path: Path, key: Sequence[int | str]) -> str:
    """Return the file and the line of a key, for an error message."""
    return f"{path}, line {_line_of(_parse(path), key)}"


def faults_of(error: ValidationError) -> list[tuple[tuple[int | str, ...], str]]:
    """Return each fault's key and a message that names it."""
    faults = []
    for fault in error.errors(include_input=False):
        key = tuple(part for part in fault["loc"] if part != "[key]")
        message = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        faults.append((key, f"{'.'.join(map(str, key))}: {message}" if key else message))
    return faults


def _parse(path: Path) -> yaml.Node:
    try:
        root: yaml.Node | None = yaml.compose(path.read_bytes(), Loader=_Loader)
    except OSError as error:
        raise ConfigurationError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = f" ({error.context}, line {error.context_mark.line + 1})" if error.context_mark else ""
        raise ConfigurationError(f"{path}, line {line}: {error.problem}{began}") from None
    except yaml.YAMLError:
        raise ConfigurationError(f"{path}: not UTF-8 or UTF-16 text; save it as UTF-8") from None
    if not isinstance(root, yaml.MappingNode):
        raise ConfigurationError(f"{path}, line 1: expected lines of the form `key: value`")
    return root


def _plain(root: yaml.Node, path: Path) -> object:
    """Convert YAML nodes. Scalars stay strings, so that `no` and `0911` survive in a word list."""

    @cache  # aliases of aliases would otherwise double the work with each line
    def convert(node: yaml.Node) -> object:
        if isinstance(node, yaml.SequenceNode):
            return list(map(convert, node.value))
        if not isinstance(node, yaml.MappingNode):
            return node.value
        mapping: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise ConfigurationError(f"{path}, line {key.start_mark.line + 1}: a key can't be a list or a mapping")
            if key.value in mapping:
                raise ConfigurationError(f"{path}, line {key.start_mark.line + 1}: {key.value}: this key stands twice")
            if not value.tag.endswith(":null"):
                mapping[key.value] = convert(value)
        return mapping

    return convert(root)


def _line_of(node: yaml.Node, key: Sequence[int | str]) -> int:
    line: int = node.start_mark.line
    for part in key:
        if isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                if name.value == part:
                    line, node = name.start_mark.line, value
                    break
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
    return line + 1
