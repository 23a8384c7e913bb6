"""What the families of tagger have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sewir.models.crf import best_sequence, tag_probabilities
from sewir.models.features import CLITIC_LENGTHS, Arrays, Line, are_present
from sewir.models.manifest import Vote
from sewir.models.onnx_network import Network


class Tagging(NamedTuple):
    """Probabilities for each token, line after line."""

    tags: NDArray[np.float64]
    clitics: NDArray[np.float32]
    """Of each length of prefix, then of suffix, if the token is in a name."""


class TagScores(NamedTuple):
    """A tagger's raw output. The first axes of `emissions` and `clitics` are time and line."""

    emissions: NDArray[np.float32]
    transitions: NDArray[np.float32]
    clitics: NDArray[np.float32]

    def tagging(self, lengths: NDArray[np.int32], temperature: float = 1) -> Tagging:
        tags = tag_probabilities(self.emissions / temperature, self.transitions / temperature, lengths)
        present = are_present(lengths)
        return Tagging(tags[present], self.clitics[present])


class Tagger(Protocol):
    def scores(self, lines: Sequence[Line], encoded: Arrays) -> TagScores:
        """Scores the lines, from their words or from the pack's encoding of them."""


class OnnxTagger:
    """A BiLSTM, a plain RNN or a small Transformer."""

    def __init__(self, path: Path, tags: int) -> None:
        self.network, self._tags = Network(path), tags

    def scores(self, lines: Sequence[Line], encoded: Arrays) -> TagScores:
        shape = encoded["tokens"].shape
        emissions = np.zeros((*shape, self._tags), dtype=np.float32)
        clitics = np.empty((*shape, 2, CLITIC_LENGTHS), dtype=np.float32)
        for batch, outputs in self.network.in_batches(encoded):
            steps = len(outputs[0])
            emissions[:steps, batch], transitions, clitics[:steps, batch] = outputs
        return TagScores(emissions, transitions, clitics)


def vote(taggings: Sequence[Tagging], weights: Sequence[float], lengths: Sequence[int], kind: Vote) -> Tagging:
    """A soft vote is the mean of the probabilities. A hard one gives each tag its share of the taggers' choices.

    The clitics are the first tagger's: the pack's own sees single letters, where an encoder sees pieces.
    """
    if len(taggings) == 1:
        return taggings[0]
    ballots = [one.tags if kind == "soft" else _choices(one.tags, lengths) for one in taggings]
    return Tagging(np.average(ballots, axis=0, weights=weights), taggings[0].clitics)


def sequences(tags: NDArray[np.float64], lengths: Sequence[int]) -> list[list[int]]:
    """Each line's tags. They are valid even where the majority at each token is not."""
    return [best_sequence(line) for line in np.split(tags, np.cumsum(lengths)[:-1])]


def _choices(tags: NDArray[np.float64], lengths: Sequence[int]) -> NDArray[np.float64]:
    return np.eye(tags.shape[1])[np.concatenate(sequences(tags, lengths))]
