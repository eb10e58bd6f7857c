"""Builds an ONNX graph from a model's weights, with the large matrices as 8-bit integers."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
Rounding = Literal["whole", "blocks", "none"]
"""How a layer's inputs become 8 bits. Where a few are very large, one scale would round the others away."""
FUSED = "com.microsoft"
"""The domain of onnxruntime's own operators."""
_LARGEST_WEIGHT = 63
"""Not 127: on CPUs without VNNI, two full-range products overflow the 16 bits in which they are added."""
_BLOCK = 128


class Graph:
    """Each method adds nodes, and returns the name of their result. Weights are named as in safetensors."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._optional: list[onnx.ValueInfoProto] = []

    def op(self, kind: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        result = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result

    def constant(self, value: Array) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def weight(self, name: str) -> Array:
        return self.weights[name].astype(np.float32)

    def lookup(self, name: str, ids: str) -> str:
        rows = self.op("Gather", self.weights[f"{name}.weight"].astype(np.float16), ids)
        return self.op("Cast", rows, to=TensorProto.FLOAT)

    def norm(self, name: str, x: str, epsilon: float) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def first_token(self, x: str) -> str:
        """A classifier reads no other, so its last layer need not work them out."""
        return self.op("Gather", x, np.array([0]), axis=1)

    def dense(self, name: str, x: str, rounding: Rounding = "whole") -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        if rounding == "none" or (rounding == "blocks" and len(matrix) % _BLOCK):
            return self.op("Add", self.op("MatMul", x, matrix), bias)
        if rounding == "blocks":
            blocks = matrix.T.reshape(len(bias), -1, _BLOCK)
            scale = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-8) / 127
            inputs = x, (np.round(blocks / scale) + 128).astype(np.uint8), scale.ravel(), "", "", bias
            shape = {"K": len(matrix), "N": len(bias), "block_size": _BLOCK, "bits": 8}
            return self.op("MatMulNBits", *inputs, **shape, accuracy_level=4, domain=FUSED)
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / _LARGEST_WEIGHT
        rounded = np.round(matrix / scale).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, rounded, scale, "", bias, domain=FUSED)

    def adaptable(self, name: str, x: str, rounding: Rounding = "whole") -> str:
        """`dense`, plus a product of two thin matrices that a run may give as `NAME.down` and `NAME.up`."""
        wide, narrow = self.weights[f"{name}.weight"].shape
        for part, shape in (("down", (narrow, 1)), ("up", (1, wide))):
            free = ["rank" if size == 1 else size for size in shape]
            self._constants.append(numpy_helper.from_array(np.zeros(shape, np.float32), f"{name}.{part}"))
            self._optional.append(helper.make_tensor_value_info(f"{name}.{part}", TensorProto.FLOAT, free))
        change = self.op("MatMul", self.op("MatMul", x, f"{name}.down"), f"{name}.up")
        return self.op("Add", self.dense(name, x, rounding), change)

    def model(self, inputs: Sequence[str], output: str) -> onnx.ModelProto:
        """Each input is one row of token ids."""
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in inputs]
            + self._optional,
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)
