"""Runs requests in the engine's threads, with a limited queue. Texts that wait together share a batch."""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from fastapi import Response

from sewir import SewirError
from sewir.api.errors import try_later
from sewir.link.given import GivenValues
from sewir.pipeline import Pipeline
from sewir.structure.layout import Layout
from sewir.text.doc import Doc

_BATCH_CHARACTERS = 50_000

_T = TypeVar("_T")
Docs = Sequence[Doc | SewirError]


class TextWork(NamedTuple):
    """The documents that a request wants run, and the function that makes its reply from them."""

    pipeline: Pipeline
    layouts: Sequence[Layout]
    given: GivenValues
    reply: Callable[[Docs], Response]


@dataclass(eq=False)
class _TextRequest:
    prepare: Callable[[], TextWork]
    group: Hashable
    characters: int
    batch_done: threading.Event | None = None  # None until a thread takes it into a batch
    reply: Callable[[], Response] | None = None  # what is left to do, if that batch succeeded


class Workload:
    """Threads for the engine alone, so that neither the event loop nor a light route ever waits for it."""

    def __init__(self, threads: int, queue: int, on_wait: Callable[[float], None]) -> None:
        self._threads = ThreadPoolExecutor(threads, "sewir-engine")
        self._places, self._on_wait = threading.Semaphore(threads + queue), on_wait
        self._lock, self._waiting = threading.Lock(), list[_TextRequest]()

    async def run(self, work: Callable[[], _T]) -> _T:
        """Run a function in one of the threads, or raise a 503 error if the queue is full."""
        return await asyncio.wrap_future(self._submit(work))

    async def run_texts(self, prepare: Callable[[], TextWork], group: Hashable, characters: int) -> Response:
        """Answer a request as `run` does, in one batch with the waiting requests of its `group`, unless that is None.

        `prepare` may be called twice, and in another request's thread, so it must have no side effects.
        """
        request = _TextRequest(prepare, group, characters)
        with self._lock:
            future = self._submit(partial(self._answer, request))
            self._waiting.append(request)
        try:
            return await asyncio.wrap_future(future)
        finally:
            with self._lock, suppress(ValueError):
                self._waiting.remove(request)  # it is still there only if it was cancelled

    def _submit(self, work: Callable[[], _T]) -> Future[_T]:
        if not self._places.acquire(blocking=False):
            raise try_later(503, "the server is busy: send the request again later", 1)
        arrived = time.perf_counter()

        def timed() -> _T:
            self._on_wait(time.perf_counter() - arrived)
            return work()

        future = self._threads.submit(timed)
        future.add_done_callback(lambda _: self._places.release())
        return future

    def _answer(self, request: _TextRequest) -> Response:
        """Make a request's reply. Only the pipeline's run is shared: rewriting and the audit stay in its own turn."""
        with self._lock:
            done = request.batch_done or threading.Event()
            batch = [] if request.batch_done else self._take_batch(request, done)
        if batch:
            try:
                if len(batch) > 1:
                    _run_together(batch)
            finally:
                done.set()
        done.wait()
        if request.reply:
            return request.reply()
        work = request.prepare()
        return work.reply(_run([work]))

    def _take_batch(self, first: _TextRequest, done: threading.Event) -> list[_TextRequest]:
        """Remove a request from the waiting ones, with as many of its group as fit into a batch."""
        batch, room = [first], _BATCH_CHARACTERS - first.characters
        for other in self._waiting if first.group is not None else ():
            if other is not first and other.group == first.group and other.characters <= room:
                batch.append(other)
                room -= other.characters
        for request in batch:
            request.batch_done = done
        self._waiting = [request for request in self._waiting if not request.batch_done]
        return batch


def _run_together(batch: Sequence[_TextRequest]) -> None:
    """Run the documents of several requests. If a step raises, its requests are run again, each alone."""
    by_pipeline: dict[Pipeline, dict[_TextRequest, TextWork]] = {}
    for request in batch:
        with suppress(Exception):
            work = request.prepare()
            by_pipeline.setdefault(work.pipeline, {})[request] = work
    for works in by_pipeline.values():
        with suppress(Exception):
            docs = iter(_run(list(works.values())))
            for request, work in works.items():
                request.reply = partial(work.reply, list(islice(docs, len(work.layouts))))


def _run(works: Sequence[TextWork]) -> Docs:
    layouts = [layout for work in works for layout in work.layouts]
    given = [work.given for work in works for _ in work.layouts]
    return works[0].pipeline.run_each(layouts, given) if layouts else []
