"""The scores that an evaluation is about."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oracy.scoring.predictors import Vector

Labels = NDArray[Any]


@dataclass(frozen=True)
class Scores:
    """Arrays with an entry for each response. An unknown label is "", an unknown number NaN."""

    machine: Vector
    ratings: Vector
    """A column for each rater. The first is complete, and the machine is held against it."""
    step: float = 1.0
    speakers: Labels | None = None
    tests: Labels | None = None
    tasks: Labels | None = None
    prompts: Labels | None = None
    groups: dict[str, Labels] = field(default_factory=dict)
    outside: dict[str, Vector] = field(default_factory=dict)
    features: dict[str, Vector] = field(default_factory=dict)
    bounds: tuple[Vector, Vector] | None = None

    @property
    def human(self) -> Vector:
        return self.ratings[:, 0]

    @cached_property
    def second(self) -> Vector | None:
        """The first further rating of each response, if at least two responses have one."""
        others = self.ratings[:, 1:]
        there = ~np.isnan(others)
        if there.any(axis=1).sum() < 2:
            return None
        return np.asarray(others[np.arange(len(others)), there.argmax(axis=1)])

    @cached_property
    def people(self) -> NDArray[np.intp]:
        """A code for each speaker."""
        return person_codes(self.speakers, len(self.machine))


def person_codes(speakers: Labels | None, count: int) -> NDArray[np.intp]:
    """Codes from 0, in which each response with no known speaker is a person of its own."""
    if speakers is None:
        return np.arange(count)
    codes = np.where(speakers == "", -1 - np.arange(count), pd.factorize(speakers)[0])
    return np.asarray(pd.factorize(codes)[0], dtype=np.intp)
