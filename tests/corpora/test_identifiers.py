import json

import pytest

from sewir import InputError
from sewir.corpora.identifiers import read_marked

INLINE = "# a comment\n[Ruth|PERSON/DIRECT] has [asthma|DEM/NO_MASK!].\n--- \nበ[ጅማ|LOC/QUASI]\n---\n# the end"


def marks_of(text):
    return [(text.text[mark.start : mark.end], mark.level, mark.confidential) for mark in text.markings[0]]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_labels_inside_a_text(tmp_path, encoding, newline):
    (tmp_path / "own.txt").write_text(INLINE, encoding, newline=newline)
    assert list(map(marks_of, read_marked(tmp_path / "own.txt"))) == [
        [("Ruth", "DIRECT", False), ("asthma", "NO_MASK", True)],
        [("ጅማ", "QUASI", False)],
    ]


@pytest.mark.parametrize(("status", "expected"), [("HEALTH", True), ("NOT_CONFIDENTIAL", False), (None, None)])
def test_the_benchmarks_marks_and_subject(tmp_path, status, expected):
    mention = {"start_offset": 0, "end_offset": 4, "identifier_type": "QUASI", "confidential_status": status}
    document = {
        "text": "Ruth left.",
        "task": "hide the person: Ruth",
        "annotations": {"a": {"entity_mentions": [mention]}},
    }
    (tmp_path / "own.json").write_text(json.dumps([document]), encoding="utf-8")
    (text,) = read_marked(tmp_path / "own.json")
    assert (marks_of(text), text.subject) == ([("Ruth", "QUASI", expected)], "Ruth")


@pytest.mark.parametrize(("label", "cause"), [("[Ruth|PERSON/SECRET]", "SECRET is none"), ("[Jimma|LOC]", "the form")])
def test_a_wrong_label_is_an_error(tmp_path, label, cause):
    (tmp_path / "own.txt").write_text(label, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_marked(tmp_path / "own.txt")
