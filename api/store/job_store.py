"""Stores jobs and their encrypted, named blobs. Everything here works inside the caller's transaction."""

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
    """A job's row, with the cipher for its data."""

    id: str
    key_name: str
    created: datetime
    expires: datetime
    cipher: StorageCipher = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Blob:
    """A job's stored value, decrypted. Its version rises with each write."""

    data: bytes = field(repr=False)
    version: int


class JobStore:
    """The jobs that one storage key can open."""

    def __init__(self, storage: StorageCipher) -> None:
        self._storage = storage

    def add(
        self, connection: Connection, kind: str, owner: str, key_name: str, now: datetime, lifetime: timedelta
    ) -> StoredJob:
        """Insert a job with a new key of its own."""
        key = secrets.token_bytes(32)
        job = StoredJob(secrets.token_hex(ID_SIZE), key_name, now, now + lifetime, StorageCipher(key))
        connection.execute(
            insert(jobs).values(id=job.id, kind=kind, owner=owner, key_name=key_name, created=now, expires=job.expires)
        )
        wrapped = self._storage.encrypt(key, job.id)
        connection.execute(insert(job_keys).values(job_id=job.id, storage_key_id=self._storage.id, wrapped=wrapped))
        return job

    def select_live(self, now: datetime) -> Select[Any]:
        """Return a query for the unexpired jobs under this storage key. `unlock` takes its rows."""
        keyed = select(jobs, job_keys.c.wrapped).join(job_keys)
        return keyed.where(jobs.c.expires > now, job_keys.c.storage_key_id == self._storage.id)

    def select_foreign(self, now: datetime) -> Select[Any]:
        """Return a query for the ids of unexpired jobs under another storage key."""
        keyed = select(jobs.c.id).join(job_keys)
        return keyed.where(jobs.c.expires > now, job_keys.c.storage_key_id != self._storage.id)

    def unlock(self, row: Row[Any]) -> StoredJob:
        """Return a row's job, with its key decrypted."""
        return StoredJob(
            row.id, row.key_name, row.created, row.expires, StorageCipher(self._storage.decrypt(row.wrapped, row.id))
        )


def lock_job(connection: Connection, job_id: str) -> bool:
    """Lock a job's row, and tell whether it exists. Every change does this first, so none deadlocks with a deletion."""
    return connection.scalar(select(jobs.c.id).where(jobs.c.id == job_id).with_for_update()) is not None


def delete_job(connection: Connection, job_id: str) -> bool:
    """Delete a job with its key, blobs and tasks, and tell whether it existed."""
    return connection.execute(delete(jobs).where(jobs.c.id == job_id)).rowcount > 0


def expired_jobs(connection: Connection, now: datetime) -> list[Row[Any]]:
    """Return the id, key name and kind of each expired job."""
    return list(connection.execute(select(jobs.c.id, jobs.c.key_name, jobs.c.kind).where(jobs.c.expires <= now)))


def read_blob(connection: Connection, job: StoredJob, name: str) -> Blob | None:
    """Return a job's blob, if it has one of that name."""
    row = connection.execute(select(blobs).where(blobs.c.job_id == job.id, blobs.c.name == name)).first()
    return Blob(job.cipher.decrypt(row.sealed, f"blob {name}"), row.version) if row else None


def blob_version(connection: Connection, job: StoredJob, name: str) -> int:
    """Return a blob's version, or 0 if there is no such blob."""
    latest = select(func.max(blobs.c.version)).where(blobs.c.job_id == job.id, blobs.c.name == name)
    return connection.scalar(latest) or 0


def write_blob(connection: Connection, job: StoredJob, name: str, data: bytes | None) -> int:
    """Store a blob, or with None remove it, and return its new version."""
    version = blob_version(connection, job, name) + 1
    connection.execute(delete(blobs).where(blobs.c.job_id == job.id, blobs.c.name == name))
    if data is not None:
        sealed = job.cipher.encrypt(data, f"blob {name}")
        connection.execute(insert(blobs).values(job_id=job.id, name=name, version=version, sealed=sealed))
    return version
