"""Limits the size of request bodies, which are held in memory, and the rate of each key's requests."""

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
    """The limits on a worker's bodies: on each one's size, and on all uploads together. Only its event loop uses it."""

    def __init__(self, settings: ServiceSettings) -> None:
        self.settings, self.free_bytes = settings, settings.uploads * settings.upload_bytes

    @contextmanager
    def limited(self, scope: Scope, receive: Receive) -> Iterator[Receive]:
        """Yield a `receive` that enforces the limits, and free the body's share of memory afterwards."""
        body = scope[_BODY] = _Body(self, scope, receive)
        try:
            yield body
        finally:
            self.free_bytes += body.held_bytes


class _Body:
    """A wrapper of ASGI's `receive`. It checks the size only when a route reads, and so after `UPLOAD` has run."""

    def __init__(self, bodies: BodyLimiter, scope: Scope, receive: Receive) -> None:
        declared = Headers(scope=scope).get("content-length", "")
        self._bodies, self._receive = bodies, receive
        self._declared, self._read = float(declared) if declared.isdecimal() else 0, 0
        self.is_upload, self.held_bytes = False, 0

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
        """Reserve memory for bytes that have arrived. Only those count, so a stalled client blocks nobody."""
        if size > self._bodies.free_bytes:
            raise try_later(503, "too many uploads are under way: send the file again later", 5)
        self._bodies.free_bytes -= size
        self.held_bytes += size


async def _allow_upload(request: Request) -> None:
    request.scope[_BODY].is_upload = True


UPLOAD = Depends(_allow_upload)
"""A dependency that gives a route the limit for uploads in place of that for JSON bodies."""


class RateLimiter:
    """A limit on each caller's requests: a minute's worth may come at once, and the allowance refills evenly.

    A caller's row holds the time at which the allowance is full again. Workers share the rows through a file.
    """

    def __init__(self, per_minute: int, shared: Path | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock, self._lock = per_minute, clock, threading.Lock()
        self._rows = sqlite3.connect(shared / "rates.sqlite" if shared else ":memory:", 30, check_same_thread=False)
        self._rows.execute("PRAGMA synchronous = OFF")
        self._rows.execute("CREATE TABLE IF NOT EXISTS rates (caller TEXT PRIMARY KEY, clear_at REAL)")

    def spend(self, caller: str) -> None:
        """Count one request, or raise a 429 error if the caller has none left."""
        with self._lock, self._rows as rows:
            rows.execute("BEGIN IMMEDIATE")
            now = self._clock()
            before = rows.execute("SELECT clear_at FROM rates WHERE caller = ?", (caller,)).fetchone() or (now,)
            clear_at = max(before[0], now) + _MINUTE / self._per_minute
            if (wait := round(clear_at - now - _MINUTE, 6)) > 0:
                raise try_later(429, f"a key may send {self._per_minute:,} requests a minute", math.ceil(wait))
            rows.execute("REPLACE INTO rates VALUES (?, ?)", (caller, clear_at))
