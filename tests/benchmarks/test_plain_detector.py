import json
import runpy
import sys

import pytest
import yaml

pytestmark = pytest.mark.heavy

pytest.importorskip("tensorflow")

NAMES = ["Tsige Mamo", "Dawit Lemma", "Hana Bekele", "Omar Yasin"]
ILL = [f"{name} was diagnosed with cancer and is being treated in hospital." for name in NAMES]
HARMLESS = [f"The market opens on {day}." for day in ("Monday", "Tuesday", "Friday", "Saturday")]


def write_split(path, sensitive, others):
    records = [{"text": text, "sensitive": text in sensitive, "categories": []} for text in sensitive + others]
    path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")


def test_a_set_up_learns_from_train_and_is_scored_on_dev_beside_the_shipped_one(root, tmp_path, monkeypatch, capsys):
    script, folder = root / "benchmarks" / "plain_detector.py", tmp_path / "english"
    (folder / "sensitivity").mkdir(parents=True)
    write_split(folder / "sensitivity" / "train.jsonl", ILL[:3] * 20, HARMLESS[:3] * 20)
    # Two harmless sentences are labelled sensitive, so that the four measures differ. The last has over 34 tokens.
    write_split(folder / "sensitivity" / "dev.jsonl", [ILL[3], *HARMLESS[:2]], [HARMLESS[3], " ".join(HARMLESS * 2)])
    (folder / "news.txt").write_text("\n".join(HARMLESS * 20), encoding="utf-8")
    recipe = yaml.safe_load(script.with_suffix(".yaml").read_text(encoding="utf-8"))
    recipe["setups"] = [recipe["setups"][0] | {"batch": 16, "rate": 0.01}]
    recipe["languages"]["en"]["news"] = ["news.txt"]
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe), encoding="utf-8")

    def rows(*flags):
        monkeypatch.setattr(sys, "argv", ["", str(tmp_path), "--lang", "en", *flags])
        runpy.run_path(str(script), run_name="__main__")
        return capsys.readouterr().out.splitlines()[2:]

    scores = "| 0.600 | 1.000 | 0.333 | 0.500 |"
    assert rows("--recipe", str(tmp_path / "recipe.yaml")) == [
        f"| set-up 1: Adam, 64 dimensions {scores}",
        f"| shipped {scores}",
    ]
    assert rows("--shipped-only") == [f"| shipped {scores}"]
