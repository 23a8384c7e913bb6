"""Runs with one worker inside this process, so that each costs little."""

import errno
import hashlib
import json
import os
import re
import shutil
from concurrent.futures import Future
from contextlib import nullcontext

import pytest

from sewir import Anonymizer, ConfigurationError, InputError
from sewir.cli import folders
from sewir.documents.batch import stores, work
from sewir.documents.batch.plan import tasks_of
from sewir.documents.formats import kinds
from sewir.documents.release import parts
from sewir.documents.release.mapping import MappingFile
from sewir.documents.release.report import Report

LETTER = "Mrs Rosalind Ashby wrote."


class Inline:
    def size(self):
        return 1

    def submit(self, settings, task):
        (future := Future()).set_result(work.work(settings, task))
        return future


@pytest.fixture(scope="module")
def pipeline():
    return Anonymizer(key="a key for the vault").pipeline


@pytest.fixture
def put(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text=LETTER):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(pipeline, put, tmp_path, monkeypatch, capsys):
    """Anonymizes `in` to `out`, and gives what was told."""
    monkeypatch.setattr(folders, "workers_for", lambda *_: nullcontext(Inline()))

    def go(*, to=None, vault=None, report=False, values=False, prune=False, known=(), keep=(), source="in"):
        options = {"known": known, "keep": keep, "to": to, "vault": vault, "with_values": values}
        settings = work.RunSettings(pipeline=pipeline, target=str(tmp_path / "out"), **options)
        record = Report(tmp_path / "r.json", pipeline, with_values=values) if report else None
        mapping = MappingFile(tmp_path / "names.csv")
        folders.anonymize_folders(settings, tasks_of([source], "out", []), report=record, mapping=mapping, prune=prune)
        mapping.write()
        go.files = record and record.contents()["files"]
        work._worker_state.cache_clear()
        return capsys.readouterr().err

    return go


def names(*sources):
    return {task.entry.name: task.entry.error for task in tasks_of(sources, "out", [], None)}


def test_the_outputs_of_a_renamed_or_spoilt_input_are_told_and_can_be_pruned(run, put, tree, tmp_path):
    renamed, spoilt = put("in/a.txt"), put("in/b.txt")
    run()
    renamed.rename("in/c.txt")
    spoilt.write_bytes(b"\0\1\2")  # two bytes would be a letter in UTF-16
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


def test_a_journal_of_format_3_is_read(run, put, tree, root, tmp_path):
    """It was left by a kill while a folder was being renamed, and one of its outputs has been corrected."""
    put("in/a.txt")
    shutil.copytree(root / "tests/fixtures/journal-3", tmp_path / "out/.sewir")
    put("out/hope wells/corrected.txt", "Corrected.")
    assert "removes them: person-0a1b2c3d/corrected.txt, person-0a1b2c3d/noted.txt" in run()
    assert "person-0a1b2c3d/corrected.txt belongs to no input, but was corrected by hand" in run(prune=True)
    assert paths_in(tmp_path / "out") == ["a.txt", "person", "person/corrected.txt"]


def paths_in(folder):
    """Of files and folders, without their marks."""
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if ".sewir" not in path.parts)
    return sorted(re.sub("-[0-9a-f]{8}", "", path) for path in paths)


@pytest.mark.parametrize(
    ("folder", "text", "expected"),
    [
        ("Rosalind Ashby HIV file", "Nothing personal.", "person HIV file"),
        ("2016/Rosalind_Ashby/letters/0911234567", LETTER, "2016/person/letters/phone"),
        ("Rosalind.Ashby/Tom.Ash", "Mr Tom Ash wrote.", "person/person"),
        ("የአልማዝ ከበደ መዝገብ", "ወ/ሮ አልማዝ ከበደ ቀረቡ።", "የግለሰብ-ቧ መዝገብ"),
        ("hope wells/garroway notes", "Mrs Hope Wells met Mr Tom Garroway.", "person/person notes"),
        ("EP4471820", "Her passport number is EP4471820.", "ID-number"),
        ("Cassation/Volume 13/hope/v13_014", "Mrs Hope Wells rang.", "Cassation/Volume 13/hope/v13_014"),
    ],
)
def test_a_folder_s_name_is_anonymized_as_a_file_s_is(run, put, tmp_path, folder, text, expected):
    put(f"in/{folder}/a.txt", "Nothing personal."), put(f"in/{folder}/b.txt", text)
    run()
    above = [expected.rsplit("/", depth)[0] for depth in range(expected.count("/") + 1)]
    assert paths_in(tmp_path / "out") == sorted([*above, f"{expected}/a.txt", f"{expected}/b.txt"])


def test_a_lone_word_is_a_person_unless_the_packs_explain_it(run, put, tmp_path):
    plain = ["ፍትሐብሔር", "DCIM", "April", "Amharic", "Yekatit", "Gondar", "Inbox", "README", "CamScanner 05-01-2023"]
    personal = ["rosalind", "featherby", "Pennick", "Fairweather", "OKONKWO", "April Jones", "TomBaker", "ገበያነሽ"]
    for name in (*plain, *personal):
        put(f"in/{name}/{name}.txt", "Nothing personal.")
    put("in/May/May.txt", "Mrs May rang.")
    run()
    kept = {path.name for path in (tmp_path / "out").rglob("*") if (tmp_path / "in" / path.stem).exists()}
    assert kept == {*plain, *(f"{name}.txt" for name in plain)}


def test_a_huge_file_s_names_count_for_its_folder(run, put, tmp_path, monkeypatch):
    monkeypatch.setitem(parts.HUGE, kinds.TEXT, 10)
    put("in/hope wells/a.txt", "Mrs Hope Wells rang.")
    run()
    assert paths_in(tmp_path / "out") == ["person", "person/a.txt"]


def test_folders_stay_apart_and_keep_their_new_names(run, put, tree, tmp_path):
    def folders():
        return {data: name.rpartition("/")[0] for name, data in tree(tmp_path / "out").items()}

    put("in/Rosalind Ashby/a.txt", "one"), put("in/Harriet Featherby/a.txt", "two"), put("in/person/a.txt", "three")
    run()
    first = folders()
    assert len(set(first.values())) == 3
    shutil.rmtree(tmp_path / "out")
    run()
    assert folders() == first
    put("in/Rosalind Ashby/a.txt", "one more"), put("in/Dawit Tesfaye/a.txt", "four")
    run(known=["another option"])
    assert folders()[b"one more"] == first[b"one"]
    (tmp_path / "in").rename(tmp_path / "moved")
    put("moved/Harriet Featherby/b.txt", "a larger file")
    assert "1 released, 4 done before" in run(known=["another option"], source="moved")
    assert folders()[b"a larger file"] == folders()[b"two"] == first[b"two"]


@pytest.mark.parametrize("pipeline", [Anonymizer().pipeline])
def test_without_a_key_no_mark_can_be_worked_out_from_a_guess(run, put, tree, tmp_path):
    put("in/Rosalind Ashby/Tom Ashby.txt", "Nothing personal.")
    run()
    (first,) = tree(tmp_path / "out")
    run(known=["another option"])
    assert list(tree(tmp_path / "out")) == [first]
    shutil.rmtree(tmp_path / "out")
    run()
    (second,) = tree(tmp_path / "out")
    assert len(set(re.findall("person-[0-9a-f]{8}", f"{first} {second}"))) == 4


def test_a_later_file_renames_its_folder_for_good(run, put, tree, tmp_path):
    put("in/will price/old/a.txt", "Nothing personal.")
    run()
    put("out/will price/mine.txt"), put("out/will price/old/a.txt", "Corrected.")
    telling = put("in/will price/b.txt", "Mrs Will Price rang.")
    assert "1 released, 1 done before" in run()
    telling.unlink()
    put("in/will price/c.txt", "Nothing personal.")
    run(prune=True)
    assert paths_in(tmp_path / "out") == ["person", "person/c.txt", "person/mine.txt", "person/old", "person/old/a.txt"]
    assert b"Corrected." in tree(tmp_path / "out").values()


def test_known_and_kept_values_count_in_a_folder_s_name(run, put, tmp_path):
    put("in/Rosalind Ashby/blue nile two/a.txt", "Nothing personal.")
    run()
    assert "never matched" not in run(keep=["Rosalind Ashby"], known=["Blue Nile Two"])
    assert paths_in(tmp_path / "out") == ["Rosalind Ashby", "Rosalind Ashby/person", "Rosalind Ashby/person/a.txt"]


@pytest.mark.parametrize("moves", range(4))
def test_a_run_that_is_killed_as_it_renames_a_folder_goes_on(run, put, tmp_path, monkeypatch, moves):
    put("in/will price/a.txt", "one"), put("in/will price/b.txt", "two")
    run()
    put("in/will price/c.txt", "Mrs Will Price rang."), put("in/will price/d.txt", "four")
    move, left = stores._LocalStore.move, iter(range(moves))

    def move_or_die(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        move(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stores._LocalStore, "move", move_or_die)
        run()
    assert "0 failed" in run()
    assert paths_in(tmp_path / "out") == ["person", *(f"person/{name}.txt" for name in "abcd")]


def test_a_corrected_output_outlives_other_options_a_new_input_and_pruning(run, put, tree, tmp_path):
    source = put("in/a.txt")
    put("in/b.txt")
    run()
    put("out/a.txt", "Corrected.")
    told = run(known=["wrote"], report=True)
    assert "a.txt: check this (its output a.txt was corrected by hand, so it is kept" in told
    assert [one["status"] for one in run.files] == ["refused", "released"]
    assert tree(tmp_path / "out")["a.txt"] == b"Corrected." and b"wrote" not in tree(tmp_path / "out")["b.txt"]
    put("in/a.txt", "Another text.")
    assert "1 corrected by hand and kept" in run(prune=True)
    source.unlink()
    assert "a.txt belongs to no input, but was corrected by hand" in run(prune=True)
    assert tree(tmp_path / "out")["a.txt"] == b"Corrected."
    put("in/a.txt"), (tmp_path / "out/a.txt").unlink()
    run()
    assert tree(tmp_path / "out")["a.txt"] == b"Mrs [person] wrote."


def test_a_corrected_output_stays_in_the_mapping_when_its_input_is_touched(run, put, tmp_path):
    source = put("in/a.txt")
    run()
    (mapping := tmp_path / "names.csv").unlink()
    put("out/a.txt", "Corrected."), os.utime(source, (0, 1000))
    assert "1 corrected by hand and kept" in run()
    assert "out/a.txt" in mapping.read_text("utf-8")


def test_a_mapping_keeps_the_rows_of_earlier_runs(put, tmp_path):
    def add(source, output):
        (mapping := MappingFile(tmp_path / "names.csv")).add(source, output)
        mapping.write()
        return mapping.path.read_text("utf-8-sig").replace('"', "").splitlines()[1:]

    add("አልማዝ", put("there").name), add("b", "gone")
    assert add("አልማዝ", "new") == ["b,gone", "አልማዝ,new", "አልማዝ,there"]
    assert add("c", "new") == ["b,gone", "c,new", "አልማዝ,there"]
    assert add("b", "moved") == ["b,moved", "c,new", "አልማዝ,there"]
    with pytest.raises(ConfigurationError, match="not a mapping"):
        MappingFile(put("other.csv", "name,phone")).keep_apart_from([], tmp_path / "out")


def test_a_file_that_no_run_wrote_is_not_overwritten(run, put, tree, tmp_path):
    put("in/a.txt"), put("in/b.txt"), put("out/a.txt", "Mine."), put("out/b.txt", "Mrs [person] wrote.")
    told = run()
    assert "a.txt is in the output folder already" in told and "1 released, 0 done before, 1 failed" in told
    assert tree(tmp_path / "out")["a.txt"] == b"Mine."


@pytest.mark.parametrize(("number", "has_report"), [(1, False), (2, False), (2, True)])
def test_no_correction_is_lost_from_a_folder_of_an_earlier_format(run, put, tree, tmp_path, number, has_report):
    """Those formats noted no checksums, and kept the folders' names. After a copy, times tell nothing."""
    lines, released = [], "Mrs [person] wrote."
    outputs = {"untouched": released, "corrected": "Corrected.", "long ago": "Corrected long ago."}
    for name, text in outputs.items():
        status = put(f"in/Rosalind Ashby/{name}.txt").stat()
        source = hashlib.sha256(f"Rosalind Ashby/{name}.txt\0{status.st_size} {status.st_mtime_ns}".encode())
        report = json.dumps({"output": {"sha256": hashlib.sha256(released.encode()).hexdigest()}}) * has_report
        lines.append([source.hexdigest()[:32], "0", ".sewir/drafts/0/a.txt", f"Rosalind Ashby/{name}.txt", report])
        os.utime(put(f"out/Rosalind Ashby/{name}.txt", text), (0, 1000 if name == "long ago" else 3000))
    page = json.dumps({"format": number, "lines": [line[: 3 + number] for line in lines]})
    os.utime(put("out/.sewir/journal/000000000001.json", page), (0, 2000))

    told = run()
    assert paths_in(tmp_path / "out") == ["person", *(f"person/{name}.txt" for name in sorted(outputs))]
    corrections = {b"Corrected.", b"Corrected long ago."}
    set_aside = {path.read_bytes() for path in tmp_path.glob("out/.sewir/earlier/*/*")}
    published = set(tree(tmp_path / "out").values()) - {released.encode()}
    assert (published, set_aside) == ((corrections, set()) if has_report else (set(), corrections))
    assert ("2 corrected by hand and kept" if has_report else "were moved to .sewir/earlier") in told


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


@pytest.mark.heavy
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
