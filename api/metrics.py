"""Prometheus metrics. Every label comes from a fixed set, so no request can put text into one."""

import os
from http import HTTPMethod
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import Scope

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that names the folder through which several workers share their counts."""

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


def shared_folder() -> Path | None:
    """Return the folder that a server's workers share, or None if it has only one worker."""
    return Path(folder) if (folder := os.environ.get(SHARED_FOLDER)) else None


class Metrics:
    """The counts and durations of requests."""

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        own = None if shared_folder() else self._registry
        if own is None:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        self._requests = Counter("sewir_requests", "Requests answered.", ("method", "route", "status"), registry=own)
        self._seconds = Histogram(
            "sewir_request_seconds", "Time to answer.", ("route",), registry=own, buckets=_SECONDS
        )
        self.waits = Histogram("sewir_queue_seconds", "Time waited for the engine.", registry=own, buckets=_SECONDS)

    def count(self, scope: Scope, status: int, seconds: float) -> None:
        """Record an answered request."""
        route = getattr(scope.get("route"), "path", "none")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def text(self) -> bytes:
        """Return all workers' metrics in Prometheus's text format."""
        return generate_latest(self._registry)
