"""How often a caller may ask."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path

from ..errors.problems import try_later

_MINUTE = 60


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
