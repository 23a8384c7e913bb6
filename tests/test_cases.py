"""Invented texts with what must go (`hide`), stay (`keep`), share a number (`same`) and not share one (`differ`)."""

import json
import re
from pathlib import Path

import pytest

from sewir import Anonymizer

POLICIES = dict.fromkeys(("text", "layouts", "values", "words", "people"), "default") | {"news": "sensitive"}
KNOWN_FAULTS = {"everyday-word-as-person-am-s2": [pytest.mark.xfail(reason="ልደቱ, the birth, is taken for the name")]}
CASES = [
    pytest.param(case.get("policy", policy), case, id=case["id"], marks=KNOWN_FAULTS.get(case["id"], ()))
    for name, policy in POLICIES.items()
    for case in map(json.loads, (Path(__file__).parent / "cases" / f"{name}.jsonl").read_bytes().splitlines())
]
ANONYMIZERS = {policy: Anonymizer(policy, "numbered") for policy in ("default", "sensitive", "strict", "court")}


@pytest.mark.parametrize(("policy", "case"), CASES)
def test_case(policy, case):
    text = case["text"]
    edits = ANONYMIZERS[policy].anonymize(text).edits
    edit_at = {offset: edit for edit in edits for offset in range(edit.start, edit.end)}

    def offsets(part, counts):
        assert part in text
        return [n for match in re.finditer(re.escape(part), text) for n in range(*match.span()) if counts(text[n])]

    def entities(group):
        return {edit_at[offsets(part, str.isalnum)[-1]].entity for part in group}

    assert [part for part in case["hide"] if not edit_at.keys() >= set(offsets(part, str.isalnum))] == []
    assert [part for part in case["keep"] if edit_at.keys() & offsets(part, str.strip)] == []
    assert [group for group in case.get("same", ()) if len(entities(group)) > 1] == []
    assert [group for group in case.get("differ", ()) if len(entities(group)) < len(group)] == []
