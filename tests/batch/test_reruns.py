"""Runs with one worker inside this process, so that each costs little."""

import errno
import json
import os
import shutil
from concurrent.futures import Future
from contextlib import nullcontext

import pytest

from sewir import Anonymizer, ConfigurationError, InputError
from sewir.batch import work
from sewir.batch.plan import tasks_of
from sewir.cli import folders

LETTER = "Mrs Rosalind Ashby wrote."


class Inline:
    def size(self):
        return 1

    def submit(self, parcel, task):
        (future := Future()).set_result(work.work(parcel, task))
        return future


@pytest.fixture(scope="module")
def engine():
    return Anonymizer(key="a key for the vault").engine


@pytest.fixture
def put(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text=LETTER):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(engine, put, tmp_path, monkeypatch, capsys):
    """Anonymizes `in` to `out`, and gives what was told."""
    monkeypatch.setattr(folders, "workers_for", lambda *_: nullcontext(Inline()))

    def go(*, to=None, vault=None, report=False, values=False, prune=False):
        order = work.Order(engine, [], [], None, to, vault, str(tmp_path / "out"), values, None)
        record = engine.report(tmp_path / "r.json", with_values=values) if report else None
        folders.anonymize_folders(order, tasks_of(["in"], "out", [], None), 1, None, record, prune=prune)
        go.files = record and record.contents()["files"]
        work._desk.cache_clear()
        return capsys.readouterr().err

    return go


def names(*sources):
    return {task.entry.name: task.entry.fault for task in tasks_of(sources, "out", [], None)}


def test_the_outputs_of_a_renamed_or_spoilt_input_are_told_and_can_be_pruned(run, put, tree, tmp_path):
    renamed, spoilt = put("in/a.txt"), put("in/b.txt")
    run()
    renamed.rename("in/c.txt")
    spoilt.write_bytes(b"\1\2")
    assert "2 outputs belong to no input as it is now, and --prune removes them: a.txt, b.txt" in run()
    assert sorted(tree(tmp_path / "out")) == ["a.txt", "b.txt", "c.txt"]
    put("out/mine.txt")
    run(prune=True)
    assert sorted(tree(tmp_path / "out")) == ["c.txt", "mine.txt"]
    assert "belong to no input" not in run()


def test_an_input_that_is_put_back_gets_its_output_back(run, put, tree, tmp_path):
    shutil.copy2(put("in/a.txt"), "saved")
    run()
    put("in/a.txt", "Another text.")
    run()
    shutil.copy2("saved", "in/a.txt")
    run()
    assert tree(tmp_path / "out") == {"a.txt": b"Mrs [person] wrote."}


def test_no_output_takes_another_s_name(run, put, tree, tmp_path):
    put("in/a.html", "<p>page</p>"), put("in/Rosalind_Ashby.txt"), put("in/Rosalind Ashby.txt")
    run(to="txt")
    put("in/a.txt", "text")
    run(to="txt")
    put("in/a.html.txt", "a late one")
    assert "another input's output has the name" in run(to="txt")
    outputs = tree(tmp_path / "out")
    assert (len(outputs), outputs["a.txt"], outputs["a.html.txt"]) == (4, b"text", b"page\n")


def test_a_report_covers_what_was_done_before_and_the_journal_holds_no_value(run, put, tmp_path):
    put("in/a.txt")
    run()
    put("in/b.txt")
    assert "lacks 1 files that were done before without --report" in run(report=True, values=True)
    put("in/c.txt")
    run(report=True)
    assert [(one["output"]["name"], one["hidden"]) for one in run.files] == [("b.txt", 1), ("c.txt", 1)]
    (page,) = tmp_path.glob("out/.sewir/journal/*")
    assert "Ashby" not in page.read_text("utf-8")


def test_a_journal_of_format_2_is_read(run, put, root, tmp_path):
    put("in/a.txt")
    shutil.copytree(root / "tests/fixtures/journal-2", tmp_path / "out/.sewir")
    assert "removes them: 1999/noted.txt" in run()
    (page,) = tmp_path.glob("out/.sewir/journal/*")
    assert json.loads(json.loads(page.read_text("utf-8"))["lines"][0][4])["hidden"] == 1


def test_a_lost_vault_is_filled_anew(run, put, tmp_path):
    put("in/a.txt")
    run(vault=str(vault := tmp_path / "vault"))
    assert "1 done before" in run(vault=str(vault))
    vault.unlink()
    run(vault=str(vault))
    assert Anonymizer(key="a key for the vault").restore("Mrs [person] wrote.", vault).text == LETTER


def test_a_full_disk_ends_the_run(run, put, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    put("in/a.txt")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ConfigurationError, match="out can't be written: No space left"):
        run()


def test_a_file_that_runs_out_of_memory_leaves_nothing_and_stops_no_other(run, put, tree, tmp_path, monkeypatch):
    def fsync(file):
        if os.fstat(file).st_size == len("a large one"):
            raise MemoryError

    put("in/a.txt", "a large one"), put("in/b.txt")
    monkeypatch.setattr(os, "fsync", fsync)
    assert "a.txt: there is not enough memory for the file" in run()
    assert (list(tree(tmp_path / "out")), list(tmp_path.rglob("*.tmp"))) == (["b.txt"], [])


def test_what_cannot_be_read_is_a_fault_of_its_own(put, tmp_path):
    put("in/a.txt")
    for name, to in {"loop": "loop", "dead": "nothing", "up": "..", "b.txt": "a.txt"}.items():
        (tmp_path / "in" / name).symlink_to(to)
    assert [name for name, fault in names("in").items() if fault] == ["dead", "loop", "up"]


def test_a_folder_may_be_named_as_the_policy(put, tmp_path):
    put("court/a.txt"), put("court/known.txt")
    tasks = tasks_of(["court"], "out", [tmp_path / "court", tmp_path / "court/known.txt"], None)
    assert [task.entry.name for task in tasks] == ["a.txt"]


def test_urls(put, tmp_path):
    pytest.importorskip("fsspec")
    put("in/2000/a.txt"), put("b.txt")
    assert names(f"file://{tmp_path}/in", f"file://{tmp_path}/b.txt") == {"in/2000/a.txt": "", "b.txt": ""}
    with pytest.raises(InputError, match="no worker reaches it"):
        names("memory://in")


@pytest.mark.parametrize(
    ("link", "target", "settings", "report"),
    [
        (None, "in/2000", [], None),
        (None, "out", [], "in/2000/a.json"),
        (None, "out", [], "out/2000/a.json"),
        (None, "out", ["out/known.txt"], None),
        (("in/b.txt", "out/known.txt"), "out", [], None),
        (("out/2000", "in/2000"), "out", [], None),
    ],
)
def test_no_way_leads_to_an_overwritten_input(put, tmp_path, link, target, settings, report):
    put("in/2000/a.json"), put("in/known.txt"), put("out/known.txt")
    if link:
        (tmp_path / link[0]).symlink_to(tmp_path / link[1])
    with pytest.raises(InputError, match="overwritten"):
        tasks_of(["in"], target, [tmp_path / one for one in settings], report and tmp_path / report)
