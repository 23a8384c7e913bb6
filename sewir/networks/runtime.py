"""The tagger and the sensitivity detector, run together over the lines of one document."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sewir.errors import DetectionError
from sewir.networks.crf import tag_probabilities, tags_of
from sewir.networks.features import NAME, Arrays, Encoder, Line, batches
from sewir.networks.manifest import read_manifest
from sewir.values import PERSON

TAGGER_FILE = "tagger.onnx"
SENSITIVITY_FILE = "sensitivity.onnx"
EVERYDAY_FILE = "everyday.txt"
CLITIC_LENGTHS = 5

_TOKENS_PER_BATCH, _PADDING_PER_BATCH = 1024, 64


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
    """The detector reads each sentence without its names, so that nobody is sensitive for being called ሃይማኖት."""

    def __init__(self, folder: Path, listed: Callable[[str], int]) -> None:
        self._folder = folder
        self.manifest = read_manifest(folder)
        self.encoder = Encoder(folder, self.manifest.subwords, listed)
        self.tagger = Network(folder / TAGGER_FILE)
        self._person_tags = tags_of(PERSON, self.manifest.types)

    @cached_property
    def sensitivity(self) -> Network:
        return Network(self._folder / SENSITIVITY_FILE)

    @cached_property
    def everyday(self) -> frozenset[str]:
        """Frequent words, in their letter case, that are mostly no names in running text."""
        return frozenset((self._folder / EVERYDAY_FILE).read_text(encoding="utf-8").split("\n"))

    def read(self, lines: Sequence[Line]) -> Reading:
        encoded = self.encoder.encode(lines)
        tags, clitics = self.tag(encoded)
        tokens, lengths = encoded["tokens"].T, encoded["lengths"]
        tokens[np.arange(tokens.shape[1]) < lengths[:, None]] *= ~self._are_names(tags)
        sensitivity = np.empty((len(lines), 1 + len(self.manifest.categories)), dtype=np.float32)
        for batch, inputs in _batched(encoded):
            sensitivity[batch] = self.sensitivity(inputs)[0]
        return Reading(tags, clitics, sensitivity)

    def without_names(self, lines: Sequence[Line]) -> list[Line]:
        """The lines as the detector reads them."""
        are_names = iter(self._are_names(self.tag(self.encoder.encode(lines))[0]).tolist())
        return [line._replace(words=[NAME if next(are_names) else word for word in line.words]) for line in lines]

    def tag(self, encoded: Arrays) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """A reading's tags and clitics."""
        lengths, shape = encoded["lengths"], encoded["tokens"].shape
        emissions = np.zeros((*shape, 1 + 2 * len(self.manifest.types)), dtype=np.float32)
        clitics = np.empty((*shape, 2, CLITIC_LENGTHS), dtype=np.float32)
        for batch, inputs in _batched(encoded):
            steps = len(inputs["tokens"])
            emissions[:steps, batch], transitions, clitics[:steps, batch] = self.tagger(inputs)
        lines, places = np.nonzero(np.arange(len(emissions)) < lengths[:, None])
        return tag_probabilities(emissions, transitions, lengths)[places, lines], clitics[places, lines]

    def _are_names(self, tags: NDArray[np.float64]) -> NDArray[np.bool_]:
        return np.asarray(tags[:, self._person_tags].sum(axis=1) > 0.5)


def _batched(encoded: Arrays) -> Iterator[tuple[list[int], Arrays]]:
    for batch in batches(encoded["lengths"].tolist(), _TOKENS_PER_BATCH, _PADDING_PER_BATCH):
        yield batch, _select(encoded, batch)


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
