import pytest
from fastapi.testclient import TestClient

from sewir.api.app import create_app

TEXT = "Mrs Rosalind Ashby wrote to Mr Tom Garroway."


@pytest.fixture
def serve(monkeypatch):
    def start(key):
        monkeypatch.setenv("SEWIR_KEY", key)
        return TestClient(create_app(None, {}, []), base_url="http://127.0.0.1")

    return start


def test_the_vault_travels_and_any_server_with_the_key_opens_it(serve):
    first = serve("key").post("/v1/anonymize", json={"text": TEXT, "style": "token", "vault": True}).json()
    body = {"texts": ["Mrs Chaltu Wakjira met Mr Tom Garroway.", "Chaltu"], "style": "token", "vault": first["vault"]}
    second = serve("key").post("/v1/anonymize", json=body).json()
    assert (
        second["texts"]
        == [one["text"] for one in second["results"]]
        == ["Mrs [PERSON_3] met Mr [PERSON_2].", "[PERSON_3]"]
    )
    answer = {"text": "[PERSON_1], [PERSON_3], [PERSON_4]", "vault": second["vault"]}
    restored = serve("key").post("/v1/restore", json=answer).json()
    assert restored["text"] == "Rosalind Ashby, Chaltu Wakjira, [PERSON_4]"
    assert restored["unmatched"] == [{"start": 24, "end": 34, "text": "[PERSON_4]", "reason": "not in the vault"}]
    refused = serve("another").post("/v1/restore", json=answer)
    assert (refused.status_code, "another key" in refused.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("anonymize", {"text": TEXT, "vault": True}, "SEWIR_KEY"),
        ("anonymize", {"text": TEXT, "style": "hash"}, "SEWIR_KEY"),
        ("anonymize", {"text": TEXT, "texts": [TEXT]}, "either text or texts"),
        ("restore", {"text": TEXT}, "name the vault"),
    ],
)
def test_what_cannot_be_done_is_refused(serve, route, body, cause):
    reply = serve("").post(f"/v1/{route}", json=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_a_vault_is_never_a_path(serve, tmp_path):
    reply = serve("key").post("/v1/anonymize", json={"text": TEXT, "vault": str(tmp_path / "vault")})
    assert (reply.status_code, list(tmp_path.iterdir())) == (422, [])
