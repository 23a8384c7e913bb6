"""The toy pack's language is a few dozen Russian words and invented names."""

import json
import shutil
from random import Random

import pytest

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
