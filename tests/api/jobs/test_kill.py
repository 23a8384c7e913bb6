import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from sewir.api.store.audit import entries

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")]

MARKER = "Zerihun"
FILLER = "The court met in the morning and heard both sides.\n" * 20


def letter(number, name=f"{MARKER} Wondimu"):
    return f"Mr {name} paid {number} birr.\n{FILLER}"


@contextmanager
def server(settings, scratch, until):
    log = scratch / "log"
    log.write_bytes(b"")
    variables = {"DATA": settings.data, "DATABASE_URL": settings.database_url or "", "API_KEY": ""}
    variables |= {"JOB_PROCESSES": 1, "JOB_LEASE_SECONDS": 2}
    environment = os.environ | {f"SEWIR_{name}": str(value) for name, value in variables.items()}
    command = [sys.executable, "-m", "sewir", "serve", "--port", "0"]
    with (
        log.open("ab") as output,
        subprocess.Popen(
            command, env=environment | {"TMPDIR": str(scratch)}, cwd=scratch, stdout=output, stderr=output
        ) as process,
    ):
        try:
            until(lambda: "/openapi.json" in log.read_text("utf-8") or process.poll() is not None)
            address = log.read_text("utf-8").partition("Serving on ")[2].split()[0]
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                yield process, client
        finally:
            process.kill()
    assert not any(MARKER.encode() in path.read_bytes() for path in scratch.rglob("*") if path.is_file())


def children_of(pid):
    def parent(status):
        try:
            return int(status.read_text("utf-8").rpartition(") ")[2].split()[1])
        except OSError:
            return None

    return [int(status.parent.name) for status in Path("/proc").glob("[0-9]*/stat") if parent(status) == pid]


def test_a_server_killed_amid_20_jobs_finishes_each_once_after_a_restart(
    settings, database, on_disk, until, is_dead, tmp_path
):
    def released():
        with database.reading() as connection:
            return [entry["job_id"] for entry in entries(connection) if entry["action"] == "job.released"]

    def states(client):
        return [job["state"] for job in client.get("/v1/jobs").json()["jobs"]]

    def upload(client, number):
        file = f"{MARKER} Wondimu.txt", letter(number).encode()
        return client.post("/v1/jobs", files={"file": file}, data={"known": f"{MARKER} Wondimu"}).json()["id"]

    with server(settings, tmp_path, until) as (process, client):
        ids = [upload(client, number) for number in range(1, 5)]
        until(lambda: states(client) == ["done"] * 4)
        (child,) = children_of(process.pid)
        os.kill(child, signal.SIGSTOP)  # so that the kill meets a job under way, however fast the machine is
        ids += [upload(client, number) for number in range(5, 21)]
        until(lambda: states(client) == ["queued"] * 15 + ["running"] + ["done"] * 4)
        process.kill()
        until(lambda: is_dead(child))
    assert MARKER.encode() not in on_disk()

    with server(settings, tmp_path, until) as (process, client):
        until(lambda: len(released()) >= 20)  # with no request to wake it
        results = [client.get(f"/v1/jobs/{job}/result").text for job in ids]
        assert results == [letter(number, "[person]") for number in range(1, 21)]
        assert states(client) == ["done"] * 20
    assert sorted(released()) == sorted(ids)
    assert MARKER.encode() not in on_disk()
