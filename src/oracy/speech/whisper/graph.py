"""A small writer of ONNX graphs, so that no converter, and so no PyTorch, is needed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data

Weights = NDArray[np.float32]

_CONTRIB = "com.microsoft"
_CONTRIB_OPS = frozenset({"BiasGelu", "DynamicQuantizeMatMul", "MultiHeadAttention"})
# Seven bits, because AVX2's 8-bit multiply overflows: with eight, results would differ by CPU.
_LARGEST_WEIGHT = 63
_SMALLEST_EXTERNAL = 1024


class Graph:
    def __init__(self, *, quantized: bool) -> None:
        self._quantized = quantized
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def ops(self, kind: str, outputs: int, *inputs: Any, **attributes: Any) -> list[str]:
        """Add a node. An input is the name of a value, or a constant."""
        names = [f"v{len(self._nodes)}.{index}" for index in range(outputs)]
        sources = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = _CONTRIB if kind in _CONTRIB_OPS else ""
        self._nodes.append(helper.make_node(kind, sources, names, domain=domain, **attributes))
        return names

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def normalize(self, x: str, width: int) -> str:
        """Layer normalisation with no gain or shift: those are folded into what follows."""
        return self.op("LayerNormalization", x, np.ones(width, np.float32))

    def linear(self, x: str, weight: Weights, bias: Weights, *, spiky: bool = False) -> str:
        """`x @ weight.T + bias`. A few rows of a `spiky` input dwarf the others."""
        if not self._quantized:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        small = np.rint(weight / scale[:, None]).astype(np.int8).T
        if not spiky:
            return self.op("DynamicQuantizeMatMul", x, small, scale, "", bias)
        # One 8-bit range serves the whole input, so each row is first scaled to fill it.
        peak = self.op("Max", self.op("ReduceMax", x, [-1]), np.float32(0.2))
        product = self.op("DynamicQuantizeMatMul", self.op("Div", x, peak), small, scale)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def save(self, path: Path, outputs: Mapping[str, str]) -> None:
        self._write_weights(path.with_suffix(".weights"))
        nodes = self._nodes + [helper.make_node("Identity", [v], [k]) for k, v in outputs.items()]
        results = [helper.make_tensor_value_info(k, onnx.TensorProto.FLOAT, None) for k in outputs]
        graph = helper.make_graph(nodes, "oracy", self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        path.write_bytes(model.SerializeToString())

    def _write_weights(self, path: Path) -> None:
        """Larger Whispers pass protobuf's 2 GB, and a mapped file also loads faster.

        `onnx.save` would let only its owner read the file, and needs a path in UTF-8.
        """
        with path.open("wb") as file:
            for tensor in self._constants:
                if len(data := tensor.raw_data) >= _SMALLEST_EXTERNAL:
                    set_external_data(tensor, path.name, file.tell(), len(data))
                    file.write(data)
                    tensor.ClearField("raw_data")

    def _constant(self, value: Any) -> str:
        name = f"c{len(self._constants)}"
        array = np.asarray(value, dtype=np.int64 if isinstance(value, list) else None)
        self._constants.append(numpy_helper.from_array(array, name))
        return name
