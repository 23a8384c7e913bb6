"""What has been given out: for one document, or in a vault for all of its documents. A vault stores it as JSON."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

Clues = dict[str, dict[str, list[str]]]
"""Under a replacement's key, and for each value that it stands for: the replacement and the original as written."""


@dataclass(slots=True, repr=False)
class Ledger:
    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    """What is drawn from where there is no key."""
    counts: dict[str, int] = field(default_factory=dict)
    numbers: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each word that is numbered, each value's number."""
    given: dict[str, list[str]] = field(default_factory=dict)
    """What was invented for each value. A second one is for a document in which the first is real."""
    taken: dict[str, str] = field(default_factory=dict)
    """The other way round."""
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each sound of a name, the first spelling that it had in each language."""
    days: int = 0
    """By which dates are shifted."""
    dates: dict[str, bool] = field(default_factory=dict)
    """The shifted days, counted as `date.toordinal` does; False for one that also stood unshifted."""
    placeholders: Clues = field(default_factory=dict)
    values: Clues = field(default_factory=dict)
    standing: dict[str, bool] = field(default_factory=dict)
    """Keys of what could be a replacement and stood in a text as itself."""

    def forget_originals(self) -> None:
        """Keeps only what makes later replacements consistent."""
        self.placeholders, self.values, self.standing, self.dates = {}, {}, {}, {}

    def assign(self, owner: str, candidates: Iterable[str], fits: Callable[[str], bool]) -> str | None:
        """What the owner has already, or else the first candidate that nobody has."""
        if value := next(filter(fits, self.given.get(owner, ())), None):
            return value
        if value := next((one for one in candidates if one not in self.taken and fits(one)), None):
            self.given.setdefault(owner, []).append(value)
            self.taken[value] = owner
        return value


def remember(clues: Clues, key: str, identity: str, shown: str, original: str) -> None:
    """Of an original's spellings, one that is not all capitals is kept."""
    known = clues.setdefault(key, {}).setdefault(identity, [shown, original])
    if known[1].isupper() and not original.isupper():
        known[:] = shown, original
