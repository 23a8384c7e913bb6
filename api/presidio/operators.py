"""Presidio's operators, which turn a value into its replacement."""

import base64
import hashlib
import os
from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7
from pydantic import AfterValidator, Field, StrictBool, StrictInt, ValidationError

from sewir import ConfigurationError, InputError
from sewir.api.presidio.schemas import PresidioModel, describe

_BLOCK = 16
_LEAST_SALT, _MOST_SALT = 16, 1024


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _check_key(key: str) -> str:
    if len(_utf8(key)) not in (16, 24, 32):
        raise ValueError("needs 16, 24 or 32 bytes")
    return key


def _check_salt(salt: str) -> str:
    if not _LEAST_SALT <= len(_utf8(salt)) <= _MOST_SALT:
        raise ValueError(f"needs {_LEAST_SALT} to {_MOST_SALT} bytes")
    return salt


class Operator(PresidioModel):
    """An operator with its parameters."""

    type: str

    @abstractmethod
    def __call__(self, value: str, entity_type: str) -> str:
        """Return the replacement for a value of some entity type."""


class Replace(Operator):
    """Replaces a value with `new_value`, or else with its type in angle brackets."""

    new_value: str | None = None

    def __call__(self, value: str, entity_type: str) -> str:
        """Return the new value."""
        return self.new_value or f"<{entity_type}>"


class Redact(Operator):
    """Removes a value."""

    def __call__(self, value: str, entity_type: str) -> str:
        """Return an empty string."""
        return ""


class Keep(Operator):
    """Leaves a value as it is."""

    def __call__(self, value: str, entity_type: str) -> str:
        """Return the value."""
        return value


class Mask(Operator):
    """Overwrites the first or the last characters of a value."""

    masking_char: str = Field(max_length=1)
    chars_to_mask: StrictInt
    from_end: StrictBool = False

    def __call__(self, value: str, entity_type: str) -> str:
        """Return the masked value."""
        count = max(0, min(self.chars_to_mask, len(value)))
        mask = self.masking_char * count
        return value[: len(value) - count] + mask if self.from_end else mask + value[count:]


class Hash(Operator):
    """Replaces a value with its salted hash. Without `salt`, each value gets a random one."""

    hash_type: Literal["sha256", "sha512"] = "sha256"
    salt: Annotated[str, AfterValidator(_check_salt)] | None = None

    def __call__(self, value: str, entity_type: str) -> str:
        """Return the hash in hexadecimal."""
        salt = _utf8(self.salt) if self.salt else os.urandom(2 * _LEAST_SALT)
        return hashlib.new(self.hash_type, _utf8(value) + salt).hexdigest()


class _Keyed(Operator):
    """Presidio's cipher: AES-CBC with PKCS #7 padding and the IV in front, in URL-safe Base64."""

    key: Annotated[str, AfterValidator(_check_key)]

    def _cipher(self, iv: bytes) -> Cipher[modes.CBC]:
        return Cipher(algorithms.AES(_utf8(self.key)), modes.CBC(iv))


class Encrypt(_Keyed):
    """Encrypts a value with a random IV."""

    def __call__(self, value: str, entity_type: str) -> str:
        """Return the IV and the ciphertext."""
        iv = os.urandom(_BLOCK)
        padding, encryption = PKCS7(8 * _BLOCK).padder(), self._cipher(iv).encryptor()
        blocks = encryption.update(padding.update(_utf8(value)) + padding.finalize()) + encryption.finalize()
        return base64.urlsafe_b64encode(iv + blocks).decode()


class Decrypt(_Keyed):
    """Decrypts what either server's `encrypt` wrote."""

    def __call__(self, value: str, entity_type: str) -> str:
        """Return the plaintext."""
        try:
            data = base64.urlsafe_b64decode(value)
            padding, decryption = PKCS7(8 * _BLOCK).unpadder(), self._cipher(data[:_BLOCK]).decryptor()
            padded = decryption.update(data[_BLOCK:]) + decryption.finalize()
            return (padding.update(padded) + padding.finalize()).decode(errors="surrogatepass")
        except ValueError:
            raise InputError("a value can't be decrypted: its key or its offsets are wrong") from None


OperatorTypes = Mapping[str, type[Operator]]
ANONYMIZERS: OperatorTypes = {kind.__name__.lower(): kind for kind in (Encrypt, Hash, Keep, Mask, Redact, Replace)}
DEANONYMIZERS: OperatorTypes = {"decrypt": Decrypt, "deanonymize_keep": Keep}


def operator_from(parameters: Mapping[str, Any] | None, kinds: OperatorTypes) -> Operator:
    """Build an operator from a request's parameters, or raise `ConfigurationError` if they are wrong."""
    if parameters is None:
        raise ConfigurationError("an entity type has no operator: give it one, or give a DEFAULT")
    name = parameters.get("type")
    if not isinstance(name, str) or name not in kinds:
        raise ConfigurationError(f"an operator's type must be one of {', '.join(kinds)}")
    try:
        return kinds[name].model_validate(parameters)
    except ValidationError as error:
        raise ConfigurationError(f"the operator {name}: {describe(error.errors())}") from None
