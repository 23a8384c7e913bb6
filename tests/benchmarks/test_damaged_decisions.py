import random
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

TEXT = "ዳኞች፡- ተክሉ ደምሴ\nአመልካች፡- ትርሲት ዋቅጅራ\n" + "ፍርድ ቤቱ መዝገቡን መርምሮ የሚከተለውን ፍርድ ሰጥቷል፡፡\n" * 12 + "ትርሲት"


@pytest.fixture(scope="module")
def script(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks" / "damaged_decisions.py")))


@pytest.fixture
def decision(script):
    judge, party = script.Label("judge", True), script.Label("party", False)
    return script.labelled(TEXT, [(6, 13, judge), (22, 31, party), (len(TEXT) - 4, len(TEXT), party)])


def test_an_entity_goes_only_with_all_its_mentions_and_a_judge_stays_only_whole(script, decision):
    assert decision.text == TEXT
    assert +script.count(decision, {6, *range(22, 31)}, []) == {"entities": 1, "judges": 1}
    assert script.count(decision, set(range(22, len(TEXT))), []) == {"entities": 1, "gone": 1, "judges": 1, "kept": 1}


def test_damage_is_seeded_and_labels_move_with_their_letters(script, decision):
    noise = [script.unlabelled("¡\\iZ uEùp")]
    for row in script.ROWS:
        damaged, again = (script.damage(decision, row, noise, random.Random(1)) for _ in range(2))
        assert damaged == again != decision
        assert "".join(letter for line in damaged.lines for letter, number in line if number == 1) == "ትርሲት ዋቅጅራ"
        assert script.count(damaged, set(), [])["judges"] == (2 if "twice" in row else 1)


def test_the_held_out_decisions_give_totals_only(root, corpora):
    command = [sys.executable, "-X", "utf8", root / "benchmarks" / "damaged_decisions.py", corpora, "--draws", "1"]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert lines[2].endswith(" of 50 |")
    assert lines[-1].startswith("| all simulated damage | ")
    assert subprocess.run([*command, "--errors"], capture_output=True, check=False).returncode == 2
