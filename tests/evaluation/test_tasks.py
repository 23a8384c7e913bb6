import json
import shutil

import pytest

from sewir import Anonymizer, InputError, UnsupportedLanguageError
from sewir.evaluation import evaluate
from sewir.evaluation.tasks import evaluate_in_detail


def test_entities_count_by_exact_span(tmp_path):
    file = tmp_path / "dev.conll"
    file.write_text("Mrs\tO\nAlmaz\tB-PER\nKebede\tI-PER\nleft\tO\n.\tO\n\nIt\tO\nrained\tB-PER\n", encoding="utf-8")
    assert evaluate(Anonymizer(), file) == {"precision": 1, "recall": 0.5, "f1": 0.667, "person_recall": 0.667}


def test_an_identifier_is_hidden_only_if_all_its_mentions_are(tmp_path):
    def mention(start, end, entity):
        return {"start_offset": start, "end_offset": end, "identifier_type": "DIRECT", "entity_id": entity}

    annotations = {"one": {"entity_mentions": [mention(4, 16, "a"), mention(21, 31, "b"), mention(32, 37, "b")]}}
    file = tmp_path / "dev.json"
    file.write_text(
        json.dumps([{"text": "Mrs Almaz Kebede has 0911234567 still.", "annotations": annotations}]), "utf-8"
    )
    assert evaluate(Anonymizer(), file) == {"precision": 1, "recall": 0.75, "f1": 0.857, "direct": 0.5}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.conll", "line 1"), ("a.jsonl", "line 1"), ("a.json", "shape"), ("a.csv", "expected entities")],
)
def test_a_malformed_file_names_the_cause(tmp_path, name, cause):
    (tmp_path / name).write_text("nonsense", encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        evaluate(Anonymizer(), tmp_path / name)


@pytest.mark.parametrize(
    "lines", ["Dr. B-per|Almaz I-per|Kebede I-per|left O", "ለወ/ሮ B-PER|አልማዝ I-PER|ከበደ I-PER|ተጻፈ O|። O"]
)
def test_a_title_inside_a_label_is_no_error(tmp_path, lines):
    (file := tmp_path / "dev.conll").write_text(lines.replace("|", "\n"), encoding="utf-8")
    assert evaluate(Anonymizer(), file)["f1"] == 1


def test_a_mark_at_a_spans_end_is_no_error(tmp_path):
    row = {"text": "Write to Mrs Almaz Kebede, please.", "spans": [[13, 26, "PER"]]}
    (tmp_path / "dev.jsonl").write_text(json.dumps(row), encoding="utf-8")
    assert evaluate(Anonymizer(), tmp_path / "dev.jsonl")["f1"] == 1


def test_titles_come_from_the_packs_in_use(tmp_path, root):
    pack = shutil.copytree(root / "langs" / "english", tmp_path / "pack")
    words = (pack / "words.yaml").read_text("utf-8")
    (pack / "words.yaml").write_text(words.replace("ranks: >-\n  ", "ranks: >-\n  beekeeper, "), "utf-8")
    (file := tmp_path / "dev.conll").write_text("beekeeper B-PER\nMrs I-PER\nAlmaz I-PER\nleft O", "utf-8")
    assert [evaluate(Anonymizer(packs=packs), file)["f1"] for packs in ([], [pack])] == [0, 1]


@pytest.mark.parametrize(("content", "cause"), [("\n", "holds no text"), ("It O\nrained O", "no labelled entity")])
def test_a_file_with_nothing_to_score_gets_no_score(tmp_path, content, cause):
    (tmp_path / "dev.conll").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        evaluate(Anonymizer(), tmp_path / "dev.conll")


def test_a_refused_text_is_named_by_its_line(tmp_path):
    row = {"text": "Это письмо написано на другом языке, и его никто не прочтёт. " * 9, "spans": [[0, 3, "PER"]]}
    (tmp_path / "dev.jsonl").write_text(f"\n{json.dumps(row)}", encoding="utf-8")
    with pytest.raises(UnsupportedLanguageError, match=r"dev\.jsonl, line 2: "):
        evaluate(Anonymizer(), tmp_path / "dev.jsonl")


TEXT = "Owen Tarrant was treated for cancer in Leeds. It rained."


@pytest.fixture
def marked(tmp_path):
    def mention(words, kind, status):
        span = {"start_offset": TEXT.index(words), "end_offset": TEXT.index(words) + len(words)}
        return span | {"entity_type": kind, "identifier_type": "QUASI", "confidential_status": status}

    mentions = [
        mention("Owen Tarrant", "PERSON", "NOT_CONFIDENTIAL"),
        mention("cancer", "DEM", "HEALTH"),
        mention("Leeds", "LOC", "NOT_CONFIDENTIAL"),
        mention("rained", "QUANTITY", "BELIEF"),
    ]
    document = {"text": TEXT, "annotations": {"one": {"entity_mentions": mentions}}}
    (tmp_path / "dev.json").write_text(json.dumps([document]), encoding="utf-8")
    return tmp_path / "dev.json"


def test_the_entity_model_is_scored_by_the_mean_over_types(marked):
    report = evaluate_in_detail(Anonymizer("identity"), marked, ["PERSON", "LOC", "QUANTITY"], tagger_tier="fast")
    assert report.details["macro_f1"] == pytest.approx(2 / 3)


def test_confidential_spans_are_scored_where_the_policy_looks_for_them(marked):
    details = evaluate_in_detail(Anonymizer("identity"), marked).details
    assert (details["confidential_precision"], details["confidential_recall"]) == (1, 0.5)
    assert "confidential_recall" not in evaluate_in_detail(Anonymizer(), marked).details
