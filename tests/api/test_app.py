import errno
import json
from unittest.mock import MagicMock, Mock

import pytest
from fastapi.testclient import TestClient

from sewir import Policy
from sewir.api.app import create_app

SECRET = "Mrs Almaz Kebede"


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(None, {"ours": Policy(style="token")}, []))


def test_anonymize(client):
    edit = {"start": 5, "end": 13, "replacement": "ግለሰብ/ቧ", "type": "PERSON", "entity": 1, "reason": "type"}
    assert client.post("/v1/anonymize", json={"text": "ለወ/ሮ አልማዝ ከበደ"}).json() == {
        "text": "ለወ/ሮ ግለሰብ/ቧ",
        "language": "am",
        "edits": [edit | {"output_start": 5, "output_end": 11, "detail": ""}],
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"policy": "ours"}, "Mrs [PERSON_1]"),
        ({"policy": {"words": {"en": {"PERSON": "N.N."}}}}, "Mrs N.N."),
        ({"policy": "sensitive", "subject": "Almaz", "style": "placeholder"}, "Mrs XXX"),
        ({"policy": "sensitive", "known": ["Almaz Kebede"], "language": "en"}, "Mrs [person]"),
        ({"keep": ["Almaz Kebede"]}, SECRET),
        (dict.fromkeys(["policy", "style", "language", "known", "keep", "subject"]), "Mrs [person]"),
    ],
)
def test_options(client, options, expected):
    assert client.post("/v1/anonymize", json={"text": SECRET, **options}).json()["text"] == expected


def test_reasons_and_flags(client):
    body = {
        "text": f"Judge Ashby heard that {SECRET} has cancer.",
        "policy": {"keep_judges": True, "confidential": "flag"},
    }
    findings = client.post("/v1/analyze", json=body | {"subject": "Almaz Kebede"}).json()["findings"]
    assert [(one["hidden"], one["reason"]) for one in findings] == [(False, "judge"), (True, "subject")]
    flags = client.post("/v1/anonymize", json=body).json()["flags"]
    assert flags == [{"start": 44, "end": 50, "reason": "confidential: health", "hidden": False}]


def test_half_an_emoji_comes_back(client):
    body = json.dumps({"text": f"{SECRET} \ud83d"})
    reply = client.post("/v1/anonymize", content=body, headers={"content-type": "application/json"})
    assert reply.json()["text"] == "Mrs [person] \ud83d"


def test_the_other_routes(client):
    assert client.post("/v1/analyze", json={"text": SECRET}).json()["findings"][0]["type"] == "PERSON"
    assert [language["code"] for language in client.get("/v1/languages").json()["languages"]] == ["am", "en"]
    assert client.get("/health").json() == {"status": "ok"}
    assert "413" in client.get("/openapi.json").json()["paths"]["/v1/anonymize"]["post"]["responses"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"txt": SECRET}, 422, "unknown key"),
        ({}, 422, "either text or texts"),
        ({"text": [SECRET]}, 422, "text: "),
        ({"text": "", SECRET: 1}, 422, "unknown key"),
        ({"text": SECRET, "style": SECRET}, 422, "unknown style"),
        ({"text": SECRET, "language": SECRET}, 422, "unknown language"),
        ({"text": SECRET, "policy": "rules/policies/strict.yaml"}, 422, "choose one of"),
        ({"text": SECRET, "policy": {"extends": "rules/policies/strict.yaml"}}, 422, "policy.extends"),
        ({"text": SECRET, "policy": {"thresholds": {SECRET: 1}}}, 422, "unknown type"),
        ({"text": SECRET + " сегодня утром" * 20}, 422, "Cyrillic"),
        ({"text": SECRET * 200_000}, 413, "2,097,152 bytes"),
        (b'{"text": "Almaz', 422, "JSON"),
        (b'{"text": "Almaz\xff"}', 400, "body"),
        (iter([b'{"text": "', b"Almaz " * 400_000, b'"}']), 413, "2,097,152 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_a_problem_that_echoes_nothing(client, body, status, cause):
    content = json.dumps(body) if isinstance(body, dict) else body
    reply = client.post("/v1/anonymize", content=content, headers={"content-type": "application/json"})
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert cause in reply.json()["detail"]
    assert "Almaz" not in reply.text


def test_an_unforeseen_error_leaks_into_neither_reply_nor_log(client, monkeypatch, caplog):
    monkeypatch.setattr("sewir.pipeline.Pipeline.rewrite_into", lambda self, vault, doc: {}[doc.text])
    reply = client.post("/v1/anonymize", json={"text": SECRET})
    assert (reply.status_code, reply.headers["content-type"]) == (500, "application/problem+json")
    assert "KeyError" in caplog.text
    assert "Almaz" not in reply.text + caplog.text


def test_a_key_guards_all_but_health():
    client = TestClient(create_app("sesame", {}, []))
    for authorization, status in (("", 401), ("Bearer wrong", 401), ("Basic sesame", 401), ("Bearer sesame", 200)):
        assert (
            client.post("/v1/anonymize", json={"text": ""}, headers={"authorization": authorization}).status_code
            == status
        )
    assert client.get("/v1/languages").status_code == 401
    assert client.get("/health").status_code == 200


@pytest.mark.parametrize(
    ("method", "error", "cause"),
    [
        ("onnxruntime.InferenceSession.run", RuntimeError("Failed to allocate memory for buffer"), "out of memory"),
        ("sewir.pipeline.Pipeline.rewrite_into", RuntimeError("can't start new thread"), "out of memory"),
        ("sewir.pipeline.Pipeline.rewrite_into", OSError(errno.ENOSPC, SECRET), "disk is full"),
    ],
)
def test_a_server_that_lacks_memory_or_disk_asks_to_try_later(client, monkeypatch, caplog, method, error, cause):
    with monkeypatch.context() as patch:
        patch.setattr(method, Mock(side_effect=error))
        reply = client.post("/v1/anonymize", json={"text": SECRET})
    assert (reply.status_code, reply.headers["retry-after"], cause in reply.json()["detail"]) == (503, "10", True)
    assert "Almaz" not in reply.text + caplog.text
    assert client.post("/v1/anonymize", json={"text": SECRET}).status_code == 200


@pytest.mark.heavy
def test_a_programs_opentelemetry_gets_nothing_from_the_service(monkeypatch):
    trace = pytest.importorskip("opentelemetry.trace")
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    provider = MagicMock()
    assert TestClient(create_app(None, {}, [])).get("/health").status_code == 200
    assert not provider.mock_calls
