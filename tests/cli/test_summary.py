import pytest

KNOWN = "No\tName\tPhone\r\n1\tTom Ashby\t0911234567\r\n2\tኃይሉ ሠይፉ\t0922334455\r\n3\tRuth Lockyer\t0933445566\r\n"


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("Mr Ashby has +251 91 123 4567. The Ministry of Health knows.", "utf-8")
    (tmp_path / "in" / "b.txt").write_text("ደብዳቤው ለሀይሉ ሰይፉ ተላከ።", "utf-8")
    (tmp_path / "known.txt").write_bytes(KNOWN.encode("utf-16"))
    (tmp_path / "keep.txt").write_text("ministry of health; Red Cross")


@pytest.mark.parametrize("inputs", [["in/a.txt", "in/b.txt"], ["in", "--jobs", "1"]])
def test_the_values_that_no_input_has_are_counted_and_not_quoted(sewir, inputs):
    done = sewir("anonymize", *inputs, "-o", "out/", "--known", "known.txt", "--keep", "keep.txt")
    told = done.stderr.decode()
    assert done.returncode == 0
    assert "3 of 6 --known values never matched)" in told and "1 of 2 --keep values never matched)" in told
    assert "6 cells of --known were skipped" in told
    assert not any(value in told for value in ("Lockyer", "0922334455", "Cross", "policy leaves"))


def test_analyze_counts_them_too(sewir, tmp_path):
    (tmp_path / "keep.txt").write_text("\n")
    told = sewir("analyze", "in/b.txt", "--known", "known.txt", "--keep", "keep.txt").stderr
    assert b"5 of 6 --known values" in told and b"--keep has no values" in told


@pytest.mark.parametrize(
    ("command", "policy", "told"),
    [
        ("anonymize", "hide: [LOCATION]", "check this (the policy leaves persons and contact details: `hide` replaces"),
        ("verify", "hide: [PERSON, PHONE_NUMBER]", "the policy leaves contact details (STREET_ADDRESS, EMAIL_ADDRESS"),
        ("anonymize", "extends: sensitive", "leaves persons and contact details, unless something sensitive is told"),
    ],
)
def test_a_policy_that_leaves_persons_or_contact_details_is_told_of(sewir, tmp_path, command, policy, told):
    (tmp_path / "ours.yaml").write_text(policy)
    assert told in sewir(command, "in/a.txt", "--policy", "ours.yaml").stderr.decode()


def test_nothing_is_said_when_all_is_well(sewir, tmp_path):
    (tmp_path / "ours.yaml").write_text("also_hide: [LOCATION]")
    (tmp_path / "known.txt").write_text("2. Ashby, Tom (plaintiff)")
    assert sewir("anonymize", "in/a.txt", "--policy", "ours.yaml", "--known", "known.txt").stderr == b""
