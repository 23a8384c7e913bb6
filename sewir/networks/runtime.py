"""The tagger and the sensitivity detector, run together over the lines of one document."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sewir.errors import DetectionError
from sewir.networks.crf import tag_probabilities
from sewir.networks.features import Arrays, Encoder, Line, batches
from sewir.networks.manifest import read_manifest

TAGGER_FILE = "tagger.onnx"
SENSITIVITY_FILE = "sensitivity.onnx"
EVERYDAY_FILE = "everyday.txt"
CLITIC_LENGTHS = 5

_TOKENS_PER_BATCH = 768


class Reading(NamedTuple):
    """What the networks make of some lines. Token rows follow each other, line after line."""

    tags: NDArray[np.float64]
    clitics: NDArray[np.float32]
    """For each token, the probability of each length of prefix, then of suffix, if it is in a name."""
    sensitivity: NDArray[np.float32]
    """For each line, the probability that it is sensitive, then of each category."""


class Network:
    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._name = path.stem
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, inputs: Arrays) -> list[NDArray[Any]]:
        try:
            outputs: list[NDArray[Any]] = self._session.run(None, {name: inputs[name] for name in self._inputs})
        except Exception as error:
            raise DetectionError(f"the {self._name} network failed with {type(error).__name__}") from error
        if not all(np.isfinite(output).all() for output in outputs):
            raise DetectionError(f"the {self._name} network gave no number")
        return outputs


class Networks:
    def __init__(self, folder: Path, listed: Callable[[str], int]) -> None:
        self._folder = folder
        self.manifest = read_manifest(folder)
        self.encoder = Encoder(folder, self.manifest.subwords, listed)
        self.tagger = Network(folder / TAGGER_FILE)
        self.sensitivity = Network(folder / SENSITIVITY_FILE)

    @cached_property
    def everyday(self) -> frozenset[str]:
        """Frequent words, in their letter case, that are mostly no names in running text."""
        return frozenset((self._folder / EVERYDAY_FILE).read_text(encoding="utf-8").split("\n"))

    def read(self, lines: Sequence[Line]) -> Reading:
        encoded = self.encoder.encode(lines)
        lengths = encoded["lengths"]
        firsts = np.cumsum(lengths) - lengths
        reading = Reading(
            np.empty((lengths.sum(), 1 + 2 * len(self.manifest.types))),
            np.empty((lengths.sum(), 2, CLITIC_LENGTHS), dtype=np.float32),
            np.empty((len(lines), 1 + len(self.manifest.categories)), dtype=np.float32),
        )
        for batch in batches(lengths.tolist(), _TOKENS_PER_BATCH):
            inputs = _select(encoded, batch)
            emissions, transitions, clitics = self.tagger(inputs)
            steps, columns = np.nonzero(np.arange(len(emissions))[:, None] < inputs["lengths"])
            rows = firsts[batch][columns] + steps
            reading.tags[rows] = tag_probabilities(emissions, transitions, inputs["lengths"])[steps, columns]
            reading.clitics[rows] = clitics[steps, columns]
            reading.sensitivity[batch] = self.sensitivity(inputs)[0]
        return reading


def _select(encoded: Arrays, batch: list[int]) -> Arrays:
    """The inputs for some of the lines, with only the words that they use."""
    lengths = encoded["lengths"][batch]
    tokens = encoded["tokens"][: lengths.max(), batch]
    used, rows = np.unique(tokens, return_inverse=True)
    return {name: encoded[name][used] for name in ("vectors", "flags", "letters", "pieces")} | {
        "tokens": rows.reshape(tokens.shape).astype(np.int32),
        "breaks": encoded["breaks"][: lengths.max(), batch],
        "lengths": lengths,
    }
