"""Bodies are held in memory, so each has a largest size, and so have all uploads together."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import Depends, Request
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from sewir.api.errors import try_later
from sewir.api.settings import ServiceSettings

_BODY = "sewir.body"
_MINUTE = 60


class BodyLimiter:
    """Those of one worker. Only its event loop uses this."""

    def __init__(self, settings: ServiceSettings) -> None:
        self.settings, self.room = settings, settings.uploads * settings.upload_bytes

    @contextmanager
    def limited(self, scope: Scope, receive: Receive) -> Iterator[Receive]:
        body = scope[_BODY] = _Body(self, scope, receive)
        try:
            yield body
        finally:
            self.room += body.held


class _Body:
    """Stands in for ASGI's `receive`. It judges the size only when a route reads, and so after `UPLOAD` has run."""

    def __init__(self, bodies: BodyLimiter, scope: Scope, receive: Receive) -> None:
        declared = Headers(scope=scope).get("content-length", "")
        self._bodies, self._receive = bodies, receive
        self._declared, self._read = float(declared) if declared.isdecimal() else 0, 0
        self.is_upload, self.held = False, 0

    async def __call__(self) -> Message:
        self._check(self._declared)
        message = await self._receive()
        size = len(message.get("body", b""))
        self._read += size
        self._check(self._read)
        if self.is_upload:
            self._hold(size)
        return message

    def _check(self, size: float) -> None:
        settings = self._bodies.settings
        most = settings.upload_bytes if self.is_upload else settings.body_bytes
        if size > most:
            advice = "split the file" if self.is_upload else "split the text"
            raise HTTPException(413, f"the body is larger than {most:,} bytes: {advice}")

    def _hold(self, size: int) -> None:
        """Only what has arrived counts, so that a stalled client takes no room that it does not fill."""
        if size > self._bodies.room:
            raise try_later(503, "too many uploads are under way: send the file again later", 5)
        self._bodies.room -= size
        self.held += size


async def _allow_upload(request: Request) -> None:
    request.scope[_BODY].is_upload = True


UPLOAD = Depends(_allow_upload)
"""For a route that reads a file from its raw body."""


class RateLimiter:
    """A caller may send a minute's requests at once, and then earns them back evenly.

    Each caller's row holds the time by which all is earned back. Workers share the rows through a file.
    """

    def __init__(self, a_minute: int, shared: Path | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._a_minute, self._clock, self._lock = a_minute, clock, threading.Lock()
        self._rows = sqlite3.connect(shared / "rates.sqlite" if shared else ":memory:", 30, check_same_thread=False)
        self._rows.execute("PRAGMA synchronous = OFF")
        self._rows.execute("CREATE TABLE IF NOT EXISTS rates (caller TEXT PRIMARY KEY, clear_at REAL)")

    def spend(self, caller: str) -> None:
        with self._lock, self._rows as rows:
            rows.execute("BEGIN IMMEDIATE")
            now = self._clock()
            before = rows.execute("SELECT clear_at FROM rates WHERE caller = ?", (caller,)).fetchone() or (now,)
            clear_at = max(before[0], now) + _MINUTE / self._a_minute
            if (wait := round(clear_at - now - _MINUTE, 6)) > 0:
                raise try_later(429, f"a key may send {self._a_minute:,} requests a minute", math.ceil(wait))
            rows.execute("REPLACE INTO rates VALUES (?, ?)", (caller, clear_at))
