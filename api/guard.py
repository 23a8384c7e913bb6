"""What every request passes before it is read: the key and the size limit."""

import hmac
import logging
import traceback

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .problems import problem

MOST_BYTES = 2 * 1024 * 1024

_OPEN = ("/health", "/openapi.json")
_TOO_LARGE = f"the body is larger than {MOST_BYTES:,} bytes: split the text"


class Guard:
    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        if scope["path"] not in _OPEN and not self._admits(headers.get("authorization", "")):
            answer = problem(401, "send the API key as a Bearer token", {"WWW-Authenticate": "Bearer"})
        elif (length := headers.get("content-length", "")).isdecimal() and float(length) > MOST_BYTES:
            answer = problem(413, _TOO_LARGE)
        else:
            try:
                await self._app(scope, _limited(receive), send)
                return
            except Exception as error:
                # Its message may quote the text, so only its kind and its place are logged.
                place = "".join(traceback.format_tb(error.__traceback__))
                logging.getLogger("sewir").error("%s in\n%s", type(error).__name__, place)
                answer = problem(500, f"the request failed with {type(error).__name__}; the server's log has the place")
        await answer(scope, receive, send)

    def _admits(self, authorization: str) -> bool:
        scheme, _, token = authorization.partition(" ")
        return self._key is None or (
            scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode("latin-1"), self._key.encode())
        )


def _limited(receive: Receive) -> Receive:
    """For a body that comes in chunks, with no length declared."""
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MOST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return receive_within_limit
