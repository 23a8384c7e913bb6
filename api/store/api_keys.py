"""Named API keys. Only their hashes are kept."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from sewir import ConfigurationError
from sewir.api.store.database import Database
from sewir.api.store.tables import api_keys

_NAME = re.compile(r"\w[\w.@-]{0,63}")
_PREFIX = "sewir_1_"  # the format, and something for a scanner of leaked secrets to look for
_IS_VALID = api_keys.c.revoked.is_(None)


@dataclass(frozen=True)
class NamedKey:
    id: int
    name: str
    created: datetime
    revoked: datetime | None


class ApiKeys:
    """Nothing is cached, so that a key is refused by every worker from the moment when it is revoked."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str) -> str:
        if not _NAME.fullmatch(name):
            raise ConfigurationError("a key's name has up to 64 letters, digits and the marks . @ _ -")
        token = _PREFIX + secrets.token_hex(32)
        with self._database.writing(alone=True) as connection:
            if connection.scalar(select(api_keys.c.id).where(api_keys.c.name == name, _IS_VALID)):
                raise ConfigurationError(f"there is a key named {name}: revoke it first, or choose another name")
            now = self._database.now(connection)
            connection.execute(api_keys.insert().values(name=name, hash=_hash(token), created=now))
        return token

    def revoke(self, name: str) -> None:
        """The row stays, so that a server whose last key is revoked still asks for one."""
        with self._database.writing() as connection:
            valid = api_keys.update().where(api_keys.c.name == name, _IS_VALID)
            if not connection.execute(valid.values(revoked=self._database.now(connection))).rowcount:
                raise ConfigurationError("no valid key has that name: see `sewir keys list`")

    def all(self) -> list[NamedKey]:
        with self._database.reading() as connection:
            rows = connection.execute(api_keys.select().order_by(api_keys.c.id))
            return [NamedKey(row.id, row.name, row.created, row.revoked) for row in rows]

    def were_set_up(self) -> bool:
        with self._database.reading() as connection:
            return connection.scalar(select(api_keys.c.id).limit(1)) is not None

    def find(self, token: str) -> NamedKey | None:
        with self._database.reading() as connection:
            row = connection.execute(api_keys.select().where(api_keys.c.hash == _hash(token), _IS_VALID)).first()
        return None if row is None else NamedKey(row.id, row.name, row.created, row.revoked)


def _hash(token: str) -> str:
    """No salt and no stretching, since 256 random bits can't be guessed."""
    return hashlib.sha256(token.encode()).hexdigest()
