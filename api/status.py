"""The routes about the server itself: health checks, metrics and the caller's identity."""

from fastapi import APIRouter, Response
from prometheus_client.exposition import CONTENT_TYPE_LATEST
from starlette.responses import PlainTextResponse

from sewir.api.authentication import CallerDep
from sewir.api.errors import DATABASE_UNAVAILABLE, PROBLEMS, try_later
from sewir.api.schemas import Health, Identity
from sewir.api.service import ServiceDep

router = APIRouter(responses=PROBLEMS)
probes = APIRouter(responses={status: PROBLEMS[status] for status in (403, 503)})


@probes.get("/health")
async def health() -> Health:
    """Tell that the process answers."""
    return Health(status="ok")


@probes.get("/ready")
def ready(service: ServiceDep) -> Health:
    """Tell whether the models are loaded and the database, if there is one, answers."""
    if service.has_database and not service.database.is_reachable():
        raise try_later(503, DATABASE_UNAVAILABLE, 10)
    return Health(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: ServiceDep) -> Response:
    """Return the sums of all workers' metrics, for Prometheus."""
    return Response(service.metrics.text(), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/whoami")
async def whoami(caller: CallerDep) -> Identity:
    """Return the name of the request's key."""
    return Identity(name=caller.name)
