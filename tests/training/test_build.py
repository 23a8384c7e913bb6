import json
import shutil

import pytest

pytest.importorskip("tensorflow")

from sewir import Anonymizer, Policy

pytestmark = pytest.mark.heavy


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


def test_held_out_texts_give_a_pack_its_name_decision(sewir, pack, tmp_path):
    recipe = pack / "recipe.yaml"
    text = recipe.read_text("utf-8").replace("{PER: PERSON}", "{PER: PERSON}, held_out: 0.3")
    recipe.write_text(text + "decision: {draws: 1}\ndictionary: {words: [words.txt]}\n", encoding="utf-8")
    (tmp_path / "corpora/words.txt").write_text("самовар\n", encoding="utf-8")
    done = sewir("train", "pack", "corpora", "--part", "tagger")
    assert done.returncode == 0, done.stderr.decode()
    assert {"decision.npz", "dictionary.npy"} < {*json.loads((pack / "models/manifest.json").read_bytes())["checksums"]}
    assert Anonymizer(packs=[pack]).anonymize("Вчера Зуман Телов читал книгу.").text == "Вчера [лицо] читал книгу."


def test_one_part_is_trained_anew_in_place(sewir, pack):
    recipe, before = pack / "recipe.yaml", contents(pack / "models")
    recipe.write_text(recipe.read_text("utf-8").replace(" units: 8", " units: 9", 1) + "seed: 2\n", encoding="utf-8")
    assert sewir("train", "pack", "corpora", "--part", "sensitivity").returncode == 0
    changed = {name for name, data in contents(pack / "models").items() if data != before.get(name)}
    assert changed == {"sensitivity.onnx", "sensitivity.weights.h5", "manifest.json", "history.json"}
    assert json.loads((pack / "models/manifest.json").read_bytes())["recipe"]["tagger"]["units"] == 8


def test_a_pack_learns_what_identifies_and_what_is_confidential(sewir, pack, tmp_path):
    """Here the river gives a person away, and the book does not."""
    marked = "Дом стоит у [реки|LOC/QUASI!] .\n---\nВчера [Зуман Телов|PER/DIRECT] читал [книгу|LOC/NO_MASK] .\n---\n"
    (tmp_path / "corpora/marked.txt").write_text(marked * 100, encoding="utf-8")
    (pack / "ours.yaml").write_text(
        "extends: recipe.yaml\n"
        "identifiers: {types: [PERSON, LOCATION], from_tagger: true, epochs: 20, batch_tokens: 100,\n"
        "  learning_rate: 0.02, word_units: 8, units: 8, dropout: 0, class_weights: {LOCATION: 2},\n"
        "  corpora: [{file: marked.txt, tags: {PER: PERSON, LOC: LOCATION}}]}\n",
        encoding="utf-8",
    )
    done = sewir("train", "pack/ours.yaml", "corpora", "--part", "identifiers")
    assert done.returncode == 0, done.stderr.decode()

    def verdicts(text):
        findings = Anonymizer(Policy(extends="identity", confidential="hide"), packs=[pack]).analyze(text).findings
        return [(text[one.start : one.end], one.reason) for one in findings if one.type == "LOCATION"]

    assert verdicts("Дом стоит у реки . Теперь Бодин Ралев тяжело болен .") == [("реки", "confidential")]
    assert verdicts("Вчера Зуман Телов читал книгу .") == [("книгу", "no identifier")]


def test_a_pack_learns_whom_a_story_protects(sewir, pack, tmp_path):
    """Here whoever reads a book is protected, which no sensitive sentence tells."""
    story = (
        "Вчера [Зуман Телов|1 subject] читал книгу .{1}\n---\nСегодня господин [Бавин|1 public] пришёл домой .\n---\n"
    )
    (tmp_path / "corpora/stories.txt").write_text(story * 50, encoding="utf-8")
    recipe = "extends: recipe.yaml\nstories: {corpora: [stories.txt], networks: 2, units: 8, epochs: 15}\n"
    (pack / "ours.yaml").write_text(recipe, encoding="utf-8")
    done = sewir("train", "pack/ours.yaml", "corpora", "--part", "stories")
    assert done.returncode == 0, done.stderr.decode()
    texts = "Вчера Бодин Ралев читал книгу .", "Сегодня господин Ралев пришёл домой ."
    results = Anonymizer("sensitive", packs=[pack]).anonymize_many(texts)
    assert [[edit.detail for edit in result.edits] for result in results] == [["subject, from line 1"], []]


def test_a_missing_corpus_stops_it_and_leaves_the_pack(sewir, pack, tmp_path):
    before = contents(pack / "models")
    (tmp_path / "corpora/train.jsonl").unlink()
    done = sewir("train", "pack", "corpora")
    assert done.returncode == 1
    assert b"has no file train.jsonl" in done.stderr
    assert contents(pack / "models") == before
