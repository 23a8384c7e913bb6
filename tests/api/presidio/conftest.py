import json

import pytest
from fastapi.testclient import TestClient

from sewir.api.app import create_app


@pytest.fixture(scope="session")
def gateway():
    return TestClient(create_app(None, {}, []))


@pytest.fixture
def post(gateway):
    """Escapes all but ASCII, as gateways in Python do, so that half a surrogate pair can be sent."""
    headers = {"Content-Type": "application/json"}
    return lambda route, body: gateway.post(route, content=json.dumps(body), headers=headers)


@pytest.fixture
def analyze(post):
    """Each result's text and type, in the text's order."""

    def run(text, **options):
        reply = post("/analyze", {"text": text, "language": "en", **options})
        assert reply.status_code == 200, reply.text
        results = sorted(reply.json(), key=lambda one: one["start"])
        return [(text[one["start"] : one["end"]], one["entity_type"]) for one in results]

    return run
