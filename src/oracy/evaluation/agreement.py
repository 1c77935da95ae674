"""Agreement between two sets of scores, defined as in RSMTool.

Every statistic follows from a few sums, so those of many groups, or of many bootstrap samples,
come from one pass over the scores.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oracy.fitting.levels import rounded
from oracy.scoring.predictors import Vector

Codes = NDArray[np.intp]
_SUMS = 14


@dataclass(frozen=True)
class Tally:
    sums: Vector
    """A row for each block of responses. Rows can be added."""
    levels: Vector
    origin: float


def agreement(human: ArrayLike, machine: ArrayLike, step: float = 1.0) -> dict[str, float]:
    """The statistics of the pairs in which both scores are there; NaN where one is undefined."""
    first, second = np.asarray(human, dtype=float), np.asarray(machine, dtype=float)
    both = ~np.isnan(first + second)
    found = statistics(tally(first[both], second[both], step))
    return {name: float(values[0]) for name, values in found.items()} | {"n": int(both.sum())}


def tally(human: Vector, machine: Vector, step: float, blocks: Codes | None = None) -> Tally:
    blocks = np.zeros(len(human), dtype=np.intp) if blocks is None else blocks
    count = int(blocks.max(initial=0)) + 1
    # Sums of squares keep their precision when they are taken about a central score.
    origin = float(np.median(human)) if len(human) else 0.0
    human_level, machine_level = rounded(human, step), rounded(machine, step)
    gap = np.abs(human_level - machine_level)
    terms = [np.ones(len(human)), gap < step / 2, gap < 1.5 * step, gap]
    for pair in ((human, machine), (human_level, machine_level)):
        h, m = pair[0] - origin, pair[1] - origin
        terms += [h, m, h * h, m * m, h * m]
    levels = np.union1d(human_level, machine_level)
    margins = (
        np.bincount(blocks * len(levels) + levels.searchsorted(side), minlength=count * len(levels))
        for side in (human_level, machine_level)
    )
    sums = [np.bincount(blocks, term, count) for term in terms]
    return Tally(np.column_stack(sums + [m.reshape(count, -1) for m in margins]), levels, origin)


@np.errstate(divide="ignore", invalid="ignore")
def statistics(counted: Tally) -> dict[str, Vector]:
    """Each statistic, for each row of the tally."""
    n = counted.sums[:, 0]
    means = counted.sums / n[:, None]
    exact, adjacent, gap = means[:, 1:4].T
    plain, level = _Moments(means[:, 4:9]), _Moments(means[:, 9:_SUMS])
    human_share, machine_share = np.hsplit(means[:, _SUMS:], 2)
    human_below, machine_below = human_share.cumsum(1)[:, :-1], machine_share.cumsum(1)[:, :-1]
    # By chance, two scores lie on either side of each gap between levels this often.
    apart = human_below * (1 - machine_below) + machine_below * (1 - human_below)
    human_sd = np.sqrt(plain.human_variance * n / (n - 1))
    machine_sd = np.sqrt(plain.machine_variance * n / (n - 1))
    found = {
        "n": n,
        "pearson": plain.pearson,
        "qwk": plain.qwk,
        "qwk_rounded": level.qwk,
        "kappa": 1 - (1 - exact) / (1 - (human_share * machine_share).sum(1)),
        "kappa_linear": 1 - gap / (apart @ np.diff(counted.levels)),
        "exact": 100 * exact,
        "adjacent": 100 * adjacent,
        "rmse": np.sqrt(plain.squared_error),
        "r2": 1 - plain.squared_error / plain.human_variance,
        "smd": plain.difference / human_sd,
        "smd_pooled": plain.difference / np.sqrt((human_sd**2 + machine_sd**2) / 2),
        "sd_ratio": human_sd / machine_sd,
        "human_mean": plain.human_mean + counted.origin,
        "human_sd": human_sd,
        "machine_mean": plain.machine_mean + counted.origin,
        "machine_sd": machine_sd,
    }
    return {name: np.where(np.isfinite(value), value, np.nan) for name, value in found.items()}


class _Moments:
    def __init__(self, means: Vector) -> None:
        self.human_mean, self.machine_mean, human_square, machine_square, product = means.T
        self.human_variance = _variance(self.human_mean, human_square)
        self.machine_variance = _variance(self.machine_mean, machine_square)
        self.difference = self.machine_mean - self.human_mean
        self.squared_error = np.maximum(human_square + machine_square - 2 * product, 0)
        spread = np.sqrt(self.human_variance * self.machine_variance)
        covariance = np.clip(product - self.human_mean * self.machine_mean, -spread, spread)
        self.pearson = covariance / spread
        variances = self.human_variance + self.machine_variance
        self.qwk = 2 * covariance / (variances + self.difference**2)


def _variance(mean: Vector, square: Vector) -> Vector:
    """Exactly 0 for a constant, of which rounding would leave a trace."""
    return np.where(square - mean**2 > 1e-10 * square, square - mean**2, 0.0)
