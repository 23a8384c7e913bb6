"""The record of the numbers and invented values that have been given out, in one document or in a whole vault."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sewir.text.phrases import PhraseMatcher

Originals = dict[str, dict[str, list[str]]]
"""By a replacement's key and then by the identity of a value: the replacement and the original, as written."""


@dataclass(repr=False)
class Ledger:
    """The replacements that have been given out. Vaults store the fields under their names.

    The ledger of a vault file fetches its entries on demand, so rewriting looks entries up and never lists a table.
    """

    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    """The seed of random choices where there is no key."""
    runs_on: bool = True
    """Whether numbers run on from one decision of a volume to the next, as in a vault. It is not stored."""
    counts: dict[str, int] = field(default_factory=dict)
    """For each word that is numbered, the last number given."""
    numbers: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each word that is numbered, each value's number."""
    given: dict[str, list[str]] = field(default_factory=dict)
    """What was invented for each value. A second invention is for a document in which the first is real."""
    taken: dict[str, str] = field(default_factory=dict)
    """The value that each invention stands for."""
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each sound of a name, the first spelling that it had in each language."""
    days: int = 0
    """The number of days by which dates are shifted."""
    dates: dict[str, bool] = field(default_factory=dict)
    """The shifted days, counted as `date.toordinal` does; False for a day that also stood unshifted."""
    placeholders: Originals = field(default_factory=dict)
    values: Originals = field(default_factory=dict)
    """The originals of invented values."""
    standing: dict[str, bool] = field(default_factory=dict)
    """The keys of words that were left in a text and could be mistaken for an invented value."""
    invented: PhraseMatcher[str] = field(default_factory=lambda: PhraseMatcher({}))
    """Finds the keys of `values` in a document. It is not stored."""

    def tables(self) -> dict[str, Any]:
        """Return the fields that a vault stores."""
        return {name: table for name, table in vars(self).items() if name not in ("invented", "runs_on")}

    def merge(self, tables: Mapping[str, Any]) -> None:
        """Add stored entries, which take the place of earlier ones under the same keys."""
        _merge(vars(self), tables)
        for key in tables.get("values", ()):
            self.invented.add(key, key)

    def forget_originals(self) -> None:
        """Drop what restoring needs, and keep only what makes later replacements consistent."""
        self.placeholders, self.values, self.standing, self.dates = {}, {}, {}, {}
        self.invented = PhraseMatcher({})

    def assign(self, owner: str, candidates: Iterable[str], fits: Callable[[str], bool]) -> str | None:
        """Return a fitting invention that the owner has already, or else give it the first that nobody has."""
        if value := next(filter(fits, self.given.get(owner, ())), None):
            return value
        if value := next((unused for unused in candidates if unused not in self.taken and fits(unused)), None):
            self.given.setdefault(owner, []).append(value)
            self.taken[value] = owner
        return value

    def add_placeholder(self, key: str, identity: str, shown: str, original: str) -> None:
        """Note that a placeholder stands for a value."""
        _add_original(self.placeholders, key, identity, shown, original)

    def add_invention(self, key: str, identity: str, shown: str, original: str) -> None:
        """Note that an invented value stands for a real one."""
        _add_original(self.values, key, identity, shown, original)
        self.invented.add(key, key)


def _add_original(originals: Originals, key: str, identity: str, shown: str, original: str) -> None:
    """Keep the first spelling of an original that is not all capitals."""
    known = originals.setdefault(key, {}).setdefault(identity, [shown, original])
    if known[1].isupper() and not original.isupper():
        known[:] = shown, original


def _merge(table: dict[str, Any], additions: Mapping[str, Any]) -> None:
    for key, value in additions.items():
        if isinstance(value, dict) and key in table:
            _merge(table[key], value)
        else:
            table[key] = value
