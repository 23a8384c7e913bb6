"""Opens the port and runs the service on it."""

import ipaddress
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from sewir import ConfigurationError, Policy

from .app import create_app


def run(
    host: str,
    port: int,
    key: str | None,
    policy_files: Sequence[Path],
    packs: Sequence[Path],
    tier: str = "fast",
    index_files: Sequence[Path] = (),
) -> None:
    if key is None and not _is_loopback(host):
        raise ConfigurationError(f"{host} is open to other machines: set SEWIR_API_KEY, or serve on 127.0.0.1")
    policies = {path.stem: Policy.load(path) for path in policy_files}
    if len(policies) < len(policy_files):
        raise ConfigurationError("two policy files have the same name: rename one")
    app = create_app(key, policies, packs, tier, index_files)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ConfigurationError(f"can't listen on {host}, port {port}: {error.strerror}") from None
    with listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"Serving on {address} (described at {address}/openapi.json)", file=sys.stderr, flush=True)
        # An access log would keep whatever a client puts in a URL.
        uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
