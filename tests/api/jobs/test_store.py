import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from fastapi.testclient import TestClient
from sqlalchemy import create_engine

from sewir import ConfigurationError
from sewir.api.app import create_app
from sewir.api.settings import ServiceSettings
from sewir.api.store.audit import entries
from sewir.api.store.database import Database
from sewir.api.store.encryption import KEY_FILE, storage_cipher
from sewir.api.store.tables import metadata


def test_workers_that_start_at_once_migrate_once_and_get_todays_tables(settings):
    ready = threading.Barrier(4)

    def differences(_):
        ready.wait()
        with closing(Database(settings.database_url, settings.data)) as database, database.reading() as connection:
            return compare_metadata(MigrationContext.configure(connection), metadata)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(differences, range(4))) == [[]] * 4


def test_a_database_of_a_later_release_is_refused(settings, database):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(ConfigurationError, match=r"format 99.*upgrade Sewir"):
        Database(settings.database_url, settings.data)


def test_a_database_of_format_1_gives_its_result_and_finishes_its_queued_job(root, tmp_path):
    shutil.copy(root / "tests" / "fixtures" / "jobs-format-1.sqlite", tmp_path / "sewir.db")
    settings = ServiceSettings(data=tmp_path, storage_key="the storage key of the fixture of format 1", job_processes=1)
    app = create_app(None, {}, [], settings=settings)
    with TestClient(app, base_url="http://127.0.0.1") as client:
        queued, done = (f"/v1/jobs/{job['id']}" for job in client.get("/v1/jobs").json()["jobs"])
        assert client.get(f"{done}/result").text == "Mrs [person] signed."
        assert client.get(done).json()["result"]["name"] == "person.txt"
        assert "<table" in client.get(f"{done}/report?format=html").text
        while not client.get(queued, params={"wait": 25}).json()["finished"]:
            pass
        assert client.get(f"{queued}/result").text == "Mrs [person 1] signed."
        with app.state.service.database.reading() as connection:
            assert next(entries(connection))["counts"] == {"PERSON": 1}


def test_the_data_folder_is_private_and_its_key_can_move_to_the_environment(tmp_path):
    folder = tmp_path / "data"
    sealed = storage_cipher(None, folder).encrypt(b"text", "place")
    with closing(Database(None, folder)):
        assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
    phrase = (folder / KEY_FILE).read_text("ascii")
    assert storage_cipher(phrase, tmp_path / "unused").decrypt(sealed, "place") == b"text"
    with pytest.raises(ConfigurationError, match="32 random characters"):
        storage_cipher("short", folder)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("secret", "can't be read"),
        ("mysql://me:secret@127.0.0.1/x", "postgresql://"),
        ("sqlite://", "name a file"),
        ("sqlite:///{junk}", "not a database"),
        ("postgresql://me:secret@127.0.0.1:{port}/x", "can't be opened"),
        ("postgresql://me:secret@127.0.0.1:{port}/x?sslmode=maybe", "sslmode"),
        ("postgresql://me@127.0.0.1:{port}/x?password=secret", "may have only"),
    ],
)
def test_a_wrong_url_is_named_without_its_password(tmp_path, url, cause):
    (junk := tmp_path / "junk").write_bytes(b"junk" * 1000)
    with socket.socket() as deaf, pytest.raises(ConfigurationError, match=cause) as error:
        deaf.bind(("127.0.0.1", 0))
        Database(url.format(junk=junk, port=deaf.getsockname()[1]), tmp_path)
    assert "secret" not in str(error.value)


def test_postgresql_is_reached_by_its_socket_and_never_in_the_clear_against_the_url(postgres, tmp_path):
    url = f"{postgres.url}/postgres?host={postgres.folder}"
    with closing(Database(url, tmp_path)) as database, database.reading() as connection:
        assert connection.exec_driver_sql("SELECT inet_server_addr()").scalar() is None
    with pytest.raises(ConfigurationError, match="SSL"):
        Database(f"{postgres.url}/postgres?sslmode=require", tmp_path)


def test_postgresqls_connection_limit_gives_503_until_it_is_lifted(postgres, tmp_path, caplog):
    admin = create_engine(f"{postgres.url.replace(':', '+pg8000:', 1)}/postgres", isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        run = connection.exec_driver_sql
        run("CREATE ROLE limited LOGIN PASSWORD 'open'")  # a superuser has no limit
        run("CREATE DATABASE limited OWNER limited")
        url = f"postgresql://limited:open@{postgres.url.partition('@')[2]}/limited"
        app = create_app(None, {}, [], settings=ServiceSettings(data=tmp_path, database_url=url, job_processes=1))
        with TestClient(app, base_url="http://127.0.0.1") as client:
            assert client.get("/v1/jobs").status_code == 200
            run("ALTER ROLE limited CONNECTION LIMIT 0")
            run("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'limited'")
            replies = [client.post("/v1/anonymize", json={"text": "Hello"}), *map(client.get, ("/v1/jobs", "/ready"))]
            assert {(reply.status_code, reply.headers.get("retry-after")) for reply in replies} == {(503, "10")}
            assert "too many connections" in caplog.text
            run("ALTER ROLE limited CONNECTION LIMIT -1")
            assert client.get("/v1/jobs").status_code == 200
    admin.dispose()
