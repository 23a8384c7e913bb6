"""The entity types on offer, and which of Sewir's stand for which of Presidio's."""

from collections.abc import Collection
from typing import Any

from sewir.values import OTHER, TYPES, UNKNOWN_SCRIPT, Finding

_OWN_PATTERNS = {
    "CRYPTO": r"\b(?:bc1[ac-hj-np-z02-9]{25,87}|[13](?=\w*[a-z])(?=\w*[A-Z])[a-km-zA-HJ-NP-Z1-9]{25,34})\b",
    "MAC_ADDRESS": r"(?i)(?<!\w|\b[\da-f]{2}[:-])(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?!\1\w)"
    r"|[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4})\b",
    "US_ITIN": r"(?<![\w-])9\d\d-(?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])-\d{4}(?![\w-])",
    "UUID": r"(?i)\b[\da-f]{8}-[\da-f]{4}-[1-8][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\b",
}
POLICY: dict[str, Any] = {
    "extends": "strict",
    "patterns": [{"type": kind, "regex": source, "score": 0.95} for kind, source in _OWN_PATTERNS.items()],
}
"""Every entity, with those of Presidio's that nothing of Sewir's stands for."""

ALSO_ANSWERS = {
    "AGE": ("DATE_TIME",),
    "DATE_OF_BIRTH": ("DATE_TIME",),
    "STREET_ADDRESS": ("LOCATION",),
    "BANK_ACCOUNT": ("US_BANK_NUMBER",),
    "ID_NUMBER": ("US_PASSPORT", "US_DRIVER_LICENSE", "UK_NHS", "MEDICAL_LICENSE", "US_ITIN"),
    UNKNOWN_SCRIPT: ("PERSON", "LOCATION"),
}
"""For each of Sewir's types, those of Presidio's that it stands for."""
ENTITIES = sorted({*TYPES, *_OWN_PATTERNS}.union(*ALSO_ANSWERS.values()) - {OTHER})

_RECOGNIZERS = {"pattern": "SewirPatternRecognizer", "link": "SewirMentionRecognizer"}
_NAMES, _SCRIPTS = "SewirNameRecognizer", "SewirScriptRecognizer"
RECOGNIZERS = sorted({*_RECOGNIZERS.values(), _NAMES, _SCRIPTS})


def reported_as(kind: str, wanted: Collection[str]) -> str | None:
    """Who asks Presidio for DATE_TIME gets birth dates too, and must not lose them here."""
    return next((name for name in (kind, *ALSO_ANSWERS.get(kind, ())) if not wanted or name in wanted), None)


def recognizer_of(finding: Finding) -> str:
    """The name of the recognizer that an explanation gives for a finding."""
    return _SCRIPTS if finding.type == UNKNOWN_SCRIPT else _RECOGNIZERS.get(finding.source, _NAMES)
