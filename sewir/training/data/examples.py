"""What every network learns from."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from sewir.models.features import Arrays, Line

_Item = TypeVar("_Item")

Report = Callable[[float], None]
"""Is told what share of a job is done."""

Epochs = list[dict[str, float]]
"""Each epoch's loss and accuracy."""


class Example(NamedTuple):
    line: Line
    targets: Arrays
    """Noughts teach nothing, so an example leaves out the targets that it has no word on."""


def stack_targets(examples: Sequence[Example], kinds: Arrays, lines: int, time: int) -> Arrays:
    """Padded with noughts. `kinds` has a sample of each target; one with a single axis belongs to the whole line."""
    stacked = {
        name: np.zeros((lines, *([time] * (kind.ndim > 1)), *kind.shape[kind.ndim > 1 :]), dtype=kind.dtype)
        for name, kind in kinds.items()
    }
    for row, example in enumerate(examples):
        for name, target in example.targets.items():
            stacked[name][row, : len(target)] = target
    return stacked


def sample(items: Sequence[_Item], share: float, random: Random) -> list[_Item]:
    """Each item `share` times on average."""
    return [*items] * int(share) + random.sample(items, round(len(items) * (share % 1)))


def learning_rate(peak: float, done: float, warm_up: float) -> float:
    return peak * min(done / warm_up, 1.03 - done)


def summary(sums: Mapping[str, float]) -> dict[str, float]:
    count = max(sums["count"], 1)
    return {"loss": round(sums["loss"] / count, 4), "accuracy": round(sums["right"] / count, 4)}
