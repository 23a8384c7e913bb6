import os
import subprocess
import sys
import time

import pytest

NAMES = ["Rosalind Ashby", "Philippa Garroway", "Chaltu Wakjira", "Harriet Featherby"]


@pytest.fixture
def archive(tmp_path):
    """Makes a tree of letters in `in`."""

    def make(count, sentences=1):
        for number in range(count):
            path = tmp_path / "in" / f"{2000 + number % 3}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            text = f"Mrs {NAMES[number % 4]} rang from 0911{number:06}. ለወ/ሮ አልማዝ ከበደ ይደውሉ።\n"
            path.write_text(text + "The file was read again by the clerk.\n" * sentences, encoding="utf-8")
        return tmp_path / "in"

    return make


@pytest.fixture
def tree():
    """A folder's files and their bytes, less the run's own state."""

    def read(folder):
        files = (path for path in folder.rglob("*") if ".sewir" not in path.parts and path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    return read


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture
def start(tmp_path):
    """Starts a module as a program, and kills what is left at the end."""
    started = []

    def run(module, *arguments, **variables):
        command, log = [sys.executable, "-m", module, *map(str, arguments)], tmp_path / f"{len(started)}.log"
        with log.open("wb") as stream:
            started.append(
                subprocess.Popen(command, cwd=tmp_path, env=os.environ | variables, stdout=stream, stderr=stream)
            )
        started[-1].log = log
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
