"""Reports errors as application/problem+json. No message repeats anything from the request."""

import logging
import traceback
from collections.abc import Container, Iterable, Mapping
from functools import cache
from http import HTTPStatus
from typing import Any

import regex
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from starlette.exceptions import HTTPException

from sewir import DetectionError, Policy, SewirError
from sewir.api.schemas import Problem, json_reply
from sewir.detect.patterns.schema import Pattern
from sewir.failures import is_out_of_memory
from sewir.policy.styles import Style
from sewir.values import DESCRIPTIONS, TYPES

_MEDIA_TYPE = "application/problem+json"
DATABASE_UNAVAILABLE = "the server's database is out of reach, overloaded or full; the server's log has the cause"
NO_MEMORY = "the server is out of memory: send the request again later, or split the text"
POLICY_KEYS = frozenset({"policy", *Policy.model_fields, *Pattern.model_fields, *Style.model_fields})
_MOST_FAULTS = 5


def describe_problem(description: str) -> dict[str, Any]:
    """Return an error's entry for a route's `responses`."""
    return {"description": description, "content": {_MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}


PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: describe_problem(description)
    for status, description in (
        (400, "The body is not UTF-8."),
        (401, "The server has a key, and the request does not."),
        (403, "The request's Host or Origin is not allowed."),
        (413, "The body is larger than the server takes."),
        (422, "The request or its policy is wrong, or no pack covers the text's language."),
        (429, "The key has used up its rate. See Retry-After."),
        (503, "The queue or the disk is full, memory is short, or the database is out of reach. See Retry-After."),
    )
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    """Return an error response."""
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return json_reply(body.model_dump(), status, headers, _MEDIA_TYPE)


def try_later(status: int, detail: str, seconds: int) -> HTTPException:
    """Return an error that tells the client after how many seconds to retry."""
    return HTTPException(status, detail, {"Retry-After": str(seconds)})


def log_failure(error: BaseException, cause: str = "") -> None:
    """Log an error's traceback under `cause`, or else under its type. Its message is left out: it may quote a text."""
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("sewir").error("%s in\n%s", cause or type(error).__name__, place)


def add_error_handlers(app: FastAPI) -> None:
    """Make the application answer every expected error with a problem document."""

    @cache
    def keys() -> frozenset[str]:
        return POLICY_KEYS | _keys_in(app.openapi())

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        return problem(422, describe_faults(error.errors(), keys()))

    @app.exception_handler(regex.error)
    async def miscompiled(request: Request, error: regex.error) -> Response:
        return problem(422, "patterns: a regular expression can't be joined to its labels; end it with no comment")

    @app.exception_handler(MemoryError)
    async def exhausted(request: Request, error: MemoryError) -> Response:
        return problem(422, "the request needs too much memory: simplify its patterns, or split the text")

    @app.exception_handler(SewirError)
    async def failed(request: Request, error: SewirError) -> Response:
        if is_out_of_memory(error):
            return problem(503, NO_MEMORY, {"Retry-After": "10"})
        is_slow_pattern = isinstance(error.__context__, TimeoutError)
        return problem(500 if isinstance(error, DetectionError) and not is_slow_pattern else 422, str(error))


def describe_faults(faults: Iterable[Mapping[str, Any]], keys: Container[str]) -> str:
    """Describe validation errors. A key is named only if it is in `keys`, since a client may have put text there."""
    described = []
    for fault in list(faults)[:_MOST_FAULTS]:
        is_whole = fault["loc"] == ("body",) and fault["type"] != "value_error"
        if fault["type"] == "json_invalid" or is_whole:
            return "the body must be a JSON object, sent as application/json"
        key = ".".join(str(part) for part in fault["loc"] if isinstance(part, int) or part in keys)
        described.append(f"{key or 'body'}: {_message(fault)}")
    return "; ".join(dict.fromkeys(described))


def _keys_in(description: object) -> set[str]:
    """Return the names of all fields and parameters in an OpenAPI description."""
    if isinstance(description, list):
        return set().union(*map(_keys_in, description))
    if not isinstance(description, dict):
        return set()
    own = [description["name"]] if {"name", "in"} <= description.keys() else description.get("properties", ())
    return set(own).union(*map(_keys_in, description.values()))


def _message(fault: Mapping[str, Any]) -> str:
    message = str(fault["msg"]).removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        return "holds an unknown key"
    if fault["type"] == "union_tag_invalid":
        return f"choose one of {fault['ctx']['expected_tags']}"
    if message.startswith("not a regular expression"):
        return "not a regular expression"  # the reason may quote it
    if message.startswith("unknown type"):
        return f"unknown type; choose one of {', '.join([*TYPES, *DESCRIPTIONS])}, or of the policy's own"
    if message.startswith("the part <<"):
        return "<<parts>> are for pattern files only"
    return message
