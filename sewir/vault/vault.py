"""Where a vault is kept: in a file that several processes may share, or in memory."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sewir.errors import VaultError
from sewir.files import write_whole
from sewir.keys import NEW_SALT, Key, key_from, required
from sewir.vault.contents import VaultContents
from sewir.vault.encryption import PREFIX, sealed, unsealed

_OWNER_ONLY = 0o600
_LONGEST_NAME = 64  # of a file that begins as a sealed vault does


class Vault:
    """What is needed to restore texts. `Vault()` is in memory; `Vault(path)` is a file, encrypted under the key.

    Threads may share one, and processes may share a file.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = None if path is None else Path(path)
        self._contents, self._salt = VaultContents(), NEW_SALT
        self._read_from: tuple[str, Key] | None = None
        self._lock = threading.RLock()

    def seal(self, key: str | bytes | Key | None = None) -> str:
        """As an encrypted string. `key` falls back on SEWIR_KEY."""
        with self._reading(key := required(key_from(key), "a vault")):
            return self._sealed(key)

    @classmethod
    def unseal(cls, text: str, key: str | bytes | Key | None = None) -> Self:
        """A vault in memory, from what `seal` gave."""
        vault = cls()
        vault._load(text, required(key_from(key), "a vault"), "the vault")
        return vault

    def _ready(self, key: Key | None, other_files: Iterable[Path]) -> Self:
        if self.path and self.path.resolve() in map(Path.resolve, other_files):
            raise VaultError(f"{self.path} is named as the vault and as another file: give the vault a name of its own")
        with self._reading(key, may_be_new=True):
            return self

    @contextmanager
    def _reading(self, key: Key | None, *, may_be_new: bool = False) -> Iterator[VaultContents]:
        """A file is replaced whole, so reading needs no lock on it."""
        with self._lock:
            if self.path:
                self._refresh(self.path, required(key, "a vault"), may_be_new=may_be_new)
            yield self._contents

    @contextmanager
    def _writing(self, key: Key | None) -> Iterator[VaultContents]:
        if not self.path:
            with self._lock:
                yield self._contents
            return
        key, path = required(key, "a vault"), self.path.resolve()
        with self._lock, _locked(path), self._reading(key, may_be_new=True) as contents:
            self._read_from = None  # until the file has what is in memory
            yield contents
            text = self._sealed(key)
            data = f"{text}\n".encode()
            write_whole(path, lambda stream: stream.write(data), lambda draft: None, _OWNER_ONLY, is_locked=True)
            self._read_from = text, key

    def _refresh(self, path: Path, key: Key, *, may_be_new: bool) -> None:
        try:
            text = path.read_bytes().decode("utf-8-sig", "replace").strip()
        except OSError as error:
            if not (may_be_new and isinstance(error, FileNotFoundError)):
                raise VaultError(f"the vault {path} can't be read: {error.strerror}") from None
            self._contents, self._read_from = VaultContents(), None
            return
        if self._read_from != (text, key):
            self._load(text, key, str(path))

    def _load(self, text: str, key: Key, name: str) -> None:
        data, self._salt = unsealed(text, key, name)
        self._contents, self._read_from = VaultContents.read(data), (text, key)

    def _sealed(self, key: Key) -> str:
        return sealed(self._contents.written(), key, self._salt)


VaultLike = Vault | str | os.PathLike[str]


def vault_from(vault: VaultLike, key: Key | None, *, to_read: bool = False) -> Vault:
    """A sealed string can be read, but what is added to it would be lost."""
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
    return None if vault is None else vault_from(vault, key)._ready(key, other_files)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_name(f".{path.name}.lock"))
        lock.acquire(poll_interval=0.002)  # often enough to get in between a busy process's documents
    except OSError as error:
        raise VaultError(f"the vault {path} can't be written: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
