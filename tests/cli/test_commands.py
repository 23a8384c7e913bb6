import json
import subprocess
import sys

import pytest

TEXT, RESULT = "ለወ/ሮ አልማዝ ከበደ ተጻፈ።\r\n", "ለወ/ሮ ግለሰብ/ቧ ተጻፈ።\r\n"


@pytest.mark.parametrize(("encoding", "arguments"), [("utf-8", []), ("utf-8-sig", ["-"]), ("utf-16", ["-", "-o", "-"])])
def test_standard_input(sewir, encoding, arguments):
    done = sewir("anonymize", *arguments, stdin=TEXT.encode(encoding))
    assert (done.returncode, done.stdout, done.stderr) == (0, RESULT.encode(), b"")


def test_the_examples(sewir, root):
    text = sewir("anonymize", *sorted((root / "examples").glob("*.txt"))).stdout.decode()
    gone = [
        "ጽጌረዳ",
        "ዘነበ",
        "ቶላ",
        "ሂሩት",
        "0911000274",
        "7793",
        "Yared",
        "Lockyer",
        "Tola",
        "Hirut",
        "example.org",
        "3362",
    ]
    assert [value for value in gone if value in text] == []
    assert [value for value in ("አዋጅ ቁጥር 1156/2011", "ETB 14,250.00", "Dear Ms [person],") if value not in text] == []


def test_lists_as_notepad_saves_them(sewir, tmp_path):
    (tmp_path / "known.txt").write_text("blue door 7\n\n", "utf-16", newline="\r\n")
    (tmp_path / "keep.txt").write_text("Almaz Kebede \n", "utf-8-sig", newline="\r\n")
    arguments = "--known", "known.txt", "--keep", "keep.txt", "--subject", "Neil Ormerod", "--style", "token"
    done = sewir("anonymize", *arguments, stdin=b"Mrs Almaz Kebede met Mr Ormerod at the blue door 7.")
    assert done.stdout == b"Mrs Almaz Kebede met Mr [PERSON_1] at the [OTHER_1]."


def test_a_bad_file_among_several_is_reported_and_the_rest_are_written(sewir, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"%PDF-1.7")
    (tmp_path / "ደብዳቤ.txt").write_bytes(TEXT.encode())
    done = sewir("anonymize", "a.txt", "ደብዳቤ.txt", "-o", "out")
    assert done.returncode == 1
    assert b"a.txt is a PDF" in done.stderr
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == {"ደብዳቤ.txt": RESULT.encode()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "missing.txt can't be read"),
        (["in.txt", "-o", "in.txt"], "never overwritten"),
        (["in.txt", "-o", "."], "never overwritten"),
        (["-", "--known", "in.txt", "-o", "in.txt"], "never overwritten"),
        (["in.txt", "./in.txt", "-o", "out"], "2 inputs are named in.txt"),
        (["in.txt", "-o", "in.txt/out.txt"], "can't be written"),
        (["in.txt", "--policy", "nonsense"], "no policy nonsense"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(sewir, tmp_path, arguments, cause):
    (tmp_path / "in.txt").write_bytes(TEXT.encode())
    done = sewir("anonymize", *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, b"", 1)
    assert cause in done.stderr.decode()
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [TEXT.encode()]


def test_findings_as_json(sewir):
    analysis = json.loads(sewir("analyze", "--json", stdin=TEXT.encode()).stdout)
    assert [(f["start"], f["end"], f["type"]) for f in analysis["findings"]] == [(5, 13, "PERSON")]


def test_findings_in_colour_and_the_text_as_text(sewir):
    text = b"[bold]Mrs Almaz Kebede\x1b[0m left."
    shown = sewir("analyze", stdin=text).stdout.decode()
    assert shown.startswith("[bold]Mrs Almaz Kebede⟦PERSON 1⟧⟦goes: type⟧\ufffd[0m left.")
    assert b"\x1b[1;31mAlmaz Kebede" in sewir("analyze", stdin=text, FORCE_COLOR="1", NO_COLOR="", TERM="xterm").stdout


def test_analysis_shows_why_a_finding_stays(sewir):
    text, arguments = b"Mrs Almaz Kebede met Mr Ormerod.", ("--policy", "sensitive", "--subject", "Neil Ormerod")
    assert sewir("analyze", *arguments, stdin=text).stdout.decode().strip() == (
        "Mrs Almaz Kebede⟦PERSON 1⟧⟦stays: no sensitive sentence (public)⟧ met Mr Ormerod⟦PERSON 2⟧⟦goes: subject⟧."
    )


def test_a_flag_is_reported_by_its_place_and_not_its_words(sewir, tmp_path):
    (tmp_path / "ours.yaml").write_text("confidential: flag", encoding="utf-8")
    done = sewir("anonymize", "--policy", "ours.yaml", stdin=b"Notes\n\nOwen Tarrant was treated for cancer.")
    assert done.stderr.decode().strip() == "standard input, line 3, column 30: check this (confidential: health)"


def test_evaluate(sewir, tmp_path):
    row = {"text": "Owen Tarrant was diagnosed with HIV.", "sensitive": True, "categories": ["health"]}
    (tmp_path / "dev.jsonl").write_text(json.dumps(row), encoding="utf-8")
    headline = sewir("evaluate", "dev.jsonl").stdout.splitlines()[0]
    assert headline == b"dev.jsonl: precision 1.000, recall 1.000, f1 1.000"


def test_standard_input_is_not_overwritten_either(tmp_path):
    (letter := tmp_path / "letter.txt").write_bytes(b"Mrs Almaz Kebede")
    with letter.open("rb") as stdin:
        done = subprocess.run(
            [sys.executable, "-m", "sewir", "anonymize", "-o", letter], stdin=stdin, capture_output=True
        )
    assert (done.returncode, letter.read_bytes()) == (1, b"Mrs Almaz Kebede")
