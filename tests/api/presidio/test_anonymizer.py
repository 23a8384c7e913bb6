import hashlib
import json

import pytest
from fastapi.testclient import TestClient

from sewir.api.app import create_app
from sewir.api.store.audit import entries

MARKER = "Zerihun"
KEY = "sixteen letters!"


def place(start, end, kind="PERSON"):
    return {"start": start, "end": end, "entity_type": kind, "score": 0.5}


def body_with(operator, text=MARKER):
    return {"text": text, "analyzer_results": [place(0, len(text))], "anonymizers": {"PERSON": operator}}


def undoing(reply, key=KEY):
    operators = {"DEFAULT": {"type": "decrypt", "key": key}}
    return {"text": reply["text"], "anonymizer_results": reply["items"], "deanonymizers": operators}


@pytest.mark.parametrize("text", ["ጫልቱ 😀", "x" * 16, "half \ud83d"])
def test_what_is_encrypted_comes_back(post, text):
    first, second = (post("/anonymize", body_with({"type": "encrypt", "key": KEY}, text)).json() for _ in range(2))
    assert first["text"] != second["text"]
    assert post("/deanonymize", undoing(first)).json()["text"] == text


def test_a_hash_without_a_salt_is_never_the_same(post):
    hashes = {post("/anonymize", body_with({"type": "hash"})).json()["text"] for _ in range(2)}
    assert list(map(len, hashes)) == [64, 64]


def test_a_mask_starts_in_front_unless_told(post):
    operator = {"type": "mask", "masking_char": "*", "chars_to_mask": 3}
    assert post("/anonymize", body_with(operator)).json()["text"] == "***ihun"


def test_an_operator_that_is_not_used_is_not_checked(post):
    body = {"text": MARKER, "analyzer_results": [place(0, 7)], "anonymizers": {"URL": {"type": "surrogate_ahds"}}}
    assert post("/anonymize", body).json()["text"] == "<PERSON>"


def test_crossing_results_leave_nothing_between_them(post):
    results = [place(0, 10), place(5, 15, "URL"), place(8, 12), place(13, 25)]
    reply = post("/anonymize", {"text": f"aaaaabbbbbcc ddddd{MARKER}", "analyzer_results": results})
    assert reply.json()["text"] == "<PERSON><URL><PERSON>"


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/anonymize", {}, 400, "text"),
        ("/anonymize", [MARKER], 400, "JSON object"),
        ("/anonymize", {"text": MARKER}, 422, "analyzer_results"),
        ("/anonymize", {"text": MARKER, "analyzer_results": [place(0, 9), place(0, 3)]}, 422, "after the text"),
        ("/anonymize", {"text": MARKER, "analyzer_results": [place(3, 2)]}, 422, "start lies after end"),
        ("/anonymize", {"text": "", "analyzer_results": [], "anonymizers": {MARKER: MARKER}}, 422, "anonymizers"),
        ("/anonymize", body_with({"type": "custom", "lambda": MARKER}), 400, "custom"),
        ("/anonymize", body_with({"type": MARKER}), 422, "one of encrypt"),
        ("/anonymize", body_with({"type": [MARKER]}), 422, "one of encrypt"),
        ("/anonymize", body_with({"type": "encrypt", "key": MARKER}), 422, "key: needs 16"),
        ("/anonymize", body_with({"type": "hash", "salt": MARKER}), 422, "salt: needs 16"),
        ("/anonymize", body_with({"type": "hash", "hash_type": "md5"}), 422, "hash_type"),
        ("/anonymize", body_with({"type": "mask", "masking_char": MARKER, "chars_to_mask": 1}), 422, "masking_char"),
        ("/deanonymize", {"text": MARKER, "anonymizer_results": [place(0, 7)]}, 422, "no operator"),
        ("/deanonymize", undoing({"text": MARKER + "ጫ", "items": [place(0, 8)]}), 422, "can't be decrypted"),
        ("/deanonymize", undoing({"text": "A" * 43 + "=", "items": [place(0, 44)]}), 422, "can't be decrypted"),
    ],
)
def test_errors_name_the_cause_and_quote_nothing(post, route, body, status, cause):
    reply = post(route, body)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])
    assert cause in reply.json()["error"]
    assert MARKER not in reply.text


def test_a_small_request_gets_no_huge_reply(post):
    results = [place(number, number + 1) for number in range(200)]
    operators = {"DEFAULT": {"type": "replace", "new_value": "x" * 100_000}}
    reply = post("/anonymize", {"text": "a" * 200, "analyzer_results": results, "anonymizers": operators})
    assert reply.status_code == 422
    assert "16,000,000" in reply.text


def test_the_lists(gateway):
    assert gateway.get("/anonymizers").json() == ["encrypt", "hash", "keep", "mask", "redact", "replace"]
    assert gateway.get("/deanonymizers").json() == ["decrypt", "deanonymize_keep"]


def test_a_release_needs_the_key_and_is_logged_without_its_text():
    app = create_app(None, {}, [])
    client, service = TestClient(app), app.state.service
    headers = {"Authorization": f"Bearer {service.keys.create('gateway')}"}
    body = {
        "text": f"{MARKER}, {MARKER}",
        "analyzer_results": [place(0, 7), place(9, 16, MARKER)],
        "anonymizers": {"DEFAULT": {"type": "encrypt", "key": KEY}},
    }
    assert client.post("/anonymize", json=body).status_code == 401
    reply = client.post("/anonymize", json=body, headers=headers).json()
    assert client.post("/deanonymize", json=undoing(reply), headers=headers).json()["text"] == body["text"]
    with service.database.writing() as connection:
        released, restored = list(entries(connection, key_name="gateway"))[-2:]
    service.storage.close()
    assert (released["action"], restored["action"]) == ("presidio.anonymize", "presidio.deanonymize")
    assert released["counts"] == {"PERSON": 1, "OTHER": 1}
    assert released["output_sha256"] == restored["input_sha256"] == hashlib.sha256(reply["text"].encode()).hexdigest()
    assert MARKER not in json.dumps([released, restored])
