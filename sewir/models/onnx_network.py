"""One network on ONNX Runtime."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sewir.errors import DetectionError
from sewir.failures import is_out_of_memory
from sewir.models.features import NAME, Arrays, Line, batches, select, select_tokens, tabulate

KNOWN_STATES, WORD_STATES = "known_states", "word_states"
"""An input and an output that a pack's networks need not have."""

_TOKENS_PER_BATCH, _PADDING_PER_BATCH = 1024, 32
_TYPES = {"tensor(float)": np.float32, "tensor(int32)": np.int32}
_ONE_WORD = tabulate([Line([NAME], [False])])[1]


class Network:
    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()  # for a program that imported it before Sewir
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # no two batches have one shape
        options.log_severity_level = 4
        self._name = path.stem
        graph = path.read_bytes()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:
            raise self._failure(error) from error
        inputs = {node.name: node.shape for node in self._session.get_inputs()}
        self._inputs = list(inputs)
        self._outputs = [node.name for node in self._session.get_outputs() if node.name != WORD_STATES]
        self.state_size: int = inputs[KNOWN_STATES][1] if KNOWN_STATES in inputs else 0
        self.states_key = f"{self._name} states"
        self._blank: Arrays = {
            node.name: np.zeros([size if isinstance(size, int) else 0 for size in node.shape], _TYPES[node.type])
            for node in self._session.get_inputs()
        }

    def __call__(self, inputs: Arrays) -> list[NDArray[Any]]:
        return self._run(self._outputs, self._blank | inputs)

    def word_states(self, features: Arrays, entity_types: int) -> NDArray[np.float32]:
        """A graph is run whole, so it also gets a line of one word."""
        line = _ONE_WORD | {"entities": np.zeros((1, 1, entity_types), np.float32)}
        return self._run([WORD_STATES], self._blank | line | features)[0]

    def in_batches(
        self, encoded: Arrays, lines: Sequence[int] | None = None
    ) -> Iterator[tuple[list[int], list[NDArray[Any]]]]:
        """Some of the lines and their outputs, until all, or all that are named, have had their turn."""
        lines = range(len(encoded["lengths"])) if lines is None else lines
        for places in batches(encoded["lengths"][lines].tolist(), _TOKENS_PER_BATCH, _PADDING_PER_BATCH):
            batch = [lines[place] for place in places]
            if (states := encoded.get(self.states_key)) is None:
                yield batch, self(select(encoded, batch))
            else:
                yield batch, self(select_tokens(encoded, batch) | {KNOWN_STATES: states})

    def _run(self, names: list[str], inputs: Arrays) -> list[NDArray[Any]]:
        try:
            outputs: list[NDArray[Any]] = self._session.run(names, {name: inputs[name] for name in self._inputs})
        except Exception as error:
            raise self._failure(error) from error
        if not all(np.isfinite(output).all() for output in outputs):
            raise DetectionError(f"the {self._name} network gave no number")
        return outputs

    def _failure(self, error: Exception) -> DetectionError:
        fate = "ran out of memory" if is_out_of_memory(error) else f"failed with {type(error).__name__}"
        return DetectionError(f"the {self._name} network {fate}")
