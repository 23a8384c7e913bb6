"""From a request's key to its caller."""

import hmac
from collections.abc import Callable

from starlette.exceptions import HTTPException

from .caller import LOCAL, SHARED_KEY, Caller
from .keys import Keys


class Door:
    """`named_keys` gives None while there is no database. `is_exposed` means that other machines can connect."""

    def __init__(self, shared_key: str | None, named_keys: Callable[[], Keys | None], is_exposed: bool) -> None:
        self._shared_key, self._named_keys = shared_key, named_keys
        self._is_locked = shared_key is not None or is_exposed

    def is_locked(self) -> bool:
        """Once it is, it stays so, whatever becomes of the database."""
        if not self._is_locked and (keys := self._named_keys()) and keys.were_set_up():
            self._is_locked = True
        return self._is_locked

    def admit(self, authorization: str) -> Caller:
        if not self.is_locked():
            return LOCAL
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() == "bearer" and (caller := self._holder_of(token.strip())):
            return caller
        raise HTTPException(401, "send the API key as a Bearer token", {"WWW-Authenticate": "Bearer"})

    def _holder_of(self, token: str) -> Caller | None:
        if self._shared_key and hmac.compare_digest(token.encode("latin-1"), self._shared_key.encode()):
            return SHARED_KEY
        keys = self._named_keys()
        return keys.holder_of(token) if keys else None
