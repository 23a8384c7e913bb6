"""Trains the toy pack, whose language is a few dozen Russian words and invented names."""

import json
import shutil
from random import Random

import pytest

pytest.importorskip("tensorflow")

from sewir import Anonymizer

FRAMES = [
    "Сегодня господин @ пришёл домой .",
    "Вчера @ читал книгу .",
    "Мы видели , как @ ушёл .",
    "Дом стоит у реки .",
]
SECRET = "Теперь @ тяжело болен ."


def write_corpora(folder):
    random = Random(0)

    def name():
        syllables = (random.choice("бвгдзклмнпрст") + random.choice("аеиоу") for _ in range(random.randint(2, 4)))
        return "".join(syllables).title() + random.choice(("", "н", "в"))

    folder.mkdir()
    frames = random.choices([*FRAMES, SECRET], k=600)
    conll = (
        f"{name()}\tB-PER\n{name()}\tI-PER" if w == "@" else w and f"{w}\tO" for f in frames for w in [*f.split(), ""]
    )
    rows = [
        {"text": f.replace("@", name()), "sensitive": f == SECRET, "categories": ["health"] * (f == SECRET)}
        for f in frames
    ]
    (folder / "train.conll").write_text("\n".join(conll), encoding="utf-8")
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")


@pytest.fixture
def pack(root, tmp_path):
    write_corpora(tmp_path / "corpora")
    return shutil.copytree(root / "tests/fixtures/pack-1", tmp_path / "pack")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_pack_is_built_from_its_recipe(sewir, pack, tmp_path):
    shutil.rmtree(pack / "models")
    done = sewir("train", "pack/recipe.yaml", "corpora", "-o", "new")
    assert done.returncode == 0, done.stderr.decode()
    assert b"100%" in done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpora", "new", "pack"]
    result = Anonymizer("sensitive", packs=[tmp_path / "new"]).anonymize(
        "Вчера Зуман Телов читал книгу. Теперь Бодин Ралев тяжело болен."
    )
    assert result.text == "Вчера Зуман Телов читал книгу. Теперь [лицо] тяжело болен."


def test_one_part_is_trained_anew_in_place(sewir, pack):
    recipe, before = pack / "recipe.yaml", contents(pack / "models")
    recipe.write_text(recipe.read_text("utf-8") + "seed: 2\n", encoding="utf-8")
    assert sewir("train", "pack", "corpora", "--part", "sensitivity").returncode == 0
    changed = {name for name, data in contents(pack / "models").items() if data != before.get(name)}
    assert changed == {"sensitivity.onnx", "sensitivity.weights.h5", "manifest.json", "history.json"}


def test_a_missing_corpus_stops_it_and_leaves_the_pack(sewir, pack, tmp_path):
    before = contents(pack / "models")
    (tmp_path / "corpora/train.jsonl").unlink()
    done = sewir("train", "pack", "corpora")
    assert done.returncode == 1
    assert b"has no file train.jsonl" in done.stderr
    assert contents(pack / "models") == before
