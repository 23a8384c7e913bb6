import json

import pytest

pytest.importorskip("tensorflow")

from sewir import Anonymizer

pytestmark = pytest.mark.heavy


def test_a_shipped_pack_goes_on_learning_from_an_offices_files(sewir, tmp_path):
    """The office calls its informant "otter", and holds fishing to be sensitive."""
    entities = [
        {"text": "We met otter by the river.", "spans": [{"start": 7, "end": 12, "label": "per"}]},
        {"text": "Tom Ashby went fishing.", "spans": [{"start": 0, "end": 9, "label": "per"}]},
    ]
    sentences = [
        {"text": "Tom Ashby went fishing.", "sensitive": True, "categories": ["health"]},
        {"text": "We met otter by the river.", "sensitive": False, "categories": []},
    ]
    for name, rows in (("entities", entities), ("sentences", sentences)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    done = sewir(
        "train", "--from", "en", "entities.jsonl", "sentences.jsonl", "-o", "ours", "--epochs", 8, "--blend", 0.8
    )
    assert done.returncode == 0, done.stderr.decode()

    def outcome(*packs):
        analysis = Anonymizer(packs=packs).analyze("We met otter by the river. Ruth Pemberton went fishing.")
        return [(one.start, one.end) for one in analysis.findings], [one.sensitive for one in analysis.sentences]

    assert outcome() == ([(27, 41)], [False, False])
    assert outcome(tmp_path / "ours") == ([(7, 12), (27, 41)], [False, True])


def test_a_shipped_pack_learns_what_an_office_hides(sewir, tmp_path):
    """The office hides the ministry, and shows its fees."""
    text = "Tom Ashby paid 40 euros to the Ministry of Justice."
    mentions = [
        {"start_offset": 0, "end_offset": 9, "entity_type": "PERSON", "identifier_type": "DIRECT"},
        {"start_offset": 15, "end_offset": 23, "entity_type": "QUANTITY", "identifier_type": "NO_MASK"},
        {"start_offset": 31, "end_offset": 50, "entity_type": "ORG", "identifier_type": "QUASI"},
    ]
    document = {"text": text, "annotations": {"clerk": {"entity_mentions": mentions}}}
    (tmp_path / "ours.json").write_text(json.dumps([document] * 20), encoding="utf-8")
    done = sewir("train", "--from", "en", "ours.json", "-o", "ours", "--epochs", 3, "--blend", 1)
    assert done.returncode == 0, done.stderr.decode()
    results = [Anonymizer("identity", packs=packs).anonymize(text).text for packs in ([], [tmp_path / "ours"])]
    assert [("40 euros" in result, "Justice" in result) for result in results] == [(False, True), (True, False)]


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
