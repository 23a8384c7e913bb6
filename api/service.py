"""The state that all routes share."""

import hashlib
import logging
from collections.abc import Callable, Hashable
from functools import partial
from typing import Annotated, Any, ParamSpec, TypeVar

from fastapi import Depends, Request, Response
from pydantic import BaseModel

from sewir import ConfigurationError
from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.authentication import Authenticator, Caller
from sewir.api.errors import DATABASE_UNAVAILABLE, try_later
from sewir.api.limits import RateLimiter
from sewir.api.metrics import Metrics, shared_folder
from sewir.api.settings import ServiceSettings, is_loopback
from sewir.api.store.api_keys import ApiKeys
from sewir.api.store.audit import record
from sewir.api.store.database import Database, LazyDatabase
from sewir.api.workload import TextWork, Workload
from sewir.packs.pack import FAST

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Service:
    """A worker's settings, anonymizers, database and limits. Its plain methods may block: call them in a thread."""

    def __init__(self, settings: ServiceSettings, shared_key: str | None, registry: AnonymizerRegistry) -> None:
        self.settings, self.registry, self.secret = settings, registry, registry.secret
        self.storage = LazyDatabase(settings.database_url, settings.named_data_folder)
        self.authenticator = Authenticator(
            shared_key, lambda: self.keys if self.has_database else None, is_exposed=not is_loopback(settings.host)
        )
        self.metrics = Metrics()
        self.rate = RateLimiter(settings.rate, shared_folder()) if settings.rate else None
        self._workload = Workload(settings.threads, settings.queue, self.metrics.waits.observe)

    @property
    def has_database(self) -> bool:
        """Whether a database has been created or named."""
        return self.storage.exists()

    @property
    def database(self) -> Database:
        """The database, which is created on first use. A failure to open it raises a 503 error."""
        try:
            return self.storage.open()
        except ConfigurationError as error:  # it names the server's paths, so the client does not get it
            logging.getLogger("sewir").error("%s (see SEWIR_DATA and SEWIR_DATABASE_URL)", error)
            raise try_later(503, DATABASE_UNAVAILABLE, 10) from None

    @property
    def keys(self) -> ApiKeys:
        """The named API keys."""
        return ApiKeys(self.database)

    async def work(self, function: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """Run a function in one of the engine's threads, or raise a 503 error if too much is waiting."""
        return await self._workload.run(partial(function, *args, **kwargs))

    async def work_on_texts(self, request: BaseModel, prepare: Callable[[], TextWork], group: Hashable) -> Response:
        """Answer a request in a batch with the waiting ones of the same `group`, or alone if that is None."""
        values = (item for _, value in request for item in (value if isinstance(value, list) else [value]))
        characters = sum(len(value) + 1 for value in values if isinstance(value, str))  # long lists take time too
        # On a slower tier, a full batch would delay its first request by many seconds.
        return await self._workload.run_texts(prepare, group if self.registry.tier == FAST else None, characters)

    def audit_text(
        self, caller: Caller, action: str, anonymized: str, *, is_input: bool = False, **details: Any
    ) -> None:
        """Add a text request to the audit log, if there is one.

        Only the anonymized text gets a checksum, since a short original could be guessed from its own.
        """
        if self.settings.audit_texts or self.has_database:
            checksum = hashlib.sha256(anonymized.encode(errors="surrogatepass")).hexdigest()
            details["input_sha256" if is_input else "output_sha256"] = checksum
            with self.database.writing() as connection:
                record(connection, caller.name, action, **details)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDep = Annotated[Service, Depends(_service)]
