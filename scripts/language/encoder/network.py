"""RoBERTa in PyTorch with our heads, trained through low-rank updates."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from oracy.language.encoder.pieces import PAD
from scripts.language.encoder.batches import FLAGS

RANK = 80
_HEAD_WIDTH = 64


def rounded(name: str, matrix: np.ndarray) -> dict[str, np.ndarray]:
    """Eight bits a weight, and a scale for each row."""
    scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / 127
    return {name: np.rint(matrix / scale).astype(np.int8), f"{name}.scale": scale}


def unrounded(path: Path) -> dict[str, torch.Tensor]:
    with np.load(path) as file:
        return {
            name: torch.tensor(file[name] * file.get(f"{name}.scale", 1), dtype=torch.float32)
            for name in file
            if not name.endswith(".scale")
        }


class Linear(nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight.bfloat16(), persistent=False)
        self.bias = nn.Parameter(bias)
        self.down = nn.Parameter(torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], RANK))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x.bfloat16()
        y = functional.linear(x, self.weight, self.bias)
        if self.up.requires_grad:
            return torch.addmm(y, functional.linear(x, self.down), self.up.T)
        return y


class Layer(nn.Module):
    def __init__(self, weights: dict[str, torch.Tensor], name: str) -> None:
        super().__init__()
        for part in ("attend", "mix", "widen", "narrow"):
            weight, bias = weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"]
            self.add_module(part, Linear(weight, bias))
        self.mixed, self.narrowed = (_norm(weights, f"{name}.{n}") for n in ("mixed", "narrowed"))

    def forward(self, x, real: torch.Tensor, slots: torch.Tensor) -> torch.Tensor:
        """`x` has a row for each piece that is `real`, and only attention sees it padded."""
        projected = self.attend(x)[: len(slots)]
        padded = projected.new_zeros(real.numel(), projected.shape[1]).index_copy(
            0, slots, projected
        )
        queries, keys, values = padded.view(*real.shape, 3, -1, _HEAD_WIDTH).permute(2, 0, 3, 1, 4)
        # The fused kernel's backward pass is several times slower on a CPU.
        scores = queries / _HEAD_WIDTH**0.5 @ keys.mT
        heard = scores.masked_fill(~real[:, None, None], -torch.inf).softmax(-1) @ values
        heard = _filled(heard.transpose(1, 2).reshape(real.numel(), -1).index_select(0, slots))
        x = self.mixed(x + self.mix(heard))
        wide = functional.gelu(self.widen(x))
        return self.narrowed(x + self.narrow(wide))


class Tagger(nn.Module):
    """Gives for each word the logits of its insertion, its change and its flags, and a level."""

    def __init__(self, published: Path, edits: tuple[int, int]) -> None:
        super().__init__()
        weights = unrounded(published)
        # The embeddings stay as published, so that words which training never met keep their place.
        self.register_buffer("pieces", weights["pieces"], persistent=False)
        self.register_buffer("positions", weights["positions"], persistent=False)
        self.embedded = _norm(weights, "embedded")
        count = sum(name.endswith("widen.bias") for name in weights)
        self.layers = nn.ModuleList(Layer(weights, f"layers.{n}") for n in range(count))
        # Leaving the lowest third as it is saves a quarter of the time.
        for module in (self.embedded, *self.layers[: count // 3]):
            module.requires_grad_(False)
        self.sizes = (*edits, len(FLAGS), 1)
        self.head = nn.Linear(self.pieces.shape[1], sum(self.sizes))
        with torch.no_grad():
            self.head.weight *= 0.3
            insertions, changes, flags, _ = self.head.bias.zero_().split(self.sizes)
            insertions[0], changes[0], flags[:] = 7, 7, -2.5

    def forward(self, pieces: torch.Tensor, places: torch.Tensor) -> tuple[torch.Tensor, ...]:
        real = pieces != PAD
        slots = real.flatten().nonzero()[:, 0]
        with torch.autocast(pieces.device.type, torch.bfloat16):
            x = self.pieces[pieces.flatten()[slots]] + self.positions[slots % pieces.shape[1]]
            x = self.embedded(_filled(x))
            for layer in self.layers:
                x = layer(x, real, slots)
        return self.head(x[torch.searchsorted(slots, places)].float()).split(self.sizes, dim=1)

    @torch.no_grad()
    def merged(self) -> "Tagger":
        """A copy that learns no more, and is quicker for having its updates in its weights."""
        copy = deepcopy(self).requires_grad_(False)
        for each in copy.modules():
            if isinstance(each, Linear):
                each.weight = (each.weight + each.up @ each.down).bfloat16()
        return copy

    def trained(self) -> dict[str, torch.Tensor]:
        return {k: v.detach().clone() for k, v in self.named_parameters() if v.requires_grad}

    def save(self, path: Path) -> None:
        arrays = {}
        for name, value in self.trained().items():
            array = value.numpy()
            arrays |= rounded(name, array) if name.endswith((".up", ".down")) else {name: array}
        np.savez_compressed(path, **arrays)


def _filled(rows: torch.Tensor) -> torch.Tensor:
    """Up to a multiple of 32 rows, since a CPU compiles a product anew for each size."""
    return functional.pad(rows, (0, 0, 0, -len(rows) % 32))


def _norm(weights: dict[str, torch.Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.bias"]))
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm
