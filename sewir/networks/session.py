"""One network on ONNX Runtime."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sewir.errors import DetectionError
from sewir.networks.features import Arrays, batches, select

_TOKENS_PER_BATCH, _PADDING_PER_BATCH = 1024, 64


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

    def in_batches(self, encoded: Arrays) -> Iterator[tuple[list[int], list[NDArray[Any]]]]:
        """Some of the lines and their outputs, until all have had their turn."""
        for batch in batches(encoded["lengths"].tolist(), _TOKENS_PER_BATCH, _PADDING_PER_BATCH):
            yield batch, self(select(encoded, batch))
