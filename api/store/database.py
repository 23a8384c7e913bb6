"""Connects to SQLite or PostgreSQL, and gives both the same transactions, migrations and erasure."""

import os
import sqlite3
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from sewir import ConfigurationError
from sewir.api.store import default_data_folder
from sewir.api.store.tables import UtcDateTime

FORMAT = 1
FAILURES = (DBAPIError, PoolTimeoutError, sqlite3.OperationalError)
"""What a database raises if it is down, full or out of connections. pg8000 has no narrower class for those."""
_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK = int.from_bytes(b"sewir")
_ERASING_MILLISECONDS = 1000
_LOCK_NOT_AVAILABLE = "55P03"
_SERVER_STATES = ("08", "28", "53", "57")  # SQLSTATE classes: connection, login, resources, shutdown
SQLITE_FILE = "sewir.db"
_TIMEOUT = 60  # seconds
_PRAGMAS = ("auto_vacuum = FULL", "journal_mode = WAL", "secure_delete = ON", "foreign_keys = ON", "temp_store = 2")
_SSL_MODES = ("disable", "prefer", "require", "verify-ca", "verify-full")


class Database:
    """The database at `url`, or else SQLite in `folder`, migrated to the present format. Threads may share one."""

    def __init__(self, url: str | None, folder: Path) -> None:
        try:
            self.engine = engine_for(url, folder)
            self._is_sqlite = self.engine.dialect.name == "sqlite"
            self._migrate()
        except OSError as error:
            raise ConfigurationError(f"the database can't be opened: {error}") from None
        except DBAPIError as error:
            raise ConfigurationError(f"the database can't be opened: {_error_fields(error).get('M')}") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Yield a connection for queries."""
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self, *, exclusive: bool = False) -> Iterator[Connection]:
        """Yield a transaction. `exclusive` ones wait for each other, on all servers; on SQLite all do."""
        with self.engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                # A server that loses its power or its network must not keep its locks.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
                if exclusive:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
            yield connection

    def now(self, connection: Connection) -> datetime:
        """Return the time by the one clock that all servers share."""
        if self._is_sqlite:
            return datetime.now(UTC)
        return connection.execute(select(func.clock_timestamp(type_=UtcDateTime))).scalar_one()

    def is_reachable(self) -> bool:
        """Tell whether the database answers."""
        try:
            with self.reading() as connection:
                return bool(connection.scalar(select(1)) == 1)
        except (*FAILURES, OSError):
            return False

    def erase_deleted(self) -> bool:
        """Erase deleted jobs' keys from the files. Return False if a reader, such as a backup, prevents it."""
        with self.engine.connect() as connection:
            connection.connection.rollback()  # pg8000 begins a transaction when the pool tries a connection
            run = connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql
            connection.detach()  # only this connection gets the short timeout, since others queue behind it
            if self._is_sqlite:
                run(f"PRAGMA busy_timeout = {_ERASING_MILLISECONDS}")
                return not run("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            run(f"SET lock_timeout = {_ERASING_MILLISECONDS}")
            try:
                run("VACUUM FULL job_keys")  # a plain one leaves the bytes in the pages
            except DBAPIError as error:
                if _error_fields(error).get("C") != _LOCK_NOT_AVAILABLE:
                    raise
                return False
            return True

    def close(self) -> None:
        """Close all connections."""
        self.engine.dispose()

    def _migrate(self) -> None:
        # SQLite does not wait for others while it turns to its write-ahead log.
        first = FileLock(f"{self.engine.url.database}.lock", mode=0o600) if self._is_sqlite else nullcontext()
        with first, self.writing(exclusive=True) as connection:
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


class LazyDatabase:
    """A database that is opened on first use, so that a server for texts alone needs no folder to write to.

    `folder` is None for the default one.
    """

    def __init__(self, url: str | None, folder: Path | None) -> None:
        self._url, self.folder, self._is_folder_named = url, folder or default_data_folder(), folder is not None
        self._lock = threading.Lock()
        self._database: Database | None = None

    def exists(self) -> bool:
        """Tell whether there is, or may be, a database already."""
        if self._database or self._url:
            return True
        try:
            (self.folder / SQLITE_FILE).stat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            # An unreadable folder may hold keys if it was named or is there. The default may lie in another's home.
            return self._is_folder_named or os.access(self.folder, os.F_OK)
        return True

    def open(self) -> Database:
        """Return the database, and create it if there is none."""
        with self._lock:
            self._database = self._database or Database(self._url, self.folder)
            return self._database

    def close(self) -> None:
        """Close the connections, if any were opened."""
        if self._database:
            self._database.close()


def cause_of(error: BaseException) -> str:
    """Say why a database failed. Its own words are given only if they are about itself, and so can't quote a value."""
    if isinstance(error, PoolTimeoutError):
        return "all of this process's connections stayed busy"
    if isinstance(error, DBAPIError):
        told = _error_fields(error)
        if isinstance(error.orig, sqlite3.OperationalError) or told.get("C", "").startswith(_SERVER_STATES):
            return told["M"]
    return type(error).__name__


def _error_fields(error: DBAPIError) -> dict[str, str]:
    """Return an error in the form of PostgreSQL's fields: M is the message, and C the code."""
    detail = error.orig.args[0] if error.orig and error.orig.args else type(error).__name__
    return detail if isinstance(detail, dict) else {"M": str(detail)}


def engine_for(url: str | None, folder: Path) -> Engine:
    """Return an engine for a URL, or else for SQLite in `folder`. No error repeats the URL: it may hold a password."""
    try:
        parsed = make_url(url) if url else URL.create("sqlite", database=str(folder / SQLITE_FILE))
    except (ArgumentError, ValueError):
        raise ConfigurationError(
            "the database's URL can't be read: write postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    if parsed.get_backend_name() == "sqlite":
        return _sqlite(parsed)
    if parsed.drivername in ("postgres", "postgresql", "postgresql+pg8000"):
        return _postgresql(parsed)
    raise ConfigurationError("the database's URL must begin with sqlite:/// or postgresql://")


def _sqlite(url: URL) -> Engine:
    if not url.database or url.database == ":memory:":
        raise ConfigurationError("jobs must survive a restart: name a file in the database's URL")
    path = Path(url.database)
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    if not path.exists():  # closing a file that SQLite has open would drop its locks
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    options = {"timeout": _TIMEOUT, "isolation_level": None}  # `Database` begins the transactions
    engine = create_engine(url, connect_args=options, hide_parameters=True, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        is_new = not connection.execute("PRAGMA page_count").fetchone()[0]
        for pragma in _PRAGMAS[0 if is_new else 1 :]:  # the first would wait for the write lock
            connection.execute(f"PRAGMA {pragma}").close()

    return engine


def _postgresql(url: URL) -> Engine:
    if not find_spec("pg8000"):
        raise ConfigurationError("PostgreSQL needs its driver: pip install 'sewir[postgres]'")
    query = {key: values[-1] for key, values in url.normalized_query.items()}
    options: dict[str, Any] = {"timeout": _TIMEOUT, "application_name": query.pop("application_name", "sewir")}
    options["ssl_context"] = _ssl_context(query.pop("sslmode", "prefer"), query.pop("sslrootcert", None))
    if folder := query.pop("host", None):
        options["unix_sock"] = f"{folder}/.s.PGSQL.{query.pop('port', url.port or 5432)}"
    if query:
        raise ConfigurationError("the database's URL may have only sslmode, sslrootcert, host and application_name")
    if not url.username:
        raise ConfigurationError("the database's URL names no user: write postgresql://USER:PASSWORD@HOST/NAME")
    url = url.set(drivername="postgresql+pg8000", query={})
    return create_engine(url, connect_args=options, hide_parameters=True, pool_pre_ping=True)


def _ssl_context(mode: str, authority: str | None) -> ssl.SSLContext | bool | None:
    """Translate one of libpq's SSL modes into what pg8000 takes."""
    if mode not in _SSL_MODES:
        raise ConfigurationError(f"sslmode must be one of {', '.join(_SSL_MODES)}")
    if mode.startswith("verify") or (mode == "require" and authority):
        context = ssl.create_default_context(cafile=authority)
        context.check_hostname = mode == "verify-full"
        return context
    return {"disable": False, "prefer": None, "require": True}[mode]
