"""The training example, and the helpers that the Keras and the PyTorch training loops share."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from sewir.models.batch import Arrays, Line

_Item = TypeVar("_Item")

ProgressCallback = Callable[[float], None]
"""A function that is called with the share of a step that is done."""

ProgressReporter = Callable[[str], ProgressCallback]
"""A function that takes the name of a step and returns its progress callback."""

EpochHistory = list[dict[str, float]]
"""Each epoch's loss and accuracy."""


class Example(NamedTuple):
    """A sentence with its training targets."""

    line: Line
    targets: Arrays
    """Targets that are all zero add no loss, so an example leaves out those that it says nothing about."""


def stack_targets(examples: Sequence[Example], target_samples: Arrays, lines: int, time: int) -> Arrays:
    """Stack the examples' targets into arrays that are padded with zeros to `lines` by `time`.

    `target_samples` gives each target's shape and type. A target with a single axis belongs to the whole line.
    """
    stacked = {
        name: np.zeros((lines, *([time] * (target.ndim > 1)), *target.shape[target.ndim > 1 :]), dtype=target.dtype)
        for name, target in target_samples.items()
    }
    for row, example in enumerate(examples):
        for name, target in example.targets.items():
            stacked[name][row, : len(target)] = target
    return stacked


def sample(items: Sequence[_Item], share: float, random: Random) -> list[_Item]:
    """Return the items so that each occurs `share` times on average."""
    return [*items] * int(share) + random.sample(items, round(len(items) * (share % 1)))


def learning_rate(peak: float, done: float, warm_up: float) -> float:
    """Return the rate when the share `done` of training is over: a linear warm-up, then a linear decay."""
    return peak * min(done / warm_up, 1.03 - done)


def epoch_metrics(sums: Mapping[str, float]) -> dict[str, float]:
    """Return an epoch's mean loss and accuracy from its sums."""
    count = max(sums["count"], 1)
    return {"loss": round(sums["loss"] / count, 4), "accuracy": round(sums["correct"] / count, 4)}
