"""The threads that take tasks from the queue, keep their leases and sweep."""

import threading
import time
from collections.abc import Callable
from typing import Any

from ..settings import Settings
from ..store.sealing import SealError
from .child import Child
from .jobs import Jobs
from .queue import Lease
from .sweeper import logged
from .work import FUNCTIONS, Ending

MOST_ATTEMPTS = 5
_POLL_SECONDS = 1  # for tasks that another worker or server has queued
_SWEEP_SECONDS = 30
_PAUSE_SECONDS = 5  # after an error, such as a database that is away


class Runner:
    def __init__(self, jobs: Jobs, settings: Settings, recipe: object) -> None:
        self._jobs, self._settings, self._stopping = jobs, settings, threading.Event()
        self._slots = [_Slot(jobs, settings, recipe, self._stopping) for _ in range(settings.job_processes)]
        renewal = min(1, settings.job_lease_seconds / 4)
        sweep = min(_SWEEP_SECONDS, max(settings.job_hours * 3600, 0.1))
        self._threads = [
            _started(self._repeat, self._renew, renewal),
            _started(self._repeat, jobs.sweeper.sweep, sweep),
            *(_started(slot.serve) for slot in self._slots),
        ]

    def stop(self) -> None:
        """Tasks under way go back into the queue."""
        self._stopping.set()
        self._jobs.arrival.set()
        for slot in self._slots:
            slot.interrupt()
        deadline = time.monotonic() + self._settings.stop_seconds
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _renew(self) -> None:
        for slot in self._slots:
            slot.renew()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            with logged():
                chore()
            self._stopping.wait(seconds)


class _Slot:
    """Does one task at a time, in a child that is started for the first and kept for the next."""

    def __init__(self, jobs: Jobs, settings: Settings, recipe: object, stopping: threading.Event) -> None:
        self._jobs, self._settings, self._recipe, self._stopping = jobs, settings, recipe, stopping
        self._child: Child | None = None
        self._lease: Lease | None = None
        self._progress, self._lock = 0.0, threading.Lock()

    def serve(self) -> None:
        while not self._stopping.is_set():
            self._jobs.arrival.clear()
            with logged():
                if lease := self._jobs.waiting.claim(FUNCTIONS):
                    self._hold(lease)
                else:
                    self._jobs.arrival.wait(_POLL_SECONDS)
                continue
            self._stopping.wait(_PAUSE_SECONDS)
        if self._child:
            self._child.close()

    def renew(self) -> None:
        if (lease := self._lease) and not self._jobs.waiting.renew(lease, self._progress):
            with self._lock:
                if self._lease is lease and self._child:
                    self._child.kill()

    def interrupt(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()

    def _hold(self, lease: Lease) -> None:
        """If this raises, the lease runs out and the task is started anew."""
        self._progress, self._lease = 0, lease
        try:
            ending = self._attempt(lease)
        finally:
            with self._lock:
                self._lease = None
        if ending is None or (ending.cause is not None and self._stopping.is_set()):
            self._jobs.waiting.hand_back(lease)
        else:
            self._jobs.waiting.end(lease, ending)

    def _attempt(self, lease: Lease) -> Ending | None:
        if lease.task.cause:
            return Ending(lease.task.cause)
        if lease.attempt > MOST_ATTEMPTS:
            return Ending(
                f"the job was started {MOST_ATTEMPTS} times, and each time its server died or could not go on"
            )
        with self._lock:
            if self._stopping.is_set():
                return None
            if self._child and not self._child.is_fit:
                self._child.close()
                self._child = None
            self._child = child = self._child or Child(self._recipe, self._settings.job_memory_mb)

        def read(name: str) -> bytes | None:
            blob = self._jobs.read(lease.job, name)
            return blob.data if blob else None

        answers: dict[str, Callable[[Any], object]] = {"read": read, "progress": self._advance}
        try:
            return child.run(FUNCTIONS[lease.task.name], lease.task.arguments, self._settings.job_seconds, answers)
        except SealError as error:
            return Ending(str(error))

    def _advance(self, share: float) -> None:
        self._progress = share


def _started(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, name="sewir-jobs", daemon=True)
    thread.start()
    return thread
