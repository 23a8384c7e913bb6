"""Hands tasks to this machine's cores or to a Dask cluster, a few at a time, and outlives any worker."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Protocol

from sewir.documents.batch.work import FileDone, FileFailed, FileTask, PackedSettings, work
from sewir.errors import ConfigurationError
from sewir.extras import require

_AHEAD = 4  # tasks for each worker
_MOST_ON_WINDOWS = 61  # its process pools wait on no more
_PULSE = 0.5  # seconds
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_THREAD_LIMIT"), "1")

Finished = list[tuple[FileTask, FileDone | FileFailed]]


class Workers(Protocol):
    def size(self) -> int: ...

    def submit(self, parcel: PackedSettings, task: FileTask) -> Future[FileDone | FileFailed]: ...

    def retry(self, parcel: PackedSettings, task: FileTask) -> Future[FileDone | FileFailed]:
        """For a task whose worker is gone. No other is being retried."""

    def failure(self, error: BaseException) -> FileFailed:
        """For one whose worker is gone again."""


def finished(workers: Workers, parcel: PackedSettings, tasks: Iterable[FileTask]) -> Iterator[Finished]:
    """What has finished since last time, and at least every half second.

    A worker's death also fails the tasks that wait for it, so they are retried one by one to find the cause.
    """
    waiting, running, suspects = iter(tasks), dict[Future[FileDone | FileFailed], FileTask](), deque[FileTask]()
    retried: Future[FileDone | FileFailed] | None = None
    while True:
        if suspects and retried not in running:
            retried = workers.retry(parcel, suspects[0])
            running[retried] = suspects.popleft()
        room = max(_AHEAD * workers.size() - len(running) - len(suspects), 0)
        running |= {workers.submit(parcel, task): task for task in islice(waiting, room)}
        if not running:
            return
        results: Finished = []
        for future in wait(running, _PULSE, FIRST_COMPLETED).done:
            task, error = running.pop(future), _error_of(future)
            if error and future is not retried:
                suspects.append(task)
            else:
                results.append((task, workers.failure(error) if error else future.result()))
        yield results


def _error_of(future: Future[FileDone | FileFailed]) -> BaseException | None:
    return CancelledError() if future.cancelled() else future.exception()


def workers_for(jobs: int | None, cluster: str | None, tell: Callable[[str], None]) -> AbstractContextManager[Workers]:
    if cluster:
        require("cluster", "--cluster", "distributed")
        from sewir.documents.batch.cluster import cluster_at

        return cluster_at(cluster, tell)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _Cores(min(jobs or cores, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs or cores)


@contextmanager
def _starting_processes() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ConfigurationError(f"a worker can't be started: {error.strerror}; try fewer --jobs") from None


class _Cores:
    def __init__(self, count: int) -> None:
        os.environ.update(_ONE_THREAD | {name: os.environ[name] for name in _ONE_THREAD if name in os.environ})
        self._count, self._pool, self._alone = count, _pool(count), _pool(1)
        self._retried_at, self._seconds = 0.0, 0

    def __enter__(self) -> "_Cores":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        for child in multiprocessing.active_children() if kind else ():
            child.kill()
        for pool in (self._pool, self._alone):
            pool.shutdown(cancel_futures=True)

    def size(self) -> int:
        return self._count

    @_starting_processes()
    def submit(self, parcel: PackedSettings, task: FileTask) -> Future[FileDone | FileFailed]:
        try:
            return self._pool.submit(work, parcel, task)
        except BrokenExecutor:
            self._pool = _pool(self._count)
            return self._pool.submit(work, parcel, task)

    @_starting_processes()
    def retry(self, parcel: PackedSettings, task: FileTask) -> Future[FileDone | FileFailed]:
        self._retried_at, self._seconds = time.monotonic(), parcel.seconds_for(task)
        try:
            return self._alone.submit(work, parcel, task)
        except BrokenExecutor:
            self._alone = _pool(1)
            return self._alone.submit(work, parcel, task)

    def failure(self, error: BaseException) -> FileFailed:
        if time.monotonic() - self._retried_at > self._seconds:
            return FileFailed(f"it took more than {self._seconds:,} s: allow more with --timeout")
        return FileFailed("it crashed the process that read it, or took all the memory")


@_starting_processes()
def _pool(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _end_with_parent)


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
