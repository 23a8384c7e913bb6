import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.cells import cell_len

AMHARIC = "ለወ/ሮ አልማዝ ከበደ በ0911234567 ይደውሉ። " + "ስብሰባው፡በሰዓቱ፡ተጀምሮ፡ያለ፡ችግር፡ተጠናቋል። " * 4
FLAGGED = "Mr Tom Ashby has cancer."


@pytest.fixture
def on_terminal(tmp_path):
    """Runs the command with both streams on a terminal, and returns what that got."""
    if not hasattr(os, "openpty"):
        pytest.skip("this system has no pseudo-terminals")

    def run(*arguments, **variables):
        ours, theirs = os.openpty()
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "NO_COLOR": "", **variables}
        command, shown = [sys.executable, "-m", "sewir", *arguments], b""
        with subprocess.Popen(command, stdout=theirs, stderr=theirs, cwd=tmp_path, env=environment):
            os.close(theirs)
            with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
                while chunk := terminal.read(4096):
                    shown += chunk
        return shown.decode()

    return run


def _diff(sewir, text, columns):
    done = sewir("anonymize", "--diff", stdin=text.encode(), COLUMNS=str(columns), FORCE_COLOR="1")
    assert done.returncode == 0 and b"not for release" in done.stderr and b"\x1b" not in done.stdout
    lines = done.stdout.decode().splitlines()
    assert max(map(cell_len, lines[1:])) <= columns
    return lines[1:]


def _letters(texts):
    return "".join("".join(texts).split())


def test_both_sides_are_whole_and_keep_in_step(sewir, rewritten):
    text = f"{AMHARIC}\r\n\r\nMr Tom Ashby wrote {'na' * 40} [bold] :smile:"
    rows = [(line[:33], line[34], line[36:]) for line in _diff(sewir, text, 70)[1:]]
    assert _letters(row[0] for row in rows) == _letters(text)
    assert _letters(row[2] for row in rows) == _letters(rewritten(text))
    assert rows[0][1] == ">" and all(old.rstrip() == new for old, sign, new in rows if sign == "|")


def test_on_a_narrow_terminal_the_result_stands_under_the_original(sewir):
    assert _diff(sewir, "Mr Tom Ashby rang.\nNobody came.", 30) == [
        "- Mr Tom Ashby rang.",
        "+ Mr [person] rang.",
        "  Nobody came.",
    ]


def test_a_terminal_does_not_obey_the_text(sewir):
    text = "The clerk wrote \x1b[2J and \x1b]0;title and \x9b1m and \u202e and \ufdd0 to Mr Tom Ashby.\rGone."
    shown = "\n".join(_diff(sewir, text, 200))
    assert not re.search("[\x9b\u202e\ufdd0\r]", shown) and "[person]" in shown and "Gone." in shown


def test_a_file_is_compared_with_its_unseen_parts_and_is_released_as_ever(sewir, root, tmp_path):
    source = root / "tests" / "cases" / "files" / "page.html"
    shown = sewir("anonymize", source, "-o", "a.html", "--diff", COLUMNS="200").stdout.decode()
    sewir("anonymize", source, "-o", "b.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    assert re.search(r"(?m)^\(.* > \(", shown) and "<p>" not in shown


@pytest.mark.parametrize("arguments", [["-o", "-"], [".", "-o", "../out"]])
def test_a_comparison_is_not_mixed_with_printed_results_or_made_of_a_folder(sewir, arguments):
    done = sewir("anonymize", "--diff", *arguments, stdin=FLAGGED.encode())
    assert (done.returncode, done.stdout, b"--diff" in done.stderr) == (2, b"", True)


def test_only_a_terminal_gets_colours_and_not_under_no_color(on_terminal, tmp_path):
    (tmp_path / "a.txt").write_text(FLAGGED, "utf-8")
    assert "\x1b[1;31mTom Ashby" in on_terminal("anonymize", "a.txt", "--diff")
    assert "\x1b" not in on_terminal("anonymize", "a.txt", "--diff", NO_COLOR="1")


@pytest.mark.parametrize("source", ["in/a.txt", "in"])
def test_only_a_terminal_gets_the_words_of_a_flag(sewir, on_terminal, tmp_path, source):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text(FLAGGED, "utf-8")
    (tmp_path / "ours.yaml").write_text("confidential: flag", "utf-8")
    command = "anonymize", source, "--policy", "ours.yaml", "--jobs", "1", "-o"
    assert "“cancer”" in on_terminal(*command, "one/")
    logged = sewir(*command, "two/").stderr
    assert b"(confidential: health)" in logged and b"cancer" not in logged
