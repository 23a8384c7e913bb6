import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient

from sewir.api.app import create_app
from sewir.api.settings import ServiceSettings


@pytest.fixture
def app_client():
    """A client of an app in this process, with the given settings."""

    def start(key=None, **settings):
        app = create_app(key, {}, [], settings=ServiceSettings.from_environment(**settings))
        client = stack.enter_context(TestClient(app, base_url="http://127.0.0.1:8000"))
        client.service = app.state.service
        return client

    with ExitStack() as stack:
        yield start


@pytest.fixture
def served():
    """`sewir serve` on a free port of loopback. Once it has stopped, `.log` is all that it printed."""

    @contextmanager
    def start(*arguments, **variables):
        command = [sys.executable, "-m", "sewir", "serve", "--port", "0", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "bufsize": 0}
        with subprocess.Popen(command, env=os.environ | variables, **pipes) as process:
            server = SimpleNamespace(process=process, log=b"")
            try:
                while not (line := process.stdout.readline()).startswith(b"Serving"):
                    server.log += line
                    assert line, server.log.decode()
                fresh = httpx.Limits(max_keepalive_connections=0)  # so that any worker may answer
                address = line.decode().split()[2]
                with httpx.Client(base_url=address, trust_env=False, timeout=120, limits=fresh) as server.client:
                    yield server
            finally:
                process.terminate()
                server.log += process.communicate(timeout=120)[0]

    return start
