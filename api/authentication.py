"""Identifies the caller of a request by its API key."""

import base64
import hmac
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from sewir.api.store.api_keys import ApiKeys

CALLER_IN_SCOPE = "sewir.caller"


@dataclass(frozen=True)
class Caller:
    """The holder of a request's key."""

    id: str
    """The owner id of its jobs and reviews. No other key ever gets it, even one of the same name."""
    name: str


LOCAL = Caller("local", "(local)")
"""The caller of every request while no key is set up."""
SHARED_KEY = Caller("shared", "(SEWIR_API_KEY)")


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope[CALLER_IN_SCOPE]
    return caller


CallerDep = Annotated[Caller, Depends(_caller)]


class Authenticator:
    """The check of a request's key against the shared key and the named ones.

    `named_keys` returns None while there is no database. `is_exposed` means that other machines can connect.
    """

    def __init__(self, shared_key: str | None, named_keys: Callable[[], ApiKeys | None], is_exposed: bool) -> None:
        self._shared_key, self._named_keys = shared_key, named_keys
        self.accepts_any_host = shared_key is not None or is_exposed
        """Whether any Host header is accepted. Such a server can't know its names, and always requires a key."""
        self._requires_key = self.accepts_any_host

    def _needs_key(self) -> bool:
        """Tell whether requests need a key. Once they do, that stays so, even if the database is lost."""
        if not self._requires_key and (keys := self._named_keys()) and keys.any_exist():
            self._requires_key = True
        return self._requires_key

    def authenticate(self, authorization: str) -> Caller:
        """Return the caller for an Authorization header, or raise a 401 error."""
        if not self._needs_key():
            return LOCAL
        if (token := _key_in(authorization)) and (caller := self._caller_for(token)):
            return caller
        raise HTTPException(401, "send the API key as a Bearer token", {"WWW-Authenticate": "Bearer"})

    def _caller_for(self, token: bytes) -> Caller | None:
        if self._shared_key and hmac.compare_digest(token, self._shared_key.encode()):
            return SHARED_KEY
        keys = self._named_keys()
        key = keys.find(token.decode("latin-1")) if keys else None
        return Caller(f"key-{key.id}", key.name) if key else None


def _key_in(authorization: str) -> bytes | None:
    """Return the key in an Authorization header.

    Basic is accepted for programs that take only a URL, such as http://x:KEY@host. No browser is ever asked for it.
    """
    scheme, _, credentials = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return credentials.strip().encode("latin-1")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return None
