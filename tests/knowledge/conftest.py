import sys

import pytest

from sewir import Anonymizer
from sewir.cli import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `sewir` in this process, which is far quicker. Gives its exit status and what it said."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sewir", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().err

    return run


@pytest.fixture
def build(command, tmp_path):
    """The index of some sources, each given as its file's name and content."""

    def run(sources, *options):
        for name, content in sources.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status, said = command("knowledge", "build", *sources, "-o", "people.index", *options)
        assert status == 0, said
        return tmp_path / "people.index"

    return run


@pytest.fixture(scope="session")
def index(root):
    """Of format 1, built from register-1.csv."""
    return root / "tests/fixtures/knowledge-1.index"


@pytest.fixture
def masked():
    """What the index made go, with the reasons."""

    def run(index, text, k=2, **given):
        edits = Anonymizer("k-anonymity", knowledge=index, k=k).anonymize(text, **given).edits
        return {text[edit.start : edit.end]: edit.reason for edit in edits if "fits" in edit.reason}

    return run
