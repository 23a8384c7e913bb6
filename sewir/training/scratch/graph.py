"""Builds an ONNX graph node by node."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


class Graph:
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
        """Inputs are the names of earlier results, or constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def dense(self, values: str, layer: Any) -> str:
        return self.node("Add", self.node("MatMul", values, layer.kernel), layer.bias)

    def save(self, path: Path, **outputs: tuple[str, int]) -> None:
        """Each output is a result's name and its number of axes."""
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
        """Matrices are stored in float16, and become float32 again when the network is loaded."""
        array, name = np.array(value), f"constant_{len(self._constants)}"
        is_halved = array.dtype == np.float32 and array.ndim > 1
        self._constants.append(numpy_helper.from_array(array.astype(np.float16) if is_halved else array, name))
        return self.node("Cast", name, to=TensorProto.FLOAT) if is_halved else name
