"""Takes tasks from the queue and runs them in child processes. It starts and stops with the application."""

import logging
import os
import pickle
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from sewir import ConfigurationError
from sewir.api.errors import try_later
from sewir.api.jobs.manager import JobManager, logging_errors
from sewir.api.jobs.queue import Lease
from sewir.api.jobs.tasks import TASK_FUNCTIONS, TaskResult, run_task
from sewir.api.service import Service
from sewir.api.settings import ServiceSettings
from sewir.api.store.encryption import DecryptionError
from sewir.processes import ChildDiedError, ChildProcess, ChildTimeoutError

MOST_ATTEMPTS = 5
_POLL_SECONDS = 1  # for tasks that another worker or server has queued
_SWEEP_SECONDS = 30
_PAUSE_SECONDS = 5  # after an error, such as a database that is away
_RETRY_SECONDS = 10
_FOLDER_IN_MEMORY = "/dev/shm"
_starting = threading.Lock()


class JobRunner:
    """A worker's background threads: one for each child process, one that renews leases and one that sweeps."""

    def __init__(self, jobs: JobManager, settings: ServiceSettings, registry_arguments: object) -> None:
        self._jobs, self._settings, self._stopping = jobs, settings, threading.Event()
        self._slots = [_Slot(jobs, settings, registry_arguments, self._stopping) for _ in range(settings.job_processes)]
        renewal = min(1, settings.job_lease_seconds / 4)
        sweep = min(_SWEEP_SECONDS, max(settings.job_hours * 3600, 0.1))
        self._threads = [
            _start_thread(self._repeat, self._renew, renewal),
            _start_thread(self._repeat, jobs.sweeper.sweep, sweep),
            *(_start_thread(slot.serve) for slot in self._slots),
        ]

    def stop(self) -> None:
        """Stop all threads, and put the tasks under way back into the queue."""
        self._stopping.set()
        self._jobs.task_added.set()
        for slot in self._slots:
            slot.interrupt()
        deadline = time.monotonic() + self._settings.stop_seconds
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _renew(self) -> None:
        for slot in self._slots:
            slot.renew()

    def _repeat(self, action: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            with logging_errors():
                action()
            self._stopping.wait(seconds)


class _Slot:
    """A place for one task at a time. Its child process is started for the first task and kept for the next."""

    def __init__(
        self, jobs: JobManager, settings: ServiceSettings, registry_arguments: object, stopping: threading.Event
    ) -> None:
        self._jobs, self._settings, self._stopping = jobs, settings, stopping
        self._registry_arguments = pickle.dumps(registry_arguments)
        self._child: ChildProcess | None = None
        self._lease: Lease | None = None
        self._progress, self._lock = 0.0, threading.Lock()

    def serve(self) -> None:
        while not self._stopping.is_set():
            self._jobs.task_added.clear()
            with logging_errors():
                if lease := self._jobs.queue.claim(TASK_FUNCTIONS):
                    self._work_on(lease)
                else:
                    self._jobs.task_added.wait(_POLL_SECONDS)
                continue
            self._stopping.wait(_PAUSE_SECONDS)
        if self._child:
            self._child.close()

    def renew(self) -> None:
        """Renew the running task's lease, and kill the child if the lease has been lost."""
        if (lease := self._lease) and not self._jobs.queue.renew(lease, self._progress):
            with self._lock:
                if self._lease is lease and self._child:
                    self._child.kill()

    def interrupt(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()

    def _work_on(self, lease: Lease) -> None:
        """Run a task and store its result. If this raises, the lease runs out and the task is started again."""
        self._progress, self._lease = 0, lease
        try:
            result = self._attempt(lease)
        finally:
            with self._lock:
                self._lease = None
        if result is None or (result.cause is not None and self._stopping.is_set()):
            self._jobs.queue.requeue(lease)
        else:
            self._jobs.queue.end(lease, result)

    def _attempt(self, lease: Lease) -> TaskResult | None:
        """Return a task's result, or None if the server is stopping."""
        if lease.task.cause:
            return TaskResult(lease.task.cause)
        if lease.attempt > MOST_ATTEMPTS:
            return TaskResult(
                f"the job was started {MOST_ATTEMPTS} times, and each time its server died or could not go on"
            )
        return self._run_in(child, lease) if (child := self._live_child()) else None

    def _live_child(self) -> ChildProcess | None:
        """Return the last task's child if it is alive, or else a new one. Return None if the server is stopping."""
        with self._lock:
            if self._stopping.is_set():
                return None
            if self._child and not self._child.is_alive:
                self._child.close()
                self._child = None
            # Temporary files of OCR and LibreOffice should not reach the disk.
            variables = {"TMPDIR": _FOLDER_IN_MEMORY} if os.access(_FOLDER_IN_MEMORY, os.W_OK) else {}
            self._child = self._child or ChildProcess(self._settings.job_memory_mb, variables)
            return self._child

    def _run_in(self, child: ChildProcess, lease: Lease) -> TaskResult:
        def read_blob(name: str) -> bytes | None:
            blob = self._jobs.read(lease.job, name)
            return blob.data if blob else None

        task, settings = lease.task, self._settings
        try:
            result = child.call(
                run_task,
                TASK_FUNCTIONS[task.name],
                task.arguments,
                self._registry_arguments,
                settings.job_memory_mb,
                seconds=settings.job_seconds,
                callbacks={"read_blob": read_blob, "progress": self._set_progress},
            )
        except ChildTimeoutError as limit:
            return TaskResult(f"the file took longer than {limit}: split it, or save it anew")
        except ChildDiedError as how:
            return TaskResult(f"the process that read the file died ({how}): save the file anew, or print it")
        except DecryptionError as error:
            return TaskResult(str(error))
        if result.traceback:
            logging.getLogger("sewir").error("%s", result.traceback)
            child.kill()  # a library may have been left in any state
        return result

    def _set_progress(self, share: float) -> None:
        self._progress = share


def _start_thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, name="sewir-jobs", daemon=True)
    thread.start()
    return thread


def _start_jobs(app: FastAPI) -> JobManager:
    """Return the application's job manager. The first call opens the database and starts the runner."""
    service: Service = app.state.service
    with _starting:
        if getattr(app.state, "jobs", None) is None:
            try:
                started = JobManager(service.database, service.settings)
            except ConfigurationError as error:
                raise try_later(503, str(error), _RETRY_SECONDS) from None
            app.state.runner = JobRunner(started, service.settings, service.registry.arguments)
            app.state.jobs = started
        jobs: JobManager = app.state.jobs
    return jobs


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    """Start the runner as soon as there is a database, and stop it with the application."""
    stopping = threading.Event()
    resuming = threading.Thread(target=_resume, args=(app, stopping), name="sewir-jobs", daemon=True)
    resuming.start()
    try:
        yield
    finally:
        stopping.set()
        await run_in_threadpool(resuming.join, app.state.service.settings.stop_seconds)
        if getattr(app.state, "jobs", None):
            app.state.jobs = None
            await run_in_threadpool(app.state.runner.stop)


def _resume(app: FastAPI, stopping: threading.Event) -> None:
    """Wait for a database and start the runner. It may come up later than the server, or be made by another worker."""
    while not stopping.is_set():
        try:
            if app.state.service.has_database:
                _start_jobs(app)
                return
        except HTTPException as error:
            logging.getLogger("sewir").error("jobs can't be done yet: %s", error.detail)
        stopping.wait(_RETRY_SECONDS)


async def _jobs(request: Request) -> AsyncIterator[JobManager]:
    try:
        yield getattr(request.app.state, "jobs", None) or await run_in_threadpool(_start_jobs, request.app)
    except DecryptionError as error:
        raise HTTPException(500, str(error)) from None


JobsDep = Annotated[JobManager, Depends(_jobs)]
