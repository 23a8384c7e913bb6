"""The arithmetic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

Scores = dict[str, float]

_BINS = 10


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
