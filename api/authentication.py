"""Who is asking."""

import base64
import hmac
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from sewir.api.store.api_keys import ApiKeys

IN_SCOPE = "sewir.caller"


@dataclass(frozen=True)
class Caller:
    id: str
    """Owns jobs and reviews. No other key ever gets it, even one of the same name."""
    name: str


LOCAL = Caller("local", "(local)")
"""Anyone on this machine, while no key is set up."""
SHARED_KEY = Caller("shared", "(SEWIR_API_KEY)")


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope[IN_SCOPE]
    return caller


CallerDep = Annotated[Caller, Depends(_caller)]


class Authenticator:
    """`named_keys` gives None while there is no database. `is_exposed` means that other machines can connect."""

    def __init__(self, shared_key: str | None, named_keys: Callable[[], ApiKeys | None], is_exposed: bool) -> None:
        self._shared_key, self._named_keys = shared_key, named_keys
        self.takes_any_name = shared_key is not None or is_exposed
        """Such a server is reached under names that it can't know, and asks for a key whatever its database says."""
        self._is_locked = self.takes_any_name

    def _asks_for_key(self) -> bool:
        """Once it does, it goes on, whatever becomes of the database."""
        if not self._is_locked and (keys := self._named_keys()) and keys.were_set_up():
            self._is_locked = True
        return self._is_locked

    def admit(self, authorization: str) -> Caller:
        if not self._asks_for_key():
            return LOCAL
        if (token := _key_in(authorization)) and (caller := self._holder_of(token)):
            return caller
        raise HTTPException(401, "send the API key as a Bearer token", {"WWW-Authenticate": "Bearer"})

    def _holder_of(self, token: bytes) -> Caller | None:
        if self._shared_key and hmac.compare_digest(token, self._shared_key.encode()):
            return SHARED_KEY
        keys = self._named_keys()
        key = keys.find(token.decode("latin-1")) if keys else None
        return Caller(f"key-{key.id}", key.name) if key else None


def _key_in(authorization: str) -> bytes | None:
    """Basic is for programs that take only a URL, such as http://x:KEY@host. No browser is ever asked for it."""
    scheme, _, credentials = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return credentials.strip().encode("latin-1")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return None
