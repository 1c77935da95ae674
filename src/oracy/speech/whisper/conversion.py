"""Whisper's published weights to three ONNX graphs: encoder, memory and decoder step."""

import json
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from oracy.core import blas
from oracy.core.files import MODELS
from oracy.core.graph import Graph, Weights
from oracy.core.hub import download, read_tensors
from oracy.speech.network import load_parameters

ROUNDING = MODELS / "hearing" / "rounding.npz"
# Whisper continues in the style of what came before, so this makes it keep fillers and repeats.
_VERBATIM = " Uh, good morning. Um, please begin."
_HEAD_WIDTH = 64
_SCALE = _HEAD_WIDTH**-0.5

LocalHeads = Sequence[Sequence[int]]
# In each layer of Whisper-base, from `scripts.find_local_heads`. Other sizes read every key.
LOCAL_HEADS: LocalHeads = (
    (1, 3, 4, 6, 7),
    (1, 2, 4, 6),
    (2, 6, 7),
    (0, 3, 5, 6, 7),
    (0, 1, 2, 6),
    (0, 2, 4),
)


@blas.one_thread()
def convert(size: str, revision: str, folder: Path, *, quantized: bool) -> None:
    repo = f"openai/whisper-{size}"
    published = read_tensors(repo, revision)
    local_heads, rounding = (LOCAL_HEADS, load_parameters(ROUNDING)) if size == "base" else ((), {})
    whisper = _Whisper({k.removeprefix("model."): v for k, v in published.items()} | rounding)
    folder.mkdir()
    whisper.write_encoder(Graph(quantized=quantized), folder / "encoder.onnx", local_heads)
    whisper.write_memory(Graph(quantized=quantized), folder / "memory.onnx")
    whisper.write_decoder(Graph(quantized=quantized, stepwise=True), folder / "decoder.onnx")
    table = whisper["decoder.embed_tokens.weight"]
    np.save(folder / "tokens.npy", table.astype(np.float16))
    np.save(folder / "centre.npy", table.mean(axis=0))
    bands = whisper["encoder.conv1.weight"].shape[1]
    np.save(folder / "mel.npy", mel_filters(bands))
    tokenizer = Tokenizer.from_buffer(download(repo, revision, "tokenizer.json").read_bytes())
    generation = json.loads(download(repo, revision, "generation_config.json").read_bytes())
    # Decoding needs only these, and a tokenizer is slow to load.
    pieces = [tokenizer.id_to_token(token) or "" for token in range(generation["eos_token_id"])]
    generation["pieces"] = pieces
    generation["verbatim_ids"] = tokenizer.encode(_VERBATIM, add_special_tokens=False).ids
    # Without digits, Whisper writes a number as it was said.
    generation["suppress_tokens"] += [n for n, t in enumerate(pieces) if re.search("[0-9$%]", t)]
    (folder / "generation.json").write_text(json.dumps(generation), encoding="utf-8")


def mel_filters(bands: int) -> Weights:
    """Slaney's triangles of equal area, for 400 samples at 16 kHz, as Whisper was trained with."""
    # The scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, bands + 2)[:, None]
    edges = np.where(mels < 15, mels * (200 / 3), 1000 * np.exp(step * (mels - 15)))
    low, centre, high, hertz = edges[:-2], edges[1:-1], edges[2:], np.fft.rfftfreq(400, 1 / 16_000)
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre))
    return np.asarray(triangles.clip(min=0).astype(np.float32) * (2 / (high - low)), np.float32)


class _Whisper:
    def __init__(self, weights: dict[str, Weights]) -> None:
        self._weights = weights
        self._width = len(self["encoder.layer_norm.weight"])
        self._heads = self._width // _HEAD_WIDTH
        self._ones = np.ones(self._width, np.float32)

    def __getitem__(self, name: str) -> Weights:
        return self._weights[name].astype(np.float32)

    def write_encoder(self, graph: Graph, path: Path, local_heads: LocalHeads) -> None:
        """Gives every layer's normalised states. `frames` picks what stands at each position."""
        x = graph.input("mel")
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
            x = graph.op("Gelu", graph.op("Conv", x, weight, bias, pads=[1, 1], strides=[stride]))
        x = graph.op("Transpose", graph.op("Squeeze", x, [0]))
        x = graph.op("Gather", x, graph.input("frames", np.int64))
        table = self["encoder.embed_positions.weight"]
        x = graph.op("Add", x, graph.op("Gather", table, graph.input("positions", np.int64)))
        outputs = {}
        for number, layer in enumerate(self._layers("encoder")):
            near = local_heads[number] if local_heads else ()
            x = graph.op("Add", x, self._self_attention(graph, x, f"{layer}.self_attn", near))
            x = self._feed_forward(graph, x, layer)
            outputs[f"layer{number + 1}"] = graph.op("LayerNormalization", x, self._ones)
        graph.save(path, outputs)

    def _self_attention(self, graph: Graph, x: str, name: str, near: Sequence[int]) -> str:
        far = [head for head in range(self._heads) if head not in near]
        heads = {attend: own for attend, own in ((_local, [*near]), (_full, far)) if own}
        rows = np.arange(self._width).reshape(self._heads, _HEAD_WIDTH)
        query, key, value = self._projections(name)
        parts = []
        for own in heads.values():
            # The fused kernel takes no bias. So each head has one more dimension, in which every
            # query is 1 and a key is the log of its weight.
            parts += [
                (_widened(query[0][rows[own]], 0), _widened(query[1][rows[own]], 1)),
                tuple(_widened(each[rows[own]], 0) for each in key),
                tuple(each[rows[own].ravel()] for each in value),
            ]
        normal = self._normalized(graph, x, f"{name}_layer_norm")
        projected = graph.linear(normal, *map(np.concatenate, zip(*parts, strict=True)))
        split = graph.ops("Split", len(parts), projected, [len(b) for _, b in parts], axis=1)
        mixed = [
            attend(graph, len(own), *split[3 * n : 3 * n + 3])
            for n, (attend, own) in enumerate(heads.items())
        ]
        weight, bias = self._folded(f"{name}.out_proj", None)
        columns = rows[[*chain(*heads.values())]].ravel()
        return graph.linear(graph.op("Concat", *mixed, axis=1), weight[:, columns], bias)

    def write_memory(self, graph: Graph, path: Path) -> None:
        """The keys and values that the decoder reads at every step, in as few bytes as will do."""
        states, outputs = self._normalized(graph, graph.input("states"), "encoder.layer_norm"), {}
        for number, layer in enumerate(self._layers("decoder")):
            for part, order in (("k", [0, 2, 3, 1]), ("v", [0, 2, 1, 3])):
                name = f"{layer}.encoder_attn.{part}_proj"
                flat = self._linear(graph, states, name, after="encoder.layer_norm")
                narrow, scale, mean = graph.narrowed(flat)
                outputs[f"{part}{number}"] = graph.op(
                    "Transpose",
                    self._by_head(graph, graph.op("Unsqueeze", narrow, [0])),
                    perm=order,
                )
                outputs[f"{part}_scale{number}"] = graph.op("Unsqueeze", scale, [0])
            outputs[f"k_offset{number}"] = graph.offset(outputs[f"k{number}"], _HEAD_WIDTH)
            # The keys' mean adds the same to every position's score, and so changes nothing.
            outputs[f"v_mean{number}"] = graph.op("Unsqueeze", mean, [0])
        graph.save(path, outputs, narrow=[name for name in outputs if "_" not in name])

    def write_decoder(self, graph: Graph, path: Path) -> None:
        """Gives each window's last state, and roughly its product with every token's."""
        places = self["decoder.embed_positions.weight"]
        x = graph.op("Gather", places, graph.input("positions", np.int64))
        x = graph.op("Add", graph.input("embeddings"), x)
        bias, outputs = graph.input("bias"), {}
        for number, layer in enumerate(self._layers("decoder")):
            own = f"{layer}.self_attn"
            together = (np.concatenate(each) for each in zip(*self._projections(own), strict=True))
            projected = graph.linear(self._normalized(graph, x, f"{own}_layer_norm"), *together)
            past = [graph.input(f"past_{part}{number}") for part in "kv"]
            mixed, outputs[f"present_k{number}"], outputs[f"present_v{number}"] = graph.ops(
                "MultiHeadAttention",
                3,
                *graph.ops("Split", 3, projected, axis=-1, num_outputs=3),
                *("", "", "", *past),
                num_heads=self._heads,
                unidirectional=1,
            )
            x = graph.op("Add", x, self._linear(graph, mixed, f"{own}.out_proj"))
            x = graph.op("Add", x, self._cross_attention(graph, x, bias, layer, number))
            x = self._feed_forward(graph, x, layer)
        x = graph.op("Gather", x, [-1], axis=1)
        gain, shift = self["decoder.layer_norm.weight"], self["decoder.layer_norm.bias"]
        x = graph.op("LayerNormalization", x, gain, shift)
        # What all tokens share raises every logit alike, and would only waste the few bits.
        table = self["decoder.embed_tokens.weight"]
        table -= table.mean(axis=0)
        spread = table.std(axis=0)
        rough = graph.rough_linear(graph.op("Mul", x, spread), table / spread)
        graph.save(path, {"state": x, "rough": rough} | outputs)

    def _cross_attention(self, graph: Graph, x: str, bias: str, layer: str, number: int) -> str:
        name = f"{layer}.encoder_attn"
        keys, values = (graph.input(f"{part}{number}", graph.narrow) for part in "kv")
        weight, shift = self._folded(f"{name}.q_proj", f"{name}_layer_norm")
        normal = self._normalized(graph, x, f"{name}_layer_norm")
        query = graph.linear(normal, weight * _SCALE, shift * _SCALE)
        query = self._by_head(graph, graph.op("Mul", query, graph.input(f"k_scale{number}")))
        query = graph.op("Transpose", query, perm=[0, 2, 1, 3])
        scores = graph.product(query, keys, graph.input(f"k_offset{number}"))
        shares = graph.op("Softmax", graph.op("Add", scores, bias))
        # Shares that round to 0 get the mean value.
        mixed = graph.product(shares, values)
        mixed = graph.op(
            "Reshape", graph.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, -1, self._width]
        )
        mixed = graph.op("Mul", mixed, graph.input(f"v_scale{number}"))
        mixed = graph.op("Add", mixed, graph.input(f"v_mean{number}"))
        return self._linear(graph, mixed, f"{name}.out_proj")

    def _by_head(self, graph: Graph, x: str) -> str:
        return graph.op("Reshape", x, [0, -1, self._heads, _HEAD_WIDTH])

    def _layers(self, side: str) -> list[str]:
        count = sum(k.startswith(side) and k.endswith("fc1.bias") for k in self._weights)
        return [f"{side}.layers.{number}" for number in range(count)]

    def _projections(self, attention: str) -> list[tuple[Weights, Weights]]:
        return [self._folded(f"{attention}.{p}_proj", f"{attention}_layer_norm") for p in "qkv"]

    def _feed_forward(self, graph: Graph, x: str, layer: str) -> str:
        normal = self._normalized(graph, x, f"{layer}.final_layer_norm")
        wide = self._linear(graph, normal, f"{layer}.fc1", after=f"{layer}.final_layer_norm")
        narrow = self._linear(graph, graph.op("Gelu", wide), f"{layer}.fc2", spiky=True)
        return graph.op("Add", x, narrow)

    def _linear(
        self, graph: Graph, x: str, name: str, after: str | None = None, *, spiky: bool = False
    ) -> str:
        return graph.linear(x, *self._folded(name, after), spiky=spiky)

    def _folded(self, name: str, after: str | None) -> tuple[Weights, Weights]:
        """A linear layer, with the gain and shift of the normalisation that it comes `after`."""
        weight = self[f"{name}.weight"]
        has_bias = f"{name}.bias" in self._weights
        bias = self[f"{name}.bias"] if has_bias else np.zeros(len(weight), np.float32)
        if after:
            gain, (mean, size) = self[f"{after}.weight"], self._usual(after)
            bias = bias + weight @ (self[f"{after}.bias"] + gain * mean)
            weight = weight * (gain * size)
        return weight, bias

    def _normalized(self, graph: Graph, x: str, name: str) -> str:
        """A few channels dwarf the rest, and would leave them few of the eight bits.

        So each is brought to a like range, and `_folded` undoes that.
        """
        mean, size = self._usual(name)
        return graph.op("LayerNormalization", x, 1 / size, -mean / size)

    def _usual(self, norm: str) -> tuple[Weights, Weights]:
        mean = self._weights.get(f"{norm}.mean", 0 * self._ones)
        return mean, self._weights.get(f"{norm}.size", self._ones)


def _full(graph: Graph, heads: int, queries: str, keys: str, values: str) -> str:
    keys = _weighted(graph, heads, keys, graph.input("weights"))
    blocks = (graph.op("Unsqueeze", each, [0]) for each in (queries, keys, values))
    return _attended(graph, heads, *blocks)


def _local(graph: Graph, heads: int, queries: str, keys: str, values: str) -> str:
    """The arrays of an `attention.Pattern` are inputs."""

    def picked(x: str, *steps: str) -> str:
        for step in steps:
            x = graph.op("Gather", x, graph.input(f"local.{step}", np.int64))
        return x

    keys = _weighted(graph, heads, picked(keys, "sources"), graph.input("local.weights"))
    blocks = picked(queries, "queries"), picked(keys, "keys"), picked(values, "sources", "keys")
    mixed = _attended(graph, heads, *blocks)
    return graph.op("Slice", mixed, [0], graph.op("Shape", queries, end=1))


def _weighted(graph: Graph, heads: int, keys: str, weights: str) -> str:
    bias = graph.op("Unsqueeze", graph.op("Log", weights), [1])
    last = _widened(np.zeros((heads, _HEAD_WIDTH), np.float32), 1 / _SCALE)
    return graph.op("Add", keys, graph.op("Mul", bias, last))


def _attended(graph: Graph, heads: int, *blocks: str) -> str:
    mixed = graph.op("MultiHeadAttention", *blocks, num_heads=heads, scale=_SCALE)
    return graph.op("Reshape", mixed, [-1, heads * _HEAD_WIDTH])


def _widened(by_head: Weights, value: float) -> Weights:
    """The heads' rows end to end, with a row of `value` after each head's."""
    return np.concatenate(np.insert(by_head, _HEAD_WIDTH, value, axis=1))
