"""Hands a run's files to this machine's cores or to a Dask cluster, and retries those whose worker dies."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing
from itertools import islice
from typing import Protocol

from sewir.documents.batch.work import FileDone, FileFailed, FileTask, PackedSettings, work
from sewir.extras import require
from sewir.processes import ChildDiedError, ChildProcess, ChildTimeoutError

_TASKS_PER_WORKER = 4  # submitted ahead
_REPORT_SECONDS = 0.5
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_THREAD_LIMIT")

Finished = list[tuple[FileTask, FileDone | FileFailed]]
_Pending = Future[FileDone | FileFailed]


class Workers(Protocol):
    """The processes that release files, on this machine or on a cluster."""

    def size(self) -> int:
        """Return how many files can be worked on at once."""

    def submit(self, settings: PackedSettings, task: FileTask) -> _Pending:
        """Queue a file. The future fails only if its worker is lost."""

    def failure(self, error: BaseException) -> FileFailed:
        """Say why a file failed whose worker was lost twice."""


def finished(workers: Workers, settings: PackedSettings, tasks: Iterable[FileTask]) -> Iterator[Finished]:
    """Run the tasks, and yield those that have newly finished, at least every half second.

    On a cluster, a worker's death also fails the tasks that wait for it. So failed tasks are retried one at a time,
    and only one that fails again is blamed.
    """
    waiting, running, to_retry = iter(tasks), dict[_Pending, FileTask](), deque[FileTask]()
    retried: _Pending | None = None
    while True:
        room = max(_TASKS_PER_WORKER * workers.size() - len(running) - len(to_retry), 0)
        if to_retry and retried not in running:
            retried = workers.submit(settings, to_retry[0])
            running[retried] = to_retry.popleft()
        running |= {workers.submit(settings, task): task for task in islice(waiting, room)}
        if not running:
            return
        results: Finished = []
        for future in wait(running, _REPORT_SECONDS, FIRST_COMPLETED).done:
            task, error = running.pop(future), CancelledError() if future.cancelled() else future.exception()
            if error and future is not retried:
                to_retry.append(task)
            else:
                results.append((task, workers.failure(error) if error else future.result()))
        yield results


def workers_for(jobs: int | None, cluster: str | None, tell: Callable[[str], None]) -> AbstractContextManager[Workers]:
    """Return the workers of the cluster at an address, or else `jobs` local ones, by default one for each core."""
    if cluster:
        require("cluster", "--cluster", "distributed")
        from sewir.documents.batch.cluster import cluster_at

        return cluster_at(cluster, tell)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return closing(_LocalWorkers(jobs or cores))


class _LocalWorkers:
    """Child processes on this machine. Each is driven by a thread of its own, and is replaced when it dies."""

    def __init__(self, count: int) -> None:
        self._count, self._threads = count, ThreadPoolExecutor(count, "sewir-worker")
        self._children: dict[int, ChildProcess] = {}
        """By the id of the thread."""
        self._lock, self._is_closed = threading.Lock(), False

    def size(self) -> int:
        return self._count

    def submit(self, settings: PackedSettings, task: FileTask) -> _Pending:
        return self._threads.submit(self._run, settings, task)

    def failure(self, error: BaseException) -> FileFailed:
        if isinstance(error, OSError):
            return FileFailed(f"a worker can't be started: {error.strerror}; try fewer --jobs", ends_the_run=True)
        if isinstance(error, ChildTimeoutError):
            return FileFailed(f"it took more than {error}: allow more with --timeout")
        return FileFailed("it crashed the process that read it, or took all the memory")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for child in self._children.values():
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            child.close()

    def _run(self, settings: PackedSettings, task: FileTask) -> FileDone | FileFailed:
        child, began, seconds = self._live_child(), time.monotonic(), settings.seconds_for(task)
        try:
            return child.call(work, settings, task)
        except ChildDiedError:
            # `work` ends its own process when the time is up, because a cluster's workers need that too.
            if time.monotonic() - began > seconds:
                raise ChildTimeoutError(f"{seconds:,} s") from None
            raise

    def _live_child(self) -> ChildProcess:
        """Return this thread's child, or a new one if it has died."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if (child := self._children.get(threading.get_ident())) and child.is_alive:
                return child
            if child:
                child.close()
            variables = {name: os.environ.get(name, "1") for name in _THREAD_VARIABLES}
            child = self._children[threading.get_ident()] = ChildProcess(variables=variables)
            return child
