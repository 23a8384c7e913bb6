"""Encryption at rest. Each job has a key of its own, which is stored encrypted under the storage key."""

import hmac
import secrets
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from filelock import FileLock

from sewir import ConfigurationError
from sewir.files import write_whole

KEY_VARIABLE = "SEWIR_STORAGE_KEY"
KEY_FILE = "storage.key"
_SHORTEST_KEY = 32
_FORMAT = b"\x01"
_NONCE_SIZE = 12


class DecryptionError(Exception):
    """A stored value is damaged, or has been swapped for another."""


class StorageCipher:
    """AES-256-GCM under one key. A value's `place` is authenticated too, so that no value can stand in for another."""

    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)
        self.id = hmac.digest(key, b"id", "sha256")[:8].hex()

    def encrypt(self, data: bytes, place: str) -> bytes:
        """Return the data encrypted, behind a format byte and a new nonce."""
        nonce = secrets.token_bytes(_NONCE_SIZE)
        return _FORMAT + nonce + self._cipher.encrypt(nonce, data, _FORMAT + place.encode())

    def decrypt(self, sealed: bytes, place: str) -> bytes:
        """Return the data that was encrypted for this place, or raise `DecryptionError`."""
        start = 1 + _NONCE_SIZE
        try:
            return self._cipher.decrypt(sealed[1:start], sealed[start:], sealed[:1] + place.encode())
        except (InvalidTag, ValueError):
            raise DecryptionError("the stored job is damaged: delete it and send the file again") from None


def storage_cipher(phrase: str | None, folder: Path) -> StorageCipher:
    """Return the cipher of the storage key: `phrase`, or else the folder's key file, which is made on first use."""
    source = KEY_VARIABLE if phrase else folder / KEY_FILE
    data = phrase.encode(errors="surrogatepass") if phrase else _read_or_create_key(folder / KEY_FILE)
    if len(data := data.strip()) < _SHORTEST_KEY:
        raise ConfigurationError(
            f"{source} must have {_SHORTEST_KEY} random characters or more: try `openssl rand -hex 32`"
        )
    return StorageCipher(hmac.digest(data, b"sewir storage 1", "sha256"))


def _read_or_create_key(path: Path) -> bytes:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", mode=0o600):
            if not path.exists():
                write_whole(path, lambda stream: stream.write(secrets.token_hex(32).encode()), lambda _: None, 0o600)
            return path.read_bytes()
    except OSError as error:
        raise ConfigurationError(f"{path} can't be used: {error.strerror}") from None
