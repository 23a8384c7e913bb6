"""The measures, and the report that holds them for one file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

Scores = dict[str, float]

_BINS = 10

MISSED, SPURIOUS, WRONG_TYPE, WRONG_ENDS = MISTAKE_KINDS = ("missed", "spurious", "wrong type", "wrong ends")
NONE = "none"


class ScoredPrediction(NamedTuple):
    """A prediction's score, and whether the prediction was correct."""

    score: float
    correct: bool


class CalibrationBin(NamedTuple):
    """The predictions whose scores lie in one tenth of the range."""

    mean_score: float
    accuracy: float
    size: int


def ratio(part: float, whole: float) -> float:
    """Divide, and return 0 if the whole is 0."""
    return part / whole if whole else 0.0


def with_f1(precision: float, recall: float) -> Scores:
    """Return precision and recall with their harmonic mean."""
    return {"precision": precision, "recall": recall, "f1": ratio(2 * precision * recall, precision + recall)}


def rounded(scores: Scores) -> Scores:
    """Round scores to three decimals."""
    return {name: round(score, 3) for name, score in scores.items()}


def format_scores(scores: Scores) -> str:
    """Return scores as one line of text."""
    return ", ".join(f"{measure} {score:.3f}" for measure, score in scores.items())


def calibration_bins(predictions: Iterable[ScoredPrediction]) -> list[CalibrationBin]:
    """Group predictions into ten equal ranges of score, leaving out the empty ones."""
    groups: dict[int, list[ScoredPrediction]] = defaultdict(list)
    for prediction in predictions:
        groups[min(int(prediction.score * _BINS), _BINS - 1)].append(prediction)
    return [
        CalibrationBin(
            fmean(prediction.score for prediction in group),
            fmean(prediction.correct for prediction in group),
            len(group),
        )
        for _, group in sorted(groups.items())
    ]


def calibration(predictions: Sequence[ScoredPrediction]) -> Scores:
    """Return the Brier score and the expected calibration error, or nothing if there are no predictions."""
    if not predictions:
        return {}
    gaps = sum(size * abs(score - correct) for score, correct, size in calibration_bins(predictions))
    return {"brier": fmean((score - correct) ** 2 for score, correct in predictions), "ece": gaps / len(predictions)}


def precision_by_recall(predictions: Iterable[ScoredPrediction], labelled: int) -> list[tuple[float, float]]:
    """Return recall and precision at each threshold, from the highest score to the lowest."""
    points = []
    correct = taken = 0
    for _, group in groupby(sorted(predictions, reverse=True), key=lambda prediction: prediction.score):
        for prediction in group:
            correct, taken = correct + prediction.correct, taken + 1
        points.append((ratio(correct, labelled), correct / taken))
    return points


@dataclass(frozen=True, slots=True)
class Mistake:
    """One disagreement between a label and a finding. It quotes the text."""

    place: str
    kind: str
    labelled: str = field(repr=False)
    labelled_type: str
    found: str = field(repr=False)
    found_type: str
    score: float | None
    context: str = field(repr=False)


@dataclass(slots=True)
class MatchCounts:
    """The numbers of labels, of findings, and of findings that match a label."""

    labelled: int = 0
    found: int = 0
    correct: int = 0
    predictions: list[ScoredPrediction] = field(default_factory=list)

    @classmethod
    def total(cls, all_counts: Iterable["MatchCounts"]) -> "MatchCounts":
        """Add up several counts."""
        total = cls()
        for counts in all_counts:
            total.labelled += counts.labelled
            total.found += counts.found
            total.correct += counts.correct
            total.predictions += counts.predictions
        return total

    def count(self, *, labelled: bool, found: bool) -> None:
        """Count one item that was labelled, found, or both."""
        self.labelled += labelled
        self.found += found
        self.correct += labelled and found

    @property
    def scores(self) -> Scores:
        """Precision, recall and F1."""
        return with_f1(ratio(self.correct, self.found), ratio(self.correct, self.labelled))

    @property
    def row(self) -> Scores:
        """The rounded scores with the numbers of labels and findings."""
        return rounded(self.scores) | {"labelled": self.labelled, "found": self.found}


@dataclass(frozen=True, slots=True)
class EvaluationReport:
    """The scores and the mistakes for one file."""

    headline: Scores
    """The scores of the first line that `sewir evaluate` prints."""
    details: Scores = field(default_factory=dict)
    total: MatchCounts = field(default_factory=MatchCounts)
    types: dict[str, MatchCounts] = field(default_factory=dict)
    """The counts for each entity type, or for each category of sensitive sentences."""
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The number of `units` for each pair of labelled type and found type."""
    units: str = "words"
    mistakes: list[Mistake] = field(default_factory=list)
    languages: set[str] = field(default_factory=set)

    @property
    def mistake_counts(self) -> dict[str, int]:
        """The number of mistakes of each kind."""
        counts = Counter(mistake.kind for mistake in self.mistakes)
        return {kind: counts[kind] for kind in MISTAKE_KINDS}
