"""From a URL to an engine for SQLite or PostgreSQL."""

import os
import sqlite3
import ssl
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from sewir import ConfigurationError

FILE = "sewir.db"
_PATIENCE = 60  # seconds
_PRAGMAS = ("auto_vacuum = FULL", "journal_mode = WAL", "secure_delete = ON", "foreign_keys = ON", "temp_store = 2")
_SSL_MODES = ("disable", "prefer", "require", "verify-ca", "verify-full")


def engine_for(url: str | None, folder: Path) -> Engine:
    """No error repeats the URL, which may hold a password."""
    try:
        parsed = make_url(url) if url else URL.create("sqlite", database=str(folder / FILE))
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
    options = {"timeout": _PATIENCE, "isolation_level": None}  # `Database` begins the transactions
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
    options: dict[str, Any] = {"timeout": _PATIENCE, "application_name": query.pop("application_name", "sewir")}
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
    """What pg8000 takes for libpq's modes."""
    if mode not in _SSL_MODES:
        raise ConfigurationError(f"sslmode must be one of {', '.join(_SSL_MODES)}")
    if mode.startswith("verify") or (mode == "require" and authority):
        context = ssl.create_default_context(cafile=authority)
        context.check_hostname = mode == "verify-full"
        return context
    return {"disable": False, "prefer": None, "require": True}[mode]
