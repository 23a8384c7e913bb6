import json

import pytest

from sewir import Anonymizer
from sewir.evaluation.tasks import evaluate_in_detail

TEXT = "Owen Tarrant was treated for cancer in Leeds. It rained."


@pytest.fixture
def file(tmp_path):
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


def test_the_entity_model_is_scored_by_the_mean_over_types(file):
    report = evaluate_in_detail(Anonymizer("identity"), file, ["PERSON", "LOC", "QUANTITY"], tagger_tier="fast")
    assert report.details["macro_f1"] == pytest.approx(2 / 3)


def test_confidential_spans_are_scored_where_the_policy_looks_for_them(file):
    details = evaluate_in_detail(Anonymizer("identity"), file).details
    assert (details["confidential_precision"], details["confidential_recall"]) == (1, 0.5)
    assert "confidential_recall" not in evaluate_in_detail(Anonymizer(), file).details
