"""Offline anonymization of Amharic and English text. What is named here is the public surface; the rest is private."""

from sewir.anonymizer import Anonymizer
from sewir.decide.policy import Policy
from sewir.errors import ConfigurationError, DetectionError, InputError, SewirError, UnsupportedLanguageError
from sewir.values import Analysis, Anonymity, Edit, Finding, Flag, Note, Result, Sentence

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
    "Result",
    "Sentence",
    "SewirError",
    "UnsupportedLanguageError",
]
