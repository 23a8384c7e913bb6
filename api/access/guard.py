"""What every request passes before it is read, and every reply before it leaves."""

import time
from collections.abc import Sequence
from fnmatch import fnmatchcase

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sewir.failures import is_disk_full, is_out_of_memory

from ..errors.problems import NO_MEMORY, log_failure, problem
from ..limits.body import Bodies
from ..metrics import Metrics
from ..service import Service
from ..store.database import FAILURES, cause_of
from ..store.storage import OUT_OF_REACH
from .browsers import SECURITY_HEADERS, WRONG_HOST, check_origin, is_own_host
from .caller import IN_SCOPE, Caller


class Guard:
    def __init__(self, app: ASGIApp, service: Service, open_paths: Sequence[str]) -> None:
        self._app, self._service, self._open_paths = app, service, open_paths
        self._bodies = Bodies(service.settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        reply = _Reply(scope, send, self._service.metrics)
        try:
            await self._admit(scope)
            with self._bodies.limited(scope, receive) as body:
                await self._app(scope, body, reply)
        except Exception as error:
            answer = _answer_to(error)
            if not reply.has_begun:
                await answer(scope, receive, reply)

    async def _admit(self, scope: Scope) -> None:
        service, headers = self._service, Headers(scope=scope)
        allowed = service.settings.allowed_hosts
        if not is_own_host(scope, allowed) and (allowed or not service.door.takes_any_name):
            raise HTTPException(403, WRONG_HOST)
        is_open = scope["method"] in ("GET", "HEAD") and any(
            fnmatchcase(scope["path"], one) for one in self._open_paths
        )
        if not is_open or "origin" in headers:  # other sites may link to the page
            check_origin(headers, allowed)
        if not is_open:
            scope[IN_SCOPE] = await run_in_threadpool(self._caller, headers.get("authorization", ""))

    def _caller(self, authorization: str) -> Caller:
        caller = self._service.door.admit(authorization)
        if self._service.rate:
            self._service.rate.spend(caller.id)
        return caller


class _Reply:
    """Stands in for ASGI's `send`."""

    def __init__(self, scope: Scope, send: Send, metrics: Metrics) -> None:
        self._scope, self._send, self._metrics = scope, send, metrics
        self._asked, self.has_begun = time.perf_counter(), False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_begun, headers = True, MutableHeaders(scope=message)
            self._metrics.count(self._scope, message["status"], time.perf_counter() - self._asked)
            for name, value in SECURITY_HEADERS.items():
                headers.setdefault(name, value)
        await self._send(message)


def _answer_to(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, ClientDisconnect):
        return problem(400, "the body was cut off")
    log_failure(error, cause_of(error))
    if shortage := _shortage_behind(error):
        return problem(503, shortage, {"Retry-After": "10"})
    return problem(500, f"the request failed with {type(error).__name__}; the server's log has the place")


def _shortage_behind(error: Exception) -> str | None:
    """What the server lacks, if the same request may succeed later."""
    if is_out_of_memory(error):
        return NO_MEMORY
    if is_disk_full(error):
        return "the server's disk is full"
    return OUT_OF_REACH if isinstance(error, (*FAILURES, ConnectionError)) else None
