"""Trains a tagger's CRF on labels that may leave tags open, and on a teacher's probabilities."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from sewir.models.crf import valid_moves
from sewir.models.features import Arrays, Encoder, Line, batches, select
from sewir.models.networks import IDENTIFIES, Networks
from sewir.training.data.entities import OWN_HEAD_WEIGHT
from sewir.training.data.examples import Epochs, Report
from sewir.training.data.identifiers import IdentifierExamples
from sewir.training.data.training_data import Course
from sewir.training.recipe import Fitting, IdentifierRecipe, Scratch, TaggerRecipe
from sewir.training.scratch.fit import Objective, fit, load_weights
from sewir.training.scratch.layers import PADDING, Detector, Marker, Tagger

_TOKENS_AT_ONCE = 16384


def new_tagger(settings: Scratch, course: Course, encoder: Encoder) -> Tagger:
    keras.utils.set_random_seed(course.seed)
    return Tagger(settings, encoder.pieces.get_piece_size(), len(course.recipe.tagger.types))


def stored_tagger(settings: TaggerRecipe, encoder: Encoder, weights: Path) -> Tagger:
    keras.utils.set_random_seed(0)
    tagger = Tagger(settings, encoder.pieces.get_piece_size(), len(settings.types))
    load_weights(tagger, encoder.encode([Line(["word"], [False])]), weights)
    return tagger


def train_tagger(
    tagger: Tagger,
    settings: Scratch,
    course: Course,
    encoder: Encoder,
    report: Report,
    after_epoch: Callable[[int], None] = lambda epoch: None,
) -> Epochs:
    objective = Tagging(tagger, settings, course)
    return fit(objective, lambda: course.for_tagger(settings), encoder.encode, course.random, report, after_epoch)


class Tagging(Objective):
    def __init__(self, tagger: Tagger, settings: Scratch, course: Course) -> None:
        super().__init__(course.entities.kinds, settings)
        self.tagger, self.own_heads = tagger, keras.layers.Dense(course.entities.columns)

    def call(self, batch: dict[str, Any]) -> dict[str, Any]:
        outputs = self.tagger(batch, training=True)
        weights, choices = token_weights(outputs, batch), ops.log_softmax(outputs["emissions"])
        loss = (
            ops.sum(crf_loss(choices, self.tagger.transitions(), batch["barred"], batch["taught"]) * weights)
            + OWN_HEAD_WEIGHT * own_head_loss(self.own_heads(outputs["states"]), batch["own"])
            - ops.sum(batch["clitics"] * ops.log_softmax(outputs["clitics"]))
        )
        # Accuracy is of each token's likeliest tag alone, without the CRF.
        barred = batch["barred"] | (batch["taught"] < ops.max(batch["taught"], axis=2, keepdims=True))
        count = ops.sum(ops.cast(ops.any(barred, axis=2), "float32"))
        wrong = ops.one_hot(ops.argmax(choices, axis=2), choices.shape[2]) * ops.cast(barred, "float32")
        return {"loss": loss, "right": count - ops.sum(wrong), "count": count}


def token_weights(outputs: dict[str, Any], batch: dict[str, Any]) -> Any:
    return ops.cast(outputs["present"], "float32") + batch["stress"][:, :, 0]


def crf_loss(choices: Any, transitions: Any, barred: Any, taught: Any) -> Any:
    """Each token's part of minus the log probability of the allowed sequences, or of the teacher's on average."""
    weights = ops.exp(choices) + 1e-12
    weights = ops.concatenate([weights, weights * (1 - ops.cast(barred, "float32"))], axis=0)
    moves = ops.exp(transitions)

    def advance(before: Any, weight: Any) -> tuple[Any, Any]:
        reached = (before / ops.sum(before, axis=1, keepdims=True)) @ moves * weight
        return reached, reached

    outside = ops.zeros_like(weights[:, 0]) + np.eye(moves.shape[0], dtype=np.float32)[0]
    _, reached = ops.scan(advance, outside, ops.transpose(weights, (1, 0, 2)))
    every, allowed = ops.split(ops.transpose(ops.log(ops.sum(reached, axis=2))), 2, axis=0)
    before = ops.concatenate([ops.split(outside, 2)[0][:, None], taught[:, :-1]], axis=1)
    expected = ops.sum(taught * choices, axis=2) + _expected_move(before, taught, transitions)
    return every - ops.where(ops.sum(taught, axis=2) > 0, expected, allowed)


def _expected_move(before: Any, here: Any, transitions: Any) -> Any:
    """The teacher tells single tags. A mention goes on only from its own type, and the rest pairs up by chance."""
    valid = valid_moves(transitions.shape[0])
    goes_on = (valid & ~valid[0]).astype(np.float32)
    shares = ops.minimum(here / (before @ goes_on + 1e-9), 1) * goes_on.any(axis=0).astype(np.float32)
    ending, fresh = before * (1 - shares @ goes_on.T), here * valid[0].astype(np.float32)
    fresh /= ops.sum(fresh, axis=2, keepdims=True) + 1e-9
    return ops.sum(shares * (before @ (transitions * goes_on)) + fresh * (ending @ transitions), axis=2)


def own_head_loss(logits: Any, own: Any) -> Any:
    columns = ops.arange(logits.shape[2])
    logits = ops.where((own[:, :, 1:2] <= columns) & (columns < own[:, :, 2:]), logits, PADDING)
    is_right = (own[:, :, :1] == columns) & (own[:, :, 2:] > 0)
    return -ops.sum(ops.where(is_right, ops.log_softmax(logits), 0.0))


def new_marker(
    settings: IdentifierRecipe, examples: IdentifierExamples, encoder: Encoder, seed: int, weights: Path | None = None
) -> Marker:
    keras.utils.set_random_seed(seed)
    marker = Marker(settings, encoder.pieces.get_piece_size())
    sample: Arrays = encoder.encode([Line(["word"], [False])]) | {"entities": examples.kinds["evidence"][:1, None]}
    marker(sample)
    if weights:
        load_weights(marker, sample, weights)
    return marker


def inherit(marker: Marker, tagger: Tagger) -> None:
    """Starts from all that the tagger has learned of the language. The evidence is a further input, at first unread."""
    fresh, learned = marker.reader.get_weights(), tagger.reader.get_weights()
    for new, old in zip(fresh, learned, strict=True):
        new[:] = np.concatenate([old, np.zeros_like(new[len(old) :])])
    marker.reader.set_weights(fresh)


def train_marker(
    marker: Marker, settings: IdentifierRecipe, examples: IdentifierExamples, encoder: Encoder, report: Report
) -> Epochs:
    return fit(Marking(marker, settings, examples), examples.draw, encoder.encode, examples.random, report)


class Marking(Objective):
    def __init__(self, marker: Marker, settings: IdentifierRecipe, examples: IdentifierExamples) -> None:
        super().__init__(examples.kinds, settings)
        self.marker, self.own_heads = marker, keras.layers.Dense(examples.columns)

    def call(self, batch: dict[str, Any]) -> dict[str, Any]:
        outputs = self.marker(batch | {"entities": ops.transpose(batch["evidence"], (1, 0, 2))}, training=True)
        choices, marks, marked = ops.log_softmax(outputs["emissions"]), batch["marks"], batch["marked"]
        of_tags = crf_loss(choices, self.marker.transitions(), batch["barred"], ops.zeros_like(choices))
        loss = (
            ops.sum(of_tags * token_weights(outputs, batch))
            + OWN_HEAD_WEIGHT * own_head_loss(self.own_heads(outputs["states"]), batch["own"])
            + ops.sum(ops.binary_crossentropy(marks, outputs["marks"], from_logits=True) * marked)
        )
        agrees = ops.cast((outputs["marks"] > 0) == (marks > 0.5), "float32") * marked
        return {"loss": loss, "right": ops.sum(agrees[:, :, IDENTIFIES]), "count": ops.sum(marked[:, :, IDENTIFIES])}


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
