"""Adds documents to a vault file, at a cost that does not grow with the file.

A process reads each record of a file once, and keeps the ledger for its next write. No original value may outlive a
call in the clear, so the ledger is kept with hashed keys and encrypted values, and the key is not kept with it. A
document decrypts only the entries that it asks for, and appends only those that it has changed.
"""

import hashlib
import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from sewir.keys import NEW_SALT, Key
from sewir.rewrite.ledger import Ledger
from sewir.text.phrases import PhraseMatcher
from sewir.vault.contents import VaultContents, from_json, to_json
from sewir.vault.encryption import KEY_SIZE, NONCE_SIZE
from sewir.vault.file import FilePosition, append_record, locked, read_file, write_file

_Keys = tuple[str, ...]
"""The way to an entry of a ledger: the name of a table, and a key for each of its levels."""


class VaultWriter:
    """What a process remembers of one vault file between its writes."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._forget()

    @contextmanager
    def writing(self, key: Key) -> Iterator[VaultContents]:
        """Lock the file and yield its contents, without the undo records. What the block adds is then appended."""
        with self._lock, locked(self._path):
            try:
                earlier = self._catch_up(key)
                position, stored = self._position, self._stored(key)
                ledger = Ledger(invented=self._invented)
                for name, empty in ledger.tables().items():
                    setattr(ledger, name, stored.get((name,)) if (name,) in stored else empty)
                yield (contents := VaultContents(ledger))
                record = contents.to_bytes(stored.changes(ledger.tables()))
                if position and position.identifier:
                    append_record(self._path, record, key, position)
                else:  # the file is new, or has format 1
                    write_file(self._path, [*earlier, record], key, position.salt if position else NEW_SALT)
                self._catch_up(key)
            except BaseException:
                self._forget()
                raise

    def _forget(self) -> None:
        self._position: FilePosition | None = None
        self._entries: dict[bytes, bytes] = {}
        self._invented = PhraseMatcher[str]({})  # replacements only, which the outputs show anyway

    def _catch_up(self, key: Key) -> list[bytes]:
        """Take in the records that are new since the last write, and return them."""
        if not self._path.exists():
            self._forget()
            return []
        new = read_file(self._path, key, self._position)
        if new.are_all:
            self._forget()
        self._position = new.position
        stored = self._stored(key)
        for record in new.records:
            stored.update(tables := from_json(record)["ledger"])
            for phrase in tables.get("values", ()):
                self._invented.add(phrase, phrase)
        return new.records

    def _stored(self, key: Key) -> "_EncryptedLedger":
        salt = self._position.salt if self._position else NEW_SALT
        return _EncryptedLedger(self._entries, key.secret("vault in memory", salt))


@lru_cache(maxsize=8)
def writer_for(path: Path) -> VaultWriter:
    """Return this process's writer for a resolved path."""
    return VaultWriter(path)


class _EncryptedLedger:
    """Access to a ledger's entries, which are encrypted one by one under hashes of their keys."""

    def __init__(self, entries: dict[bytes, bytes], secret: bytes) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        self._entries, self._cipher = entries, AESGCM(secret[:KEY_SIZE])
        self._hash = hashlib.blake2s(key=secret[KEY_SIZE:], digest_size=16)

    def __contains__(self, keys: _Keys) -> bool:
        return self._digest(keys) in self._entries

    def get(self, keys: _Keys) -> Any:
        """Return the value or the table that stands under some keys, or None."""
        if not (entry := self._entries.get(self._digest(keys))):
            return None if entry is None else _LazyTable(self, keys)
        return from_json(self._cipher.decrypt(entry[:NONCE_SIZE], entry[NONCE_SIZE:], None))

    def update(self, table: Mapping[str, Any], keys: _Keys = ()) -> None:
        """Store the entries of nested tables. A table itself is marked by an empty entry."""
        for key, value in table.items():
            if isinstance(value, dict):
                self.update(value, (*keys, key))
                entry = b""
            else:
                entry = (nonce := secrets.token_bytes(NONCE_SIZE)) + self._cipher.encrypt(nonce, to_json(value), None)
            self._entries[self._digest((*keys, key))] = entry

    def changes(self, table: Mapping[str, Any], keys: _Keys = ()) -> dict[str, Any]:
        """Return the entries of nested tables that differ from the stored ones."""
        changed = {}
        for key, value in table.items():
            if isinstance(value, dict):
                if inner := self.changes(value, (*keys, key)):
                    changed[key] = inner
            elif value != self.get((*keys, key)):
                changed[key] = value
        return changed

    def _digest(self, keys: _Keys) -> bytes:
        digest = self._hash.copy()
        digest.update("\0".join(keys).encode(errors="surrogatepass"))
        return digest.digest()


class _LazyTable(dict[str, Any]):
    """A ledger's table that fetches each entry on demand. `items` gives those that were fetched or set."""

    def __init__(self, stored: _EncryptedLedger, keys: _Keys) -> None:
        self._stored, self._keys = stored, keys

    def __contains__(self, key: Any) -> bool:
        return super().__contains__(key) or (*self._keys, key) in self._stored

    def __iter__(self) -> Iterator[str]:
        raise TypeError("a table of a vault file can't be listed: its keys are hashed")

    def __missing__(self, key: str) -> Any:
        if (value := self._stored.get((*self._keys, key))) is None:
            raise KeyError
        self[key] = value
        return value

    def get(self, key: str, default: Any = None) -> Any:
        """Return an entry, fetched if need be, or the default."""
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: str, default: Any = None) -> Any:
        """Return an entry, which is set to the default if there is none."""
        self[key] = value = self.get(key, default)
        return value
