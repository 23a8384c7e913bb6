"""Several taggers as one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sewir.models.crf import best_sequence
from sewir.models.manifest import Vote
from sewir.models.taggers import Tagging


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
