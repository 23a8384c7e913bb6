"""The taggers and the sensitivity detector, run together over the lines of one document."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.bases import check_extra
from sewir.models.crf import tag_probabilities, tags_of
from sewir.models.features import Arrays, Encoder, Line, are_present
from sewir.models.manifest import Voter, read_manifest
from sewir.models.onnx_network import Network
from sewir.models.states import WordStates
from sewir.models.taggers import OnnxTagger, Tagger, Tagging, sequences, vote
from sewir.values import PERSON

TAGGER_FILE = "tagger.onnx"
SENSITIVITY_FILE = "sensitivity.onnx"
EVERYDAY_FILE = "everyday.txt"
_NEIGHBOURS = 20
OWN_TAGGER = Voter(file=TAGGER_FILE)

_NEARLY_NOUGHT = 1e-7


class Reading(NamedTuple):
    """What the networks make of some lines: a tagging, and the sensitivity."""

    tags: NDArray[np.float64]
    clitics: NDArray[np.float32]
    sensitivity: NDArray[np.float32]
    """For each line, the probability that it is sensitive, then of each category."""


class Networks:
    def __init__(self, folder: Path, listed: Callable[[str], int]) -> None:
        self._folder = folder
        self.manifest = read_manifest(folder)
        self.encoder = Encoder(folder, self.manifest.subwords, listed)
        self._own = OnnxTagger(folder / TAGGER_FILE, 1 + 2 * len(self.manifest.types))
        self.taggers: dict[Voter, Tagger] = {OWN_TAGGER: self._own}
        self._person_tags = tags_of(PERSON, self.manifest.types)

    def with_voters(self) -> "Networks":
        ensemble = copy(self)
        ensemble.taggers = self.taggers | {voter: self.load(voter) for voter in self.manifest.voters}
        return ensemble

    @cached_property
    def sensitivity(self) -> Network:
        return Network(self._folder / SENSITIVITY_FILE)

    @cached_property
    def identifiers(self) -> "Identifiers":
        return Identifiers(self._folder, self.encoder, self.manifest.entity_types)

    @cached_property
    def everyday(self) -> frozenset[str]:
        """Frequent words, in their letter case, that are mostly no names in running text."""
        return frozenset((self._folder / EVERYDAY_FILE).read_text(encoding="utf-8").split("\n"))

    def is_like_everyday_words(self, form: str) -> bool:
        """Tell whether at least half of the nearest words in the vocabulary are everyday ones."""
        vectors, (table, is_everyday) = self.encoder.vectors, self._vocabulary
        likeness = table @ vectors.look_up([form], vectors.ranks_of([form]))[0]
        return bool(
            is_everyday[np.argpartition(-likeness, min(_NEIGHBOURS, len(table) - 1))[:_NEIGHBOURS]].mean() >= 0.5
        )

    @cached_property
    def _vocabulary(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        vectors = self.encoder.vectors
        words = list(vectors.ranks)
        return vectors.look_up(words, vectors.ranks_of(words)), np.array([word in self.everyday for word in words])

    def encode(self, lines: Sequence[Line]) -> Arrays:
        """Voters, and the networks of an older pack, need every word's features."""
        return (self._states if len(self.taggers) == 1 and self._states else self.encoder).encode(lines)

    @cached_property
    def _states(self) -> WordStates | None:
        networks = [self._own.network, self.sensitivity]
        has_states = all(network.state_size for network in networks)
        return WordStates(self.encoder, networks, len(self.manifest.types)) if has_states else None

    def read(self, lines: Sequence[Line]) -> Reading:
        encoded = self.encode(lines)
        tags, clitics = self.tag(lines, encoded)
        return Reading(tags, clitics, self.judge(self.for_detector(encoded, tags), range(len(lines))))

    def judge(self, inputs: Arrays, lines: Sequence[int]) -> NDArray[np.float32]:
        """The sensitivity of some lines, from what `for_detector` gave."""
        sensitivity = np.empty((len(inputs["lengths"]), 1 + len(self.manifest.categories)), dtype=np.float32)
        for batch, outputs in self.sensitivity.in_batches(inputs, lines):
            sensitivity[batch] = outputs[0]
        sensitivity = sensitivity[lines]
        sensitivity[:, 0] = rescale(sensitivity[:, 0], *self.manifest.calibration.sensitivity)
        return sensitivity

    def tag(self, lines: Sequence[Line], encoded: Arrays) -> Tagging:
        weights = [voter.weight for voter in self.taggers]
        return vote(self.taggings(lines, encoded), weights, encoded["lengths"].tolist(), self.manifest.vote)

    def taggings(self, lines: Sequence[Line], encoded: Arrays) -> list[Tagging]:
        temperatures = self.manifest.calibration.temperatures
        return [
            tagger.scores(lines, encoded).tagging(encoded["lengths"], temperatures.get(voter.file, 1))
            for voter, tagger in self.taggers.items()
        ]

    def tag_sequences(self, lines: Sequence[Line]) -> list[list[int]]:
        encoded = self.encoder.encode(lines)
        return sequences(self.tag(lines, encoded).tags, encoded["lengths"].tolist())

    def for_detector(self, encoded: Arrays, tags: NDArray[np.float64]) -> Arrays:
        """The lines with each token's types and without names, so that nobody is sensitive for being called ሃይማኖት."""
        present, tokens = are_present(encoded["lengths"]), encoded["tokens"].copy()
        tokens[present] *= tags[:, self._person_tags].sum(axis=1) <= 0.5
        entities = np.zeros((*tokens.shape, len(self.manifest.types)), dtype=np.float32)
        entities[present] = tags[:, 1::2] + tags[:, 2::2]
        return encoded | {"tokens": tokens, "entities": entities}

    def load(self, voter: Voter) -> Tagger:
        if voter.base is None:
            return OnnxTagger(self._folder / voter.file, 1 + 2 * len(self.manifest.types))
        check_extra()
        from sewir.models.pretrained import load_adapter

        return load_adapter(self._folder / voter.file, voter.base)


def rescale(chances: NDArray[np.float32], slope: float, shift: float) -> NDArray[np.float64]:
    """Platt's scaling."""
    clipped = np.clip(chances.astype(np.float64), _NEARLY_NOUGHT, 1 - _NEARLY_NOUGHT)
    return np.asarray(1 / (1 + np.exp(-shift) * (1 / clipped - 1) ** slope))


IDENTIFIERS_FILE = "identifiers.onnx"
MARKS = IDENTIFIES, DIRECT, CONFIDENTIAL = range(3)
"""The probabilities that a token is to be masked, that it is then a direct identifier, and that it is confidential."""


class Marking(NamedTuple):
    """For each token, line after line."""

    tags: NDArray[np.float64]
    marks: NDArray[np.float32]


class Identifiers:
    def __init__(self, folder: Path, encoder: Encoder, types: Sequence[str]) -> None:
        self.network, self.types, self._encoder = Network(folder / IDENTIFIERS_FILE), types, encoder

    def mark(self, lines: Sequence[Line], evidence: NDArray[np.float32]) -> Marking:
        """`evidence` has a row for each token."""
        encoded = self._encoder.encode(lines)
        shape, present = encoded["tokens"].shape, are_present(encoded["lengths"])
        padded, emissions, marks = (
            np.zeros((*shape, width), dtype=np.float32)
            for width in (evidence.shape[1], 1 + 2 * len(self.types), len(MARKS))
        )
        padded[present] = evidence
        for batch, outputs in self.network.in_batches(encoded | {"entities": padded}):
            steps = len(outputs[0])
            emissions[:steps, batch], transitions, marks[:steps, batch] = outputs
        return Marking(tag_probabilities(emissions, transitions, encoded["lengths"])[present], marks[present])
