"""Builds the FastAPI application from its routers and middleware."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import metadata, version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer

from sewir import Policy
from sewir.api import status, texts
from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.errors import add_error_handlers
from sewir.api.jobs import routes as jobs
from sewir.api.middleware import RequestMiddleware
from sewir.api.presidio import routes as presidio
from sewir.api.review import routes as reviews
from sewir.api.service import Service
from sewir.api.settings import ServiceSettings

_ROUTERS = [
    status.router,
    texts.router,
    jobs.router,
    reviews.router,
    reviews.page_router,
    presidio.router,
]
_PUBLIC_PATHS = [
    "/",
    "/review/*",
    "/health",
    "/ready",
    "/openapi.json",
]
"""The paths that can be fetched without a key."""


def create_app(
    key: str | None,
    own_policies: Mapping[str, Policy],
    pack_folders: Sequence[Path],
    tier: str = "fast",
    index_files: Sequence[Path] = (),
    *,
    settings: ServiceSettings | None = None,
) -> FastAPI:
    """Return the application, with its models loaded.

    `key` is the shared API key, if there is one. Without `settings`, they are read from the environment.
    """
    registry = AnonymizerRegistry(own_policies, pack_folders, tier, index_files)
    registry.check()
    service = Service(settings or ServiceSettings.from_environment(), key, registry)
    # The interactive pages are off because they load their scripts from the internet.
    app = FastAPI(
        title="Sewir",
        summary=metadata("sewir")["Summary"],
        version=version("sewir"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        # FastAPI would hand OpenTelemetry each request's address, and errors' messages, which may quote a text.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = service
    app.add_middleware(RequestMiddleware, service=service, public_paths=_PUBLIC_PATHS)
    add_error_handlers(app)
    describe_key = [Depends(HTTPBearer(auto_error=False))]  # for the OpenAPI description; the middleware checks it
    for router in _ROUTERS:
        app.include_router(router, dependencies=describe_key)
    app.include_router(status.probes)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.service.storage.close()
