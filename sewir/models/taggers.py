"""What the kinds of tagger have in common, and how several of them vote."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Batch, Indexes
from sewir.models.crf import best_sequence, tag_probabilities
from sewir.models.manifest import Vote
from sewir.models.onnx_network import Network


class Tagging(NamedTuple):
    """A tagger's probabilities for each token of a batch."""

    tags: NDArray[np.float64]
    clitics: NDArray[np.float32]
    """Of each length of prefix, then of suffix, if the token is in a name."""


class TagScores(NamedTuple):
    """A tagger's raw output. `emissions` and `clitics` have a row for each token of a batch."""

    emissions: NDArray[np.float32]
    transitions: NDArray[np.float32]
    clitics: NDArray[np.float32]

    def tagging(self, lengths: Indexes, temperature: float = 1) -> Tagging:
        """Turn the scores into probabilities."""
        tags = tag_probabilities(self.emissions / temperature, self.transitions / temperature, lengths)
        return Tagging(tags, self.clitics)


class Tagger(Protocol):
    """A network that tags named entities."""

    def scores(self, batch: Batch) -> TagScores:
        """Score every token of a batch."""


class OnnxTagger(Network):
    """A small tagger: a BiLSTM, a plain RNN or a Transformer."""

    def scores(self, batch: Batch) -> TagScores:
        """Score every token of a batch."""
        return TagScores(**self.read(batch))


def vote(taggings: Sequence[Tagging], weights: Sequence[float], lengths: Indexes, kind: Vote) -> Tagging:
    """Combine taggings. A soft vote is their mean, and a hard one gives each tag its share of the taggers' choices.

    The clitics are the first tagger's, since the pack's own sees single letters where an encoder sees pieces.
    """
    if len(taggings) == 1:
        return taggings[0]
    ballots = [tags if kind == "soft" else _choices(tags, lengths) for tags, _ in taggings]
    return Tagging(np.average(ballots, axis=0, weights=weights), taggings[0].clitics)


def sequences(tags: NDArray[np.float64], lengths: Indexes) -> list[list[int]]:
    """Return each line's best tags. They form a valid sequence even where the majority at each token does not."""
    return [best_sequence(line) for line in np.split(tags, np.cumsum(lengths)[:-1])]


def _choices(tags: NDArray[np.float64], lengths: Indexes) -> NDArray[np.float64]:
    return np.eye(tags.shape[1])[np.concatenate(sequences(tags, lengths))]
