"""A real scheduler, two workers and an S3 server, all on loopback."""

import json
import re

import pytest

pytest.importorskip("distributed")

from sewir import Anonymizer, InputError
from sewir.documents.batch.plan import tasks_of

pytestmark = pytest.mark.heavy

KEY = "one key for every machine"


def test_a_cluster_that_loses_a_worker_gives_what_one_machine_gives(sewir, archive, start, until, tree, tmp_path):
    archive(80, sentences=300)
    quiet = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    start("distributed.cli.dask_scheduler", *quiet, "--port", 0, "--scheduler-file", "scheduler.json")
    file = tmp_path / "scheduler.json"
    address = json.loads(until(lambda: file.exists() and file.read_text("utf-8")))["address"]
    workers = [start("distributed.cli.dask_worker", address, *quiet, "--no-nanny", "--nthreads", 1) for _ in range(2)]
    until(lambda: all("Registered to" in worker.log.read_text("utf-8") for worker in workers))

    run = start("sewir", "anonymize", "in", "-o", "far", "--style", "pseudonym", "--cluster", address, SEWIR_KEY=KEY)
    until(lambda: list(tmp_path.glob("far/2*/*")))
    workers[0].kill()
    assert len(list(tmp_path.glob("far/2*/*"))) < 80
    assert run.wait(180) == 0
    assert sewir("anonymize", "in", "-o", "near", "--style", "pseudonym", SEWIR_KEY=KEY).returncode == 0
    assert len(tree(tmp_path / "far")) == 80
    assert tree(tmp_path / "far") == tree(tmp_path / "near")
    assert not re.search(f"Ashby|{KEY}", "".join(log.read_text("utf-8") for log in tmp_path.glob("*.log")))


@pytest.fixture
def s3(monkeypatch):
    """A mock server with the bucket `archive`."""
    s3fs, moto = pytest.importorskip("s3fs"), pytest.importorskip("moto.server")
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    settings = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}
    for name, value in (settings | {"FSSPEC_S3_ENDPOINT_URL": url, "AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(pytest.importorskip("fsspec.config").conf, "s3", {"endpoint_url": url})  # for this process
    files = s3fs.S3FileSystem(endpoint_url=url, use_listings_cache=False)
    files.mkdir("archive")
    yield files
    server.stop()
    pytest.importorskip("moto.s3.models").s3_backends.reset()


def test_a_run_reads_and_writes_s3(sewir, archive, tree, root, s3):
    texts = tree(archive(3)) | {"2000/[a] b.txt": b"Call 0911234567."}
    for name, data in (texts | {"letter.docx": (root / "tests/cases/files/letter.docx").read_bytes()}).items():
        s3.pipe_file(f"archive/in/{name}", data)

    command = "anonymize", "s3://archive/in", "-o", "s3://archive/out", "--jobs", 1
    assert sewir(*command).returncode == 0
    for name, data in texts.items():
        assert s3.cat_file(f"archive/out/{name}").decode() == Anonymizer().anonymize(data.decode()).text
    assert s3.cat_file("archive/out/letter.docx").startswith(b"PK")
    assert b"0 released, 5 done before" in sewir(*command).stderr
    (task,) = tasks_of(["s3://archive/in/letter.docx"], "out", [], None)
    assert (task.source, task.entry.name) == ("s3://archive/in", "letter.docx")
    with pytest.raises(InputError, match="no file in s3://archive/typo"):
        tasks_of(["s3://archive/in", "s3://archive/typo"], "out", [], None)


def test_on_s3_a_folder_is_renamed_and_a_correction_is_kept(sewir, s3):
    command = "anonymize", "s3://archive/in", "-o", "s3://archive/out", "--jobs", 1
    s3.pipe_file("archive/in/will price/a.txt", b"Call 0911234567.")
    sewir(*command)
    s3.pipe_file("archive/out/will price/a.txt", b"Corrected.")
    s3.pipe_file("archive/in/will price/b.txt", b"Mrs Will Price rang.")
    assert b"1 corrected by hand and kept" in sewir(*command, "--style", "token").stderr
    outputs = {
        re.sub("-[0-9a-f]{8}", "", key): s3.cat_file(key) for key in s3.find("archive/out") if ".sewir" not in key
    }
    assert outputs == {"archive/out/person/a.txt": b"Corrected.", "archive/out/person/b.txt": b"Mrs [PERSON_1] rang."}


def test_a_key_that_is_no_path_inside_a_folder_is_refused(sewir, tree, tmp_path, s3):
    (tmp_path / "mine.txt").write_bytes(b"mine")
    bad = ["../mine.txt", "a/../../mine.txt", f"{tmp_path}/mine.txt", "a//b.txt", "./b.txt", "..\\mine.txt", "C:/b.txt"]
    for key in (*bad, "a/b.txt", "a..b/c...txt"):
        s3.call_s3("put_object", Bucket="archive", Key=f"in/{key}", Body=b"Call 0911234567.")
    done = sewir("anonymize", "s3://archive/in", "-o", "out", "--jobs", 1)
    assert done.returncode == 1
    assert sorted(re.findall(r"sewir: (.*): its key has", done.stderr.decode())) == sorted(bad)
    assert tree(tmp_path) == {
        "mine.txt": b"mine",
        "out/a/b.txt": b"Call [phone].",
        "out/a..b/c...txt": b"Call [phone].",
    }
