"""The published weights and our updates to one ONNX graph, with its table of pieces."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from oracy.core import blas
from oracy.core.graph import Graph, Weights
from oracy.core.hub import download
from oracy.language.encoder.pieces import vocabulary
from oracy.language.encoder.published import REPO, REVISION, published

_HEAD_WIDTH = 64


@blas.one_thread()
def convert(updates: Mapping[str, Weights], heads: Mapping[str, int], folder: Path) -> None:
    """`heads` gives the width of each output, in the order of the last layer's rows."""
    rows = vocabulary(download(REPO, REVISION, "tokenizer.json"))
    weights = dict(published(list(rows.values()))) | dict(updates)
    folder.mkdir()
    (folder / "pieces.txt").write_text("\n".join(rows), encoding="utf-8")
    np.save(folder / "pieces.npy", weights["pieces"].astype(np.float16))
    _Writer(Graph(quantized=True), weights).write(folder / "encoder.onnx", heads)


class _Writer:
    def __init__(self, graph: Graph, weights: Mapping[str, Weights]) -> None:
        self._graph, self._weights = graph, weights

    def write(self, path: Path, heads: Mapping[str, int]) -> None:
        """`places` says which positions are wanted: those of each word's first piece."""
        graph, weights = self._graph, self._weights
        positions = graph.op("Gather", weights["positions"], graph.input("positions", np.int64))
        x = self._normalized(graph.op("Add", graph.input("pieces"), positions), "embedded")
        count = weights["positions"].shape[1] // _HEAD_WIDTH
        for name in (key[:-9] for key in weights if key.endswith(".mix.bias")):
            parts = graph.ops("Split", 3, self._linear(x, f"{name}.attend"), axis=-1, num_outputs=3)
            mixed = self._linear(
                graph.op("MultiHeadAttention", *parts, num_heads=count), f"{name}.mix"
            )
            x = self._normalized(graph.op("Add", x, mixed), f"{name}.mixed")
            wide = graph.op("Gelu", self._linear(x, f"{name}.widen"))
            narrow = self._linear(wide, f"{name}.narrow", spiky=True)
            x = self._normalized(graph.op("Add", x, narrow), f"{name}.narrowed")
        x = graph.op("Gather", x, graph.input("places", np.int64), axis=1)
        x = graph.op("Add", graph.op("MatMul", x, weights["head.weight"].T), weights["head.bias"])
        outputs = graph.ops("Split", len(heads), x, list(heads.values()), axis=-1)
        graph.save(path, dict(zip(heads, outputs, strict=True)))

    def _normalized(self, x: str, name: str) -> str:
        gain, shift = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.op("LayerNormalization", x, gain, shift)

    def _linear(self, x: str, name: str, *, spiky: bool = False) -> str:
        weights = self._weights
        weight = weights[f"{name}.weight"]
        if f"{name}.up" in weights:
            up, down = (
                weights[f"{name}.{k}"] * weights[f"{name}.{k}.scale"] for k in ("up", "down")
            )
            weight = weight + up @ down
        # A few of RoBERTa's channels dwarf the rest, and would leave them few of the eight bits.
        # So their means go into the bias, and half of their size into the weights.
        graph, bias = self._graph, weights[f"{name}.bias"]
        if not spiky:
            x, bias = (
                graph.op("Sub", x, weights[f"{name}.mean"]),
                bias + weight @ weights[f"{name}.mean"],
            )
        ranges = weights[f"{name}.range"]
        size = np.sqrt(np.maximum(ranges / np.median(ranges), 1))
        return graph.linear(graph.op("Mul", x, 1 / size), weight * size, bias, spiky=spiky)
