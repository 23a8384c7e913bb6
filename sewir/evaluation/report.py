"""All that one file's evaluation found."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sewir.evaluation.measures import Guess, Scores, rounded, share, with_f1

MISSED, SPURIOUS, WRONG_TYPE, WRONG_ENDS = KINDS = ("missed", "spurious", "wrong type", "wrong ends")
NONE = "none"


@dataclass(frozen=True, slots=True)
class Mistake:
    place: str
    kind: str
    labelled: str = field(repr=False)
    labelled_type: str
    found: str = field(repr=False)
    found_type: str
    score: float | None
    context: str = field(repr=False)


@dataclass(slots=True)
class Tally:
    labelled: int = 0
    found: int = 0
    right: int = 0
    guesses: list[Guess] = field(default_factory=list)

    @classmethod
    def of(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        for tally in tallies:
            total.labelled += tally.labelled
            total.found += tally.found
            total.right += tally.right
            total.guesses += tally.guesses
        return total

    def count(self, *, labelled: bool, found: bool) -> None:
        self.labelled += labelled
        self.found += found
        self.right += labelled and found

    @property
    def scores(self) -> Scores:
        return with_f1(share(self.right, self.found), share(self.right, self.labelled))

    @property
    def row(self) -> Scores:
        return rounded(self.scores) | {"labelled": self.labelled, "found": self.found}


@dataclass(frozen=True, slots=True)
class Report:
    headline: Scores
    details: Scores = field(default_factory=dict)
    total: Tally = field(default_factory=Tally)
    types: dict[str, Tally] = field(default_factory=dict)
    """For sensitive sentences, their categories."""
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many `units` have each label and each finding."""
    units: str = "words"
    mistakes: list[Mistake] = field(default_factory=list)
    languages: set[str] = field(default_factory=set)

    @property
    def mistake_counts(self) -> dict[str, int]:
        counts = Counter(mistake.kind for mistake in self.mistakes)
        return {kind: counts[kind] for kind in KINDS}
