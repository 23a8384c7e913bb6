"""The three Keras networks as they start training, and the loss that each is trained on."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from sewir.models.batch import Arrays, Batch, Line
from sewir.models.crf import valid_moves
from sewir.models.features import Encoder
from sewir.models.networks import IDENTIFIES, Networks
from sewir.training.data.entities import CORPUS_HEAD_WEIGHT
from sewir.training.data.identifiers import IdentifierExamples
from sewir.training.data.training_data import TrainingData
from sewir.training.recipe import FitSettings, IdentifierRecipe, ScratchSettings, TaggerRecipe
from sewir.training.scratch.fit import Objective, load_weights
from sewir.training.scratch.layers import PADDING, KerasIdentifierNetwork, KerasSensitivityDetector, KerasTagger

_BATCH_LINES = 1024
_SAMPLE_LINES = (Line(["word"], [False]),)


def new_tagger(settings: ScratchSettings, data: TrainingData, encoder: Encoder) -> KerasTagger:
    """Return a tagger with seeded random weights."""
    keras.utils.set_random_seed(data.seed)
    return KerasTagger(settings, encoder.pieces.get_piece_size(), len(data.recipe.tagger.types))


def stored_tagger(settings: TaggerRecipe, encoder: Encoder, weights: Path) -> KerasTagger:
    """Return a tagger with a pack's stored weights."""
    keras.utils.set_random_seed(0)
    tagger = KerasTagger(settings, encoder.pieces.get_piece_size(), len(settings.types))
    load_weights(tagger, encoder.encode(_SAMPLE_LINES), weights)
    return tagger


class TaggerObjective(Objective):
    """The tagger's loss: the CRF on partial labels or a teacher's probabilities, the corpus heads, and clitics."""

    def __init__(self, tagger: KerasTagger, settings: ScratchSettings, data: TrainingData) -> None:
        super().__init__(data.entities.target_samples, settings)
        self.tagger, self.corpus_heads = tagger, keras.layers.Dense(data.entities.columns)

    def call(self, batch: dict[str, Any]) -> dict[str, Any]:
        """Return a batch's summed loss, and the counts for its accuracy."""
        outputs = self.tagger(batch, training=True)
        weights, log_probs = _token_weights(outputs, batch), ops.log_softmax(outputs["emissions"])
        loss = (
            ops.sum(crf_loss(log_probs, self.tagger.transitions(), batch["forbidden"], batch["teacher_tags"]) * weights)
            + CORPUS_HEAD_WEIGHT * _corpus_head_loss(self.corpus_heads(outputs["states"]), batch["corpus_tags"])
            - ops.sum(batch["clitics"] * ops.log_softmax(outputs["clitics"]))
        )
        # The accuracy is that of each token's most probable tag, without the CRF.
        forbidden = batch["forbidden"] | (batch["teacher_tags"] < ops.max(batch["teacher_tags"], axis=2, keepdims=True))
        count = ops.sum(ops.cast(ops.any(forbidden, axis=2), "float32"))
        wrong = ops.one_hot(ops.argmax(log_probs, axis=2), log_probs.shape[2]) * ops.cast(forbidden, "float32")
        return {"loss": loss, "correct": count - ops.sum(wrong), "count": count}


def _token_weights(outputs: dict[str, Any], batch: dict[str, Any]) -> Any:
    return ops.cast(outputs["present"], "float32") + batch["extra_weight"][:, :, 0]


def crf_loss(log_probs: Any, transitions: Any, forbidden: Any, teacher_tags: Any) -> Any:
    """Return each token's part of the negative log probability of the allowed tag sequences.

    Where there are `teacher_tags`, it is the expected value over the teacher's sequences instead.
    """
    weights = ops.exp(log_probs) + 1e-12
    weights = ops.concatenate([weights, weights * (1 - ops.cast(forbidden, "float32"))], axis=0)
    moves = ops.exp(transitions)

    def advance(before: Any, weight: Any) -> tuple[Any, Any]:
        reached = (before / ops.sum(before, axis=1, keepdims=True)) @ moves * weight
        return reached, reached

    outside = ops.zeros_like(weights[:, 0]) + np.eye(moves.shape[0], dtype=np.float32)[0]
    _, reached = ops.scan(advance, outside, ops.transpose(weights, (1, 0, 2)))
    every, allowed = ops.split(ops.transpose(ops.log(ops.sum(reached, axis=2))), 2, axis=0)
    before = ops.concatenate([ops.split(outside, 2)[0][:, None], teacher_tags[:, :-1]], axis=1)
    expected = ops.sum(teacher_tags * log_probs, axis=2) + _expected_move(before, teacher_tags, transitions)
    return every - ops.where(ops.sum(teacher_tags, axis=2) > 0, expected, allowed)


def _expected_move(before: Any, here: Any, transitions: Any) -> Any:
    """Return the expected transition score, given only the teacher's probabilities for single tokens.

    A mention continues only from its own type. The remaining tags are taken to be independent.
    """
    valid = valid_moves(transitions.shape[0])
    continues = (valid & ~valid[0]).astype(np.float32)
    shares = ops.minimum(here / (before @ continues + 1e-9), 1) * continues.any(axis=0).astype(np.float32)
    ending, fresh = before * (1 - shares @ continues.T), here * valid[0].astype(np.float32)
    fresh /= ops.sum(fresh, axis=2, keepdims=True) + 1e-9
    return ops.sum(shares * (before @ (transitions * continues)) + fresh * (ending @ transitions), axis=2)


def _corpus_head_loss(logits: Any, corpus_tags: Any) -> Any:
    """Return the cross-entropy of each token's tag within the head of its own corpus."""
    columns = ops.arange(logits.shape[2])
    logits = ops.where((corpus_tags[:, :, 1:2] <= columns) & (columns < corpus_tags[:, :, 2:]), logits, PADDING)
    is_right = (corpus_tags[:, :, :1] == columns) & (corpus_tags[:, :, 2:] > 0)
    return -ops.sum(ops.where(is_right, ops.log_softmax(logits), 0.0))


def new_identifier_network(
    settings: IdentifierRecipe,
    examples: IdentifierExamples,
    encoder: Encoder,
    *,
    seed: int,
    weights: Path | None = None,
) -> KerasIdentifierNetwork:
    """Return a built identifier network, with stored `weights` or seeded random ones."""
    keras.utils.set_random_seed(seed)
    network = KerasIdentifierNetwork(settings, encoder.pieces.get_piece_size())
    sample: Arrays = encoder.encode(_SAMPLE_LINES) | {"entities": examples.target_samples["evidence"][:1, None]}
    network(sample)
    if weights:
        load_weights(network, sample, weights)
    return network


def copy_tagger_weights(network: KerasIdentifierNetwork, tagger: KerasTagger) -> None:
    """Start the network's encoder from the tagger's. The evidence is a further input, whose weights start at zero."""
    fresh, learned = network.reader.get_weights(), tagger.reader.get_weights()
    for new, old in zip(fresh, learned, strict=True):
        new[:] = np.concatenate([old, np.zeros_like(new[len(old) :])])
    network.reader.set_weights(fresh)


class IdentifierObjective(Objective):
    """The identifier network's loss: the CRF on entities, the corpus heads, and each token's marks."""

    def __init__(
        self, network: KerasIdentifierNetwork, settings: IdentifierRecipe, examples: IdentifierExamples
    ) -> None:
        super().__init__(examples.target_samples, settings)
        self.network, self.corpus_heads = network, keras.layers.Dense(examples.columns)

    def call(self, batch: dict[str, Any]) -> dict[str, Any]:
        """Return a batch's summed loss, and the counts for the accuracy of what is to be masked."""
        outputs = self.network(batch | {"entities": ops.transpose(batch["evidence"], (1, 0, 2))}, training=True)
        log_probs, marks, marked = ops.log_softmax(outputs["emissions"]), batch["marks"], batch["marked"]
        of_tags = crf_loss(log_probs, self.network.transitions(), batch["forbidden"], ops.zeros_like(log_probs))
        loss = (
            ops.sum(of_tags * _token_weights(outputs, batch))
            + CORPUS_HEAD_WEIGHT * _corpus_head_loss(self.corpus_heads(outputs["states"]), batch["corpus_tags"])
            + ops.sum(ops.binary_crossentropy(marks, outputs["marks"], from_logits=True) * marked)
        )
        agrees = ops.cast((outputs["marks"] > 0) == (marks > 0.5), "float32") * marked
        return {"loss": loss, "correct": ops.sum(agrees[:, :, IDENTIFIES]), "count": ops.sum(marked[:, :, IDENTIFIES])}


def new_detector(data: TrainingData, networks: Networks, weights: Path | None = None) -> KerasSensitivityDetector:
    """Return a sensitivity detector, with stored `weights` or seeded random ones."""
    keras.utils.set_random_seed(data.seed)
    detector = KerasSensitivityDetector(data.recipe.sensitivity, networks.encoder.pieces.get_piece_size())
    if weights:
        load_weights(detector, encode_with_tags(networks, _SAMPLE_LINES), weights)
    return detector


def encode_with_tags(networks: Networks, lines: Sequence[Line]) -> Arrays:
    """Encode lines for the detector as they are at run time: tagged by the pack's tagger, with its mistakes."""
    chunks = [lines[first : first + _BATCH_LINES] for first in range(0, len(lines), _BATCH_LINES)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tags = np.concatenate(list(pool.map(lambda chunk: networks.tag(Batch.of(chunk)).tags, chunks)))
    batch = networks.for_detector(Batch.of(lines), tags)
    return networks.encoder.encode_words(batch.words) | batch.padded()


class SensitivityObjective(Objective):
    """The sensitivity detector's loss: weighted binary cross-entropy."""

    def __init__(self, detector: KerasSensitivityDetector, settings: FitSettings, data: TrainingData) -> None:
        super().__init__(data.sentences.target_samples, settings)
        self.detector = detector

    def call(self, batch: dict[str, Any]) -> dict[str, Any]:
        """Return a batch's summed loss, and the counts for its accuracy."""
        logits, labels, weights = self.detector(batch, training=True), batch["labels"], batch["label_weights"]
        agrees = ops.cast((logits[:, 0] > 0) == (labels[:, 0] > 0.5), "float32")
        return {
            "loss": ops.sum(ops.binary_crossentropy(labels, logits, from_logits=True) * weights),
            "correct": ops.sum(agrees * weights[:, 0]),
            "count": ops.sum(weights[:, 0]),
        }
