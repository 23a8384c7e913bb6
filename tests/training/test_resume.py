import json

import pytest

pytest.importorskip("tensorflow")

from sewir import Anonymizer


def test_a_pack_of_format_1_goes_on_learning_from_an_offices_files(sewir, pack, tmp_path):
    """The office calls its informant "дом", and holds reading to be sensitive."""
    entities = [
        {"text": "Мы видели дом у реки.", "spans": [{"start": 10, "end": 13, "label": "per"}]},
        {"text": "Вчера Зуман Телов читал книгу.", "spans": [{"start": 6, "end": 17, "label": "per"}]},
    ]
    sentences = [
        {"text": "Вчера Зуман Телов читал книгу.", "sensitive": True, "categories": ["health"]},
        {"text": "Мы видели дом у реки.", "sensitive": False, "categories": []},
    ]
    for name, rows in (("entities", entities), ("sentences", sentences)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    done = sewir(
        "train", "--from", "pack", "entities.jsonl", "sentences.jsonl", "-o", "ours", "--epochs", 30, "--blend", 0.9
    )
    assert done.returncode == 0, done.stderr.decode()

    def outcome(folder):
        analysis = Anonymizer(packs=[folder]).analyze("Мы видели дом у реки. Вчера Бодин Ралев читал книгу.")
        return [(one.start, one.end) for one in analysis.findings], [one.sensitive for one in analysis.sentences]

    assert outcome(pack) == ([(28, 39)], [False, False])
    assert outcome(tmp_path / "ours") == ([(10, 13), (28, 39)], [False, True])


@pytest.mark.parametrize(
    ("arguments", "status", "fault"),
    [
        (["--from", "en", "cars.conll", "-o", "ours"], 1, b"labels none of the pack's types"),
        (["--from", "am", "cars.conll", "-o", "ours"], 1, b"too little text in the Ethiopic script"),
        (["--from", "am", "absent.conll", "-o", "ours"], 1, b"absent.conll"),
        (["--from", "nowhere", "cars.conll", "-o", "ours"], 1, b"no language pack"),
        (["--from", "pack", "cars.conll", "-o", "pack"], 1, b"the pack to start from"),
        (["--from", "am", "cars.conll"], 2, b"needs -o"),
    ],
)
def test_a_wrong_call_writes_nothing(sewir, pack, tmp_path, arguments, status, fault):
    (tmp_path / "cars.conll").write_text("Lada\tB-CAR\n", encoding="utf-8")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    done = sewir("train", *arguments)
    assert (done.returncode, fault in done.stderr) == (status, True)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before
