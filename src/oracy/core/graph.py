"""A small writer of ONNX graphs, so that no converter, and so no PyTorch, is needed."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data

Weights = NDArray[np.float32]

_CONTRIB = "com.microsoft"
_CONTRIB_OPS = frozenset({"DynamicQuantizeMatMul", "MatMulNBits", "MultiHeadAttention"})
# Seven bits, because AVX2's 8-bit multiply overflows: with eight, results would differ by CPU.
_LARGEST_WEIGHT = 63
_BLOCK = 128
_MIDDLE_BYTE = 128
_SMALLEST_EXTERNAL = 1024


class Graph:
    def __init__(self, *, quantized: bool, stepwise: bool = False) -> None:
        """A `stepwise` graph takes a row or a few at a time, which other kernels do best."""
        self._quantized, self._stepwise = quantized, stepwise
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: dict[str, onnx.ValueInfoProto] = {}
        self._constants: list[onnx.TensorProto] = []

    @property
    def narrow(self) -> type:
        """The type of what `narrowed` gives."""
        return np.int8 if self._quantized else np.float32

    def input(self, name: str, dtype: type = np.float32) -> str:
        self._inputs[name] = _value(name, dtype)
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

    def linear(self, x: str, weight: Weights, bias: Weights, *, spiky: bool = False) -> str:
        """`x @ weight.T + bias`. A few rows of a `spiky` input dwarf the others."""
        if not self._quantized:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        if self._stepwise:
            return self._blockwise(x, weight, 8, "", "", bias)
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        small = np.rint(weight / scale[:, None]).astype(np.int8).T
        if not spiky:
            return self.op("DynamicQuantizeMatMul", x, small, scale, "", bias)
        # One 8-bit range serves the whole input, so each row is first scaled to fill it.
        peak = self.op("Max", self.op("ReduceMax", x, [-1]), np.float32(0.2))
        product = self.op("DynamicQuantizeMatMul", self.op("Div", x, peak), small, scale)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def rough_linear(self, x: str, weight: Weights) -> str:
        """`x @ weight.T` from four bits a weight: enough to tell which results are the largest."""
        if not self._quantized:
            return self.op("MatMul", x, weight.T)
        return self._blockwise(x, weight, 4)

    def narrowed(self, x: str) -> tuple[str, str, str]:
        """`x` as seven bits each, for `product`; and the scale and the mean of each column."""
        mean = self.op("ReduceMean", x, [0])
        x = self.op("Sub", x, mean)
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", x), [0]), np.float32(1e-6))
        scale = self.op("Div", peak, np.float32(_LARGEST_WEIGHT))
        x = self.op("Div", x, scale)
        if self._quantized:
            x = self.op("QuantizeLinear", x, np.float32(1), np.int8(0))
        return x, scale, mean

    def product(self, x: str, narrow: str, offset: str | None = None) -> str:
        """`x @ narrow`. Each row of `x` fills the 8 bits, and without an `offset` is not negative.

        A row is two to four times as fast if the kernel is given no zero point and no scale.
        So those are applied here.
        """
        if not self._quantized:
            return self.op("MatMul", x, narrow)
        zero = _MIDDLE_BYTE if offset else 0
        peak = self.op("ReduceMax", self.op("Abs", x) if offset else x, [-1])
        step = self.op("Div", peak, np.float32(255 - zero))
        small = self.op("QuantizeLinear", self.op("Div", x, step), np.float32(1), np.uint8(zero))
        total = self._integer_product(small, narrow)
        return self.op("Mul", self.op("Sub", total, offset) if offset else total, step)

    def offset(self, narrow: str, rows: int) -> str:
        """What `product` takes away, since it stores a zero of `x` as the middle byte."""
        if not self._quantized:
            return self.op("MatMul", np.zeros((1, rows), np.float32), narrow)
        return self._integer_product(np.full((1, rows), _MIDDLE_BYTE, np.uint8), narrow)

    def save(self, path: Path, outputs: Mapping[str, str], narrow: Collection[str] = ()) -> None:
        self._write_weights(path.with_suffix(".weights"))
        nodes = self._nodes + [helper.make_node("Identity", [v], [k]) for k, v in outputs.items()]
        results = [_value(name, self.narrow if name in narrow else np.float32) for name in outputs]
        inputs = list(self._inputs.values())
        graph = helper.make_graph(nodes, "oracy", inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        path.write_bytes(model.SerializeToString())

    def _integer_product(self, x: Any, narrow: str) -> str:
        return self.op("Cast", self.op("MatMulInteger", x, narrow), to=onnx.TensorProto.FLOAT)

    def _blockwise(self, x: str, weight: Weights, bits: int, *more: Any) -> str:
        """Each block of a row has its own scale, in the weights and in the input."""
        blocks, half = weight.reshape(len(weight), -1, _BLOCK), 2 ** (bits - 1)
        scales = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-12) / (half - 0.5)
        levels = (np.rint(blocks / scales).clip(-half, half - 1) + half).astype(np.uint8)
        packed = levels if bits == 8 else levels[..., ::2] | levels[..., 1::2] << 4
        sizes = {"N": weight.shape[0], "K": weight.shape[1], "bits": bits, "block_size": _BLOCK}
        return self.op("MatMulNBits", x, packed, scales.ravel(), *more, accuracy_level=4, **sizes)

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


def _value(name: str, dtype: type) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None
    )
