"""Runs a request's regular expressions in other processes. Compiling one can take hours and all memory, and
nothing stops a thread.
"""

import atexit
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, LifoQueue
from subprocess import DEVNULL, PIPE, Popen
from threading import Timer
from typing import Any, NamedTuple

from sewir import ConfigurationError

MOST_MATCHES = 100_000
TOO_MANY = f"the request's patterns have more than {MOST_MATCHES:,} matches"

_SECONDS, _SECONDS_PER_CHARACTER = 2.0, 1e-5
_PATIENCE = 15  # the clock's limit, as a multiple of the processor's
_MOST_IDLE, _MOST_JOBS = 4, 1000


class RequestPattern(NamedTuple):
    key: str
    """Where it stood in the request."""
    source: str
    flags: int


class _Searcher:
    def __init__(self) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("searcher.py"))]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._jobs = 0

    @property
    def is_fit(self) -> bool:
        """An old one is retired, with all that it has compiled."""
        return self._jobs < _MOST_JOBS and self._process.poll() is None

    def ask(self, seconds: float, *job: object) -> dict[str, Any]:
        """Empty if the process died of it."""
        process, self._jobs = self._process, self._jobs + 1
        assert process.stdin and process.stdout
        timer = Timer(_PATIENCE * seconds, process.kill)
        timer.start()
        try:
            process.stdin.write(json.dumps([seconds, *job]).encode() + b"\n")
            process.stdin.flush()
            return dict(json.loads(process.stdout.readline()))
        except (OSError, ValueError):
            return {}
        finally:
            timer.cancel()

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_idle: LifoQueue[_Searcher] = LifoQueue(_MOST_IDLE)


def search(
    expressions: Sequence[RequestPattern], texts: Sequence[str], *, first_only: bool = False
) -> list[list[list[tuple[int, int]]]]:
    """For each expression and each text, the matches that are not empty; or the first, even if it is."""
    if not expressions:
        return []
    seconds = _SECONDS + _SECONDS_PER_CHARACTER * sum(map(len, texts))
    sources = [(one.source, one.flags) for one in expressions]
    if not (reply := ask("search", sources, texts, first_only, MOST_MATCHES, seconds=seconds)):
        raise ConfigurationError(f"the request's patterns need more than {seconds:.0f} seconds or too much memory")
    if "malformed" in reply:
        raise ConfigurationError(f"{expressions[reply['malformed']].key}: not a regular expression")
    if "too_many" in reply:
        raise ConfigurationError(TOO_MANY)
    return list(reply["spans"])


def ask(*job: object, seconds: float = _SECONDS) -> dict[str, Any]:
    """A job is the name of a function of the searcher's, and its arguments. The reply is empty if it cost too much."""
    searcher = _take()
    if reply := searcher.ask(seconds, *job):
        _put_back(searcher)
    else:
        searcher.end()
    return reply


def _take() -> _Searcher:
    with suppress(Empty):
        while not (searcher := _idle.get_nowait()).is_fit:
            searcher.end()
        return searcher
    return _Searcher()


def _put_back(searcher: _Searcher) -> None:
    try:
        _idle.put_nowait(searcher)
    except Full:
        searcher.end()


@atexit.register
def _end_idle() -> None:
    while not _idle.empty():
        _idle.get_nowait().end()
