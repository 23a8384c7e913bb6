"""What a vault holds: the ledger of replacements, and for each output the way back to its input."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NotRequired, Self, TypedDict

from sewir.rewrite.ledger import Ledger
from sewir.structure.changes import Change, changed


class UndoRecord(TypedDict):
    undo: list[list[tuple[int, int, str]]]
    """For each segment of the output: each replacement's span, and what stood there."""
    saved_as: tuple[str, str] | None
    """A text file's encoding, and its byte order mark in hexadecimal."""
    by_row: NotRequired[bool]
    """Missing in the earliest records, whose segments are those of a flat reading."""


@dataclass(slots=True, repr=False)
class VaultContents:
    ledger: Ledger = field(default_factory=Ledger)
    records: dict[str, list[UndoRecord]] = field(default_factory=dict)
    """By the output's digest. Two inputs can have one output."""

    @classmethod
    def read(cls, data: bytes) -> Self:
        stored = json.loads(data.decode(errors="surrogatepass"))
        return cls(Ledger(**stored["ledger"]), stored["records"])

    def written(self) -> bytes:
        ledger = {one.name: getattr(self.ledger, one.name) for one in fields(self.ledger)}
        return json.dumps({"ledger": ledger, "records": self.records}, ensure_ascii=False).encode(
            errors="surrogatepass"
        )

    def record(
        self, texts: Sequence[str], changes: Sequence[Sequence[Change]], saved_as: tuple[str, str] | None = None
    ) -> None:
        pairs = list(zip(texts, changes, strict=True))
        records = self.records.setdefault(_digest([changed(*pair) for pair in pairs]), [])
        record = UndoRecord(undo=[_undoing(*pair) for pair in pairs], saved_as=saved_as, by_row=True)
        records[:] = [*(one for one in records if not is_alike(one, record)), record]

    def records_of(self, outputs: Sequence[str]) -> list[UndoRecord]:
        return self.records.get(_digest(outputs), [])


def is_alike(one: UndoRecord, other: UndoRecord) -> bool:
    return json.dumps(one["undo"]) == json.dumps(other["undo"])  # a stored tuple comes back as a list


def _undoing(text: str, changes: Sequence[Change]) -> list[tuple[int, int, str]]:
    undo, shift = [], 0
    for start, end, replacement, _ in changes:
        undo.append((start + shift, start + shift + len(replacement), text[start:end]))
        shift += len(replacement) - (end - start)
    return undo


def _digest(texts: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(list(texts)).encode()).hexdigest()
