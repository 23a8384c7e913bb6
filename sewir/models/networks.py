"""A pack's networks: the taggers, the sensitivity detector and the identifier network."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.bases import check_extra
from sewir.models.batch import Batch, Line, numbered
from sewir.models.crf import tag_probabilities, tags_of
from sewir.models.features import Encoder
from sewir.models.manifest import Voter, read_manifest
from sewir.models.onnx_network import Network
from sewir.models.taggers import OnnxTagger, Tagger, Tagging, sequences, vote
from sewir.models.vectors import without_digits
from sewir.models.word_cache import WordCache
from sewir.values import PERSON

TAGGER_FILE = "tagger.onnx"
SENSITIVITY_FILE = "sensitivity.onnx"
IDENTIFIERS_FILE = "identifiers.onnx"
EVERYDAY_FILE = "everyday.txt"
OWN_TAGGER = Voter(file=TAGGER_FILE)
MARKS = IDENTIFIES, DIRECT, CONFIDENTIAL = range(3)
"""The probabilities that a token is to be masked, that it is then a direct identifier, and that it is confidential."""

_NEIGHBOURS = 20
_NEARLY_ZERO = 1e-7


class Prediction(NamedTuple):
    """What the tagger and the sensitivity detector say of some lines."""

    tags: NDArray[np.float64]
    clitics: NDArray[np.float32]
    sensitivity: NDArray[np.float32]
    """For each line, the probability that it is sensitive, then that of each category."""


class Networks:
    """The models in one folder. Those that not every document needs are loaded on first use."""

    def __init__(self, folder: Path, listed: Callable[[Sequence[str]], list[int]]) -> None:
        """Load the tagger. `listed` tells which of the pack's lists have each word, as `Encoder` needs it."""
        self._folder = folder
        self.manifest = read_manifest(folder)
        self.encoder = Encoder(folder, self.manifest.subwords, listed)
        self._tagger = OnnxTagger(folder / TAGGER_FILE, self.encoder)
        self.taggers: dict[Voter, Tagger] = {OWN_TAGGER: self._tagger}
        self._person_tags = tags_of(PERSON, self.manifest.types)
        self._states = WordCache(self.encoder.vectors.is_frequent)
        self._identifiers: Network | None = None

    def with_voters(self) -> "Networks":
        """Return the same networks with the further taggers of the best tier."""
        ensemble = copy(self)
        ensemble.taggers = self.taggers | {voter: self.load(voter) for voter in self.manifest.voters}
        return ensemble

    def load(self, voter: Voter) -> Tagger:
        """Load one of the taggers that the manifest names."""
        if voter.base is None:
            return OnnxTagger(self._folder / voter.file, self.encoder)
        check_extra()
        from sewir.models.pretrained import load_adapter

        return load_adapter(self._folder / voter.file, voter.base)

    def with_states(self, batch: Batch) -> Batch:
        """Add the word states of the tagger and the detector to a batch. Those of frequent words are cached.

        These networks read every digit as 0. Unless there are voters, the batch gets such words, so more lines repeat.
        """
        words = without_digits(batch.words)
        if len(self.taggers) == 1:
            words, rows = numbered(words)
            batch = replace(batch, words=words, tokens=rows[batch.tokens])
        states = self._states.look_up(
            "states", self._states.rows_of(words), lambda places: self._word_states([words[at] for at in places])
        )
        parts = np.ascontiguousarray(states["tagger"]), np.ascontiguousarray(states["sensitivity"])
        return replace(batch, states=dict(zip((self._tagger, self.sensitivity), parts, strict=True)))

    def tag(self, batch: Batch) -> Tagging:
        """Return the probabilities of each token's tags and clitics, by the vote of all taggers."""
        return vote(self.taggings(batch), [voter.weight for voter in self.taggers], batch.lengths, self.manifest.vote)

    def taggings(self, batch: Batch) -> list[Tagging]:
        """Return each tagger's calibrated probabilities."""
        temperatures = self.manifest.calibration.temperatures
        return [
            tagger.scores(batch).tagging(batch.lengths, temperatures.get(voter.file, 1))
            for voter, tagger in self.taggers.items()
        ]

    def tag_sequences(self, lines: Sequence[Line]) -> list[list[int]]:
        """Return the best sequence of tags for each line."""
        batch = Batch.of(lines)
        return sequences(self.tag(batch).tags, batch.lengths)

    def of_persons(self, tags: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the probability that each token is in a person's name."""
        return np.asarray(tags[:, self._person_tags].sum(axis=1))

    def for_detector(self, batch: Batch, tags: NDArray[np.float64]) -> Batch:
        """Add each token's types to a batch, and blank its names, so that nobody is sensitive for being ሃይማኖት."""
        tokens = batch.tokens * (self.of_persons(tags) <= 0.5)
        states = {network: states for network, states in batch.states.items() if network is not self._tagger}
        return replace(batch, tokens=tokens, evidence=(tags[:, 1::2] + tags[:, 2::2]).astype(np.float32), states=states)

    def score_sensitivity(self, batch: Batch) -> NDArray[np.float32]:
        """Return the probabilities that each line is sensitive and has each category, from `for_detector`'s batch."""
        scores: NDArray[np.float32] = self.sensitivity.read(batch)["sensitivity"]
        scores[:, 0] = rescale(scores[:, 0], *self.manifest.calibration.sensitivity)
        return scores

    def predict(self, lines: Sequence[Line]) -> Prediction:
        """Run the taggers and the sensitivity detector on some lines."""
        tags, clitics = self.tag(batch := self.with_states(Batch.of(lines)))
        return Prediction(tags, clitics, self.score_sensitivity(self.for_detector(batch, tags)))

    def find_identifiers(self, batch: Batch) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """Run the identifier network on a batch with evidence. Return each token's tag probabilities and `MARKS`."""
        assert batch.evidence is not None
        self._identifiers = self._identifiers or Network(
            self._folder / IDENTIFIERS_FILE, self.encoder, batch.evidence.shape[1]
        )
        outputs = self._identifiers.read(batch)
        return tag_probabilities(outputs["emissions"], outputs["transitions"], batch.lengths), outputs["marks"]

    @cached_property
    def sensitivity(self) -> Network:
        """The sensitivity detector."""
        return Network(self._folder / SENSITIVITY_FILE, self.encoder, len(self.manifest.types))

    @cached_property
    def everyday(self) -> frozenset[str]:
        """The frequent words, in their letter case, that are mostly no names in running text."""
        return frozenset((self._folder / EVERYDAY_FILE).read_text(encoding="utf-8").split("\n"))

    def is_like_everyday_words(self, form: str) -> bool:
        """Tell whether at least half of the nearest words in the vocabulary are everyday ones."""
        vectors, (table, is_everyday) = self.encoder.vectors, self._vocabulary
        likeness = table @ vectors.look_up([form], vectors.ranks_of([form]))[0]
        nearest = np.argpartition(-likeness, min(_NEIGHBOURS, len(table) - 1))[:_NEIGHBOURS]
        return bool(is_everyday[nearest].mean() >= 0.5)

    @cached_property
    def _vocabulary(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        vectors = self.encoder.vectors
        words = list(vectors.ranks)
        return vectors.look_up(words, vectors.ranks_of(words)), np.array([word in self.everyday for word in words])

    def _word_states(self, words: list[str]) -> NDArray[np.void]:
        """Compute the states of both networks together, since the words' features are the larger part of the work."""
        features = self.encoder.encode_words(words)
        tagger, sensitivity = self._tagger.word_states(features), self.sensitivity.word_states(features)
        fields = [("tagger", np.float32, tagger.shape[1:]), ("sensitivity", np.float32, sensitivity.shape[1:])]
        return np.hstack([tagger, sensitivity]).view(np.dtype(fields))[:, 0]


def rescale(probabilities: NDArray[np.float32], slope: float, shift: float) -> NDArray[np.float64]:
    """Calibrate probabilities by Platt's scaling."""
    clipped = np.clip(probabilities.astype(np.float64), _NEARLY_ZERO, 1 - _NEARLY_ZERO)
    return np.asarray(1 / (1 + np.exp(-shift) * (1 / clipped - 1) ** slope))
