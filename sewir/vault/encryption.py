"""Format 1 of a vault: one line of ASCII, the same in a file and over HTTP.

After the prefix comes base64url of: scrypt's salt, a nonce, AES-256-GCM of the deflated contents, and a checksum of all
that. The checksum is no protection; it only tells a damaged vault from a wrong key.
"""

import base64
import binascii
import hashlib
import re
import secrets
import zlib

from sewir.errors import VaultError
from sewir.keys import SALT_SIZE, VARIABLE, Key

PREFIX = "sewir-vault-"

_FORMAT = "1"
_NONCE_SIZE, _CHECKSUM_SIZE, _KEY_SIZE = 12, 8, 32
_SEALED = re.compile(rf"{PREFIX}([0-9]{{1,4}})\.(.*)", re.DOTALL)


def sealed(data: bytes, key: Key, salt: bytes) -> str:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce, cipher = secrets.token_bytes(_NONCE_SIZE), AESGCM(key.secret("vault", salt)[:_KEY_SIZE])
    body = salt + nonce + cipher.encrypt(nonce, zlib.compress(data, 1), _FORMAT.encode())
    return f"{PREFIX}{_FORMAT}.{_encoded(body + _checksum(body))}"


def unsealed(text: str, key: Key, name: str) -> tuple[bytes, bytes]:
    """The data and the salt."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    if not (match := _SEALED.fullmatch(text.strip())):
        raise VaultError(f"{name} is no vault, or is damaged or cut short: use a whole copy")
    if match[1] != _FORMAT:
        raise VaultError(f"{name} has format {match[1]}, and this release reads format {_FORMAT}: upgrade Sewir")
    try:
        whole = base64.urlsafe_b64decode(match[2] + "==")
    except (binascii.Error, ValueError):
        whole = b""
    body, head = whole[:-_CHECKSUM_SIZE], SALT_SIZE + _NONCE_SIZE
    if len(body) <= head or _checksum(body) != whole[len(body) :] or _encoded(whole) != match[2]:
        raise VaultError(f"{name} is damaged or cut short: use a whole copy")
    salt = body[:SALT_SIZE]
    try:
        data = AESGCM(key.secret("vault", salt)[:_KEY_SIZE]).decrypt(
            body[SALT_SIZE:head], body[head:], _FORMAT.encode()
        )
    except InvalidTag:
        raise VaultError(f"{name} was made with another key, or has been tampered with: check {VARIABLE}") from None
    return zlib.decompress(data), salt


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:_CHECKSUM_SIZE]
