"""Prediction intervals: where raters would put a response, or the mean of several."""

import math
from typing import Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from oracy.scoring.predictors import Vector
from oracy.scoring.stored import Data

COVERAGE = 0.90


class CumulativeLogit(Data):
    """logit P(human <= cuts[k] | machine) = thresholds[k] - slope * machine"""

    cuts: tuple[float, ...] = Field(min_length=1)
    thresholds: tuple[float, ...]
    slope: float
    pairs: PositiveInt
    """How many independent pairs of scores it was fitted on."""
    levels: tuple[float, ...] | None = None
    """The only ratings that there are, where they are few. The ends are then among them."""

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        count = len(self.cuts)
        if len(self.thresholds) != count or (self.levels and len(self.levels) != count + 1):
            raise ValueError("each cut needs one threshold, and a level on either side")
        if not self.levels and count < 2:
            raise ValueError("one cut needs its two levels")
        if (np.diff(self.cuts) <= 0).any() or (np.diff(self.thresholds) <= 0).any():
            raise ValueError("cuts and thresholds must rise")
        return self

    def bounds(self, machine: Vector) -> tuple[Vector, Vector]:
        """The 5th and the 95th percentile of the human score."""
        # A fit to few pairs is too sure of itself; this allows for it, much as Student's t does.
        reach = math.log((1 + COVERAGE) / (1 - COVERAGE)) * (1 + 4 / self.pairs)
        centre = self.slope * machine
        return self._score_at(centre - reach), self._score_at(centre + reach)

    def _score_at(self, logit: Vector) -> Vector:
        if self.levels:
            return np.array(self.levels)[np.searchsorted(self.thresholds, logit)]
        first, last = self.thresholds[0], self.thresholds[-1]
        beyond = logit - np.clip(logit, first, last)
        gradient = (self.cuts[-1] - self.cuts[0]) / (last - first)
        return np.asarray(np.interp(logit, self.thresholds, self.cuts) + beyond * gradient)


class Intervals(Data):
    by_tasks: dict[PositiveInt, CumulativeLogit] = Field(min_length=1)
    """For the mean over this many tasks, on the scale of one."""

    def bounds(self, mean: Vector, tasks: int = 1) -> tuple[Vector, Vector]:
        """A length that was not fitted takes the next shorter one, which errs on the wide side."""
        fitted = max((n for n in self.by_tasks if n <= tasks), default=min(self.by_tasks))
        low, high = self.by_tasks[fitted].bounds(mean)
        if fitted > tasks:
            extra = (math.sqrt(fitted / tasks) - 1) * (high - low) / 2
            low, high = low - extra, high + extra
        return np.minimum(low, mean), np.maximum(high, mean)
