"""The arithmetic."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

Scores = dict[str, float]

_BINS = 10

MISSED, SPURIOUS, WRONG_TYPE, WRONG_ENDS = KINDS = ("missed", "spurious", "wrong type", "wrong ends")
NONE = "none"


class Guess(NamedTuple):
    score: float
    right: bool


class Bin(NamedTuple):
    mean_score: float
    share_right: float
    size: int


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def with_f1(precision: float, recall: float) -> Scores:
    return {"precision": precision, "recall": recall, "f1": share(2 * precision * recall, precision + recall)}


def rounded(scores: Scores) -> Scores:
    return {name: round(score, 3) for name, score in scores.items()}


def listed(scores: Scores) -> str:
    return ", ".join(f"{measure} {score:.3f}" for measure, score in scores.items())


def bins(guesses: Iterable[Guess]) -> list[Bin]:
    """Tenths of the range of scores, without the empty ones."""
    groups: dict[int, list[Guess]] = defaultdict(list)
    for guess in guesses:
        groups[min(int(guess.score * _BINS), _BINS - 1)].append(guess)
    return [
        Bin(fmean(guess.score for guess in group), fmean(guess.right for guess in group), len(group))
        for _, group in sorted(groups.items())
    ]


def calibration(guesses: Sequence[Guess]) -> Scores:
    if not guesses:
        return {}
    gaps = sum(size * abs(score - right) for score, right, size in bins(guesses))
    return {"brier": fmean((score - right) ** 2 for score, right in guesses), "ece": gaps / len(guesses)}


def precision_by_recall(guesses: Iterable[Guess], labelled: int) -> list[tuple[float, float]]:
    """Recall and precision as the threshold falls from score to score."""
    points = []
    right = taken = 0
    for _, group in groupby(sorted(guesses, reverse=True), key=lambda guess: guess.score):
        for guess in group:
            right, taken = right + guess.right, taken + 1
        points.append((share(right, labelled), right / taken))
    return points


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
