"""What the families of tagger have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sewir.models.crf import tag_probabilities
from sewir.models.features import CLITIC_LENGTHS, Arrays, Line, are_present
from sewir.models.session import Network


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
