"""Tasks, and the leases under which they run. Only the holder of a task's present lease can end it."""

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
from sewir.api.store.job_store import JobStore, StoredJob, hold, write_blob
from sewir.api.store.tables import tasks

TaskState = Literal["queued", "running", "done", "failed"]
UNFINISHED = ("queued", "running")
_CANDIDATES = 16


@dataclass(frozen=True, slots=True)
class JobTask:
    number: int
    """Among its job's, from 1."""
    name: str
    state: TaskState
    progress: float
    finished: datetime | None
    cause: str | None = field(repr=False)
    arguments: Mapping[str, Any] = field(repr=False)

    @classmethod
    def of(cls, job: StoredJob, row: Row[Any]) -> "JobTask":
        try:
            arguments = json.loads(job.seal.open(row.sealed_arguments, f"task {row.number} {row.name}"))
            cause = row.sealed_cause and json.loads(job.seal.open(row.sealed_cause, f"cause {row.number}"))
        except DecryptionError as error:
            return cls(row.number, row.name, "failed", row.progress, row.finished, str(error), {})
        return cls(row.number, row.name, row.state, row.progress, row.finished, cause, arguments)


@dataclass(frozen=True, slots=True)
class Lease:
    job: StoredJob
    task: JobTask
    token: str
    attempt: int


class TaskQueue:
    def __init__(self, database: Database, shelf: JobStore, lease_seconds: float) -> None:
        self._database, self._shelf, self._term = database, shelf, timedelta(seconds=lease_seconds)

    def length(self, connection: Connection) -> int:
        unfinished = self._shelf.live(self._database.now(connection)).join(tasks).where(tasks.c.state.in_(UNFINISHED))
        return connection.execute(select(func.count()).select_from(unfinished.subquery())).scalar_one()

    def add(self, connection: Connection, job: StoredJob, name: str, arguments: Mapping[str, Any]) -> JobTask:
        number = (connection.scalar(select(func.max(tasks.c.number)).where(tasks.c.job_id == job.id)) or 0) + 1
        sealed = job.seal.close(json.dumps(arguments).encode(), f"task {number} {name}")
        row = {"job_id": job.id, "number": number, "name": name, "state": "queued", "progress": 0, "attempts": 0}
        connection.execute(insert(tasks).values(**row, queued=self._database.now(connection), sealed_arguments=sealed))
        return JobTask(number, name, "queued", 0, None, None, arguments)

    def claim(self, names: Collection[str]) -> Lease | None:
        """The oldest task that nobody holds. A job's later tasks go first, since a person is waiting for those."""
        with self._database.reading() as connection:
            now = self._database.now(connection)
            is_free = tasks.c.state.in_(UNFINISHED) & (tasks.c.lease.is_(None) | (tasks.c.lease_ends <= now))
            free = self._shelf.live(now).add_columns(tasks).join(tasks).where(is_free, tasks.c.name.in_(list(names)))
            rows = connection.execute(free.order_by(tasks.c.number == 1, tasks.c.queued).limit(_CANDIDATES)).all()
        for row in rows:
            with self._database.writing() as connection:
                token, taking = secrets.token_hex(8), _change(row.id, row.number).where(is_free)
                try:
                    job = self._shelf.opened(row)
                except DecryptionError:
                    connection.execute(taking.values(state="failed", finished=now))
                    continue
                ends = self._database.now(connection) + self._term
                taking = taking.where(tasks.c.attempts == row.attempts).values(attempts=row.attempts + 1)
                if connection.execute(
                    taking.values(state="running", progress=0, lease=token, lease_ends=ends)
                ).rowcount:
                    return Lease(job, JobTask.of(job, row), token, row.attempts + 1)
        return None

    def renew(self, lease: Lease, progress: float) -> bool:
        """False if the job has been deleted, or another has taken the task over."""
        with self._database.writing() as connection:
            ends = self._database.now(connection) + self._term
            return connection.execute(_held(lease).values(progress=progress, lease_ends=ends)).rowcount > 0

    def hand_back(self, lease: Lease) -> None:
        """As if it had never been started."""
        with self._database.writing() as connection:
            connection.execute(_held(lease).values(state="queued", progress=0, lease=None, attempts=lease.attempt - 1))

    def end(self, lease: Lease, ending: TaskResult) -> bool:
        job, values = lease.job, dict[str, Any](state="done", progress=1)
        if ending.cause is not None:
            cause = job.seal.close(json.dumps(ending.cause).encode(), f"cause {lease.task.number}")
            values = {"state": "failed", "sealed_cause": cause}
        with self._database.writing() as connection:
            ended = _held(lease).values(**values, lease=None, finished=self._database.now(connection))
            if not hold(connection, job.id) or not connection.execute(ended).rowcount:
                return False
            for name, data in ending.blobs.items():
                write_blob(connection, job, name, data)
            for action, details in ending.audits:
                details["counts"] = counts_of(Counter(details.get("counts")).elements())
                record(connection, job.key_name, action, job.id, **details)
        return True


def _change(job_id: str, number: int) -> Update:
    return update(tasks).where(tasks.c.job_id == job_id, tasks.c.number == number)


def _held(lease: Lease) -> Update:
    return _change(lease.job.id, lease.task.number).where(tasks.c.lease == lease.token)
