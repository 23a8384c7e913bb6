"""The public `Vault`, which is kept in memory or in a file that several processes may share."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sewir.errors import VaultError
from sewir.keys import NEW_SALT, Key, key_from, required
from sewir.vault.contents import VaultContents
from sewir.vault.encryption import PREFIX, seal
from sewir.vault.file import FilePosition, NewRecords, check_key, read_file, read_text
from sewir.vault.writer import writer_for

_LONGEST_NAME = 64  # of a file whose name begins as a sealed vault does


class Vault:
    """What is needed to restore anonymized texts. `Vault()` is in memory, and `Vault(path)` is an encrypted file.

    Threads may share a vault, and processes may share a file.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = None if path is None else Path(path)
        self._contents = VaultContents()
        self._position: FilePosition | None = None
        self._lock = threading.RLock()

    def seal(self, key: str | bytes | Key | None = None) -> str:
        """Return the vault as an encrypted string. `key` falls back on SEWIR_KEY."""
        with self._reading(key := required(key_from(key), "a vault")) as contents:
            return seal(contents.to_bytes(), key, self._position.salt if self._position else NEW_SALT)

    @classmethod
    def unseal(cls, text: str, key: str | bytes | Key | None = None) -> Self:
        """Return a vault in memory, from what `seal` gave or from the text of a vault file."""
        vault = cls()
        vault._merge(read_text(text, required(key_from(key), "a vault")))
        return vault

    @contextmanager
    def _reading(self, key: Key | None) -> Iterator[VaultContents]:
        """Yield all the contents. Reading a file needs no lock on it."""
        with self._lock:
            if self.path:
                self._merge(read_file(self.path, required(key, "a vault"), self._position))
            yield self._contents

    @contextmanager
    def writing(self, key: Key | None) -> Iterator[VaultContents]:
        """Yield the contents for one document to add to. Other writers wait until the block has ended.

        This is for the pipeline, and no part of the stable interface.
        """
        if self.path:
            key = required(key, "a vault")
            with writer_for(self.path.resolve()).writing(key) as contents:
                yield contents
        else:
            with self._lock:
                yield self._contents

    def _merge(self, new: NewRecords) -> None:
        if new.are_all:
            self._contents, self._position = VaultContents(), None
        for record in new.records:
            self._contents.merge(record)
        self._position = new.position


VaultLike = Vault | str | os.PathLike[str]


def vault_from(vault: VaultLike, key: Key | None, *, to_read: bool = False) -> Vault:
    """Return the vault that a caller has named. A sealed string is only for reading: additions would be lost."""
    if isinstance(vault, Vault):
        return vault
    if not isinstance(vault, str | os.PathLike):
        raise TypeError(f"`vault` takes a path or a Vault, not {type(vault).__name__}")
    if isinstance(vault, str) and vault.startswith(PREFIX) and len(vault) > _LONGEST_NAME:
        if not to_read:
            raise VaultError("a sealed vault can't grow: open it with Vault.unseal, and seal it again afterwards")
        return Vault.unseal(vault, required(key, "a vault"))
    return Vault(vault)


def writable_vault(vault: VaultLike | None, key: Key | None, other_files: Iterable[Path] = ()) -> Vault | None:
    """Open a vault to add to it. A wrong key, or a path that is one of the `other_files`, is refused at once."""
    opened = None if vault is None else vault_from(vault, key)
    if opened and (path := opened.path):
        if path.resolve() in map(Path.resolve, other_files):
            raise VaultError(f"{path} is named as the vault and as another file: give the vault a name of its own")
        check_key(path, required(key, "a vault"))
    return opened
