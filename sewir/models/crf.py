"""The tagger's conditional random field. Tag 0 is "outside"; type n begins with tag 2n+1 and goes on with tag 2n+2."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Indexes, by_length, padded_positions

FORBIDDEN = -30.0
"""The score of a move from one tag to another that is not valid."""

_TOKENS_AT_ONCE, _MOST_PADDING = 8192, 4096
_SCALING_INTERVAL = 5  # steps


def tags_of(kind: str, types: Sequence[str]) -> list[int]:
    """Return the two tags of a type, or none if the tagger lacks it."""
    return [2 * n + step for n, other in enumerate(types) if other == kind for step in (1, 2)]


def tag_probabilities(
    emissions: NDArray[np.float32], transitions: NDArray[np.float32], lengths: Indexes
) -> NDArray[np.float64]:
    """Return each tag's probability at each token, over all valid sequences. Tokens come line after line.

    Unlike the one best sequence, these let a doubtful name count as a name.
    """
    by_tag = np.ascontiguousarray(emissions.T)  # a maximum over a short last axis is slow
    weights = np.ones((len(emissions) + 1, len(transitions)))  # the last row is for padding
    weights[:-1] = np.exp(by_tag - by_tag.max(axis=0)).T
    moves, starts = np.exp(transitions, dtype=np.float64), lengths.cumsum() - lengths
    both_moves, total = np.stack([moves, moves.T]), np.ones((len(moves), 1))
    forward, backward = np.empty_like(weights), np.empty_like(weights)
    for lines in by_length(lengths.tolist(), _TOKENS_AT_ONCE, _MOST_PADDING):
        # One loop goes through each line from both ends at once.
        onward = padded_positions(starts[lines], lengths[lines])
        back = np.where(onward < 0, -1, 2 * starts[lines] + lengths[lines] - 1 - onward)
        both = weights.take(np.stack([onward, back], axis=1), axis=0)
        reached = np.ones((len(both) + 1, *both.shape[1:]))
        reached[0, 0] = moves[0]
        for step, (odds, here, following) in enumerate(zip(both, reached, reached[1:], strict=False), 1):
            odds *= here
            if not step % _SCALING_INTERVAL:  # only ratios count, so they are scaled up long before they underflow
                odds /= odds @ total
            np.matmul(odds, both_moves, out=following)
        forward[onward], backward[back] = both[:, 0], reached[:-1, 1]
    probabilities = forward[:-1] * backward[:-1]
    return np.asarray(probabilities / (probabilities @ total))


def valid_moves(tags: int) -> NDArray[np.bool_]:
    """Return which tag may follow which: a mention goes on only from a tag of its own type."""
    before, after = np.indices((tags, tags))
    return np.asarray((after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1))


def best_sequence(probabilities: NDArray[np.float64]) -> list[int]:
    """Return the valid sequence of a line in which the most tags can be expected to be right."""
    if not len(probabilities):
        return []
    moves = np.where(valid_moves(probabilities.shape[1]), 0, -np.inf)
    best, origins = moves[0] + probabilities[0], []
    for here in probabilities[1:]:
        reached = best[:, None] + moves
        origins.append(reached.argmax(axis=0))
        best = reached.max(axis=0) + here
    tags = [int(best.argmax())]
    for origin in reversed(origins):
        tags.append(int(origin[tags[-1]]))
    return tags[::-1]
