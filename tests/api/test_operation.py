import json
import signal
import socket
import sys
import time
from contextlib import ExitStack

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from sewir.api.settings import ServiceSettings, variable_name

pytestmark = pytest.mark.heavy

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def requests_in(metrics):
    samples = (sample for family in text_string_to_metric_families(metrics) for sample in family.samples)
    counts = (sample for sample in samples if sample.name == "sewir_requests_total")
    return {(one.labels["method"], one.labels["route"], one.labels["status"]): one.value for one in counts}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_listening(url):
    try:
        socket.create_connection((url.host, url.port)).close()
    except ConnectionError:
        return False
    return True


def test_metrics_count_routes_and_never_paths(app_client):
    client = app_client()
    for text in ("Almaz", "Kebede", None):
        client.post("/v1/anonymize?Almaz", json={"text": text})
    client.request("ALMAZ", "/Almaz")
    metrics = client.get("/metrics").text
    assert requests_in(metrics) == {
        ("POST", "/v1/anonymize", "200"): 2,
        ("POST", "/v1/anonymize", "422"): 1,
        ("other", "none", "404"): 1,
    }
    assert "sewir_queue_seconds_count 2.0" in metrics


@on_posix
def test_workers_share_metrics_rates_and_keys_and_end_with_their_parent(served, app_client, tmp_path):
    keys = app_client().service.keys
    clerk, judge, monitor = ({"Authorization": f"Bearer {keys.create(name)}"} for name in ("clerk", "judge", "monitor"))
    with served("--workers", 2, SEWIR_RATE="1", TMPDIR=str(tmp_path)) as server, ExitStack() as stack:
        parent, url, clients = psutil.Process(server.process.pid), server.client.base_url, {}

        def connect():
            client = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=120))
            address = client.get("/health").extensions["network_stream"].get_extra_info("client_addr")
            for child in parent.children():
                if any(connection.raddr == address for connection in child.net_connections()):
                    clients[child.pid] = client
            return len(clients) == 2

        wait_until(connect)
        first, second = clients.values()
        assert [first.get("/v1/whoami", headers=key).status_code for key in (clerk, judge)] == [200, 200]
        keys.revoke("judge")
        assert [second.get("/v1/whoami", headers=key).status_code for key in (clerk, judge)] == [429, 401]
        counts = requests_in(second.get("/metrics", headers=monitor).text)
        assert (counts["GET", "/v1/whoami", "200"], counts["GET", "none", "429"]) == (2, 1)
        parent.kill()
        wait_until(lambda: not is_listening(url))


@on_posix
def test_a_stop_lets_a_request_finish(served):
    body = json.dumps({"text": "Mrs Almaz Kebede"}).encode()
    head = f"POST /v1/anonymize HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
    head += "Content-Type: application/json\r\nExpect: 100-continue\r\n\r\n"
    with served(SEWIR_STOP_SECONDS="120") as server:
        url = server.client.base_url
        with socket.create_connection((url.host, url.port), 120) as connection, connection.makefile("rb") as reply:
            connection.sendall(head.encode())
            assert b"100 Continue" in reply.readline()
            server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: not is_listening(url))
            connection.sendall(body)
            assert b'"text": "Mrs [person]"' in reply.read()
        server.process.wait(120)
    assert not server.log


def test_the_manual_has_every_setting(root):
    manual = (root / "docs/operation.md").read_text("utf-8")
    manual += (root / "docs/jobs.md").read_text("utf-8")
    assert [name for name in map(variable_name, ServiceSettings.model_fields) if f"`{name}`" not in manual] == []
