"""The network that finds what describes a person, and judges how far each word gives that person away."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.crf import tag_probabilities
from sewir.models.features import Encoder, Line, are_present
from sewir.models.session import Network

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
