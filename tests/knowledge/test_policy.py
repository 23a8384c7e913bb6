import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from sewir import Anonymizer, ConfigurationError, InputError, Policy
from sewir.api.app import create_app

TEXT = "Mrs Almaz Kebede lives in Gondar. Her job in Gondar is that of a midwife."


@pytest.fixture(scope="module")
def anonymizer(index):
    return Anonymizer("k-anonymity", "numbered", knowledge=index, k=2)


def test_a_result_says_why_and_what_it_is_worth(anonymizer):
    result = anonymizer.anonymize(TEXT, subject="Almaz Kebede")
    assert result.text == "Mrs [person 1] lives in Gondar. Her job in Gondar is that of a [hidden 1]."
    assert [edit.reason for edit in result.edits] == ["subject", "with the birthplace, fits 1 person"]
    assert (result.anonymity.k, result.anonymity.index, result.anonymity.persons) == (4, "knowledge-1", 8)
    assert anonymizer.anonymize(TEXT).edits[0].reason == "direct identifier"
    assert anonymizer.anonymize(result.text).text == result.text
    assert Anonymizer().anonymize(TEXT).anonymity is None


def test_the_direct_identifiers_are_those_of_default():
    ours, default = Policy.load("k-anonymity"), Policy.load("default")
    assert (ours.hide, ours.thresholds) == (default.hide, default.thresholds)


@pytest.mark.parametrize(
    ("subject", "k"),
    [
        ("Mrs Almaz Kebede Tola", 4),
        ("Tarrant, Owen", 4),
        ("ጸሀይ ገ/ስላሴ", 4),
        ("Almaz", None),
        ("Kebede Tola", None),
        ("Almaz Kebede Wako", None),
        ("Neil Ormerod", None),
    ],
)
def test_no_k_is_claimed_for_a_stranger(anonymizer, subject, k):
    result = anonymizer.anonymize(TEXT, subject=subject)
    assert result.anonymity.k == k
    assert "midwife" not in result.text


def test_what_must_be_kept_lowers_the_k_reached(anonymizer):
    assert "[place 1]" in anonymizer.anonymize(TEXT, keep=["midwife"]).text
    result = anonymizer.anonymize(TEXT, keep=["midwife", "Gondar"])
    assert (result.anonymity.k, result.anonymity.wanted) == (1, 2)
    assert anonymizer.anonymize("We met Mrs Lydia Garroway.", keep=["Lydia Garroway"]).anonymity.k == 1


def test_any_policy_takes_a_k(index):
    assert Anonymizer("sensitive", knowledge=index, k=2).anonymize("A pilot came.").text == "A [hidden] came."


def test_a_new_index_reads_as_one_of_format_1(build, root, anonymizer):
    index = build({"register.csv": (root / "tests/fixtures/register-1.csv").read_bytes()})
    text = f"{TEXT} A German pilot came on 19 March 1961. መምህሩ ከደብረ ማርቆስ መጡ።"
    new = Anonymizer("k-anonymity", "numbered", knowledge=index, k=2)
    assert new.anonymize(text).edits == anonymizer.anonymize(text).edits


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 1}, "at least 2"),
        ({"k": 0}, "at least 2"),
        ({"k": 9}, "more than the 8 persons"),
        ({"knowledge": None}, "needs `knowledge`"),
        ({"knowledge": "absent.index"}, "can't be read"),
        ({"knowledge": "."}, "folder"),
        ({"knowledge": __file__}, "is no index"),
        ({"policy": "default"}, "no use for an index"),
    ],
)
def test_a_wrong_option(index, options, cause):
    with pytest.raises(ConfigurationError, match=cause):
        Anonymizer(**{"policy": "k-anonymity", "knowledge": index} | options)


def test_a_newer_index(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.index", "w") as archive:
        archive.writestr("about.json", json.dumps({"format": 2}))
    with pytest.raises(ConfigurationError, match=r"format 2.*upgrade"):
        Anonymizer("k-anonymity", knowledge=tmp_path / "new.index")


def test_a_damaged_index_is_refused_or_gives_the_same(index, anonymizer, tmp_path):
    whole, draw, copy = index.read_bytes(), random.Random(0), tmp_path / index.name
    for number in range(150):
        at = draw.randrange(len(whole))
        copy.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << number % 8]) + whole[at + 1 :] * (number % 10 > 0))
        try:
            damaged = Anonymizer("k-anonymity", "numbered", knowledge=copy, k=2)
        except ConfigurationError as error:
            assert "damaged" in str(error)
        else:
            assert damaged.anonymize(TEXT) == anonymizer.anonymize(TEXT)


@pytest.mark.parametrize(
    ("options", "claim"),
    [
        ([], "k = 4 against the index knowledge-1 (8 persons"),
        (["--subject", "Neil Ormerod", "-o", "out.txt"], "no k is claimed"),
        (["--keep", "keep.txt"], "k = 1 only, not 2"),
    ],
)
def test_the_command_says_what_was_reached(command, index, tmp_path, options, claim):
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "keep.txt").write_text("midwife\nGondar", encoding="utf-8")
    status, said = command("anonymize", "in.txt", "--policy", "k-anonymity", "--knowledge", index, "--k", 2, *options)
    assert status == 0
    assert claim in said


def test_over_http_an_index_goes_by_name(index):
    client = TestClient(create_app(None, {}, [], index_files=[index]))
    body = {"text": TEXT, "policy": "k-anonymity", "knowledge": "knowledge-1", "k": 2}
    assert client.post("/v1/anonymize", json=body).json()["anonymity"]["k"] == 4
    assert client.post("/v1/anonymize", json=body | {"subject": "Neil Ormerod"}).json()["anonymity"]["k"] is None
    for wrong, cause in (
        ({"knowledge": str(index)}, "the server has knowledge-1"),
        ({"knowledge": None}, "needs `knowledge`"),
        ({"k": 1}, "at least 2"),
        ({"policy": {"k": 1}}, "policy.k"),
        ({"policy": {"knowledge": str(index)}}, "unknown key"),
    ):
        reply = client.post("/v1/anonymize", json=body | wrong)
        assert reply.status_code == 422
        assert cause in reply.json()["detail"]
        assert "fixtures" not in reply.text


def test_analysis_takes_the_same_options(command, index, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    assert command("analyze", "in.txt", "--policy", "k-anonymity", "--knowledge", index, "--k", 2) == (0, "")
    client = TestClient(create_app(None, {}, [], index_files=[index]))
    for policy in ("k-anonymity", "default"):
        body = {"text": TEXT, "policy": policy, "knowledge": "knowledge-1", "k": 2}
        assert client.post("/v1/analyze", json=body).json()["findings"]


def test_the_index_is_never_overwritten(command, index, tmp_path):
    (copy := tmp_path / "staff.index").write_bytes(index.read_bytes())
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    assert command("anonymize", "in.txt", "--knowledge", copy, "--k", 2, "-o", "staff.index")[0] == 1
    with pytest.raises(InputError, match="never overwritten"):
        Anonymizer("k-anonymity", knowledge=copy).anonymize_file("in.txt", "staff.index")
    assert copy.read_bytes() == index.read_bytes()


def test_threads_may_share_an_anonymizer(anonymizer):
    texts = [TEXT, "A German pilot came on 19 March 1961.", "መምህሩ ከደብረ ማርቆስ መጡ።"] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(anonymizer.anonymize, texts)) == list(anonymizer.anonymize_many(texts))
