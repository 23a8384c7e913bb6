"""Regular expressions that a request brings.

Matching has a timeout, but compiling has none, and `(?:a{9999}){9999}` compiles to gigabytes. So they are first
compiled in a process that may die of it.
"""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from sewir import ConfigurationError

MOST_PATTERNS, MOST_CHARACTERS = 200, 50_000

_TOO_COSTLY = 3
_TRIAL = f"""
import contextlib, json, os, sys
import regex

with contextlib.suppress(ImportError, OSError, ValueError):
    import resource
    for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, 2), (resource.RLIMIT_AS, 2**28)):
        resource.setrlimit(limit, (most, most))
size = 0
for source in json.load(sys.stdin):
    try:
        size += sys.getsizeof(regex.compile(source))
    except MemoryError:
        os._exit({_TOO_COSTLY})
    except (regex.error, RecursionError, OverflowError):
        pass  # told by whoever compiles it next
sys.exit({_TOO_COSTLY} if size > 2**23 else 0)
"""
_MOST_SECONDS = 20  # by the clock, for a system that has no limit on CPU time


def sources_in(policy: Mapping[str, Any]) -> Iterator[str]:
    """Of a policy that has not been validated yet, since validating compiles."""
    patterns = policy.get("patterns")
    for pattern in patterns if isinstance(patterns, list | tuple) else ():
        if isinstance(pattern, Mapping):
            yield from (source for key in ("regex", "around") if isinstance(source := pattern.get(key), str))


def vet(sources: Iterable[str]) -> None:
    listed = tuple(sources)
    if len(listed) > MOST_PATTERNS or sum(map(len, listed)) > MOST_CHARACTERS:
        raise ConfigurationError(
            f"patterns: a request may bring {MOST_PATTERNS} regular expressions, {MOST_CHARACTERS:,} characters in all"
        )
    if listed:
        _try_compiling(listed)


@lru_cache(maxsize=64)
def _try_compiling(sources: tuple[str, ...]) -> None:
    command = [sys.executable, "-P", "-W", "ignore", "-c", _TRIAL]
    try:
        trial = subprocess.run(command, input=json.dumps(sources).encode(), capture_output=True, timeout=_MOST_SECONDS)
        status = trial.returncode
    except subprocess.TimeoutExpired:
        status = _TOO_COSTLY
    if status == _TOO_COSTLY or status < 0:
        raise ConfigurationError("patterns: a regular expression is too costly to compile; lower its counted repeats")
    if status:
        raise ConfigurationError("patterns: a regular expression can't be compiled")
