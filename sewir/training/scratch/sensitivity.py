"""Trains the sentence sensitivity detector."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import keras
from keras import ops

from sewir.networks.features import Arrays, Line
from sewir.networks.runtime import Networks
from sewir.training.data.course import Course
from sewir.training.data.examples import History, Report
from sewir.training.recipe import Fitting
from sewir.training.scratch.fit import Objective, fit
from sewir.training.scratch.layers import Detector


def new_detector(course: Course, networks: Networks, weights: Path | None = None) -> Detector:
    keras.utils.set_random_seed(course.seed)
    detector = Detector(course.recipe.sensitivity, networks.encoder.pieces.get_piece_size())
    if weights:
        detector(_encode(networks, [Line(["word"], [False])]))
        detector.load_weights(weights)
    return detector


def train_detector(
    detector: Detector, settings: Fitting, course: Course, networks: Networks, report: Report
) -> History:
    objective = Judging(detector, settings, course)
    return fit(objective, lambda: course.for_detector(settings), partial(_encode, networks), course.random, report)


def _encode(networks: Networks, lines: Sequence[Line]) -> Arrays:
    """As the pack's tagger leaves the sentences, with its mistakes."""
    encoded = networks.encoder.encode(lines)
    return networks.for_detector(encoded, networks.tag(lines, encoded).tags)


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
