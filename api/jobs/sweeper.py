"""Deletes what has expired, and sees to it that what is deleted leaves the database's files."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..access.audit import record
from ..errors.problems import log_failure
from ..store import shelf
from ..store.database import Database, cause_of

_FURTHER_ERASURES = 3


class Sweeper:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._erasures_due = 1  # a server may have been killed between a deletion and its erasure

    def sweep(self) -> None:
        with self._database.reading() as connection:
            expired = shelf.expired(connection, self._database.now(connection))
        for job in expired:
            with self._database.writing() as connection:
                if shelf.remove(connection, job.id):
                    record(connection, job.key_name, f"{job.kind}.expired", job.id)
        if expired:
            self.erase()
        elif self._erasures_due > 0 and self._database.erase_deleted():
            self._erasures_due -= 1

    def erase(self) -> None:
        """Now, and again at the next sweeps, since a transaction that is open now may still see the keys."""
        self._erasures_due = _FURTHER_ERASURES
        with logged():
            self._database.erase_deleted()


@contextmanager
def logged() -> Iterator[None]:
    """For work that is tried again."""
    try:
        yield
    except Exception as error:
        log_failure(error, cause_of(error))
