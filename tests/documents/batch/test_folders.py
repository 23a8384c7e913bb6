import csv
import json
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

from sewir import Anonymizer

pytestmark = pytest.mark.heavy

LINUX = pytest.mark.skipif(sys.platform != "linux", reason="finds a process's children in /proc")


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("2*/*")}


def workers_of(process):
    return [
        child.pid for child in psutil.Process(process.pid).children() if b"sewir.processes" in command_of(child.pid)
    ]


def command_of(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""


def test_a_tree_is_mirrored_and_a_bad_file_is_reported_and_skipped(sewir, archive, tree, tmp_path, root):
    source = archive(6)
    expected = {name: Anonymizer().anonymize(data.decode()).text.encode() for name, data in tree(source).items()}
    (source / "2000/cut.pdf").write_bytes(b"%PDF-1.7 Almaz")
    (source / ".DS_Store").write_bytes(b"\0\1")
    (source / "Chaltu Wakjira").mkdir()
    shutil.copy(root / "tests/cases/files/letter.docx", source / "Chaltu Wakjira/letter.docx")
    for name in ("Rosalind_Ashby", "Harriet_Featherby"):
        (source / f"{name}.txt").write_text(f"Mrs {name.replace('_', ' ')} wrote.", encoding="utf-8")

    done = sewir("anonymize", "in", "-o", "in/out", "--jobs", 2, "--report", "report.json")
    outputs, told = tree(source / "out"), done.stderr.decode()
    assert done.returncode == 1
    assert expected.items() <= outputs.items()
    renamed = sorted(re.sub("-[0-9a-f]{8}", "", name) for name in outputs.keys() - expected.keys())
    assert renamed == ["person.txt", "person.txt", "person/letter.docx"]
    assert all(
        part in told
        for part in ("sewir: 2000/cut.pdf: ", "9 released, 0 done before, 1 failed", "3 outputs have another")
    )
    report = (tmp_path / "report.json").read_text("utf-8")
    assert sorted(file["status"] for file in json.loads(report)["files"]) == ["refused"] + ["released"] * 9
    state = b"".join(path.read_bytes() for path in (source / "out/.sewir").rglob("*.json"))
    assert not re.search("Ashby|Wakjira", report + state.decode())


def test_only_what_has_changed_is_done_again(sewir, archive, tmp_path):
    source, out = archive(5), tmp_path / "out"
    sewir("anonymize", "in", "-o", "out", "--jobs", 1)
    before = stamps(out)
    (source / "2000/0.txt").write_text("Mr Tom Ashby wrote.", encoding="utf-8")
    (out / "2001/1.txt").unlink()
    again = sewir("anonymize", "in", "-o", "out", "--jobs", 1)
    assert (again.returncode, b"2 released, 3 done before" in again.stderr) == (0, True)
    assert {path.name for path, stamp in stamps(out).items() if stamp != before[path]} == {"0.txt", "1.txt"}

    (tmp_path / "ours.yaml").write_text("style: token\n", encoding="utf-8")
    changed = sewir("anonymize", "in", "-o", "out", "--jobs", 1, "--policy", "ours.yaml")
    assert b"has changed, so 5 files are done anew" in changed.stderr
    assert (out / "2000/0.txt").read_text("utf-8") == "Mr [PERSON_1] wrote."


@LINUX
def test_a_run_outlives_a_worker_and_resumes_after_a_kill(sewir, archive, start, until, tree, tmp_path):
    source, out = archive(150, sentences=180), tmp_path / "out"
    run = start("sewir", "anonymize", "in", "-o", "out", "--jobs", 2)
    first = len(until(lambda: stamps(out)))
    os.kill(workers_of(run)[0], signal.SIGKILL)
    until(lambda: len(stamps(out)) > first + 12)
    workers = workers_of(run)
    run.kill()
    until(lambda: not any(map(command_of, workers)))
    before = stamps(out)
    assert len(before) < 150
    assert sewir("anonymize", "in", "-o", "out", "--jobs", 2).returncode == 0
    assert before.items() <= stamps(out).items()
    anonymizer = Anonymizer()
    assert tree(out) == {name: anonymizer.anonymize(data.decode()).text.encode() for name, data in tree(source).items()}
    assert not (out / ".sewir/drafts").exists()


def test_a_journal_of_format_1_names_the_draft_that_a_kill_left(sewir, archive, root, tmp_path):
    archive(1)
    shutil.copytree(root / "tests/fixtures/journal-1", tmp_path / "out/.sewir")
    assert sewir("anonymize", "in", "-o", "out", "--jobs", 1).returncode == 0
    assert (tmp_path / "out/1999/noted.txt").read_text("utf-8") == "Mrs [person] wrote.\n"
    assert not list((tmp_path / "out").rglob("unnoted.txt"))


@pytest.mark.parametrize("inputs", [["in"], ["in/Rosalind Ashby/=Tom_Ashby.txt", "in/v13_014.txt"]])
def test_the_mapping_tells_which_output_is_which(sewir, tree, tmp_path, inputs):
    (tmp_path / "in/Rosalind Ashby").mkdir(parents=True)
    texts = {tmp_path / "in/Rosalind Ashby/=Tom_Ashby.txt": "The first.", tmp_path / "in/v13_014.txt": "The second."}
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")
    command = "anonymize", *inputs, "-o", "out", "--policy", "court", "--jobs", 1
    if inputs == ["in"]:  # it can be had afterwards
        sewir(*command)
    assert sewir(*command, "--mapping", "names.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "names.csv").read_text("utf-8-sig").splitlines()))
    assert {Path(row["input"]): Path(row["output"]).read_text("utf-8") for row in rows} == texts
    assert "v13_014.txt" in tree(tmp_path / "out") and "Ashby" not in str(tree(tmp_path / "out"))
    assert sys.platform == "win32" or (tmp_path / "names.csv").stat().st_mode & 0o077 == 0


def test_names_that_would_meet_stay_apart(sewir, tree, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.html", "a.txt", "b.html"):
        (tmp_path / "in" / name).write_text("<p>Mr Tom Ashby</p>" if "html" in name else "text", encoding="utf-8")
    sewir("anonymize", "in", "-o", "out", "--to", "txt", "--jobs", 1)
    assert sorted(tree(tmp_path / "out")) == ["a.html.txt", "a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in"], b"a folder as -o"),
        (["in", "-o", "in"], b"never overwritten"),
        (["in/2000", "-o", "in"], b"never overwritten"),
        (["in", "-o", "out", "--mapping", "in/names.csv"], b"never overwritten"),
        (["in", "-o", "out", "--mapping", "out/.sewir/names.csv"], b"among the outputs"),
        (["in", "-o", "out", "--report", "out/r.json", "--report-values"], b"among the outputs"),
        (["in/2000/0.txt", "-o", "out/", "--mapping", "out/names.csv"], b"among the outputs"),
    ],
)
def test_a_run_that_cannot_be_right_does_not_start(sewir, archive, tree, arguments, cause):
    before = tree(source := archive(1))
    done = sewir("anonymize", *arguments)
    assert (done.returncode > 0, cause in done.stderr, tree(source)) == (True, True, before)


def test_a_file_that_takes_too_long_is_given_up(sewir, archive, tree, tmp_path):
    archive(1, sentences=400_000)
    done = sewir("anonymize", "in", "-o", "out", "--jobs", 1, "--timeout", 1)
    assert (done.returncode, tree(tmp_path / "out")) == (1, {})
    assert b"2000/0.txt: it took more than 1 s" in done.stderr
