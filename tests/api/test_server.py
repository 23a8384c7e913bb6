import os
import socket
import subprocess
import sys

import httpx
import pytest

from sewir import ConfigurationError
from sewir.api.server import serve
from sewir.api.settings import ServiceSettings


def test_serve_on_loopback(root):
    command = [sys.executable, "-m", "sewir", "serve", "--port", "0", "--policy", root / "tests/fixtures/policy-1.yaml"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"SEWIR_API_KEY": "sesame"}) as server:
        try:
            address = next(line for line in server.stderr if line.startswith(b"Serving")).decode().split()[2]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                body = {"text": "Mrs Almaz Kebede", "policy": "policy-1"}
                assert client.post("/v1/anonymize", json=body).status_code == 401
                reply = client.post("/v1/anonymize", json=body, headers={"authorization": "Bearer sesame"})
        finally:
            server.terminate()
    assert address.startswith("http://127.0.0.1:")
    assert reply.json()["text"] == "Mrs [name 1]"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_no_other_address_without_a_key(monkeypatch, host):
    monkeypatch.delattr(socket, "create_server")
    with pytest.raises(ConfigurationError, match="SEWIR_API_KEY"):
        serve(ServiceSettings(host=host, port=0), None)


def test_a_port_in_use_is_a_clear_error(sewir):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = sewir("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 1
    assert done.stderr.startswith(b"sewir: can't listen")


@pytest.mark.parametrize("arguments", [["keys", "create", "clerk"], ["anonymize"]])
def test_other_commands_import_none_of_the_http_libraries(sewir, arguments):
    done = sewir(*arguments, stdin=b"It rains.", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert (done.returncode, "typer" in imported) == (0, True)
    assert not imported & {"fastapi", "starlette", "pydantic_settings", "python_multipart"}
