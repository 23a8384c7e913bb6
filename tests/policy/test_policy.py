import json
import shutil

import pytest

from sewir import Anonymizer, ConfigurationError, DetectionError, Policy

TEXT = (
    "Neil Ormerod opened a school in Nairobi. Owen Tarrant was treated for cancer in Leeds on 5 May 2012. Leeds is big."
)


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("default", ["Neil Ormerod", "Owen Tarrant", "Leeds", "5 May 2012", "Leeds"]),
        ("sensitive", ["Owen Tarrant", "5 May 2012"]),
        ({"extends": "sensitive", "follow_persons": False}, ["Owen Tarrant", "Leeds", "5 May 2012", "Leeds"]),
        ("strict", ["Neil Ormerod", "Nairobi", "Owen Tarrant", "Leeds", "5 May 2012", "Leeds"]),
        ({"extends": "sensitive", "categories": ["religion"]}, []),
        ({"hide": ["LOCATION"], "hide_in_sensitive_sentences": []}, ["Nairobi", "Leeds", "Leeds"]),
        ({"also_hide": ["LOCATION"]}, ["Neil Ormerod", "Nairobi", "Owen Tarrant", "Leeds", "5 May 2012", "Leeds"]),
        ({"extends": "sensitive", "categories": ["religion"], "also_hide": "PERSON"}, ["Neil Ormerod", "Owen Tarrant"]),
    ],
)
def test_what_a_policy_hides(hidden, policy, expected):
    assert hidden(TEXT, policy) == expected


def test_a_threshold_leaves_doubtful_findings(hidden):
    text = "See example.org or https://example.net."
    assert hidden(text) == ["example.org", "https://example.net"]
    assert hidden(text, {"thresholds": {"URL": 0.8}}) == ["https://example.net"]


@pytest.mark.parametrize("name", ["default", "sensitive", "strict", "identity", "court", "k-anonymity"])
def test_a_copy_of_a_built_in_policy_is_that_policy(root, tmp_path, name):
    copy = shutil.copy(root / "rules" / "policies" / f"{name}.yaml", tmp_path / "ours.yaml")
    assert Policy.load(copy) == Policy.load(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens(root, tmp_path, encoding):
    file = tmp_path / "policy.yaml"
    file.write_text((root / "tests/fixtures/policy-1.yaml").read_text("utf-8"), encoding, newline="\r\n")
    text = (
        "Neil Ormerod gave EMP-12345 and voucher 123455 to Mrs Almaz Kebede for blue heron on line 004471. "
        "She was treated for cancer in ward 4B. The council will open ward 5C. ለአቶ ዘርይሁን ስለሰማያዊ ሽመላ ተጻፈ።"
    )
    assert Anonymizer(file).anonymize(text).text == (
        "Neil Ormerod gave [hidden 1] and voucher [hidden 2] to Mrs [name 1] for [project 1] on line [hidden 3]. "
        "She was treated for cancer in ward [hidden 4]. The council will open ward 5C. ለአቶ እገሌ-2 ስለ[የተሰወረ-2] ተጻፈ።"
    )


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("style: token\nhyde: [PERSON]", "line 2: hyde: unknown key"),
        ("hide:\n  - PERSON\n  - PERSONS", "line 3: hide.1: unknown type"),
        ("thresholds:\n  PERSON: 30", "line 2: thresholds.PERSON: "),
        ("patterns:\n  - type: CODE\n    regex: '[0-9'", "line 3: patterns.0.regex: not a regular expression"),
        ("words:\n  amharic: {PERSON: እገሌ}", "line 2: words.amharic: "),
        ("style: token\nwords:\n  om: {PERSON: x}", "line 3: words.om: the languages are"),
        ("hide: []\nstyle: token\nhide: [URL]", "line 3: hide: this key stands twice"),
        ("style: token\nhide: [PERSON\n", "line 3: "),
        ("format: 2", "line 1: format: this release reads format 1"),
        ("extends: ../secret", "line 1: extends: choose one of"),
        ("", "line 1: expected"),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_key(tmp_path, yaml, message):
    file = tmp_path / "policy.yaml"
    file.write_text(yaml, encoding="utf-8")
    with pytest.raises(ConfigurationError) as error:
        Anonymizer(file)
    assert str(error.value).startswith(f"{file}, {message}")


def test_a_runaway_pattern_fails_closed(hidden):
    with pytest.raises(DetectionError, match=r"patterns\.0"):
        hidden("a" * 60 + "!", {"patterns": [{"type": "CODE", "regex": "(a|aa)+$"}]})


def test_a_policy_shows_none_of_its_values():
    assert "Almaz" not in repr(Policy(known=["Almaz"], keep=["Almaz"], lists={"PERSON": ["Almaz"]}))


def test_the_schema_is_current(root):
    assert json.loads((root / "rules/policy.schema.json").read_text("utf-8")) == Policy.model_json_schema()


@pytest.mark.parametrize("code", ["ለ-12", "ሐ-12"])
def test_a_range_of_letters_survives_folding(hidden, code):
    assert hidden(f"ምልክቱ {code} እና መ-13 ነው።", {"patterns": [{"type": "CODE", "regex": "[ለ-ሐ]-[0-9]+"}]}) == [code]
