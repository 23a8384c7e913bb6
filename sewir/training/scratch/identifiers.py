"""Trains the identifier network: the entity model's CRF and each token's marks, on one reading of the sentence."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from sewir.models.features import Arrays, Encoder, Line
from sewir.models.identifiers import IDENTIFIES
from sewir.training.data.entities import OWN_HEAD_WEIGHT
from sewir.training.data.examples import Epochs, Report
from sewir.training.data.identifiers import IdentifierExamples
from sewir.training.recipe import IdentifierRecipe
from sewir.training.scratch.fit import Objective, fit, load_weights
from sewir.training.scratch.layers import Marker, Tagger
from sewir.training.scratch.tagger import crf_loss, own_head_loss, token_weights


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
