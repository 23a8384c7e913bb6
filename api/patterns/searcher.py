"""A program that runs regular expressions within a limit of time and memory: a line of JSON in, a line out.

It imports nothing of Sewir's, so that it starts at once.
"""

import json
import signal
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

import regex

_MOST_BYTES = 512 * 1024 * 1024
_LARGEST_KEPT = 512 * 1024  # bytes; the library's cache holds 500 patterns


def _search(sources: list[tuple[str, int]], texts: list[str], first_only: bool, most: int) -> dict[str, Any]:
    spans, left = [], most
    for number, (source, flags) in enumerate(sources):
        try:
            pattern = regex.compile(source, flags)
        except MemoryError:
            raise
        except Exception:  # a malformed expression can raise nearly anything
            return {"malformed": number}
        if sys.getsizeof(pattern) > _LARGEST_KEPT:
            regex.purge()
        found = []
        for text in texts:
            matches = (match.span() for match in pattern.finditer(text) if first_only or match.start() < match.end())
            found.append(list(islice(matches, 1 if first_only else left + 1)))
            if not first_only and (left := left - len(found[-1])) < 0:
                return {"too_many": True}
        spans.append(found)
    return {"spans": spans}


def _measure(sources: list[str]) -> dict[str, Any]:
    size = 0
    for number, source in enumerate(sources):
        try:
            size += sys.getsizeof(regex.compile(source, cache_pattern=False))
        except MemoryError:
            raise
        except (regex.error, RecursionError, OverflowError):
            pass  # told, with its place, by whoever compiles it next
        except Exception:
            return {"malformed": number}
    return {"size": size}


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the text on disk
        with suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))


def _die_after(seconds: float) -> None:
    """In processor time, so that a busy machine refuses no more than an idle one."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


if __name__ == "__main__":
    _limit_memory()
    for line in sys.stdin:
        seconds, name, *job = json.loads(line)
        _die_after(seconds)
        print(json.dumps(_search(*job) if name == "search" else _measure(*job)), flush=True)
        _die_after(0)  # disarms the timer
