import asyncio
import threading

import httpx
import pytest

from sewir.api.app import create_app
from sewir.api.settings import ServiceSettings
from sewir.pipeline import Pipeline

FOREIGN = "Le témoin a signé la déclaration devant le juge, puis il est rentré chez lui avec sa famille."
BADGES = {"patterns": [{"type": "BADGE", "regex": r"B-\d{4}"}]}


class Server:
    """An app with one thread, which a test keeps busy until its requests are queued."""

    def __init__(self, monkeypatch, **settings):
        monkeypatch.setenv("SEWIR_KEY", "the test's key")
        app = create_app(None, {}, [], settings=ServiceSettings.from_environment(**{"threads": 1} | settings))
        self.service, self.batches = app.state.service, []
        self.client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1:8000")
        run_each, run_texts = Pipeline.run_each, self.service._workload.run_texts

        def record(pipeline, layouts, given):
            self.batches.append([layout.text for layout in layouts])
            return run_each(pipeline, layouts, given)

        def announce(*arguments):
            self._arrived.set()
            return run_texts(*arguments)

        monkeypatch.setattr(Pipeline, "run_each", record)
        monkeypatch.setattr(self.service._workload, "run_texts", announce)

    def queued(self, requests, cancel=()):
        """Send (route, body) pairs so that all wait at once, and return the replies of those not cancelled."""
        self.batches.clear()
        return asyncio.run(asyncio.wait_for(self._queued(requests, cancel), 120))

    def alone(self, requests):
        return [reply for request in requests for reply in self.queued([request])]

    async def _queued(self, requests, cancel):
        may_start, sent = threading.Event(), []
        busy = [asyncio.create_task(self.service.work(may_start.wait)) for _ in range(self.service.settings.threads)]
        try:
            for route, body in requests:
                self._arrived = asyncio.Event()
                sent.append(asyncio.create_task(self.client.post(route, json=body)))
                await self._arrived.wait()
            for number in sorted(cancel, reverse=True):
                (task := sent.pop(number)).cancel()
                await asyncio.wait([task])
        finally:
            may_start.set()
        await asyncio.gather(*busy)
        return [(reply.status_code, reply.json()) for reply in await asyncio.gather(*sent)]


@pytest.fixture
def server(monkeypatch):
    return Server(monkeypatch)


def anonymize(text, **options):
    return "/v1/anonymize", {"text": text, **options}


@pytest.mark.parametrize("threads", [1, 3])
def test_waiting_requests_share_a_batch_and_get_the_replies_that_they_get_alone(monkeypatch, threads):
    server, text = (
        Server(monkeypatch, threads=threads),
        "Mrs Almaz Kebede said the safe opens with the word table.",
    )
    requests = [
        anonymize(text),
        anonymize(text, known=["table"]),
        anonymize(text, keep=["Almaz Kebede"]),
        ("/v1/anonymize", {"texts": []}),
        ("/v1/anonymize", {"texts": ["Mr Tom Ashby came.", "Ashby left."]}),
        ("/v1/analyze", {"text": "አቶ ተስፋዬ ገብሬ መጡ።"}),
    ]
    replies = server.queued(requests)
    assert [len(batch) for batch in server.batches] == [5]
    assert len({body["text"] for _, body in replies[:3]}) == 3
    assert replies == server.alone(requests)


def test_each_request_of_a_batch_has_its_own_vault(server):
    texts = ["Mrs Almaz Kebede came.", "Mr Tom Ashby came."]
    replies = server.queued([anonymize(text, style="numbered", vault=True) for text in texts])
    assert server.batches == [texts]
    for text, (_, body) in zip(texts, replies, strict=True):
        restored = asyncio.run(server.client.post("/v1/restore", json={key: body[key] for key in ("text", "vault")}))
        assert (restored.json()["text"], "1]" in body["text"]) == (text, True)


@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize(
    ("wrong", "status"), [(anonymize(FOREIGN), 422), (anonymize("Hi.", vault="x"), 422), (anonymize("Crash."), 500)]
)
def test_an_error_reaches_only_the_request_that_caused_it(server, monkeypatch, wrong, status, position):
    detect = Pipeline.detect

    def crash(pipeline, layouts):
        if any(layout.text == "Crash." for layout in layouts):
            raise KeyError
        return detect(pipeline, layouts)

    monkeypatch.setattr(Pipeline, "detect", crash)
    requests = [anonymize("Mrs Almaz Kebede came."), anonymize("Mr Tom Ashby left.")]
    requests.insert(position, wrong)
    replies = server.queued(requests)
    assert [code for code, _ in replies] == [status if request is wrong else 200 for request in requests]
    assert replies == server.alone(requests)


def test_other_options_policy_objects_and_large_requests_do_not_join_a_batch(server):
    large = ["x" * 100] * 500
    options = [{}, {"policy": "strict"}, {"policy": BADGES}, {"policy": BADGES}, {"keep": large}, {"policy": "default"}]
    server.queued([anonymize(str(number), **option) for number, option in enumerate(options)])
    assert server.batches == [["0", "5"], ["1"], ["2"], ["3"], ["4"]]


def test_a_slow_tier_runs_each_request_alone(server):
    server.service.registry.get()  # built on the fast tier, which needs no download
    server.service.registry.tier = "best"
    server.queued([anonymize("0"), anonymize("1")])
    assert server.batches == [["0"], ["1"]]


def test_a_refused_or_cancelled_request_is_not_run_and_frees_its_place(monkeypatch):
    server = Server(monkeypatch, queue=3)
    for _ in range(2):
        replies = server.queued([anonymize(str(number)) for number in range(4)], cancel=[1])
        assert ([code for code, _ in replies], server.batches) == ([200, 200, 503], [["0", "2"]])


def test_the_texts_of_presidio_requests_share_a_batch(server):
    texts = ["Mrs Almaz Kebede came.", "Write to tom@example.org.", FOREIGN]
    requests = [("/analyze", {"text": text, "language": "en"}) for text in (texts[:2], texts[2])]
    (_, both), (_, foreign) = server.queued(requests)
    assert server.batches[0] == texts
    assert [results[0]["entity_type"] for results in (*both, foreign)] == ["PERSON", "EMAIL_ADDRESS", "UNKNOWN_SCRIPT"]
    alone = server.alone([("/analyze", {"text": text, "language": "en"}) for text in texts])
    assert [*both, foreign] == [results for _, results in alone]
