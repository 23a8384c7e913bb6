"""The floors under the dev scores."""

import pytest

from sewir import Anonymizer
from sewir.evaluation import evaluate

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize(
    ("file", "floors"),
    [
        ("amharic/masakhaner/dev.conll", {"f1": 0.76, "person_recall": 0.92}),
        ("english/conll2003/dev.conll", {"f1": 0.93}),
        ("amharic/sensitivity/dev.jsonl", {"f1": 0.84}),
        ("english/sensitivity/dev.jsonl", {"f1": 0.84}),
        ("amharic/court/dev.json", {"direct": 0.97, "precision": 0.45}),
        ("amharic/court/damaged-dev.json", {"direct": 0.90}),
    ],
)
def test_dev_score(corpora, file, floors):
    scores = evaluate(Anonymizer(language=file[:2]), corpora / file)
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}


@pytest.mark.parametrize(
    ("file", "policy", "floors"),
    [
        ("english/tab/dev.json", "identity", {"f1": 0.82, "direct": 0.97}),
        ("english/wiki-bios/dev.json", "identity", {"f1": 0.81}),
        ("amharic/court/dev.json", "court", {"f1": 0.80, "direct": 0.97}),
        ("amharic/court/damaged-dev.json", "court", {"f1": 0.67, "direct": 0.90}),
    ],
)
def test_dev_score_of_a_policy(corpora, file, policy, floors):
    scores = evaluate(Anonymizer(policy), corpora / file)
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}


def test_the_identifiers_of_office_documents_go(root):
    scores = evaluate(Anonymizer(), root / "benchmarks/data/office.json")
    assert (scores["direct"] >= 0.95, scores["precision"] >= 0.94) == (True, True)


@pytest.mark.parametrize(
    ("score", "gain"),
    [("person_recall", 0.005), pytest.param("f1", 0.005, marks=pytest.mark.xfail(reason="the tiers are level"))],
)
def test_the_best_tier_beats_the_fast_one(corpora, score, gain):
    pytest.importorskip("transformers")
    file = corpora / "amharic/masakhaner/dev.conll"
    fast, best = (evaluate(Anonymizer(language="am", tier=tier), file) for tier in ("fast", "best"))
    assert best[score] >= fast[score] + gain
