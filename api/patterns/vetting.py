"""An inline policy's expressions. The engine limits their matching, but `(?:a{9999}){9999}` compiles to gigabytes."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from sewir import ConfigurationError
from sewir.api.patterns.sandbox import ask

_MOST_PATTERNS, _MOST_CHARACTERS = 200, 50_000
_MOST_COMPILED = 8 << 20  # bytes


def sources_in(policy: Mapping[str, Any]) -> Iterator[str]:
    """Of a policy that has not been validated yet, since validating compiles."""
    patterns = policy.get("patterns")
    for pattern in patterns if isinstance(patterns, list | tuple) else ():
        if isinstance(pattern, Mapping):
            yield from (source for key in ("regex", "around") if isinstance(source := pattern.get(key), str))


def vet(sources: Iterable[str]) -> None:
    listed = tuple(sources)
    if len(listed) > _MOST_PATTERNS or sum(map(len, listed)) > _MOST_CHARACTERS:
        most = f"{_MOST_PATTERNS} regular expressions, {_MOST_CHARACTERS:,} characters in all"
        raise ConfigurationError(f"patterns: a request may bring {most}")
    if listed:
        _try_compiling(listed)


@lru_cache(maxsize=64)
def _try_compiling(sources: tuple[str, ...]) -> None:
    reply = ask("measure", sources)
    if "malformed" in reply:
        raise ConfigurationError("patterns: a regular expression can't be compiled")
    if not reply or reply["size"] > _MOST_COMPILED:
        raise ConfigurationError("patterns: a regular expression is too costly to compile; lower its counted repeats")
