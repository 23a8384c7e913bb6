"""Opens the port and runs the service on it."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from sewir import ConfigurationError, Policy
from sewir.api.app import create_app
from sewir.api.metrics import SHARED_FOLDER
from sewir.api.settings import ServiceSettings, is_loopback
from sewir.api.store.api_keys import ApiKeys
from sewir.api.store.database import LazyDatabase
from sewir.failures import describe_failure

_WORKER_TIMEOUT = 60  # seconds of silence after which a worker is replaced


def serve(settings: ServiceSettings, key: str | None) -> None:
    """Run the service until it is stopped, in this process or in several workers."""
    _check_access(settings, key)
    policies = {path.stem: Policy.load(path) for path in settings.policies}
    if len(policies) < len(settings.policies):
        raise ConfigurationError("two policy files have the same name: rename one")
    make_app = partial(create_app, key, policies, settings.packs, settings.tier, settings.knowledge, settings=settings)
    if settings.workers == 1:
        serve_app(make_app(), settings)
        return
    with _shared_folder(), _listening(settings) as listener:
        supervisor = _Supervisor(_config(partial(_app_of_worker, make_app), settings), [listener])
        supervisor.run()
    if any((worker.exitcode or 0) > 0 for worker in supervisor.processes):
        raise ConfigurationError("a worker failed; its error stands above")


def serve_app(app: ASGIApp, settings: ServiceSettings) -> None:
    """Run an application in this process."""
    with _listening(settings) as listener:
        uvicorn.Server(_config(lambda: app, settings)).run([listener])


def _check_access(settings: ServiceSettings, key: str | None) -> None:
    """Refuse to serve other machines without a key."""
    with closing(LazyDatabase(settings.database_url, settings.named_data_folder)) as storage:
        has_named_keys = storage.exists() and ApiKeys(storage.open()).any_exist()
    if key is None and not has_named_keys and not is_loopback(settings.host):
        raise ConfigurationError(
            f"{settings.host} is open to other machines: run `sewir keys create NAME` or set SEWIR_API_KEY, "
            "or serve on 127.0.0.1"
        )


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        for listener in self.sockets:
            listener.close()  # or new clients would wait for workers that take no more
        super().terminate_all()


def _app_of_worker(make_app: Callable[[], ASGIApp]) -> ASGIApp:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        return make_app()
    except Exception as error:
        print(f"sewir: {describe_failure(error)}", file=sys.stderr)
        sys.exit(uvicorn.config.STARTUP_FAILURE)  # or it would be started again for ever


def _stop_with_parent() -> None:
    """Stop this worker gracefully when its parent ends, so that a killed server's workers do not keep its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)


def _config(make_app: Callable[[], ASGIApp], settings: ServiceSettings) -> uvicorn.Config:
    return uvicorn.Config(
        make_app,
        factory=True,
        workers=settings.workers,
        ws="none",
        access_log=False,  # it would keep whatever a client puts in a URL
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=settings.stop_seconds,
        timeout_worker_healthcheck=_WORKER_TIMEOUT,
    )


@contextmanager
def _listening(settings: ServiceSettings) -> Iterator[socket.socket]:
    host, port = settings.host, settings.port
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ConfigurationError(f"can't listen on {host}, port {port}: {error.strerror}") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body waits 40 ms
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"Serving on {address} (described at {address}/openapi.json)", file=sys.stderr, flush=True)
        yield listener


@contextmanager
def _shared_folder() -> Iterator[None]:
    """Provide a temporary folder through which the workers share their metrics and rates."""
    try:
        folder = TemporaryDirectory(prefix="sewir-")
    except OSError:
        raise ConfigurationError("several workers need a temporary folder: set TMPDIR") from None
    with folder as path:
        os.environ[SHARED_FOLDER] = path
        try:
            yield
        finally:
            del os.environ[SHARED_FOLDER]
