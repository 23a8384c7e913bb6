"""The queue of tasks in the database. A task runs under a lease, and only the lease's holder can end it."""

import json
import secrets
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Connection, Row, Update, func, insert, select, update

from sewir.api.jobs.tasks import TaskResult
from sewir.api.store.audit import counts_of, record
from sewir.api.store.database import Database
from sewir.api.store.encryption import DecryptionError
from sewir.api.store.job_store import JobStore, StoredJob, lock_job, write_blob
from sewir.api.store.tables import tasks

TaskState = Literal["queued", "running", "done", "failed"]
UNFINISHED = ("queued", "running")
_CANDIDATES = 16


@dataclass(frozen=True, slots=True)
class JobTask:
    """One piece of work on a job, such as releasing its file or drawing a page."""

    number: int
    """Its position among its job's tasks, from 1."""
    name: str
    state: TaskState
    progress: float
    finished: datetime | None
    cause: str | None = field(repr=False)
    arguments: Mapping[str, Any] = field(repr=False)

    @classmethod
    def of(cls, job: StoredJob, row: Row[Any]) -> "JobTask":
        """Return a row's task. One that can't be decrypted is returned as failed."""
        try:
            arguments = json.loads(job.cipher.decrypt(row.sealed_arguments, f"task {row.number} {row.name}"))
            cause = row.sealed_cause and json.loads(job.cipher.decrypt(row.sealed_cause, f"cause {row.number}"))
        except DecryptionError as error:
            return cls(row.number, row.name, "failed", row.progress, row.finished, str(error), {})
        return cls(row.number, row.name, row.state, row.progress, row.finished, cause, arguments)


@dataclass(frozen=True, slots=True)
class Lease:
    """A runner's right to work on a task. It lapses unless it is renewed."""

    job: StoredJob
    task: JobTask
    token: str
    attempt: int


class TaskQueue:
    """The tasks of all servers that share the database."""

    def __init__(self, database: Database, store: JobStore, lease_seconds: float) -> None:
        self._database, self._store, self._lease_time = database, store, timedelta(seconds=lease_seconds)

    def length(self, connection: Connection) -> int:
        """Return the number of unfinished tasks."""
        unfinished = (
            self._store.select_live(self._database.now(connection)).join(tasks).where(tasks.c.state.in_(UNFINISHED))
        )
        return connection.execute(select(func.count()).select_from(unfinished.subquery())).scalar_one()

    def add(self, connection: Connection, job: StoredJob, name: str, arguments: Mapping[str, Any]) -> JobTask:
        """Queue a task, with its arguments encrypted."""
        number = (connection.scalar(select(func.max(tasks.c.number)).where(tasks.c.job_id == job.id)) or 0) + 1
        sealed = job.cipher.encrypt(json.dumps(arguments).encode(), f"task {number} {name}")
        row = {"job_id": job.id, "number": number, "name": name, "state": "queued", "progress": 0, "attempts": 0}
        connection.execute(insert(tasks).values(**row, queued=self._database.now(connection), sealed_arguments=sealed))
        return JobTask(number, name, "queued", 0, None, None, arguments)

    def claim(self, names: Collection[str]) -> Lease | None:
        """Lease the oldest free task of one of these names. A job's later tasks go first, since a person is waiting."""
        with self._database.reading() as connection:
            now = self._database.now(connection)
            is_free = tasks.c.state.in_(UNFINISHED) & (tasks.c.lease.is_(None) | (tasks.c.lease_ends <= now))
            free = (
                self._store.select_live(now)
                .add_columns(tasks)
                .join(tasks)
                .where(is_free, tasks.c.name.in_(list(names)))
            )
            rows = connection.execute(free.order_by(tasks.c.number == 1, tasks.c.queued).limit(_CANDIDATES)).all()
        for row in rows:
            with self._database.writing() as connection:
                token, taking = secrets.token_hex(8), _change(row.id, row.number).where(is_free)
                try:
                    job = self._store.unlock(row)
                except DecryptionError:
                    connection.execute(taking.values(state="failed", finished=now))
                    continue
                ends = self._database.now(connection) + self._lease_time
                taking = taking.where(tasks.c.attempts == row.attempts).values(attempts=row.attempts + 1)
                if connection.execute(
                    taking.values(state="running", progress=0, lease=token, lease_ends=ends)
                ).rowcount:
                    return Lease(job, JobTask.of(job, row), token, row.attempts + 1)
        return None

    def renew(self, lease: Lease, progress: float) -> bool:
        """Extend a lease. Return False if the job has been deleted, or another runner has taken the task over."""
        with self._database.writing() as connection:
            ends = self._database.now(connection) + self._lease_time
            return connection.execute(_held(lease).values(progress=progress, lease_ends=ends)).rowcount > 0

    def requeue(self, lease: Lease) -> None:
        """Put a task back as if it had never been started."""
        with self._database.writing() as connection:
            connection.execute(_held(lease).values(state="queued", progress=0, lease=None, attempts=lease.attempt - 1))

    def end(self, lease: Lease, result: TaskResult) -> bool:
        """Store a task's result in one transaction. Return False, and store nothing, if the lease has been lost."""
        job, values = lease.job, dict[str, Any](state="done", progress=1)
        if result.cause is not None:
            cause = job.cipher.encrypt(json.dumps(result.cause).encode(), f"cause {lease.task.number}")
            values = {"state": "failed", "sealed_cause": cause}
        with self._database.writing() as connection:
            ended = _held(lease).values(**values, lease=None, finished=self._database.now(connection))
            if not lock_job(connection, job.id) or not connection.execute(ended).rowcount:
                return False
            for name, data in result.blobs.items():
                write_blob(connection, job, name, data)
            for action, details in result.audits:
                details["counts"] = counts_of(Counter(details.get("counts")).elements())
                record(connection, job.key_name, action, job.id, **details)
        return True


def _change(job_id: str, number: int) -> Update:
    return update(tasks).where(tasks.c.job_id == job_id, tasks.c.number == number)


def _held(lease: Lease) -> Update:
    return _change(lease.job.id, lease.task.number).where(tasks.c.lease == lease.token)
