"""Trains the sentence sensitivity detector."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from sewir.models.features import Arrays, Line, batches, select
from sewir.models.runtime import Networks
from sewir.training.data.course import Course
from sewir.training.data.examples import Epochs, Report
from sewir.training.recipe import Fitting
from sewir.training.scratch.fit import Objective, fit, load_weights
from sewir.training.scratch.layers import Detector

_TOKENS_AT_ONCE = 16384


def new_detector(course: Course, networks: Networks, weights: Path | None = None) -> Detector:
    keras.utils.set_random_seed(course.seed)
    detector = Detector(course.recipe.sensitivity, networks.encoder.pieces.get_piece_size())
    if weights:
        load_weights(detector, _encode(networks, [Line(["word"], [False])]), weights)
    return detector


def train_detector(detector: Detector, settings: Fitting, course: Course, networks: Networks, report: Report) -> Epochs:
    objective = Judging(detector, settings, course)
    return fit(objective, lambda: course.for_detector(settings), partial(_encode, networks), course.random, report)


def _encode(networks: Networks, lines: Sequence[Line]) -> Arrays:
    """As the pack's tagger leaves the sentences, with its mistakes."""
    encoded = networks.encoder.encode(lines)
    lengths = encoded["lengths"].tolist()
    groups = list(batches(lengths, _TOKENS_AT_ONCE))

    def tag(group: list[int]) -> list[NDArray[np.float64]]:
        tags = networks.tag([lines[index] for index in group], select(encoded, group)).tags
        return np.split(tags, np.cumsum([lengths[index] for index in group[:-1]], dtype=int))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        by_line = dict(zip(chain(*groups), chain(*pool.map(tag, groups)), strict=True))
    return networks.for_detector(encoded, np.concatenate([by_line[index] for index in range(len(lines))]))


class Judging(Objective):
    def __init__(self, detector: Detector, settings: Fitting, course: Course) -> None:
        super().__init__(course.sentences.kinds, settings)
        self.detector = detector

    def call(self, batch: dict[str, Any]) -> dict[str, Any]:
        logits, truths, weights = self.detector(batch, training=True), batch["truths"], batch["judged"]
        agrees = ops.cast((logits[:, 0] > 0) == (truths[:, 0] > 0.5), "float32")
        return {
            "loss": ops.sum(ops.binary_crossentropy(truths, logits, from_logits=True) * weights),
            "right": ops.sum(agrees * weights[:, 0]),
            "count": ops.sum(weights[:, 0]),
        }
