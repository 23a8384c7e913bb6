"""Errors as application/problem+json. None repeats anything that the request said."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from sewir import DetectionError, Policy, SewirError
from sewir.decide.styles import Style
from sewir.detect.pattern_files import Pattern

from .bodies import AnonymizeRequest, Problem

MEDIA_TYPE = "application/problem+json"

_KEYS = {*AnonymizeRequest.model_fields, *Policy.model_fields, *Pattern.model_fields, *Style.model_fields, "body"}
_MOST_FAULTS = 5


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def describe_faults(faults: Iterable[Mapping[str, Any]]) -> str:
    """A key is named only if it is one of ours, since a client may have put text there."""
    described = []
    for fault in list(faults)[:_MOST_FAULTS]:
        key = ".".join(str(part) for part in fault["loc"] if isinstance(part, int) or part in _KEYS)
        is_whole = fault["loc"] == ("body",) and fault["type"] != "value_error"
        if fault["type"] in ("json_invalid", "model_attributes_type") or is_whole:
            return "the body must be a JSON object, sent as application/json"
        message = "holds an unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
        described.append(f"{key.removeprefix('body.')}: {message.removeprefix('Value error, ')}")
    return "; ".join(dict.fromkeys(described))


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return problem(422, describe_faults(error.errors()))

    @app.exception_handler(SewirError)
    async def failed(request: Request, error: SewirError) -> JSONResponse:
        return problem(500 if isinstance(error, DetectionError) else 422, str(error))
