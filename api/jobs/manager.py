"""Creates, finds, changes and deletes jobs on behalf of routes, and deletes those that expire."""

import asyncio
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, Select, select
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from sewir.api.authentication import Caller
from sewir.api.errors import log_failure, try_later
from sewir.api.jobs.queue import UNFINISHED, JobTask, TaskQueue
from sewir.api.settings import ServiceSettings
from sewir.api.store import job_store
from sewir.api.store.audit import record
from sewir.api.store.database import Database, cause_of
from sewir.api.store.encryption import KEY_VARIABLE, storage_cipher
from sewir.api.store.job_store import Blob, JobStore, StoredJob
from sewir.api.store.tables import jobs, tasks

_ID = re.compile(f"[0-9a-f]{{{2 * job_store.ID_SIZE}}}")
_RETRY_SECONDS = 5
_POLL_SECONDS = 0.05
_REPEATED_ERASURES = 3


@dataclass(frozen=True, slots=True)
class Job(StoredJob):
    """A stored job or review, with its state."""

    kind: str
    task: JobTask
    """The job's first task, whose state is the job's."""


class JobManager:
    """The operations on jobs, each in a transaction of its own. Every method but `wait` blocks."""

    def __init__(self, database: Database, settings: ServiceSettings) -> None:
        self._database, self._settings = database, settings
        self._store = JobStore(storage_cipher(settings.storage_key, settings.data))
        self.queue = TaskQueue(database, self._store, settings.job_lease_seconds)
        self.sweeper = JobSweeper(database)
        self.task_added = threading.Event()

    def create(
        self,
        caller: Caller,
        kind: str,
        blobs: Mapping[str, bytes],
        task: str,
        arguments: Mapping[str, Any] | None = None,
    ) -> Job:
        """Store a job with its blobs and queue its first task, or raise a 503 error if the queue is full."""
        lifetime = timedelta(hours=self._settings.job_hours)
        with self._database.writing(exclusive=True) as connection:
            self._refuse_if_full(connection)
            stored = self._store.add(connection, kind, caller.id, caller.name, self._database.now(connection), lifetime)
            for name, data in blobs.items():
                job_store.write_blob(connection, stored, name, data)
            first = self.queue.add(connection, stored, task, arguments or {})
        self.task_added.set()
        return _job(stored, kind, first)

    def get(self, caller: Caller, kind: str, job_id: str) -> Job:
        """Return one of the caller's jobs. This is the only check of access: another's job looks like a missing one."""
        if not _ID.fullmatch(job_id):
            raise _not_found()
        with self._database.reading() as connection:
            if row := connection.execute(self._owned(connection, caller, kind).where(jobs.c.id == job_id)).first():
                return self._opened(row)
            foreign = self._store.select_foreign(self._database.now(connection))
            if connection.scalar(foreign.where(jobs.c.id == job_id, jobs.c.owner == caller.id)):
                raise try_later(
                    503, f"the job was stored under another storage key: set {KEY_VARIABLE} to that one", 60
                )
        raise _not_found()

    def all(self, caller: Caller, kind: str, limit: int | None = None, offset: int = 0) -> list[Job]:
        """Return the caller's jobs of one kind, the newest first."""
        with self._database.reading() as connection:
            owned = self._owned(connection, caller, kind).order_by(jobs.c.created.desc(), jobs.c.id)
            return list(map(self._opened, connection.execute(owned.limit(limit).offset(offset)).all()))

    def delete(self, job: Job) -> None:
        """Delete a job, and erase its key from the database's files."""
        with self._changing(job) as connection:
            job_store.delete_job(connection, job.id)
            record(connection, job.key_name, f"{job.kind}.deleted", job.id)
        self.sweeper.erase()

    def read(self, job: StoredJob, name: str) -> Blob | None:
        """Return a job's blob, if it has one of that name."""
        with self._database.reading() as connection:
            return job_store.read_blob(connection, job, name)

    def write(self, job: Job, name: str, data: bytes, replaces: int | None = None) -> int:
        """Store a blob and return its new version. If `replaces` is not its present version, raise a 409 error."""
        with self._changing(job) as connection:
            if replaces is not None and replaces != job_store.blob_version(connection, job, name):
                raise HTTPException(409, "it has been changed from elsewhere: load it again")
            return job_store.write_blob(connection, job, name, data)

    def add_task(self, job: Job, name: str, arguments: Mapping[str, Any] | None = None) -> JobTask:
        """Queue another task for a job. If the very same task is still unfinished, return that one."""
        arguments = arguments or {}
        with self._changing(job, exclusive=True) as connection:
            alike = _tasks_of(job).where(tasks.c.name == name, tasks.c.state.in_(UNFINISHED))
            for row in connection.execute(alike).all():
                if (task := JobTask.of(job, row)).arguments == arguments:
                    return task
            self._refuse_if_full(connection)
            task = self.queue.add(connection, job, name, arguments)
        self.task_added.set()
        return task

    def task(self, job: Job, number: int) -> JobTask:
        """Return one of a job's tasks by its number."""
        with self._database.reading() as connection:
            if not (row := connection.execute(_tasks_of(job).where(tasks.c.number == number)).first()):
                raise _not_found()
        return JobTask.of(job, row)

    async def wait(self, job: Job, task: JobTask, seconds: float) -> JobTask:
        """Wait at most `seconds` for a task to end, and return it as it is then."""
        start = time.monotonic()
        while task.state in UNFINISHED and (waited := time.monotonic() - start) < seconds:
            await asyncio.sleep(min(_POLL_SECONDS + waited / 10, 1))
            task = await run_in_threadpool(self.task, job, task.number)
        return task

    def audit(self, job: Job, action: str, **details: Any) -> None:
        """Add an entry about a job to the audit log."""
        with self._database.writing() as connection:
            record(connection, job.key_name, action, job.id, **details)

    @contextmanager
    def _changing(self, job: Job, *, exclusive: bool = False) -> Iterator[Connection]:
        with self._database.writing(exclusive=exclusive) as connection:
            if not job_store.lock_job(connection, job.id):
                raise _not_found()
            yield connection

    def _refuse_if_full(self, connection: Connection) -> None:
        if self.queue.length(connection) >= (most := self._settings.job_queue):
            raise try_later(503, f"the queue is full, at {most:,} jobs: try again later", _RETRY_SECONDS)

    def _owned(self, connection: Connection, caller: Caller, kind: str) -> Select[Any]:
        live = self._store.select_live(self._database.now(connection)).add_columns(tasks).join(tasks)
        return live.where(jobs.c.owner == caller.id, jobs.c.kind == kind, tasks.c.number == 1)

    def _opened(self, row: Row[Any]) -> Job:
        stored = self._store.unlock(row)
        return _job(stored, row.kind, JobTask.of(stored, row))


def _job(stored: StoredJob, kind: str, first: JobTask) -> Job:
    return Job(stored.id, stored.key_name, stored.created, stored.expires, stored.cipher, kind, first)


def _tasks_of(job: Job) -> Select[Any]:
    return select(tasks).where(tasks.c.job_id == job.id).order_by(tasks.c.number)


def _not_found() -> HTTPException:
    return HTTPException(404, "this key has no such job: it may have expired or been deleted")


class JobSweeper:
    """The deletion of expired jobs, and the erasure of deleted ones from the database's files."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._erasures_due = 1  # a server may have been killed between a deletion and its erasure

    def sweep(self) -> None:
        """Delete the expired jobs, and do any erasure that is due."""
        with self._database.reading() as connection:
            expired = job_store.expired_jobs(connection, self._database.now(connection))
        for job in expired:
            with self._database.writing() as connection:
                if job_store.delete_job(connection, job.id):
                    record(connection, job.key_name, f"{job.kind}.expired", job.id)
        if expired:
            self.erase()
        elif self._erasures_due > 0 and self._database.erase_deleted():
            self._erasures_due -= 1

    def erase(self) -> None:
        """Erase deleted keys now, and again at the next sweeps, since a transaction that is open may still see them."""
        self._erasures_due = _REPEATED_ERASURES
        with logging_errors():
            self._database.erase_deleted()


@contextmanager
def logging_errors() -> Iterator[None]:
    """Log and swallow any error, for work that will be tried again."""
    try:
        yield
    except Exception as error:
        log_failure(error, cause_of(error))
