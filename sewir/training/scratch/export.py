"""Export of the Keras networks to ONNX, written node by node.

Keras's own export makes a `Loop` of a recurrent layer, which runs far slower than ONNX's single node for it.
"""

from functools import partial, reduce
from io import BytesIO
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from sewir.models.features import CLITIC_LENGTHS, FLAGS, LETTERS_PER_WORD, PIECES_PER_WORD
from sewir.models.onnx_network import KNOWN_STATES, WORD_STATES
from sewir.training.scratch.layers import (
    LETTERS_PER_ROW,
    PADDING,
    VECTOR_SCALE,
    KerasIdentifierNetwork,
    KerasSensitivityDetector,
    KerasTagger,
    Reader,
    Transformer,
)

_LARGEST_WEIGHT = 63  # with all eight bits, sums overflow on processors without VNNI
_SATURATING_BIAS = 30
_ONNX_GATES = [0, 3, 1, 2]  # input, output, forget, cell


class _Graph:
    """An ONNX graph under construction."""

    RUNTIME = "com.microsoft"
    """The domain of ONNX Runtime's own operators."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self.last_outputs: dict[str, tuple[str, int]] = {}

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and return its output's name. An input is the name of an earlier output, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def dense(self, values: str, layer: Any) -> str:
        return self.node("Add", self.node("MatMul", values, layer.kernel), layer.bias)

    def save(self, path: Path, **outputs: tuple[str, int]) -> None:
        """Check and write the graph. Each output is given as a node's output and its number of axes."""
        outputs |= self.last_outputs
        self._nodes += [helper.make_node("Identity", [result], [name]) for name, (result, _) in outputs.items()]
        declared = [
            helper.make_tensor_value_info(n, TensorProto.FLOAT, [None] * axes) for n, (_, axes) in outputs.items()
        ]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, declared, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(self.RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        onnx.checker.check_model(model)
        onnx.save(model, path)

    def _constant(self, value: Any) -> str:
        """Add a constant. A matrix is stored in float16, and becomes float32 again when the network is loaded."""
        array, name = np.array(value), f"constant_{len(self._constants)}"
        is_halved = array.dtype == np.float32 and array.ndim > 1
        self._constants.append(numpy_helper.from_array(array.astype(np.float16) if is_halved else array, name))
        return self.node("Cast", name, to=TensorProto.FLOAT) if is_halved else name


def export_tagger(tagger: KerasTagger, path: Path) -> None:
    """Write a tagger as an ONNX file."""
    graph = _Graph()
    states = _reader(graph, tagger.reader)
    clitics = graph.node("Reshape", graph.dense(states, tagger.clitics), [0, 0, 2, CLITIC_LENGTHS])
    graph.save(
        path,
        emissions=(graph.dense(states, tagger.tags), 3),
        transitions=(graph.node("Identity", tagger.transitions()), 2),
        clitics=(graph.node("Softmax", clitics), 4),
    )


def export_identifier_network(network: KerasIdentifierNetwork, path: Path) -> None:
    """Write the identifier network as an ONNX file."""
    graph = _Graph()
    states = _reader(graph, network.reader)
    graph.save(
        path,
        emissions=(graph.dense(states, network.tags), 3),
        transitions=(graph.node("Identity", network.transitions()), 2),
        marks=(graph.node("Sigmoid", graph.dense(states, network.marks)), 3),
    )


def export_detector(detector: KerasSensitivityDetector, path: Path) -> None:
    """Write the sensitivity detector as an ONNX file."""
    graph = _Graph()
    states = _reader(graph, detector.reader)
    votes = graph.node("Where", _present(graph), graph.dense(states, detector.sensitivity), np.float32(PADDING))
    logits = graph.node("ReduceLogSumExp", votes, axes=[0], keepdims=0)
    graph.save(path, sensitivity=(graph.node("Sigmoid", logits), 2))


def save_weights(model: Any, path: Path) -> None:
    """Write Keras's own weights file, with the matrices compressed and in float16, as they are in the export."""
    model.save_weights(path)
    with h5py.File(BytesIO(path.read_bytes())) as full, h5py.File(path, "w", libver=("v110", "v110")) as halved:

        def copy(name: str, item: Any) -> None:
            if isinstance(item, h5py.Group):
                halved.require_group(name)
            elif item.ndim > 1:
                halved.create_dataset(name, data=item[()].astype(np.float16), shuffle=True, compression="gzip")
            else:
                halved[name] = item[()]

        full.visititems(copy)


def _reader(graph: _Graph, reader: Reader) -> str:
    # The engine caches the states of frequent words, and passes them in place of those words' features.
    known = graph.input(KNOWN_STATES, TensorProto.FLOAT, "known", reader.word.units)
    graph.last_outputs[WORD_STATES] = (fresh := _words(graph, reader)), 2
    states = graph.node("Concat", known, fresh, axis=0)
    tokens = graph.node("Gather", states, graph.input("tokens", TensorProto.INT32, "time", "lines"))
    parts = [tokens, graph.node("Unsqueeze", graph.input("breaks", TensorProto.FLOAT, "time", "lines"), [2])]
    if reader.reads_entities:
        parts.append(graph.input("entities", TensorProto.FLOAT, "time", "lines", "types"))
    graph.input("lengths", TensorProto.INT32, "lines")
    values = graph.node("Concat", *parts, axis=2)
    is_transformer = reader.family == "transformer"
    context = _transformer(graph, values, reader.transformer) if is_transformer else _recurrent(graph, values, reader)
    return graph.node("Concat", context, tokens, axis=2)


def _transformer(graph: _Graph, values: str, transformer: Transformer) -> str:
    def normalised(values: str, layer: Any) -> str:
        return graph.node("LayerNormalization", values, layer.gamma, layer.beta, epsilon=layer.epsilon)

    def by_head(values: str, layer: Any, order: list[int]) -> str:
        heads = graph.node("Reshape", graph.dense(values, layer), [0, 0, transformer.heads, -1])
        return graph.node("Transpose", heads, perm=order)

    angles = graph.node("Add", graph.node("Mul", _steps(graph), transformer.frequencies), transformer.phases)
    values = graph.node("Add", graph.dense(values, transformer.entry), graph.node("Sin", angles))
    present = graph.node("Unsqueeze", graph.node("Transpose", _present(graph), perm=[1, 2, 0]), [1])
    for block in transformer.blocks:
        normal = normalised(values, block.attention_norm)
        logits = graph.node(
            "MatMul", by_head(normal, block.query, [1, 2, 0, 3]), by_head(normal, block.key, [1, 2, 3, 0])
        )
        logits = graph.node("Where", present, graph.node("Mul", logits, np.float32(block.scale)), np.float32(PADDING))
        mixed = graph.node("MatMul", graph.node("Softmax", logits), by_head(normal, block.value, [1, 2, 0, 3]))
        mixed = graph.node("Reshape", graph.node("Transpose", mixed, perm=[2, 0, 1, 3]), [0, 0, -1])
        values = graph.node("Add", values, graph.dense(mixed, block.join))
        wide = graph.node("Relu", graph.dense(normalised(values, block.dense_norm), block.widen))
        values = graph.node("Add", values, graph.dense(wide, block.narrow))
    return normalised(values, transformer.norm)


def _steps(graph: _Graph) -> str:
    time = graph.node("Cast", graph.node("Gather", graph.node("Shape", "tokens"), np.int64(0)), to=TensorProto.FLOAT)
    return graph.node("Unsqueeze", graph.node("Range", np.float32(0), time, np.float32(1)), [1, 2])


def _present(graph: _Graph) -> str:
    lengths = graph.node("Unsqueeze", graph.node("Cast", "lengths", to=TensorProto.FLOAT), [1])
    return graph.node("Less", _steps(graph), lengths)


def _words(graph: _Graph, reader: Reader) -> str:
    pieces = graph.input("pieces", TensorProto.INT32, "words", PIECES_PER_WORD)
    parts = [
        graph.node("Mul", graph.input("vectors", TensorProto.FLOAT, "words", "dimensions"), np.float32(VECTOR_SCALE)),
        graph.input("flags", TensorProto.FLOAT, "words", FLAGS),
        graph.node("ReduceSum", graph.node("Gather", reader.pieces.embeddings, pieces), [1], keepdims=0),
    ]
    if reader.letter_filters:
        table = np.array(reader.letters.embeddings) + np.repeat(
            np.array(reader.letter_rows.embeddings), LETTERS_PER_ROW, 0
        )
        letters = graph.input("letters", TensorProto.INT32, "words", LETTERS_PER_WORD)
        kernel, bias = reader.convolution.get_weights()
        # Each letter's part in the convolution is worked out when the network is loaded, and then looked up.
        places = LETTERS_PER_WORD - len(kernel) + 1
        taps = [
            graph.node("Gather", graph.node("MatMul", table, tap), graph.node("Slice", letters, [n], [n + places], [1]))
            for n, tap in enumerate(kernel)
        ]
        filtered = reduce(partial(graph.node, "Add"), taps)
        parts.append(
            graph.node("Relu", graph.node("Add", graph.node("ReduceMax", filtered, axes=[1], keepdims=0), bias))
        )
    return graph.node("Tanh", graph.dense(graph.node("Concat", *parts, axis=1), reader.word))


def _recurrent(graph: _Graph, values: str, reader: Reader) -> str:
    """Add the bidirectional recurrent layer. `values` must lie between -1 and 1."""
    directions = [layer.get_weights() for layer in (reader.lstm.forward_layer, reader.lstm.backward_layer)]
    weights = map(np.stack, zip(*directions, strict=True))
    context = (_lstm if reader.cell == "lstm" else _rnn)(graph, values, *weights)
    return graph.node("Reshape", graph.node("Transpose", context, perm=[0, 2, 1, 3]), [0, 0, -1])


def _rnn(
    graph: _Graph, values: str, kernels: NDArray[Any], recurrent_kernels: NDArray[Any], biases: NDArray[Any]
) -> str:
    inputs = values, kernels.swapaxes(1, 2), recurrent_kernels.swapaxes(1, 2), _onnx_biases(biases), "lengths"
    return graph.node("RNN", *inputs, direction="bidirectional", hidden_size=recurrent_kernels.shape[1])


def _lstm(
    graph: _Graph, values: str, kernels: NDArray[Any], recurrent_kernels: NDArray[Any], biases: NDArray[Any]
) -> str:
    """Add an LSTM that runs in 8-bit integers.

    ONNX Runtime scales those to the largest and the smallest value in a batch, which would make a sentence's result
    depend on its neighbours. So two inputs and two units are added that always hold the extremes.
    """
    units = recurrent_kernels.shape[1]
    for extreme in (-1, 1):
        values = graph.node("Pad", values, [0, 0, 0, 0, 0, 1], np.float32(extreme))
    biases = _by_gate(biases)
    biases[:, :, units:] = _SATURATING_BIAS
    biases[:, -1, -1] = -_SATURATING_BIAS
    (kernels, *kernel_scaling), (recurrent_kernels, *recurrent_scaling) = (
        _quantized(kernels),
        _quantized(recurrent_kernels),
    )
    inputs = (
        values,
        kernels,
        recurrent_kernels,
        _onnx_biases(biases.reshape(2, -1)),
        "lengths",
        "",
        "",
        "",
        *kernel_scaling,
        *recurrent_scaling,
    )
    context = graph.node(
        "DynamicQuantizeLSTM", *inputs, domain=graph.RUNTIME, direction="bidirectional", hidden_size=units + 2
    )
    return graph.node("Slice", context, [0], [units], [3])


def _by_gate(weights: NDArray[Any]) -> NDArray[Any]:
    """Split weights by gate, in ONNX's order and with room for the two added units."""
    gates = weights.reshape(*weights.shape[:-1], 4, -1)[..., _ONNX_GATES, :]
    return np.pad(gates, [*[(0, 0)] * weights.ndim, (0, 2)])


def _quantized(weights: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Return int8 weights with each column's scale and zero point. The added inputs and units get weights of zero."""
    weights = np.pad(_by_gate(weights).reshape(*weights.shape[:2], -1), [(0, 0), (0, 2), (0, 0)])
    scales = np.abs(weights).max(axis=1).clip(min=1e-3) / _LARGEST_WEIGHT
    scales = scales.astype(np.float16).astype(np.float32)
    return (weights / scales[:, None]).round().astype(np.int8), scales, np.zeros(scales.shape, dtype=np.int8)


def _onnx_biases(biases: NDArray[Any]) -> NDArray[Any]:
    """Append zeros, since ONNX has one bias for the input and another for the recurrence."""
    return np.concatenate([biases, np.zeros_like(biases)], axis=1)
