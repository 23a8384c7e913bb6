"""One recipe with all that a pack can be trained with, on a tiny invented encoder."""

import json
import shutil

import pytest

pytest.importorskip("tensorflow")
pytest.importorskip("transformers")

import torch
import transformers

from sewir import Anonymizer, ConfigurationError
from sewir.models.batch import Batch, Line
from sewir.packs.pack import load_pack

pytestmark = pytest.mark.heavy

RECIPE = """
extends: ../recipe.yaml
tagger: {family: transformer, heads: 2, layers: 1, epochs: 8, lesson_share: 1}
sensitivity: {reads_entities: true, epochs: 6, lesson_share: 1}
lessons:
  texts: [raw.txt]
  verbs_of_saying: читал
  teacher:
    base: {name: toy/bert, revision: main}
    adaptation: {epochs: 1}
    epochs: 4
    batch_tokens: 300
    learning_rate: 0.003
best:
  voters:
    - {family: pretrained, base: {name: toy/bert, revision: main}, epochs: 8, batch_tokens: 150, learning_rate: 0.005}
    - {family: bilstm, cell: rnn, epochs: 8, learning_rate: 0.02, word_units: 8, units: 8, dropout: 0, snapshots: 1}
calibration:
  entities: [{file: dev.conll, tags: {PER: PERSON}}]
  sentences: [dev.jsonl]
dev: []
"""
LETTERS = [chr(point) for point in range(ord("А"), ord("ё") + 1)]


def write_encoder(folder, seed, synonyms=()):
    """Write a random encoder, to which the words of each group of `synonyms` are alike."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ",", *LETTERS, *(f"##{one}" for one in LETTERS)]
    pieces += ["Сегодня", "Вчера", "Мы", "Дом", "Теперь", "господин", "болен"]
    pieces += [word for group in synonyms for word in group if word not in pieces]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(seed)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    shape |= {"initializer_range": 0.15, "hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(pieces), **shape))
    torch.nn.init.normal_(model.bert.embeddings.LayerNorm.bias, std=0.1)
    vectors = model.bert.embeddings.word_embeddings.weight.data
    for first, *others in synonyms:
        vectors[[vocabulary[word] for word in others]] = vectors[vocabulary[first]].clone()
    model.save_pretrained(folder)


def test_a_teacher_and_three_families_make_a_pack(sewir, pack, tmp_path, monkeypatch):
    monkeypatch.setenv("SEWIR_ENCODERS", str(tmp_path / "encoders"))
    write_encoder(tmp_path / "encoders/bert", seed=0)
    (pack / "recipes").mkdir()
    (pack / "recipes/all.yaml").write_text(RECIPE, encoding="utf-8")
    corpora = tmp_path / "corpora"
    rows = map(json.loads, (corpora / "train.jsonl").read_text("utf-8").splitlines())
    (corpora / "raw.txt").write_text("\n".join(row["text"] for row in rows), encoding="utf-8")
    (corpora / "dev.jsonl").write_bytes(b"\n".join((corpora / "train.jsonl").read_bytes().splitlines()[:100]))
    (corpora / "dev.conll").write_text("Вчера\tO\nЛодан\tB-PER\nМирев\tI-PER\nчитал\tO\nкнигу\tO\n", encoding="utf-8")

    parts = ("--part", "tagger", "--part", "sensitivity", "--part", "best")
    done = sewir("train", "pack/recipes/all.yaml", "corpora", *parts, "-o", "new")
    assert done.returncode == 0, done.stderr.decode()

    new, text = tmp_path / "new", "Вчера Зуман Телов читал книгу. Теперь Бодин Ралев тяжело болен."
    for tier in ("fast", "best"):
        result = Anonymizer("sensitive", tier=tier, packs=[new]).anonymize(text)
        assert result.text == "Вчера Зуман Телов читал книгу. Теперь [лицо] тяжело болен."
    networks = load_pack(str(new)).networks_for("best")
    files = ["tagger.onnx", "voter-1.safetensors", "voter-2-epoch-8.onnx", "voter-2.onnx"]
    assert [voter.file for voter in networks.taggers] == files == [*networks.manifest.calibration.temperatures]
    # The toy task is easy, so fitting to it makes the networks surer.
    assert networks.manifest.calibration.temperatures["tagger.onnx"] < 1 < networks.manifest.calibration.sensitivity[0]
    lines = [Line(["Вчера", "Зуман", "Телов", "читал", "книгу", "."], [False] * 6)]
    for tagging in networks.taggings(Batch.of(lines)):
        assert (tagging.tags[:, 0] < 0.5).tolist() == [False, True, True, False, False, False]
    losses = [epoch["loss"] for epoch in json.loads((new / "models/history.json").read_bytes())["tagger"]]
    assert losses[2] < losses[0]

    write_encoder(tmp_path / "encoders/bert", seed=1)
    with pytest.raises(ConfigurationError, match="is not toy/bert"):
        Anonymizer(tier="best", packs=[shutil.copytree(new, tmp_path / "copy")]).anonymize(text)


DISTILLED = """
extends: recipe.yaml
sensitivity:
  corpora: [few.jsonl]
  epochs: 12
  lesson_share: 2
  lessons:
    texts: [raw.txt]
    words: 1000
    choice: 1.2
    teacher:
      base: {name: toy/bert, revision: main}
      layers: 1
      weight: 1
      epochs: 10
      batch_tokens: 100
      learning_rate: 0.003
dev: []
"""


def test_the_detector_learns_from_its_teacher_words_that_no_label_has(sewir, pack, tmp_path, monkeypatch):
    ill, well = ["болен", "хворает", "занемог", "простыл"], ["дома", "гуляет", "читал", "ушёл"]
    monkeypatch.setenv("SEWIR_ENCODERS", str(tmp_path / "encoders"))
    write_encoder(tmp_path / "encoders/bert", seed=0, synonyms=[ill, well])
    (pack / "distilled.yaml").write_text(DISTILLED, encoding="utf-8")
    rows = [{"text": f"Он {word}.", "sensitive": word in ill, "categories": []} for word in (ill[0], well[0])]
    (tmp_path / "corpora/few.jsonl").write_text("\n".join(map(json.dumps, rows * 100)), encoding="utf-8")
    raw = (f"Он {word}{ending}" for word in ill[1:] + well[1:] for ending in (".", *(f" {n}." for n in range(50))))
    (tmp_path / "corpora/raw.txt").write_text("\n".join(raw), encoding="utf-8")

    done = sewir("train", "pack/distilled.yaml", "corpora", "--part", "sensitivity", "-o", "new")
    assert done.returncode == 0, done.stderr.decode()

    anonymizer = Anonymizer(packs=[tmp_path / "new"])
    assert [word for word in ill + well if anonymizer.analyze(f"Он {word}.").sentences[0].sensitive] == ill
