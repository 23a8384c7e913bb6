"""The small network that decides, from a whole document's evidence, how likely a word is to be in a name."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

DECISION_FILE = "decision.npz"


class NameDecision(NamedTuple):
    """One hidden layer, whose output is added to the first column of the evidence: the tagger's log odds."""

    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the weights from a pack's models."""
        with np.load(folder / DECISION_FILE) as weights:
            return cls(**weights)

    def save(self, folder: Path) -> None:
        """Write the weights into a pack's models."""
        np.savez(folder / DECISION_FILE, **self._asdict())

    def probabilities(self, evidence: NDArray[np.float64], most_doubt: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the probability for each row of evidence. The tagger's log odds fall by `most_doubt` at most."""
        change = np.tanh(evidence @ self.hidden + self.hidden_bias) @ self.output + self.output_bias
        return np.asarray(1 / (1 + np.exp(-evidence[:, 0] - np.maximum(change[:, 0], -most_doubt))))
