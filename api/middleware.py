"""Checks every request's host, origin, key and limits before it is read, and adds security headers to every reply.

The checks of host and origin keep other sites' pages from using the service through a browser that can reach it.
"""

import time
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sewir.api.authentication import CALLER_IN_SCOPE, Caller
from sewir.api.errors import DATABASE_UNAVAILABLE, NO_MEMORY, log_failure, problem
from sewir.api.limits import BodyLimiter
from sewir.api.metrics import Metrics
from sewir.api.service import Service
from sewir.api.settings import is_loopback
from sewir.api.store.database import FAILURES, cause_of
from sewir.failures import is_disk_full, is_out_of_memory

_CONTENT_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, a browser may send its own page's Origin as null
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_WRONG_HOST = "the name in Host is not the server's: add it to SEWIR_ALLOWED_HOSTS"


class RequestMiddleware:
    """The ASGI middleware around all routes. It also turns an unexpected error into a reply that quotes nothing."""

    def __init__(self, app: ASGIApp, service: Service, public_paths: Sequence[str]) -> None:
        self._app, self._service, self._public_paths = app, service, public_paths
        self._bodies = BodyLimiter(service.settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Handle one ASGI connection."""
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        reply = _Reply(scope, send, self._service.metrics)
        try:
            await self._check_access(scope)
            with self._bodies.limited(scope, receive) as body:
                await self._app(scope, body, reply)
        except Exception as error:
            answer = _response_for(error)
            if not reply.has_begun:
                await answer(scope, receive, reply)

    async def _check_access(self, scope: Scope) -> None:
        service, headers = self._service, Headers(scope=scope)
        allowed = service.settings.allowed_hosts
        if not _is_own_host(scope, allowed) and (allowed or not service.authenticator.accepts_any_host):
            raise HTTPException(403, _WRONG_HOST)
        is_public = scope["method"] in ("GET", "HEAD") and any(
            fnmatchcase(scope["path"], pattern) for pattern in self._public_paths
        )
        if not is_public or "origin" in headers:  # other sites may link to the page
            _check_origin(headers, allowed)
        if not is_public:
            scope[CALLER_IN_SCOPE] = await run_in_threadpool(self._caller, headers.get("authorization", ""))

    def _caller(self, authorization: str) -> Caller:
        caller = self._service.authenticator.authenticate(authorization)
        if self._service.rate:
            self._service.rate.spend(caller.id)
        return caller


class _Reply:
    """A wrapper of ASGI's `send` that records the request's metrics and adds the security headers."""

    def __init__(self, scope: Scope, send: Send, metrics: Metrics) -> None:
        self._scope, self._send, self._metrics = scope, send, metrics
        self._asked, self.has_begun = time.perf_counter(), False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_begun, headers = True, MutableHeaders(scope=message)
            self._metrics.count(self._scope, message["status"], time.perf_counter() - self._asked)
            for name, value in _SECURITY_HEADERS.items():
                headers.setdefault(name, value)
        await self._send(message)


def _response_for(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, ClientDisconnect):
        return problem(400, "the body was cut off")
    log_failure(error, cause_of(error))
    if shortage := _shortage(error):
        return problem(503, shortage, {"Retry-After": "10"})
    return problem(500, f"the request failed with {type(error).__name__}; the server's log has the place")


def _shortage(error: Exception) -> str | None:
    """Say what the server lacks, if the error means that the same request may succeed later."""
    if is_out_of_memory(error):
        return NO_MEMORY
    if is_disk_full(error):
        return "the server's disk is full"
    return DATABASE_UNAVAILABLE if isinstance(error, (*FAILURES, ConnectionError)) else None


def _is_own_host(scope: Scope, allowed: Collection[str]) -> bool:
    """Tell whether Host names this server. Any other name may point here to get round the same-origin rule."""
    host = Headers(scope=scope).get("host")
    if host is None:
        return True  # HTTP/1.0, as some health checks speak it and no browser does
    name = _name_in(f"//{host}")
    reached_at, _ = scope.get("server") or (None, None)
    return is_loopback(name) or name == reached_at or _is_allowed(name, allowed)


def _check_origin(headers: Headers, allowed: Collection[str]) -> None:
    """Raise a 403 error if the request comes from another site's page."""
    origin = headers.get("origin")
    if origin is None:
        is_own = headers.get("sec-fetch-site") not in ("cross-site", "same-site")
    else:
        is_same = origin.lower().partition("://")[2] == headers.get("host", "?").lower()
        is_own = is_same or _is_allowed(_name_in(origin), allowed)
    if not is_own:
        raise HTTPException(403, "the request comes from another site's page: if it is yours, see SEWIR_ALLOWED_HOSTS")


def _is_allowed(name: str, allowed: Collection[str]) -> bool:
    return bool(name) and any(name == _name_in(host if "//" in host else f"//{host}") for host in allowed)


def _name_in(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""
