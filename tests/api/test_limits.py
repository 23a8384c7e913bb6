import asyncio
import os
import threading
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from fastapi import Request
from starlette.exceptions import HTTPException

from sewir import ConfigurationError
from sewir.api.limits import UPLOAD, RateLimiter
from sewir.api.settings import ServiceSettings
from sewir.pipeline import Pipeline

BODY = {"text": "Mrs Almaz Kebede"}


def test_an_upload_has_a_limit_of_its_own(app_client):
    client = app_client(body_bytes=50, upload_bytes=100)

    @client.app.post("/upload", dependencies=[UPLOAD])
    async def upload(request: Request) -> int:
        return len(await request.body())

    assert client.post("/upload", content=b"x" * 100).json() == 100
    for content in (b"x" * 101, iter([b"x" * 60, b"x" * 60])):
        assert client.post("/upload", content=content).status_code == 413
    assert "50 bytes" in client.post("/v1/anonymize", json={"text": "x" * 50}).json()["detail"]


def test_uploads_share_their_room_and_give_it_back(app_client):
    client, has_arrived, may_finish = app_client(upload_bytes=100, uploads=1), threading.Event(), threading.Event()

    @client.app.post("/upload", dependencies=[UPLOAD])
    async def upload(request: Request, slow: bool = False) -> None:
        await request.body()
        if slow:
            has_arrived.set()
            await asyncio.to_thread(may_finish.wait, 120)

    with ThreadPoolExecutor(1) as clients:
        try:
            first = clients.submit(client.post, "/upload?slow=1", content=b"x" * 60)
            assert has_arrived.wait(120)
            refused = client.post("/upload", content=b"x" * 41)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
            assert client.post("/upload", content=b"x" * 40).status_code == 200
            assert client.post("/v1/analyze", json={"text": "It rains. " * 20}).status_code == 200
        finally:
            may_finish.set()
    assert [first.result().status_code, client.post("/upload", content=b"x" * 100).status_code] == [200, 200]


def test_a_full_queue_refuses_and_the_probes_still_answer(app_client, monkeypatch):
    client, may_finish = app_client(threads=1, queue=1), threading.Event()
    run = Pipeline.run
    monkeypatch.setattr(Pipeline, "run", lambda *given: may_finish.wait(120) and run(*given))
    with ThreadPoolExecutor(3) as clients:
        try:
            sent = [clients.submit(client.post, "/v1/analyze", json=BODY) for _ in range(3)]
            (refused,), waiting = wait(sent, 120, FIRST_COMPLETED)
            assert (refused.result().status_code, refused.result().headers["retry-after"]) == (503, "1")
            assert [client.get(path).status_code for path in ("/health", "/ready", "/metrics")] == [200] * 3
            assert not any(one.done() for one in waiting)
        finally:
            may_finish.set()
    assert [one.result().status_code for one in waiting] == [200, 200]
    for _ in range(3):  # failures give their places back too
        assert client.post("/v1/analyze", json=BODY | {"policy": "none"}).status_code == 422


def test_each_key_has_its_rate(app_client):
    client = app_client(rate=1)
    clerk, judge = ({"Authorization": f"Bearer {client.service.keys.create(name)}"} for name in ("clerk", "judge"))
    replies = [client.get("/v1/whoami", headers=headers) for headers in (clerk, clerk, judge)]
    assert [reply.status_code for reply in replies] == [200, 429, 200]
    assert 0 < int(replies[1].headers["retry-after"]) <= 60
    assert client.get("/health", headers=clerk).status_code == 200


def test_workers_share_a_rate_and_retry_after_is_exact(tmp_path):
    now = 1000.0
    workers = [RateLimiter(7, tmp_path, lambda: now) for _ in range(2)]
    for turn in range(7):
        workers[turn % 2].spend("clerk")
    for wait_for in ("9", "1"):
        with pytest.raises(HTTPException) as refusal:
            workers[1].spend("clerk")
        assert refusal.value.headers == {"Retry-After": wait_for}
        now += 8 if wait_for == "9" else 1
    workers[0].spend("clerk")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ({"regex": "(?:a{9999}){9999}"}, "too costly"),
        ({"regex": "a", "around": "(" * 30 + "a" + ")+" * 30}, "too costly"),
        ({"regex": "(a|aa)+$"}, "ran too long"),
        ({"regex": "(?V0)(?V1)a"}, "can't be compiled"),
        ({"regex": "(?P<Almaz-Kebede>a)"}, "patterns.0.regex: not a regular expression"),
        ({"regex": "(?x)a #", "after": "code"}, "joined to its labels"),
        ({"regex": "<<Almaz>>"}, "pattern files only"),
        ({"regex": "a" * 50_001}, "50,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_costly_or_wrong_pattern_is_the_clients_fault(app_client, monkeypatch, pattern, cause):
    monkeypatch.setattr("sewir.detect.patterns.detector._SECONDS", 0.1)
    body = {"text": f"The code is {'a' * 80}b.", "language": "en", "policy": {"patterns": [pattern | {"type": "X"}]}}
    reply = app_client().post("/v1/anonymize", json=body)
    assert (reply.status_code, cause in reply.json()["detail"], "Almaz" in reply.text) == (422, True, False)


def test_the_time_limit_is_for_all_matches_together(app_client, monkeypatch):
    monkeypatch.setattr("sewir.detect.patterns.detector._SECONDS", 0.1)
    policy = {"patterns": [{"type": "X", "regex": "(a|aa)+$|b"}]}
    body = {"text": f"{'a' * 19}b " * 500, "language": "en", "policy": policy}
    assert "ran too long" in app_client().post("/v1/analyze", json=body).json()["detail"]


def test_a_sound_pattern_runs_and_its_policy_is_made_once(app_client):
    client, policy = app_client(), {"patterns": [{"type": "BADGE", "regex": r"(?:[A-Z]{2}-){2}\d{4}"}]}
    reply = client.post("/v1/analyze", json={"text": "My badge is AB-CD-1234.", "policy": policy})
    assert [finding["type"] for finding in reply.json()["findings"]] == ["BADGE"]
    assert client.service.registry.get(policy) is client.service.registry.get(dict(policy))


def test_settings_come_from_the_environment_unless_overridden(monkeypatch):
    for name, value in {"PORT": "tcp://10.0.0.1:80", "RATE": " ", "QUEUE": "3", "WORKERS": "2"}.items():
        monkeypatch.setenv(f"SEWIR_{name}", value)
    settings = ServiceSettings.from_environment(workers=4, queue=None)
    assert (settings.port, settings.rate, settings.queue, settings.workers) == (8000, None, 3, 4)
    monkeypatch.setenv("SEWIR_ALLOWED_HOSTS", " a.example, b.example\n")
    monkeypatch.setenv("SEWIR_POLICIES", os.pathsep.join(["a.yaml", "b.yaml"]))
    settings = ServiceSettings.from_environment()
    assert (settings.allowed_hosts, settings.policies) == (("a.example", "b.example"), (Path("a.yaml"), Path("b.yaml")))
    monkeypatch.setenv("SEWIR_RATE", "often")
    with pytest.raises(ConfigurationError, match=r"^SEWIR_RATE: .*integer"):
        ServiceSettings.from_environment()


def test_a_form_has_a_limited_number_of_fields(app_client):
    reply = app_client().post("/v1/jobs", files={"file": ("a.txt", b"text")}, data={"known": ["x"] * 10_000})
    assert (reply.status_code, "more than 10,000 fields" in reply.json()["detail"]) == (422, True)
