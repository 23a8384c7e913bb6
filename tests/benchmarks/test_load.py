import json
import runpy

import pytest

pytestmark = pytest.mark.heavy


def test_many_clients_get_the_answers_of_one(root, tmp_path, capsys):
    lines = [f"Mrs Rosalind Ashby called Mr Tom Garroway on +44 7911 12345{digit}." for digit in range(8)]
    lines += [f"ወ/ሮ ጫልቱ ዋቅጅራ በጅማ ከተማ ታከሙ። በ091123456{digit} ይደውሉ።" for digit in range(8)]
    file = tmp_path / "documents.json"
    file.write_text(json.dumps([{"text": "\n".join(lines)}]), encoding="utf-8")
    runpy.run_path(str(root / "benchmarks" / "load.py"))["main"]([str(file), "--requests", "320"])
    printed = capsys.readouterr().out
    assert "| paragraphs, 32 clients | 320 | 0 |" in printed
    assert "differ from the one client's: 0\n" in printed
