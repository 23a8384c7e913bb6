"""Encrypts data as one line of ASCII. A sealed vault (format 1) is one such line, and a vault file has many.

A line is base64url of scrypt's salt, a nonce, the AES-256-GCM ciphertext, and a checksum of all three. The checksum is
no protection: it only tells a damaged line from a wrong key.
"""

import base64
import hashlib
import re
import secrets
import zlib

from sewir.errors import VaultError
from sewir.keys import SALT_SIZE, VARIABLE, Key

PREFIX = "sewir-vault-"
SEALED_FORMAT, FILE_FORMAT = "1", "2"
NONCE_SIZE, KEY_SIZE = 12, 32

_CHECKSUM_SIZE = 8
_FORMAT_AND_LINE = re.compile(rf"{PREFIX}([0-9]{{1,4}})\.(.*)", re.DOTALL)


def seal(data: bytes, key: Key, salt: bytes) -> str:
    """Return the data as a sealed vault."""
    return f"{PREFIX}{SEALED_FORMAT}.{encrypt_line(zlib.compress(data, 1), key, salt, SEALED_FORMAT.encode())}"


def unseal(text: str, key: Key, name: str) -> tuple[bytes, bytes]:
    """Return the data and the salt of a sealed vault. Errors call the vault by `name`."""
    if not (match := _FORMAT_AND_LINE.fullmatch(text.strip())):
        raise VaultError(f"{name} is no vault, or is damaged or cut short: use a whole copy")
    if match[1] not in (SEALED_FORMAT, FILE_FORMAT):
        raise VaultError(
            f"{name} has format {match[1]}, and this release reads formats up to {FILE_FORMAT}: upgrade Sewir"
        )
    data, salt = decrypt_line(match[2], key, SEALED_FORMAT.encode(), name)
    return zlib.decompress(data), salt


def encrypt_line(data: bytes, key: Key, salt: bytes, associated: bytes) -> str:
    """Encrypt data as a line that can be decrypted only with the same key and the same `associated` data."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce = secrets.token_bytes(NONCE_SIZE)
    body = salt + nonce + AESGCM(key.secret("vault", salt)[:KEY_SIZE]).encrypt(nonce, data, associated)
    return _with_checksum(body)


def decrypt_line(line: str, key: Key, associated: bytes, name: str) -> tuple[bytes, bytes]:
    """Return the data and the salt of a line. Errors call the vault by `name`."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    if not (body := checked_body(line)):
        raise damaged(name)
    salt, nonce, ciphertext = body[:SALT_SIZE], body[SALT_SIZE:][:NONCE_SIZE], body[SALT_SIZE + NONCE_SIZE :]
    try:
        return AESGCM(key.secret("vault", salt)[:KEY_SIZE]).decrypt(nonce, ciphertext, associated), salt
    except InvalidTag:
        raise VaultError(f"{name} was made with another key, or has been tampered with: check {VARIABLE}") from None


def checked_body(line: str) -> bytes | None:
    """Return a line's salt, nonce and ciphertext, or None if its checksum is wrong."""
    try:
        body = base64.urlsafe_b64decode(line + "==")[:-_CHECKSUM_SIZE]
    except ValueError:
        return None
    return body if len(body) > SALT_SIZE + NONCE_SIZE and _with_checksum(body) == line else None


def damaged(name: str) -> VaultError:
    """Return the error for a vault that is damaged or incomplete."""
    return VaultError(f"{name} is damaged or cut short: use a whole copy")


def _with_checksum(body: bytes) -> str:
    return base64.urlsafe_b64encode(body + hashlib.sha256(body).digest()[:_CHECKSUM_SIZE]).decode().rstrip("=")
