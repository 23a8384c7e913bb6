"""Jobs and their named blobs. Each method works inside the caller's transaction."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, Select, delete, func, insert, select

from sewir.api.store.encryption import StorageCipher
from sewir.api.store.tables import blobs, job_keys, jobs

ID_SIZE = 16


@dataclass(frozen=True, slots=True)
class StoredJob:
    """A job whose key is at hand."""

    id: str
    key_name: str
    created: datetime
    expires: datetime
    seal: StorageCipher = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Blob:
    data: bytes = field(repr=False)
    version: int


class JobStore:
    def __init__(self, storage: StorageCipher) -> None:
        self._storage = storage

    def add(
        self, connection: Connection, kind: str, owner: str, key_name: str, now: datetime, lifetime: timedelta
    ) -> StoredJob:
        key = secrets.token_bytes(32)
        job = StoredJob(secrets.token_hex(ID_SIZE), key_name, now, now + lifetime, StorageCipher(key))
        connection.execute(
            insert(jobs).values(id=job.id, kind=kind, owner=owner, key_name=key_name, created=now, expires=job.expires)
        )
        wrapped = self._storage.close(key, job.id)
        connection.execute(insert(job_keys).values(job_id=job.id, storage_key_id=self._storage.id, wrapped=wrapped))
        return job

    def live(self, now: datetime) -> Select[Any]:
        """The jobs that have not expired and that this server's storage key opens, as rows for `opened`."""
        keyed = select(jobs, job_keys.c.wrapped).join(job_keys)
        return keyed.where(jobs.c.expires > now, job_keys.c.storage_key_id == self._storage.id)

    def foreign(self, now: datetime) -> Select[Any]:
        """The ids of those that were stored under another."""
        keyed = select(jobs.c.id).join(job_keys)
        return keyed.where(jobs.c.expires > now, job_keys.c.storage_key_id != self._storage.id)

    def opened(self, row: Row[Any]) -> StoredJob:
        return StoredJob(
            row.id, row.key_name, row.created, row.expires, StorageCipher(self._storage.open(row.wrapped, row.id))
        )


def hold(connection: Connection, job_id: str) -> bool:
    """Whether the job is still there. Every change takes this lock first, so none can deadlock with a deletion."""
    return connection.scalar(select(jobs.c.id).where(jobs.c.id == job_id).with_for_update()) is not None


def remove(connection: Connection, job_id: str) -> bool:
    return connection.execute(delete(jobs).where(jobs.c.id == job_id)).rowcount > 0


def expired(connection: Connection, now: datetime) -> list[Row[Any]]:
    return list(connection.execute(select(jobs.c.id, jobs.c.key_name, jobs.c.kind).where(jobs.c.expires <= now)))


def read_blob(connection: Connection, job: StoredJob, name: str) -> Blob | None:
    row = connection.execute(select(blobs).where(blobs.c.job_id == job.id, blobs.c.name == name)).first()
    return Blob(job.seal.open(row.sealed, f"blob {name}"), row.version) if row else None


def blob_names(connection: Connection, job: StoredJob) -> set[str]:
    return set(connection.scalars(select(blobs.c.name).where(blobs.c.job_id == job.id)))


def blob_version(connection: Connection, job: StoredJob, name: str) -> int:
    """0 if there is none."""
    latest = select(func.max(blobs.c.version)).where(blobs.c.job_id == job.id, blobs.c.name == name)
    return connection.scalar(latest) or 0


def write_blob(connection: Connection, job: StoredJob, name: str, data: bytes | None) -> int:
    """Gives the new version. None removes the blob."""
    version = blob_version(connection, job, name) + 1
    connection.execute(delete(blobs).where(blobs.c.job_id == job.id, blobs.c.name == name))
    if data is not None:
        sealed = job.seal.close(data, f"blob {name}")
        connection.execute(insert(blobs).values(job_id=job.id, name=name, version=version, sealed=sealed))
    return version
