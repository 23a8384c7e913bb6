"""Creates, finds and revokes named API keys. Only their hashes are stored."""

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
    """What is stored about a key, without its hash."""

    id: int
    name: str
    created: datetime
    revoked: datetime | None


class ApiKeys:
    """The named keys in the database. Nothing is cached, so every worker refuses a key as soon as it is revoked."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str) -> str:
        """Create a key and return it. It can't be read again later."""
        if not _NAME.fullmatch(name):
            raise ConfigurationError("a key's name has up to 64 letters, digits and the marks . @ _ -")
        token = _PREFIX + secrets.token_hex(32)
        with self._database.writing(exclusive=True) as connection:
            if connection.scalar(select(api_keys.c.id).where(api_keys.c.name == name, _IS_VALID)):
                raise ConfigurationError(f"there is a key named {name}: revoke it first, or choose another name")
            now = self._database.now(connection)
            connection.execute(api_keys.insert().values(name=name, hash=_hash(token), created=now))
        return token

    def revoke(self, name: str) -> None:
        """Revoke a key. Its row stays, so that a server whose last key is revoked still requires one."""
        with self._database.writing() as connection:
            valid = api_keys.update().where(api_keys.c.name == name, _IS_VALID)
            if not connection.execute(valid.values(revoked=self._database.now(connection))).rowcount:
                raise ConfigurationError("no valid key has that name: see `sewir keys list`")

    def all(self) -> list[NamedKey]:
        """Return all keys, revoked ones too, the oldest first."""
        with self._database.reading() as connection:
            rows = connection.execute(api_keys.select().order_by(api_keys.c.id))
            return [NamedKey(row.id, row.name, row.created, row.revoked) for row in rows]

    def any_exist(self) -> bool:
        """Tell whether a key has ever been created."""
        with self._database.reading() as connection:
            return connection.scalar(select(api_keys.c.id).limit(1)) is not None

    def find(self, token: str) -> NamedKey | None:
        """Return the valid key that a token belongs to, if there is one."""
        with self._database.reading() as connection:
            row = connection.execute(api_keys.select().where(api_keys.c.hash == _hash(token), _IS_VALID)).first()
        return None if row is None else NamedKey(row.id, row.name, row.created, row.revoked)


def _hash(token: str) -> str:
    """Hash a token. It needs no salt and no stretching, since 256 random bits can't be guessed."""
    return hashlib.sha256(token.encode()).hexdigest()
