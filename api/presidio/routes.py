"""The routes of Presidio's analyzer and anonymizer. No error repeats anything from the request."""

from collections.abc import Callable, Coroutine, Mapping
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from sewir import DetectionError, SewirError
from sewir.api.authentication import CallerDep
from sewir.api.errors import PROBLEMS
from sewir.api.presidio import analyzer, anonymizer
from sewir.api.presidio.operators import ANONYMIZERS, DEANONYMIZERS
from sewir.api.presidio.recognizers import ENTITIES, RECOGNIZERS
from sewir.api.presidio.schemas import (
    AnalyzerRequest,
    AnalyzerResult,
    AnonymizerReply,
    AnonymizerRequest,
    DeanonymizerRequest,
    PresidioError,
    describe,
)
from sewir.api.schemas import json_reply
from sewir.api.service import ServiceDep
from sewir.api.store.audit import counts_of

_REFUSED = {"model": PresidioError, "description": "The request can't be served; `error` names the cause."}
_ERRORS = PROBLEMS | {status: PROBLEMS[status] | {"model": PresidioError} for status in (413, 503)}
_ERRORS |= {400: _REFUSED, 422: _REFUSED}
router = APIRouter(tags=["Presidio"], responses=_ERRORS)


class PresidioRoute(APIRoute):
    """A route that reports errors as Presidio's anonymizer does: {"error": cause}, and 422 for a wrong body."""

    refusal_status = 422

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        """Wrap FastAPI's handler so that it answers errors in Presidio's form."""
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                faults = error.errors()
                is_no_object = any(fault["type"] == "json_invalid" or fault["loc"] == ("body",) for fault in faults)
                return _error(400 if is_no_object or not error.body else self.refusal_status, describe(faults))
            except HTTPException as error:
                return _error(error.status_code, error.detail, error.headers)
            except SewirError as error:
                return _error(500 if isinstance(error, DetectionError) else self.refusal_status, str(error))

        return answer


class AnalyzerRoute(PresidioRoute):
    """A route that answers 400 to a wrong body, as Presidio's analyzer does."""

    refusal_status = 400


def _error(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"error": cause}, status, headers)


_analyzer, _anonymizer = APIRouter(route_class=AnalyzerRoute), APIRouter(route_class=PresidioRoute)


@_analyzer.post("/analyze", response_model=list[AnalyzerResult] | list[list[AnalyzerResult]])
async def analyze(request: AnalyzerRequest, service: ServiceDep) -> Response:
    """Find the entities in a text, or in each text of a list."""
    return await service.work_on_texts(request, partial(analyzer.prepare, request, service.registry), "presidio")


@_analyzer.get("/supportedentities")
async def supported_entities(service: ServiceDep, language: str = "") -> list[str]:
    """List the entity types that /analyze can report."""
    analyzer.check_language(language or "auto", service.registry)
    return ENTITIES


@_analyzer.get("/recognizers")
async def recognizers(service: ServiceDep, language: str = "") -> list[str]:
    """List the names of the built-in recognizers."""
    analyzer.check_language(language or "auto", service.registry)
    return RECOGNIZERS


@_anonymizer.post("/anonymize", response_model=AnonymizerReply)
async def anonymize(request: AnonymizerRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Rewrite the spans in `analyzer_results`, and no others."""
    if any(operator.get("type") == "custom" for operator in (request.anonymizers or {}).values()):
        raise HTTPException(400, "anonymizers: custom takes a Python function, which a request can't bring")

    def release() -> Response:
        reply = anonymizer.anonymize(request)
        counts = counts_of(item["entity_type"] for item in reply["items"] if item["operator"] != "keep")
        service.audit_text(caller, "presidio.anonymize", reply["text"], counts=counts)
        return json_reply(reply)

    return await service.work(release)


@_anonymizer.post("/deanonymize", response_model=AnonymizerReply)
async def deanonymize(request: DeanonymizerRequest, service: ServiceDep, caller: CallerDep) -> Response:
    """Decrypt the spans in `anonymizer_results`."""

    def restore() -> Response:
        reply = anonymizer.deanonymize(request)
        service.audit_text(caller, "presidio.deanonymize", request.text, is_input=True)
        return json_reply(reply)

    return await service.work(restore)


@_anonymizer.get("/anonymizers")
async def anonymizers() -> list[str]:
    """List the operators of /anonymize."""
    return list(ANONYMIZERS)


@_anonymizer.get("/deanonymizers")
async def deanonymizers() -> list[str]:
    """List the operators of /deanonymize."""
    return list(DEANONYMIZERS)


router.include_router(_analyzer)
router.include_router(_anonymizer)
