import pytest

TEXTS = {"a.txt": "Mr Tom Ashby rang.", "b.txt": "Mrs Ruth Lockyer met Mr Tom Ashby.", "c.txt": "Mr Ian Marlowe rang."}
ONLY = "--only", "Ruth Lockyer", "--only", "Ian Marlowe"


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "in" / name).write_text(text, "utf-8")


def _outputs(tmp_path):
    return [path.read_text("utf-8") for path in sorted((tmp_path / "out").rglob("*.txt"))]


@pytest.mark.parametrize("inputs", [[f"in/{name}" for name in TEXTS], ["in", "--jobs", "1"]])
def test_each_name_must_be_in_some_file_or_nothing_is_written(sewir, tmp_path, inputs):
    done = sewir("anonymize", *inputs, "-o", "out/", *ONLY, "--only", "Orla Pennick")
    assert (done.returncode, _outputs(tmp_path)) == (1, [])
    assert b"name 3 of `only` is nowhere" in done.stderr and b"Pennick" not in done.stderr
    assert sewir("anonymize", *inputs, "-o", "out/", *ONLY).returncode == 0
    assert _outputs(tmp_path) == [TEXTS["a.txt"], "Mrs [person] met Mr Tom Ashby.", "Mr [person] rang."]


def test_a_rerun_goes_on_with_the_same_names_and_starts_anew_with_others(sewir, tmp_path):
    command = "anonymize", "in", "-o", "out/", "--jobs", "1"
    sewir(*command, *ONLY)
    (tmp_path / "in" / "d.txt").write_text(TEXTS["a.txt"], "utf-8")
    assert b"1 released, 3 done before, 0 failed" in sewir(*command, *ONLY).stderr
    assert b"4 released, 0 done before" in sewir(*command, "--only", "Tom Ashby").stderr
    assert _outputs(tmp_path)[1] == "Mrs Ruth Lockyer met Mr [person]."


def test_verify_looks_for_the_named_alone(sewir):
    only = ONLY[:2]
    sewir("anonymize", "in/b.txt", "-o", "out.txt", *only)
    assert sewir("verify", "out.txt", "--original", "in/b.txt", *only).returncode == 0
    assert sewir("verify", "in/b.txt", *only).stdout.endswith(b"1 left to hide\n")
    misspelt = sewir("verify", "in/b.txt", "--original", "in/b.txt", "--only", "Orla Pennick")
    assert (misspelt.returncode, b"nowhere" in misspelt.stderr) == (1, True)
