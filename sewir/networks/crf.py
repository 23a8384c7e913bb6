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
    weights = np.exp(by_tag - by_tag.max(axis=1, keepdims=True), dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    forward: NDArray[np.float64] = np.empty_like(weights)
    backward = np.ones_like(weights)
    reach = moves[0, :, None]
    for step, weight in enumerate(weights):
        reach = moves.T @ _in_range(np.multiply(reach, weight, out=forward[step]), step)
    goes_on = np.arange(len(weights))[:, None] < lengths
    for step in range(len(weights) - 1, 0, -1):
        np.copyto(backward[step - 1], moves @ _in_range(backward[step] * weights[step], step), where=goes_on[step])
    forward *= backward
    forward /= forward.sum(axis=1, keepdims=True)
    return forward.swapaxes(1, 2)


def _in_range(odds: NDArray[np.float64], step: int) -> NDArray[np.float64]:
    """Only their ratios count, so now and then they are scaled up, long before they underflow."""
    return odds if step % 3 else odds / odds.sum(axis=0)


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
