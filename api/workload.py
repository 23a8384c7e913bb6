"""The engine's threads, and the queue before them."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sewir.api.errors import try_later

_T = TypeVar("_T")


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
