"""The user's key, and the secrets that are derived from it."""

import hashlib
import hmac
import os
import secrets
from functools import lru_cache

from sewir.errors import ConfigurationError

VARIABLE = "SEWIR_KEY"
SALT_SIZE = 16
NEW_SALT = secrets.token_bytes(SALT_SIZE)
"""A process's new vaults share it, so that the slow derivation is done once."""

# Pseudonyms and hashes must come out the same on every machine, so their salt is fixed.
_FIXED_SALT = b"sewir styles 1"


class Key:
    """The user's passphrase, from which a separate secret is derived for each purpose."""

    def __init__(self, phrase: bytes) -> None:
        self._phrase = phrase

    def secret(self, purpose: str, salt: bytes = _FIXED_SALT) -> bytes:
        """Return the 64-byte secret for a purpose."""
        return hmac.digest(_stretched(self._phrase, salt), purpose.encode(), "sha512")


def key_from(key: str | bytes | Key | None) -> Key | None:
    """Return the given key, or else the one in SEWIR_KEY, or None if there is neither."""
    if key is None:
        key = os.environ.get(VARIABLE) or None
    if key is None or isinstance(key, Key):
        return key
    if not isinstance(key, str | bytes):
        raise TypeError(f"`key` takes a str or bytes, not {type(key).__name__}")
    if not key:
        raise ConfigurationError("the key is empty")
    return Key(key.encode(errors="surrogatepass") if isinstance(key, str) else key)


def required(key: Key | None, by: str) -> Key:
    """Return the key, or raise an error which says that the feature `by` needs one."""
    if key is None:
        raise ConfigurationError(f"{by} needs a key: set {VARIABLE}")
    return key


@lru_cache(maxsize=64)
def _stretched(phrase: bytes, salt: bytes) -> bytes:
    return hashlib.scrypt(phrase, salt=salt, n=2**15, r=8, p=3, maxmem=2**26, dklen=32)
