import json

import pytest

from sewir import Anonymizer, InputError
from sewir.evaluation import evaluate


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
