"""Encryption at rest: each job has a key of its own, and the storage key wraps it."""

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
_SHORTEST = 32
_FORMAT = b"\x01"
_NONCE_SIZE = 12


class DecryptionError(Exception):
    """What was stored is not what was sealed."""


class StorageCipher:
    """AES-256-GCM. The `place` is authenticated too, so that no value can stand in for another."""

    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)
        self.id = hmac.digest(key, b"id", "sha256")[:8].hex()

    def close(self, data: bytes, place: str) -> bytes:
        nonce = secrets.token_bytes(_NONCE_SIZE)
        return _FORMAT + nonce + self._cipher.encrypt(nonce, data, _FORMAT + place.encode())

    def open(self, sealed: bytes, place: str) -> bytes:
        start = 1 + _NONCE_SIZE
        try:
            return self._cipher.decrypt(sealed[1:start], sealed[start:], sealed[:1] + place.encode())
        except (InvalidTag, ValueError):
            raise DecryptionError("the stored job is damaged: delete it and send the file again") from None


def storage_cipher(phrase: str | None, folder: Path) -> StorageCipher:
    """Without a `phrase`, the one in the folder's key file, which is made on first use."""
    source = KEY_VARIABLE if phrase else folder / KEY_FILE
    data = phrase.encode(errors="surrogatepass") if phrase else _kept_in(folder / KEY_FILE)
    if len(data := data.strip()) < _SHORTEST:
        raise ConfigurationError(
            f"{source} must have {_SHORTEST} random characters or more: try `openssl rand -hex 32`"
        )
    return StorageCipher(hmac.digest(data, b"sewir storage 1", "sha256"))


def _kept_in(path: Path) -> bytes:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", mode=0o600):
            if not path.exists():
                write_whole(path, lambda stream: stream.write(secrets.token_hex(32).encode()), lambda _: None, 0o600)
            return path.read_bytes()
    except OSError as error:
        raise ConfigurationError(f"{path} can't be used: {error.strerror}") from None
