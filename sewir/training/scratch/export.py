"""Writes the Keras networks as ONNX.

Keras's own export turns an LSTM into a `Loop`, which runs far slower than the fused `LSTM` node written here.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from sewir.networks.features import FLAGS, LETTERS_PER_WORD, PIECES_PER_WORD
from sewir.networks.runtime import CLITIC_LENGTHS
from sewir.training.layers import LETTERS_PER_ROW, PADDING, VECTOR_SCALE, Detector, Reader, Tagger


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are the names of earlier results, or constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def dense(self, values: str, layer: Any) -> str:
        return self.node("Add", self.node("MatMul", values, layer.kernel), layer.bias)

    def save(self, path: Path, **outputs: tuple[str, int]) -> None:
        """Each output is a result's name and its number of axes."""
        self._nodes += [helper.make_node("Identity", [result], [name]) for name, (result, _) in outputs.items()]
        declared = [
            helper.make_tensor_value_info(n, TensorProto.FLOAT, [None] * axes) for n, (_, axes) in outputs.items()
        ]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, declared, self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.checker.check_model(model)
        onnx.save(model, path)

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.array(value), f"constant_{len(self._constants)}"))
        return self._constants[-1].name


def export_tagger(tagger: Tagger, path: Path) -> None:
    graph = _Graph()
    states = _reader(graph, tagger.reader)
    clitics = graph.node("Reshape", graph.dense(states, tagger.clitics), [0, 0, 2, CLITIC_LENGTHS])
    graph.save(
        path,
        emissions=(graph.dense(states, tagger.tags), 3),
        transitions=(graph.node("Identity", tagger.transitions()), 2),
        clitics=(graph.node("Softmax", clitics), 4),
    )


def export_detector(detector: Detector, path: Path) -> None:
    graph = _Graph()
    states = _reader(graph, detector.reader)
    lengths = graph.node("Unsqueeze", graph.node("Cast", "lengths", to=TensorProto.FLOAT), [1])
    time = graph.node("Cast", graph.node("Gather", graph.node("Shape", "tokens"), np.int64(0)), to=TensorProto.FLOAT)
    steps = graph.node("Unsqueeze", graph.node("Range", np.float32(0), time, np.float32(1)), [1, 2])
    votes = graph.node(
        "Where", graph.node("Less", steps, lengths), graph.dense(states, detector.verdict), np.float32(PADDING)
    )
    logits = graph.node("ReduceLogSumExp", votes, axes=[0], keepdims=0)
    graph.save(path, sensitivity=(graph.node("Sigmoid", logits), 2))


def _reader(graph: _Graph, reader: Reader) -> str:
    tokens = graph.node("Gather", _words(graph, reader), graph.input("tokens", TensorProto.INT32, "time", "lines"))
    breaks = graph.node("Unsqueeze", graph.input("breaks", TensorProto.FLOAT, "time", "lines"), [2])
    directions = [layer.get_weights() for layer in (reader.lstm.forward_layer, reader.lstm.backward_layer)]
    kernels, recurrent, biases = (np.stack([_onnx_gates(w) for w in both]) for both in zip(*directions, strict=True))
    context = graph.node(
        "LSTM",
        graph.node("Concat", tokens, breaks, axis=2),
        kernels,
        recurrent,
        np.concatenate([biases, np.zeros_like(biases)], axis=1),
        graph.input("lengths", TensorProto.INT32, "lines"),
        direction="bidirectional",
        hidden_size=recurrent.shape[2],
    )
    context = graph.node("Reshape", graph.node("Transpose", context, perm=[0, 2, 1, 3]), [0, 0, -1])
    return graph.node("Concat", context, tokens, axis=2)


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
        letters = graph.node("Gather", table, graph.input("letters", TensorProto.INT32, "words", LETTERS_PER_WORD))
        kernel, bias = reader.convolution.get_weights()
        # As one matrix product over all words, the convolution is several times faster than a `Conv` node.
        places = LETTERS_PER_WORD - len(kernel) + 1
        windows = graph.node(
            "Concat", *(graph.node("Slice", letters, [n], [n + places], [1]) for n in range(len(kernel))), axis=2
        )
        filtered = graph.node("MatMul", windows, kernel.reshape(-1, len(bias)))
        parts.append(
            graph.node("Relu", graph.node("Add", graph.node("ReduceMax", filtered, axes=[1], keepdims=0), bias))
        )
    return graph.node("Tanh", graph.dense(graph.node("Concat", *parts, axis=1), reader.word))


def _onnx_gates(weights: Any) -> Any:
    enter, forget, cell, leave = np.split(weights.T, 4)
    return np.concatenate([enter, leave, forget, cell])
