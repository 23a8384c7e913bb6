"""Offline anonymization of Amharic and English text. What is named here is the public surface; the rest is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from sewir.errors import (
    ConfigurationError,
    DetectionError,
    InputError,
    SewirError,
    UnsupportedLanguageError,
    VaultError,
)
from sewir.offline import disable_telemetry
from sewir.values import Analysis, Anonymity, Edit, Finding, Flag, Note, Restoration, Result, Sentence, Unmatched

disable_telemetry()

if TYPE_CHECKING:
    from sewir.anonymizer import Anonymizer
    from sewir.policy.policy import Policy
    from sewir.vault.vault import Vault
else:
    # These load on first use, so that the command is running by then and can report a library that fails to load.
    _MODULES = {"Anonymizer": "sewir.anonymizer", "Policy": "sewir.policy.policy", "Vault": "sewir.vault.vault"}

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sewir' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})


__all__ = [
    "Analysis",
    "Anonymity",
    "Anonymizer",
    "ConfigurationError",
    "DetectionError",
    "Edit",
    "Finding",
    "Flag",
    "InputError",
    "Note",
    "Policy",
    "Restoration",
    "Result",
    "Sentence",
    "SewirError",
    "Unmatched",
    "UnsupportedLanguageError",
    "Vault",
    "VaultError",
]
