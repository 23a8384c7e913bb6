"""Requests made up from the OpenAPI description, sound and unsound. SEWIR_FUZZ_EXAMPLES=500 makes a longer run."""

import os
import socket
import threading

import pytest

pytest.importorskip("schemathesis")

import httpx
import schemathesis
import uvicorn
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from sewir import Policy
from sewir.api.app import create_app
from sewir.api.settings import ServiceSettings

pytestmark = pytest.mark.heavy

EXAMPLES = int(os.environ.get("SEWIR_FUZZ_EXAMPLES", 8))
LETTER = b"Mrs Rosalind Ashby wrote to Mr Tom Garroway."


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setenv("SEWIR_KEY", "for vaults")
    app = create_app(None, {}, [], settings=ServiceSettings.from_environment(job_queue=100_000, job_processes=1))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def stored(client, collection):
    """The id of a finished job or review, so that made-up requests get further than a 404."""
    made = client.post(collection, files={"file": ("letter.txt", LETTER)}).json()
    while made["state"] in ("queued", "running"):
        made = client.get(f"{collection}/{made['id']}", params={"wait": 20}).json()
    return made["id"]


def made_sound(body, client, ids):
    """Gives sound values to the keys that a made-up request never gets right."""
    sound = {"language": "en", "style": None, "knowledge": None, "k": None, "vault": None, "texts": None}
    if "revision" in body:
        shown = client.get(f"/v1/reviews/{ids['review_id']}/preview").json()
        sound |= {"revision": shown["revision"], "digest": shown["preview"]["digest"]}
    if isinstance(correction := body.get("correction"), dict):
        small = {key: value % 3 for key, value in correction.items() if type(value) is int}
        sound["correction"] = {"action": "accept"} | correction | small
    return {key: sound.get(key, value) for key, value in body.items()}


def fuzz(operation, client, ids):
    statuses = set()

    @seed(7)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(*map(operation.as_strategy, schemathesis.GenerationMode)), st.integers(0, 3))
    def ask(case, turn):
        if turn < 3:
            case.path_parameters |= {name: ids[name] for name in case.path_parameters if name in ids}
        if turn < 2 and isinstance(case.body, dict):
            case.body = made_sound(case.body, client, ids)
            case.body |= {"text": LETTER.decode()} if case.path == "/v1/anonymize" else {}
        response = case.call(str(client.base_url), timeout=120, proxies={"http": ""})
        statuses.add(response.status_code)
        case.validate_response(response, checks=[not_a_server_error])

    ask()
    return statuses


def with_policies(description):
    """The description calls an inline policy just an object, and a made-up one would never be valid."""
    policy = Policy.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas = description["components"]["schemas"]
    schemas |= policy.pop("$defs")
    schemas["AnonymizeRequest"]["properties"]["policy"] = policy
    return description


def test_no_request_gets_a_server_error(client):
    schema = schemathesis.openapi.from_dict(with_policies(client.get("/openapi.json").json()))
    ids = {"job_id": stored(client, "/v1/jobs"), "review_id": stored(client, "/v1/reviews")}
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda one: one.method == "delete")
    statuses = {operation.label: fuzz(operation, client, ids) for operation in operations}
    assert {200, 422} <= statuses["POST /v1/anonymize"]
    assert 200 in statuses["GET /v1/jobs/{job_id}/result"] & statuses["GET /v1/reviews/{review_id}/preview"]
