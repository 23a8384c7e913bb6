"""The tagger's CRF. Tag 0 is "outside"; type n begins with tag 2n+1 and goes on with tag 2n+2."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

FORBIDDEN = -30.0
"""The score of a move that is not valid."""


def tags_of(kind: str, types: Sequence[str]) -> list[int]:
    return [2 * n + step for n, other in enumerate(types) if other == kind for step in (1, 2)]


def tag_probabilities(
    emissions: NDArray[np.float32], transitions: NDArray[np.float32], lengths: NDArray[np.int32]
) -> NDArray[np.float64]:
    """Each tag's probability at each token, over all valid sequences. The axes are time, line and tag.

    Unlike the one best path, these let a doubtful name count as a name.
    """
    by_tag = np.ascontiguousarray(emissions.swapaxes(1, 2))  # sums over a short last axis are slow
    weights = np.exp(by_tag - by_tag.max(axis=1, keepdims=True))
    moves = np.exp(transitions, dtype=np.float64)
    # One loop goes through each line from both ends at once.
    steps, lines = np.arange(len(weights))[:, None], np.arange(len(lengths))
    mirrored = np.where(steps < lengths, lengths - 1 - steps, steps)
    both = np.stack([weights, weights[mirrored, :, lines].swapaxes(1, 2)], axis=1, dtype=np.float64)
    both_moves, reached = np.stack([moves.T, moves]), np.ones((len(both) + 1, *both.shape[1:]))
    total = np.ones((1, len(moves)))
    reached[0, 0] = moves[0, :, None]
    for step, (odds, here, following) in enumerate(zip(both, reached, reached[1:], strict=False)):
        odds *= here
        if not step % 3:  # only ratios count, so now and then they are scaled up, long before they underflow
            odds /= total @ odds
        np.matmul(both_moves, odds, out=following)
    chances = both[:, 0].swapaxes(1, 2) * reached[mirrored, 1, :, lines]
    return np.asarray(chances / (chances @ total.T))


def valid_moves(tags: int) -> NDArray[np.bool_]:
    """Which tag may follow which: a mention goes on only from a tag of its own type."""
    before, after = np.indices((tags, tags))
    return np.asarray((after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1))


def best_sequence(chances: NDArray[np.float64]) -> list[int]:
    """Of all valid sequences, the one with the most right tags to expect, given each token's probabilities."""
    if not len(chances):
        return []
    moves = np.where(valid_moves(chances.shape[1]), 0, -np.inf)
    best, origins = moves[0] + chances[0], []
    for here in chances[1:]:
        reached = best[:, None] + moves
        origins.append(reached.argmax(axis=0))
        best = reached.max(axis=0) + here
    tags = [int(best.argmax())]
    for origin in reversed(origins):
        tags.append(int(origin[tags[-1]]))
    return tags[::-1]
