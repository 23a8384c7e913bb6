"""The fixture holds what Presidio answered to seeded requests."""

import json

import pytest


@pytest.mark.parametrize(("route", "count"), [("/anonymize", 70), ("/deanonymize", 6), ("/analyze", 30)])
def test_the_replies_are_presidios(post, root, route, count):
    lines = (root / "tests/fixtures/presidio-2.2.366.jsonl").read_text("utf-8").splitlines()
    exchanges = [one for one in map(json.loads, lines) if one["route"] == route]
    assert len(exchanges) == count
    for exchange in exchanges:
        assert post(route, exchange["request"]).json() == exchange["reply"], exchange["request"]
