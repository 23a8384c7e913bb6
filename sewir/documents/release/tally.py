"""How much was hidden."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sewir.values import Edit


@dataclass(slots=True)
class Tally:
    mentions: Counter[str] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)
    """By type. In a file that is read in parts, one entity counts in each."""
    reasons: Counter[str] = field(default_factory=Counter)

    def add(self, edits: Iterable[Edit]) -> "Tally":
        edits = list(edits)
        self.mentions.update(edit.type for edit in edits)
        self.entities.update(kind for kind, _ in {(edit.type, edit.entity) for edit in edits})
        self.reasons.update(edit.reason for edit in edits)
        return self
