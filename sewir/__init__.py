"""Offline anonymization of Amharic and English text. What is named here is the public surface; the rest is private."""

from sewir.anonymizer import Anonymizer
from sewir.decide.policy import Policy
from sewir.errors import (
    ConfigurationError,
    DetectionError,
    InputError,
    SewirError,
    UnsupportedLanguageError,
    VaultError,
)
from sewir.values import Analysis, Anonymity, Edit, Finding, Flag, Note, Restoration, Result, Sentence, Unmatched
from sewir.vault.vault import Vault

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
