"""Keeps other sites' pages from using the service through a browser that can reach it."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Scope

from ..settings import is_loopback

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
SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, a browser may send its own page's Origin as null
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
WRONG_HOST = "the server does not go by the name in Host: add it to SEWIR_ALLOWED_HOSTS"


def is_own_host(scope: Scope, allowed: Collection[str]) -> bool:
    """Any other name may be a stranger's, pointed at this machine to get round the browser's same-origin rule."""
    host = Headers(scope=scope).get("host")
    if host is None:
        return True  # HTTP/1.0, as some health checks speak it and no browser does
    name = _name_in(f"//{host}")
    reached_at, _ = scope.get("server") or (None, None)
    return is_loopback(name) or name == reached_at or _is_allowed(name, allowed)


def check_origin(headers: Headers, allowed: Collection[str]) -> None:
    origin = headers.get("origin")
    if origin is None:
        is_own = headers.get("sec-fetch-site") not in ("cross-site", "same-site")
    else:
        is_same = origin.lower().partition("://")[2] == headers.get("host", "?").lower()
        is_own = is_same or _is_allowed(_name_in(origin), allowed)
    if not is_own:
        raise HTTPException(403, "the request comes from another site's page: if it is yours, see SEWIR_ALLOWED_HOSTS")


def _is_allowed(name: str, allowed: Collection[str]) -> bool:
    return bool(name) and any(name == _name_in(one if "//" in one else f"//{one}") for one in allowed)


def _name_in(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""
