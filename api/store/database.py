"""Transactions, migrations and erasure, alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from filelock import FileLock
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from sewir import ConfigurationError

from .drivers import engine_for
from .tables import Moment

FORMAT = 1
FAILURES = (DBAPIError, PoolTimeoutError, sqlite3.OperationalError)
"""What a database raises if it is away, full or out of connections. pg8000 has no narrower class for those."""
_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK = int.from_bytes(b"sewir")
_ERASING_MILLISECONDS = 1000
_LOCK_NOT_AVAILABLE = "55P03"
_SERVER_STATES = ("08", "28", "53", "57")  # SQLSTATE classes: connection, login, resources, shutdown


class Database:
    """Opens the database at `url`, or else SQLite in `folder`, and brings it up to date. Threads may share one."""

    def __init__(self, url: str | None, folder: Path) -> None:
        try:
            self.engine = engine_for(url, folder)
            self._is_sqlite = self.engine.dialect.name == "sqlite"
            self._migrate()
        except OSError as error:
            raise ConfigurationError(f"the database can't be opened: {error}") from None
        except DBAPIError as error:
            raise ConfigurationError(f"the database can't be opened: {_told(error).get('M')}") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[Connection]:
        """A transaction. Those that are `alone` wait for each other, on all servers; on SQLite all do."""
        with self.engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                # A server that loses its power or its network must not keep its locks.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
                if alone:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
            yield connection

    def now(self, connection: Connection) -> datetime:
        """By the one clock that all servers share."""
        if self._is_sqlite:
            return datetime.now(UTC)
        return connection.execute(select(func.clock_timestamp(type_=Moment))).scalar_one()

    def is_reachable(self) -> bool:
        try:
            with self.reading() as connection:
                return connection.scalar(select(1)) == 1
        except (*FAILURES, OSError):
            return False

    def erase_deleted(self) -> bool:
        """Takes deleted jobs' keys out of the database's files. False if a reader, such as a backup, is in the way."""
        with self.engine.connect() as connection:
            connection.connection.rollback()  # pg8000 begins a transaction when the pool tries a connection
            run = connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql
            connection.detach()  # its short patience is for this alone: all others queue behind it while it waits
            if self._is_sqlite:
                run(f"PRAGMA busy_timeout = {_ERASING_MILLISECONDS}")
                return not run("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            run(f"SET lock_timeout = {_ERASING_MILLISECONDS}")
            try:
                run("VACUUM FULL job_keys")  # a plain one leaves the bytes in the pages
            except DBAPIError as error:
                if _told(error).get("C") != _LOCK_NOT_AVAILABLE:
                    raise
                return False
            return True

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        # SQLite does not wait for others while it turns to its write-ahead log.
        first = FileLock(f"{self.engine.url.database}.lock", mode=0o600) if self._is_sqlite else nullcontext()
        with first, self.writing(alone=True) as connection:
            found = MigrationContext.configure(connection).get_current_revision() or "0"
            if not found.isdecimal():
                raise ConfigurationError("the database is another program's: give Sewir one of its own")
            if int(found) > FORMAT:
                raise ConfigurationError(
                    f"the database has format {found}, and this release reads up to {FORMAT}: upgrade Sewir"
                )
            if int(found) < FORMAT:
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
                command.upgrade(config, str(FORMAT))


def cause_of(error: BaseException) -> str:
    """Say why a database failed. Its own words are given only if they are about itself, and so can't quote a value."""
    if isinstance(error, PoolTimeoutError):
        return "all of this process's connections stayed busy"
    if isinstance(error, DBAPIError):
        told = _told(error)
        if isinstance(error.orig, sqlite3.OperationalError) or told.get("C", "").startswith(_SERVER_STATES):
            return told["M"]
    return type(error).__name__


def _told(error: DBAPIError) -> dict[str, str]:
    """As PostgreSQL's fields: M is the message, and C its code."""
    detail = error.orig.args[0] if error.orig and error.orig.args else type(error).__name__
    return detail if isinstance(detail, dict) else {"M": str(detail)}
