"""Recurrent layers as single ONNX nodes. Keras's own export makes a `Loop` of them, which runs far slower.

An LSTM runs in 8-bit integers. ONNX Runtime scales those to the largest and the smallest value in a batch, which would
make a sentence's result depend on its neighbours. So two inputs and two units are added that always hold the extremes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sewir.training.scratch.graph import Graph
from sewir.training.scratch.layers import Reader

_LARGEST_WEIGHT = 63  # with all eight bits, sums overflow on processors without VNNI
_WIDE_OPEN = 30
_ONNX_GATES = [0, 3, 1, 2]  # input, output, forget, cell


def recurrent(graph: Graph, values: str, reader: Reader) -> str:
    """`values` must lie between -1 and 1."""
    directions = [layer.get_weights() for layer in (reader.lstm.forward_layer, reader.lstm.backward_layer)]
    weights = map(np.stack, zip(*directions, strict=True))
    context = (_lstm if reader.cell == "lstm" else _rnn)(graph, values, *weights)
    return graph.node("Reshape", graph.node("Transpose", context, perm=[0, 2, 1, 3]), [0, 0, -1])


def _rnn(graph: Graph, values: str, kernels: NDArray[Any], loops: NDArray[Any], biases: NDArray[Any]) -> str:
    inputs = values, kernels.swapaxes(1, 2), loops.swapaxes(1, 2), _twice(biases), "lengths"
    return graph.node("RNN", *inputs, direction="bidirectional", hidden_size=loops.shape[1])


def _lstm(graph: Graph, values: str, kernels: NDArray[Any], loops: NDArray[Any], biases: NDArray[Any]) -> str:
    units = loops.shape[1]
    for extreme in (-1, 1):
        values = graph.node("Pad", values, [0, 0, 0, 0, 0, 1], np.float32(extreme))
    biases = _by_gate(biases)
    biases[:, :, units:] = _WIDE_OPEN
    biases[:, -1, -1] = -_WIDE_OPEN
    (kernels, *of_kernels), (loops, *of_loops) = _in_integers(kernels), _in_integers(loops)
    inputs = values, kernels, loops, _twice(biases.reshape(2, -1)), "lengths", "", "", "", *of_kernels, *of_loops
    context = graph.node(
        "DynamicQuantizeLSTM", *inputs, domain=graph.RUNTIME, direction="bidirectional", hidden_size=units + 2
    )
    return graph.node("Slice", context, [0], [units], [3])


def _by_gate(weights: NDArray[Any]) -> NDArray[Any]:
    """With room for the two units."""
    gates = weights.reshape(*weights.shape[:-1], 4, -1)[..., _ONNX_GATES, :]
    return np.pad(gates, [*[(0, 0)] * weights.ndim, (0, 2)])


def _in_integers(weights: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """The weights, with each column's scale and zero. Nothing reads the two extremes."""
    weights = np.pad(_by_gate(weights).reshape(*weights.shape[:2], -1), [(0, 0), (0, 2), (0, 0)])
    scales = np.abs(weights).max(axis=1).clip(min=1e-3) / _LARGEST_WEIGHT
    scales = scales.astype(np.float16).astype(np.float32)
    return (weights / scales[:, None]).round().astype(np.int8), scales, np.zeros(scales.shape, dtype=np.int8)


def _twice(biases: NDArray[Any]) -> NDArray[Any]:
    """ONNX has one bias for the input and one for the loop."""
    return np.concatenate([biases, np.zeros_like(biases)], axis=1)
