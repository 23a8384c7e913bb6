"""The routes of Presidio's two services, on one port."""

from fastapi import APIRouter, HTTPException, Response

from ..access.audit import counts_of
from ..access.caller import CallerDep
from ..errors.problems import PROBLEMS
from ..replies import json_reply
from ..service import ServiceDep
from . import analysis, rewriting
from .bodies import AnalyzerRequest, AnonymizerRequest, DeanonymizerRequest, Operated, PresidioError, Recognized
from .entities import ENTITIES, RECOGNIZERS
from .errors import AnalyzerRoute, PresidioRoute
from .operators import ANONYMIZERS, DEANONYMIZERS

_REFUSED = {"model": PresidioError, "description": "The request can't be served; `error` names the cause."}
_ERRORS = PROBLEMS | {status: PROBLEMS[status] | {"model": PresidioError} for status in (413, 503)}
_ERRORS |= {400: _REFUSED, 422: _REFUSED}

_analyzer, _anonymizer = APIRouter(route_class=AnalyzerRoute), APIRouter(route_class=PresidioRoute)


@_analyzer.post("/analyze", response_model=list[Recognized] | list[list[Recognized]])
async def analyze(request: AnalyzerRequest, service: ServiceDep) -> Response:
    """Finds the entities in a text, or in each of a list."""
    return await service.work(lambda: json_reply(analysis.analyze(request, service.engines)))


@_analyzer.get("/supportedentities")
async def supported_entities(service: ServiceDep, language: str = "") -> list[str]:
    analysis.check_language(language or "auto", service.engines)
    return ENTITIES


@_analyzer.get("/recognizers")
async def recognizers(service: ServiceDep, language: str = "") -> list[str]:
    analysis.check_language(language or "auto", service.engines)
    return RECOGNIZERS


@_anonymizer.post("/anonymize", response_model=Operated)
async def anonymize(request: AnonymizerRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Rewrites the places that `analyzer_results` name, and no others."""
    if any(operator.get("type") == "custom" for operator in (request.anonymizers or {}).values()):
        raise HTTPException(400, "anonymizers: custom takes a Python function, which a request can't bring")

    def release() -> Response:
        reply = rewriting.anonymize(request)
        counts = counts_of(item["entity_type"] for item in reply["items"] if item["operator"] != "keep")
        service.audit_text(caller, "presidio.anonymize", reply["text"], counts=counts)
        return json_reply(reply)

    return await service.work(release)


@_anonymizer.post("/deanonymize", response_model=Operated)
async def deanonymize(request: DeanonymizerRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Decrypts the places that `anonymizer_results` name."""

    def restore() -> Response:
        reply = rewriting.deanonymize(request)
        service.audit_text(caller, "presidio.deanonymize", request.text, is_input=True)
        return json_reply(reply)

    return await service.work(restore)


@_anonymizer.get("/anonymizers")
async def anonymizers() -> list[str]:
    return list(ANONYMIZERS)


@_anonymizer.get("/deanonymizers")
async def deanonymizers() -> list[str]:
    return list(DEANONYMIZERS)


router = APIRouter(tags=["Presidio"], responses=_ERRORS)
router.include_router(_analyzer)
router.include_router(_anonymizer)
