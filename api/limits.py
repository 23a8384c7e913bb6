"""Limits on a request's size, on the work that waits, and on a caller's rate."""

import asyncio
import math
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from fastapi import Depends, Request
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from .problems import try_later
from .settings import Settings

_T = TypeVar("_T")
_BODY = "sewir.body"
_MINUTE = 60


class LimitedBody:
    """Stands in for ASGI's `receive`. It judges the size only when a route reads, and so after `UPLOAD` has run."""

    def __init__(self, scope: Scope, receive: Receive, settings: Settings) -> None:
        declared = Headers(scope=scope).get("content-length", "")
        self._receive, self._settings = receive, settings
        self._declared, self._read = float(declared) if declared.isdecimal() else 0, 0
        self.is_upload = False
        scope[_BODY] = self

    async def __call__(self) -> Message:
        self._check(self._declared)
        message = await self._receive()
        self._read += len(message.get("body", b""))
        self._check(self._read)
        return message

    def _check(self, size: float) -> None:
        most = self._settings.upload_bytes if self.is_upload else self._settings.body_bytes
        if size > most:
            advice = "split the file" if self.is_upload else "split the text"
            raise HTTPException(413, f"the body is larger than {most:,} bytes: {advice}")


async def _allow_upload(request: Request) -> None:
    request.scope[_BODY].is_upload = True


UPLOAD = Depends(_allow_upload)
"""For a route that reads a file from its raw body."""


class Workload:
    """Threads for the engine alone, so that neither the event loop nor a light route ever waits for it."""

    def __init__(self, threads: int, queue: int, on_wait: Callable[[float], None]) -> None:
        self._threads = ThreadPoolExecutor(threads, "sewir-engine")
        self._places, self._on_wait = threading.Semaphore(threads + queue), on_wait

    async def run(self, work: Callable[[], _T]) -> _T:
        if not self._places.acquire(blocking=False):
            raise try_later(503, "the server is busy: send the request again later", 1)
        arrived = time.perf_counter()

        def timed() -> _T:
            self._on_wait(time.perf_counter() - arrived)
            return work()

        future = self._threads.submit(timed)
        future.add_done_callback(lambda _: self._places.release())
        return await asyncio.wrap_future(future)


class Rate:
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
