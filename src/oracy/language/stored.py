"""The fitted tables of this package, as the scripts write them into `models/`."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracy.core.errors import SetupError
from oracy.core.files import MODELS

FORMAT = 1


def path_of(name: str) -> Path:
    return MODELS / "language" / f"{name}.json"


@cache
def load(name: str) -> dict[str, Any]:
    path = path_of(name)
    try:
        table: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SetupError(f"{path}: cannot be read ({error}). Install oracy again.") from error
    if table["format"] > FORMAT:
        raise SetupError(f"{path}: made by a newer version of oracy. Upgrade oracy to use it.")
    return table


def load_arrays(name: str) -> dict[str, NDArray[np.float32]]:
    """The arrays that go with a table, whose format covers them too."""
    load(name)
    with np.load(path_of(name).with_suffix(".npz")) as arrays:
        return {key: arrays[key].astype(np.float32) for key in arrays}


@dataclass(frozen=True)
class CueWeights:
    """An intercept and a weight for each named cue. A cue with no weight adds nothing."""

    intercept: float
    weights: Mapping[str, float]

    @classmethod
    def load(cls, name: str) -> "CueWeights":
        table = load(name)
        return cls(table["intercept"], table["weights"])

    def __call__(self, cues: Mapping[str, float]) -> float:
        weight = self.weights.get
        return self.intercept + sum(weight(name, 0.0) * value for name, value in cues.items())

    def probability(self, cues: Mapping[str, float], prior_log_odds: float = 0.0) -> float:
        return (1 + math.tanh((self(cues) + prior_log_odds) / 2)) / 2


def present(names: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(names, 1.0)
