"""Errors in Presidio's shape, {"error": cause}. None repeats anything that the request said."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from sewir import DetectionError, SewirError

from ..errors.faults import describe_faults
from .bodies import Body


class PresidioRoute(APIRoute):
    """Presidio's anonymizer answers 422 to a body that it can't use."""

    refusal = 422

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                faults = error.errors()
                is_no_object = any(one["type"] == "json_invalid" or one["loc"] == ("body",) for one in faults)
                return _error(400 if is_no_object or not error.body else self.refusal, describe(faults))
            except HTTPException as error:
                return _error(error.status_code, error.detail, error.headers)
            except SewirError as error:
                return _error(500 if isinstance(error, DetectionError) else self.refusal, str(error))

        return answer


class AnalyzerRoute(PresidioRoute):
    """Its analyzer answers 400 or 500."""

    refusal = 400


def describe(faults: Iterable[Mapping[str, Any]]) -> str:
    return describe_faults(faults, _keys_of(Body))


def _keys_of(model: type[Body]) -> set[str]:
    return set(model.model_fields).union(*map(_keys_of, model.__subclasses__()))


def _error(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"error": cause}, status, headers)
