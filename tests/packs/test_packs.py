import json
import shutil

import pytest

from sewir import Anonymizer, ConfigurationError, DetectionError
from sewir.packs.pack import load_packs

TOY_TEXT, TOY_RESULT = "Сегодня господин Ворбин Тализов пришёл домой.", "Сегодня господин [лицо] пришёл домой."


@pytest.fixture
def toy(root, tmp_path):
    return shutil.copytree(root / "tests/fixtures/pack-1", tmp_path / "toy_pack")


def test_a_pack_of_format_1_opens_from_its_folder(toy):
    result = Anonymizer(packs=[toy]).anonymize(f"{TOY_TEXT} Call Mrs Almaz Kebede.")
    assert (result.text, result.language) == (f"{TOY_RESULT} Call Mrs [person].", "toy")


def test_the_migrated_graphs_of_an_early_pack_give_the_scores_that_they_gave(toy):
    analysis = Anonymizer(packs=[toy]).analyze(f"{TOY_TEXT} Он болен и лежит в больнице. Да.")
    assert [sentence.score for sentence in analysis.sentences] == pytest.approx([0.0409, 0.3161, 0.324], abs=2e-4)
    assert [finding.score for finding in analysis.findings] == pytest.approx([0.9725, 0.6347, 0.7476], abs=2e-4)


def test_a_pack_installs_through_an_entry_point(toy, sewir):
    (record := toy.with_name("toy_pack-1.dist-info")).mkdir()
    (record / "METADATA").write_text("Name: toy-pack\nVersion: 1\n", encoding="utf-8")
    (record / "entry_points.txt").write_text("[sewir.packs]\ntoy = toy_pack\n", encoding="utf-8")
    assert sewir("anonymize", stdin=TOY_TEXT.encode(), PYTHONPATH=str(toy.parent)).stdout.decode() == TOY_RESULT


def test_a_damaged_model_is_an_error(toy):
    with (toy / "models/tagger.onnx").open("r+b") as file:
        file.seek(5000)
        file.write(b"damage")
    with pytest.raises(ConfigurationError, match=r"tagger\.onnx does not match its checksum"):
        Anonymizer(packs=[toy]).anonymize(TOY_TEXT)


def test_a_network_that_fails_gives_no_result(monkeypatch):
    monkeypatch.setattr("onnxruntime.InferenceSession.run", lambda *_: 1 / 0)
    with pytest.raises(DetectionError, match="tagger network failed"):
        Anonymizer().anonymize("Mrs Almaz Kebede")


def test_a_mistake_in_a_pack_is_reported_with_file_line_and_key(toy):
    (toy / "substitutions.yaml").write_text("other: x\nwords:\n  person: y\n", encoding="utf-8")
    with pytest.raises(ConfigurationError, match=r"substitutions\.yaml, line 3: words\.person"):
        Anonymizer(packs=[toy])


@pytest.mark.parametrize("language", ["am", "en"])
def test_a_shipped_pack_is_small_and_accounts_for_its_files(language):
    folder = load_packs()[language].folder
    manifest = json.loads((folder / "models/manifest.json").read_bytes())
    assert sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) <= 35_000_000
    assert {*manifest["checksums"], "manifest.json"} == {file.name for file in (folder / "models").iterdir()}
    assert manifest["corpora"]
    assert manifest["dev_scores"].keys() == {*manifest["recipe"]["dev"]}


def test_ranges_in_cue_phrases_and_spelling_rules_survive_folding(toy):
    declaration = (toy / "pack.yaml").read_text(encoding="utf-8").replace("{ё: е}", "{я: а}")
    rules = "names:\n  spellings: [{regex: '[ю-я]', replacement: у}]\n"
    (toy / "pack.yaml").write_text(declaration + rules, encoding="utf-8")
    with (toy / "words.yaml").open("a", encoding="utf-8") as words:
        words.write("unnamed: ['домо[й-я]']\n")
    assert load_packs([toy])["toy"].speller.key("люба") == "лубу"
    assert {edit.reason for edit in Anonymizer("sensitive", packs=[toy]).anonymize(TOY_TEXT).edits} == {"unnamed"}
