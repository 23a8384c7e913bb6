"""Checks and runs a request's regular expressions in child processes.

Compiling one can take hours and all memory, and nothing can stop a thread. The children import this module, so it
imports little.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from queue import Empty, Full, LifoQueue
from typing import Any, NamedTuple, TypeVar

import regex

from sewir.errors import ConfigurationError
from sewir.processes import ChildDiedError, ChildProcess

MOST_MATCHES = 100_000
TOO_MANY_MATCHES = f"the request's patterns have more than {MOST_MATCHES:,} matches"

_SECONDS, _SECONDS_PER_CHARACTER = 2.0, 1e-5  # of CPU time, so that a busy machine refuses no more than an idle one
_WALL_TIME_FACTOR = 15
_MEMORY_MB = 512
_MOST_IDLE_CHILDREN, _MOST_CALLS_PER_CHILD = 4, 1000
_MOST_PATTERNS, _MOST_CHARACTERS = 200, 50_000
_MOST_COMPILED_BYTES = 8 << 20
_LARGEST_CACHED_BYTES = 512 << 10  # the library's cache holds 500 patterns

_T = TypeVar("_T")
_Matches = list[list[list[tuple[int, int]]]]

_idle_children: LifoQueue[tuple[ChildProcess, int]] = LifoQueue(_MOST_IDLE_CHILDREN)
"""Each with the number of calls that it has served."""


class RequestPattern(NamedTuple):
    """A regular expression from a request."""

    key: str
    """Where it stood in the request, for error messages."""
    source: str
    flags: int


def search(patterns: Sequence[RequestPattern], texts: Sequence[str], *, first_only: bool = False) -> _Matches:
    """Return, for each pattern and each text, the spans of the non-empty matches.

    With `first_only`, return only the first match, even if it is empty.
    """
    if not patterns:
        return []
    seconds = _SECONDS + _SECONDS_PER_CHARACTER * sum(map(len, texts))
    try:
        return _call_in_child(_find_matches, patterns, texts, first_only, seconds=seconds)
    except ChildDiedError:
        limits = f"more than {seconds:.0f} seconds or too much memory"
        raise ConfigurationError(f"the request's patterns need {limits}") from None


def check_patterns(policy: Mapping[str, Any]) -> None:
    """Refuse an inline policy whose expressions cost too much to compile. Call this before validating, which compiles.

    The engine limits the time for matching, but `(?:a{9999}){9999}` compiles to gigabytes.
    """
    patterns = policy.get("patterns")
    sources = tuple(
        source
        for pattern in (patterns if isinstance(patterns, list | tuple) else ())
        if isinstance(pattern, Mapping)
        for key in ("regex", "around", "number")
        if isinstance(source := pattern.get(key), str)
    )
    if len(sources) > _MOST_PATTERNS or sum(map(len, sources)) > _MOST_CHARACTERS:
        most = f"{_MOST_PATTERNS} regular expressions, {_MOST_CHARACTERS:,} characters in all"
        raise ConfigurationError(f"patterns: a request may bring {most}")
    if sources:
        _check_compiled_size(sources)


@lru_cache(maxsize=64)
def _check_compiled_size(sources: tuple[str, ...]) -> None:
    with suppress(ChildDiedError):
        if _call_in_child(_compiled_size, sources, seconds=_SECONDS) <= _MOST_COMPILED_BYTES:
            return
    raise ConfigurationError("patterns: a regular expression is too costly to compile; lower its counted repeats")


def _call_in_child(function: Callable[..., _T], *arguments: object, seconds: float) -> _T:
    """Run a function in an idle child, or in a new one. A much-used child is closed, to free what it has compiled."""
    child, calls = _take_child()
    try:
        return child.call(function, *arguments, seconds=_WALL_TIME_FACTOR * seconds, cpu_seconds=seconds)
    finally:
        if not (child.is_alive and calls < _MOST_CALLS_PER_CHILD and _keep_child(child, calls + 1)):
            child.close()


def _take_child() -> tuple[ChildProcess, int]:
    with suppress(Empty):
        while True:
            child, calls = _idle_children.get_nowait()
            if child.is_alive:
                return child, calls
            child.close()
    return ChildProcess(_MEMORY_MB), 0


def _keep_child(child: ChildProcess, calls: int) -> bool:
    """Add a child to the idle ones, and tell whether there was room."""
    try:
        _idle_children.put_nowait((child, calls))
    except Full:
        return False
    return True


def _find_matches(patterns: Sequence[RequestPattern], texts: Sequence[str], first_only: bool) -> _Matches:
    """Do the work of `search`, in the child."""
    all_spans, left = [], MOST_MATCHES
    for key, source, flags in patterns:
        try:
            pattern = regex.compile(source, flags)
        except MemoryError:
            raise
        except Exception:  # a malformed expression can raise nearly anything
            raise ConfigurationError(f"{key}: not a regular expression") from None
        if sys.getsizeof(pattern) > _LARGEST_CACHED_BYTES:
            regex.purge()
        spans = []
        for text in texts:
            matches = (match.span() for match in pattern.finditer(text) if first_only or match.start() < match.end())
            spans.append(list(islice(matches, 1 if first_only else left + 1)))
            if not first_only and (left := left - len(spans[-1])) < 0:
                raise ConfigurationError(TOO_MANY_MATCHES)
        all_spans.append(spans)
    return all_spans


def _compiled_size(sources: Sequence[str]) -> int:
    """Return how many bytes the compiled expressions take. It runs in the child."""
    size = 0
    for source in sources:
        try:
            size += sys.getsizeof(regex.compile(source, cache_pattern=False))
        except MemoryError:
            raise
        except (regex.error, RecursionError, OverflowError):
            pass  # validating the policy reports this one, with its place
        except Exception:
            raise ConfigurationError("patterns: a regular expression can't be compiled") from None
    return size
