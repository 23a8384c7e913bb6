import importlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from sqlalchemy import create_engine

from sewir.api.jobs.manager import JobManager
from sewir.api.settings import ServiceSettings
from sewir.api.store.database import Database


class Postgres(NamedTuple):
    url: str
    """Without a database's name."""
    folder: Path


@pytest.fixture(scope="session")
def postgres():
    """A server of its own, on loopback."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), *filter(None, [shutil.which("initdb")])]
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL is not installed")
    programs, password = Path(found[-1]).resolve().parent, secrets.token_hex(8)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="sewir-postgres-") as folder:
        user = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(folder, "postgres")

        def run(program, *arguments):
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, check=True, **user)

        Path(folder, "password").write_text(password, "ascii")
        Path(folder, "password").chmod(0o644)
        run("initdb", "-U", "sewir", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C", "-N")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off -c shared_buffers=16MB -c timezone=Africa/Nairobi"
        run("pg_ctl", "start", "-w", "-t", "300", "-l", "log", "-o", options)
        yield Postgres(f"postgresql://sewir:{password}@127.0.0.1:{port}", Path(folder))
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def fresh_settings(request, tmp_path_factory):
    """Makes settings with an empty database of each kind."""
    server = request.getfixturevalue("postgres") if request.param == "postgresql" else None

    def make(**given):
        url = None
        if server:
            name = f"test_{secrets.token_hex(4)}"
            engine = create_engine(f"{server.url.replace(':', '+pg8000:', 1)}/postgres", isolation_level="AUTOCOMMIT")
            with engine.connect() as connection:
                connection.exec_driver_sql(f"CREATE DATABASE {name}")
            engine.dispose()
            url = f"{server.url}/{name}"
        return ServiceSettings(
            **{"data": tmp_path_factory.mktemp("jobs") / "data", "database_url": url, "job_processes": 1} | given
        )

    return make


@pytest.fixture
def settings(fresh_settings):
    return fresh_settings()


@pytest.fixture
def database(settings):
    with closing(Database(settings.database_url, settings.data)) as database:
        yield database


@pytest.fixture
def jobs_with(database, settings):
    """Jobs that nothing runs, as one more server on the database would see them."""
    return lambda **changes: JobManager(database, settings.model_copy(update=changes))


@pytest.fixture
def on_disk(request, settings, database):
    """Gives all the bytes of the data folder and of the database's tables."""

    def read():
        folders = [settings.data]
        if settings.database_url:
            with database.reading() as connection:
                connection.exec_driver_sql("CHECKPOINT")
                oid = connection.exec_driver_sql(
                    "SELECT oid FROM pg_database WHERE datname = current_database()"
                ).scalar()
            folders.append(request.getfixturevalue("postgres").folder / "data" / "base" / str(oid))
        files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
        # In another process, since closing a file here would drop SQLite's locks on it.
        return subprocess.run(["cat", *files], capture_output=True, check=False).stdout

    return read


@pytest.fixture
def odd_tasks(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).with_name("tasks"))
    importlib.import_module("odd_tasks")


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 300
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return value

    return wait


@pytest.fixture(scope="session")
def is_dead():
    def look(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(") ")[2][0] in "ZX"
        except OSError:
            return True

    return look
