import csv
import json
import shutil
import subprocess
import sys

import pytest

from sewir import Anonymizer

DOCUMENTS = [
    ["Mrs O|Almaz B-PER|Kebede I-PER|left O", "=It O|rained B-PER"],
    ["Mr O|Owen B-PER|Tarrant I-PER|left I-PER"],
    ["Write O|to O|hana@example.org B-PER"],
    ["Mrs O|Hana O|Girma O|left O", "Mr O|Dawit B-org|Alemu I-org|left O"],
]


@pytest.fixture
def dev(tmp_path):
    blocks = [block for document in DOCUMENTS for block in ("-DOCSTART- O", *document)]
    (tmp_path / "dev.conll").write_text("\n\n".join(blocks).replace("|", "\n"), encoding="utf-8")
    return "dev.conll"


@pytest.fixture
def scores(sewir):
    return lambda *arguments: json.loads(sewir("evaluate", "--json", *arguments).stdout)


def test_scores_by_type_and_of_names(scores, dev):
    report = scores(dev)
    assert report["types"] == {
        "ORGANIZATION": {"precision": 0, "recall": 0, "f1": 0, "labelled": 1, "found": 0},
        "PERSON": {"precision": 0.25, "recall": 0.25, "f1": 0.25, "labelled": 4, "found": 4},
    }
    assert report["errors"] == {"missed": 1, "spurious": 1, "wrong type": 2, "wrong ends": 1}
    expected = {"recall": 1 / 5, "person_recall": 4 / 7, "name_recall": 5 / 7, "clean_documents": 1 / 3}
    assert {name: report[name] for name in expected} == pytest.approx(expected, abs=0.001)


def test_the_table_and_the_errors(sewir, tmp_path, dev):
    lines = sewir("evaluate", dev, "--errors", "errors.csv").stdout.decode().splitlines()
    assert lines[0] == "dev.conll: precision 0.250, recall 0.200, f1 0.222, person_recall 0.571"
    assert ["PERSON", "0.250", "0.250", "0.250", "4", "4"] in map(str.split, lines)
    with (tmp_path / "errors.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["kind"], row["labelled"], row["found"], row["found_type"]) for row in rows] == [
        ("missed", "rained", "", ""),
        ("wrong ends", "Owen Tarrant left", "Owen Tarrant", "PERSON"),
        ("wrong type", "hana@example.org", "hana@example.org", "EMAIL_ADDRESS"),
        ("spurious", "", "Hana Girma", "PERSON"),
        ("wrong type", "Dawit Alemu", "Dawit Alemu", "PERSON"),
    ]
    assert (rows[0]["place"], rows[0]["context"]) == ("line 8", "'=It rained")


def test_types_choose_what_counts(sewir, scores, dev):
    assert list(scores(dev, "--types", "per")["types"]) == ["PERSON"]
    assert scores(dev, "--types", "org=PERSON")["recall"] == 0.4
    done = sewir("evaluate", dev, "--types", "PRE")
    assert (done.returncode, b"has no tag PRE; its tags are PER, org" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("tags", "types"),
    [
        ("per geo org gpe tim", "DATE_TIME LOCATION NRP ORGANIZATION PERSON"),
        ("art eve nat", "ARTIFACT EVENT NATURAL_PHENOMENON"),
        ("person corporation creative-work DATETIME", "CREATIVE_WORK DATE_TIME ORGANIZATION PERSON"),
        ("GPE", "LOCATION"),
        ("GPE GEO", "LOCATION NRP"),
    ],
)
def test_tag_names(scores, tmp_path, tags, types):
    (tmp_path / "dev.conll").write_text("".join(f"word B-{tag}\n" for tag in tags.split()), encoding="utf-8")
    assert list(scores("dev.conll")["types"]) == types.split()


def test_the_benchmark_gets_masking_scores_and_types(scores, tmp_path):
    mention = {"start_offset": 0, "end_offset": 17, "identifier_type": "DIRECT", "entity_type": "PERSON"}
    document = {"text": "Mrs. Almaz Kebede, 0911234567", "annotations": {"one": {"entity_mentions": [mention]}}}
    (tmp_path / "dev.json").write_text(json.dumps([document]), encoding="utf-8")
    report = scores("dev.json")
    assert (report["precision"], report["direct"], report["types"]["PERSON"]["f1"]) == (0.667, 1, 1)


def test_sensitivity_gets_accuracy_and_calibration(scores, tmp_path):
    text = "Owen Tarrant was diagnosed with HIV."
    rows = [{"text": text, "sensitive": bool(names), "categories": names} for names in (["health"], ["health"], [])]
    (tmp_path / "dev.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    report, score = scores("dev.jsonl", "--errors", "errors.jsonl"), Anonymizer().analyze(text).sentences[0].score
    expected = {"accuracy": 2 / 3, "brier": (2 * (1 - score) ** 2 + score**2) / 3, "ece": abs(score - 2 / 3)}
    assert {name: report[name] for name in expected} == pytest.approx(expected, abs=0.001)
    assert report["types"]["health"]["f1"] == 0.8
    error = json.loads((tmp_path / "errors.jsonl").read_text("utf-8"))
    assert (error["place"], error["kind"], error["context"]) == ("line 3", "spurious", text)


@pytest.mark.parametrize("history", [None, {"tagger": [{"loss": 1.2, "accuracy": 0.9}, {"loss": 0.7}], "best": []}])
def test_plots(sewir, tmp_path, root, dev, history):
    pack = shutil.copytree(root / "tests" / "fixtures" / "pack-1", tmp_path / "pack")
    if history:
        (pack / "models" / "history.json").write_text(json.dumps(history), encoding="utf-8")
    done = sewir("evaluate", dev, "--pack", pack, "--lang", "toy", "--plots", "plots")
    pictures = {file.stem for file in (tmp_path / "plots").iterdir() if file.read_bytes().startswith(b"\x89PNG")}
    assert pictures == {"calibration", "confusion-matrix", "precision-recall", *(["epochs-toy"] if history else [])}
    assert (done.returncode, b"has no history.json" in done.stderr) == (0, not history)


def test_only_plots_need_matplotlib(tmp_path, dev):
    script = "import sys; sys.modules['matplotlib'] = None; from sewir.cli import main; main()"
    plain, plotted = (
        subprocess.run([sys.executable, "-c", script, "evaluate", dev, *more], cwd=tmp_path, capture_output=True)
        for more in ([], ["--plots", "plots"])
    )
    assert (plain.returncode, plotted.returncode, b'pip install ".[plots]"' in plotted.stderr) == (0, 1, True)


def test_the_tagger_alone_has_no_patterns_and_no_lenience(scores, tmp_path):
    sentences = [
        "Mrs B-PER|Almaz I-PER|Kebede I-PER|left O|. O",
        "Write O|to O|hana@example.org B-EMAIL",
        "አቶ O|ኃይሉ B-PER|ከበ\u200bደ I-PER|፡ O|ተናገሩ O|። O",
    ]
    (tmp_path / "dev.conll").write_text("\n\n".join(sentences).replace("|", "\n"), encoding="utf-8")
    pipeline, tagger = scores("dev.conll"), scores("dev.conll", "--tagger-only")
    assert [row["recall"] for report in (pipeline, tagger) for row in report["types"].values()] == [1, 1, 0, 0.5]
    assert "brier" not in tagger


@pytest.mark.parametrize("name", ["dev.conll", "dev.jsonl"])
def test_the_tagger_alone_reads_a_token_with_a_space_in_it(scores, tmp_path, name):
    tokens, tags = ["Owen Tarrant", "flew", "to", "New York", "."], ["B-PER", "O", "O", "B-LOC", "O"]
    conll = "".join(f"{token}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True))
    (tmp_path / name).write_text(
        conll if name == "dev.conll" else json.dumps({"tokens": tokens, "tags": tags}), "utf-8"
    )
    assert scores(name, "--tagger-only")["f1"] == 1


def test_the_tagger_alone_reads_documents_by_sentence(scores, tmp_path):
    row = {"text": "It rained. Mr Owen Tarrant left.", "spans": [[14, 26, "PER"]]}
    (tmp_path / "dev.jsonl").write_text(json.dumps(row), encoding="utf-8")
    assert scores("dev.jsonl", "--tagger-only", "--plots", "plots")["f1"] == 1
