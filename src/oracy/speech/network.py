"""Our small networks. They use only what NumPy and PyTorch share, so training runs this code."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracy.core.errors import SetupError

FORMAT_VERSION = 1

Array = Any
Parameters = Mapping[str, Array]
Dropout = Callable[[Array], Array]
Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


def keep_all(x: Array) -> Array:
    return x


def load_parameters(path: Path) -> dict[str, NDArray[np.float32]]:
    with np.load(path) as stored:
        if stored["format_version"] != FORMAT_VERSION:
            raise SetupError(f"{path}: these weights are for another version of oracy.")
        return {name: stored[name].astype(np.float32) for name in stored.files}


def dense(parameters: Parameters, name: str, x: Array) -> Array:
    return x @ parameters[f"{name}.weight"] + parameters[f"{name}.bias"]


def relu(x: Array) -> Array:
    return x.clip(min=0)


def standardized(parameters: Parameters, name: str, x: Array) -> Array:
    return (x - parameters[f"{name}.mean"]) * parameters[f"{name}.scale"]


def log_odds(parameters: Parameters, name: str, x: Array) -> Array:
    """A classifier with one hidden layer."""
    hidden = relu(dense(parameters, f"{name}.hidden", standardized(parameters, name, x)))
    return dense(parameters, name, hidden)[..., 0]


def neighbours(lengths: list[int], steps: tuple[int, ...]) -> list[Indices]:
    """For sequences laid end to end: each row's index, and those a step before and after it."""
    ends = np.cumsum(lengths)
    first, last = np.repeat(ends - lengths, lengths), np.repeat(ends - 1, lengths)
    rows = np.arange(ends[-1])[:, None]
    return [(rows + np.array([-s, 0, s])).clip(first[:, None], last[:, None]) for s in steps]


def in_context(parameters: Parameters, x: Array, around: list[Indices], drop: Dropout) -> Array:
    """Residual convolutions, one for each array of `neighbours`."""
    for number, indices in enumerate(around):
        x = x + relu(dense(parameters, f"context{number}", drop(x)[indices].reshape(len(x), -1)))
    return x


def span_means(x: Array, starts: Array, stops: Array) -> Array:
    """The mean of each range of rows. No range may be empty."""
    totals = x.cumsum(0)
    return (totals[stops - 1] - totals[starts] + x[starts]) / (stops - starts)[:, None]
