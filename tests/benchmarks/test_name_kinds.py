import random
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def script(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks" / "name_kinds.py")))


def test_a_swap_keeps_clitics_and_parts_and_gives_a_woman_a_father(script, tmp_path):
    file = tmp_path / "dev.conll"
    file.write_text("ለአቶ\tO\nከልካይ\tB-PER\nማሞም\tI-PER\nየዘነበን\tB-PER\nሰጡ\tO\n", encoding="utf-8")
    (frame,) = script.read_conll(file, set())
    frame = script.peel_clitics(frame, script.AMHARIC, {"ከልካይ"}, {"ልካይ", "ማሞ", "ዘነበ"})
    swapped = script.swap(frame, script.AMHARIC, {"woman": ["ጽጌ"], "man": ["ቶላ"]}, "woman", random.Random(0))
    text, persons = script.write_out(swapped)
    assert text == "ለወ/ሮ ጽጌ ቶላም የጽጌን ሰጡ"
    assert persons == [[range(5, 7), range(8, 10)], [range(13, 15)]]


def test_a_listed_name_is_known_in_any_spelling(script, corpora):
    pools = {"kind": {"woman": ["ዐልማዝ", "ALMAZ", "Zzyzxa"]}}
    assert script.only_unlisted(pools, corpora, []) == {"kind": {"woman": ["Zzyzxa"]}}


def test_the_table_has_every_kind_in_both_languages(root, corpora):
    command = [sys.executable, "-X", "utf8", root / "benchmarks" / "name_kinds.py", corpora, "--sentences", "4"]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if " women |" in line or " men |" in line]
    assert len(rows) == 12
    for column in (1, 3):
        assert sum(float(row[column]) for row in rows) / len(rows) > 0.6
