"""What a vault holds: the ledger of replacements, and for each output a record of how to undo it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from sewir.rewrite.ledger import Ledger
from sewir.structure.changes import Change, changed

_ENCODER = json.JSONEncoder(ensure_ascii=False)


class UndoRecord(TypedDict):
    """How to turn one output back into its input."""

    undo: list[list[tuple[int, int, str]]]
    """For each segment of the output: each replacement's span, and what stood there."""
    saved_as: tuple[str, str] | None
    """A text file's encoding, and its byte order mark in hexadecimal."""
    by_row: NotRequired[bool]
    """Missing in the earliest records, whose segments are those of a flat reading."""


@dataclass(slots=True, repr=False)
class VaultContents:
    """The decrypted contents of a vault."""

    ledger: Ledger = field(default_factory=Ledger)
    _records: dict[str, dict[str, UndoRecord]] = field(default_factory=dict)
    """By the digest of the output, and then by that of the undo steps: two inputs can have one output."""

    def merge(self, data: bytes) -> None:
        """Add what `to_bytes` gave. Its entries take the place of earlier ones."""
        stored = from_json(data)
        self.ledger.merge(stored["ledger"])
        for digest, records in stored["records"].items():
            for record in records:
                self._add(digest, record)

    def to_bytes(self, tables: Mapping[str, Any] | None = None) -> bytes:
        """Return the contents as JSON. If `tables` are given, they stand for the ledger."""
        records = {digest: list(alike.values()) for digest, alike in self._records.items()}
        return to_json({"ledger": self.ledger.tables() if tables is None else tables, "records": records})

    def record(
        self, texts: Sequence[str], changes: Sequence[Sequence[Change]], saved_as: tuple[str, str] | None = None
    ) -> None:
        """Store how to undo the changes that were made to each of a document's texts."""
        pairs = list(zip(texts, changes, strict=True))
        record = UndoRecord(undo=[_undo_steps(*pair) for pair in pairs], saved_as=saved_as, by_row=True)
        self._add(_digest([changed(*pair) for pair in pairs]), record)

    def records_of(self, outputs: Sequence[str]) -> list[UndoRecord]:
        """Return a record for each input that gave these texts, the latest last."""
        return list(self._records.get(_digest(list(outputs)), {}).values())

    def _add(self, digest: str, record: UndoRecord) -> None:
        records, steps = self._records.setdefault(digest, {}), _digest(record["undo"])
        records.pop(steps, None)
        records[steps] = record


def to_json(value: object) -> bytes:
    """Return a value as JSON in UTF-8. A lone surrogate of a damaged text is kept."""
    return _ENCODER.encode(value).encode(errors="surrogatepass")


def from_json(data: bytes) -> Any:
    """Read what `to_json` gave."""
    return json.loads(data.decode(errors="surrogatepass"))


def _undo_steps(text: str, changes: Sequence[Change]) -> list[tuple[int, int, str]]:
    steps, shift = [], 0
    for start, end, replacement, _ in changes:
        steps.append((start + shift, start + shift + len(replacement), text[start:end]))
        shift += len(replacement) - (end - start)
    return steps


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
