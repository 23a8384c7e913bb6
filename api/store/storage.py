"""The database, opened only once it is needed, so that a server for texts needs no folder to write to."""

import logging
import os
import threading

from sewir import ConfigurationError
from sewir.api.errors import try_later
from sewir.api.settings import ServiceSettings
from sewir.api.store.api_keys import ApiKeys
from sewir.api.store.database import SQLITE_FILE, Database

OUT_OF_REACH = "the server's database is out of reach, overloaded or full; the server's log has the cause"


class LazyDatabase:
    def __init__(self, settings: ServiceSettings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._database: Database | None = None

    def exists(self) -> bool:
        if self._database or self._settings.database_url:
            return True
        try:
            (self._settings.data / SQLITE_FILE).stat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            # A folder that is named or there may hold keys. The default may just lie in another user's home.
            return "data" in self._settings.model_fields_set or os.access(self._settings.data, os.F_OK)
        return True

    def open(self) -> Database:
        with self._lock:
            self._database = self._database or Database(self._settings.database_url, self._settings.data)
            return self._database

    def for_request(self) -> Database:
        """The cause of a failure names the server's paths, so a client does not get it."""
        try:
            return self._database or self.open()
        except ConfigurationError as error:
            logging.getLogger("sewir").error("%s (see SEWIR_DATA and SEWIR_DATABASE_URL)", error)
            raise try_later(503, OUT_OF_REACH, 10) from None

    def keys_if_any(self) -> ApiKeys | None:
        return ApiKeys(self.for_request()) if self.exists() else None

    def close(self) -> None:
        if self._database:
            self._database.close()
