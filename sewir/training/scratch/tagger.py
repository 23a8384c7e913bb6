"""Trains a tagger's CRF on labels that may leave tags open, and on a teacher's probabilities."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from sewir.models.crf import valid_moves
from sewir.models.features import Encoder, Line
from sewir.training.data.course import Course
from sewir.training.data.entities import OWN_HEAD_WEIGHT
from sewir.training.data.examples import Epochs, Report
from sewir.training.recipe import Scratch, TaggerRecipe
from sewir.training.scratch.fit import Objective, fit, load_weights
from sewir.training.scratch.layers import PADDING, Tagger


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
