"""Fit interval models to pairs of machine and human scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from oracy.core.errors import UsageError
from oracy.scoring.intervals import CumulativeLogit, Intervals
from oracy.scoring.predictors import Vector

TEST_LENGTHS = (2, 3, 4, 6, 8, 12, 20)
FEWEST_SPEAKERS = 20
_FEW_LEVELS = 11
_MOST_PAIRS = 5_000
_CUT_QUANTILES = (0.003, 0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.85, 0.93, 0.97, 0.99, 0.997)


def fit_logit(machine: Vector, human: Vector, pairs: int | None = None) -> CumulativeLogit:
    """`pairs` is how many of the pairs are independent, if not all of them."""
    pairs = pairs or len(human)
    rows = np.random.default_rng(0).permutation(len(human))[:_MOST_PAIRS]
    machine, human = machine[rows], human[rows].round(9)
    levels = np.unique(human)
    if len(levels) < 2 or np.ptp(machine) == 0:
        raise UsageError("An interval cannot be fitted to scores that are all the same.")
    cuts = (levels[:-1] + levels[1:]) / 2
    coarse = len(levels) <= min(_FEW_LEVELS, max(3, len(human) // 4))
    if not coarse:
        shares = [q for q in _CUT_QUANTILES if min(q, 1 - q) * len(human) >= 2]
        nearest = np.searchsorted(cuts, np.quantile(human, shares)).clip(max=len(cuts) - 1)
        cuts = cuts[np.unique(nearest)] if len(set(nearest)) > 1 else cuts

    mean, deviation = machine.mean(), machine.std()
    z = (machine - mean) / deviation
    slope, thresholds = _ordered_logit(z, np.searchsorted(cuts, human))
    slope /= deviation
    thresholds += slope * mean
    return CumulativeLogit(
        cuts=tuple(cuts),
        thresholds=tuple(thresholds + 1e-9 * np.arange(len(cuts))),
        slope=slope,
        pairs=pairs,
        levels=tuple(levels) if coarse else None,
    )


def _ordered_logit(x: Vector, levels: NDArray[np.intp]) -> tuple[float, Vector]:
    """The likeliest slope and thresholds. `levels` holds every number from 0 to its largest."""
    from scipy.optimize import minimize

    def thresholds(params: Vector) -> Vector:
        # The first, then the log of each step, so that they always rise.
        return np.cumsum(np.r_[params[1], np.exp(params[2:])])

    def cost(params: Vector) -> float:
        edges, shift = np.r_[-np.inf, thresholds(params), np.inf], params[0] * x
        chances = expit(edges[levels + 1] - shift) - expit(edges[levels] - shift)
        return -float(np.log(chances + 1e-20).mean())

    start = logit(np.bincount(levels).cumsum()[:-1] / len(levels))
    # Scores that separate the ratings perfectly have no finite optimum, only a narrow one.
    with np.errstate(all="ignore"):
        guess = np.r_[0, start[0], np.log(np.diff(start))]
        params = minimize(cost, guess, method="BFGS", jac="3-point", options={"maxiter": 200}).x
    return params[0], thresholds(params)


def fit_intervals(
    machine: Vector, human: Vector, speakers: NDArray[Any] | None = None
) -> Intervals:
    """Intervals for one response and, given speakers, for the mean of several by one speaker.

    The machine's scores must be out of fold. Errors on one speaker's responses go together,
    so a longer test is fitted on real sets of them, and not derived from the single response.
    """
    if speakers is None:
        return Intervals(by_tasks={1: fit_logit(machine, human)})
    by_tasks = {1: fit_logit(machine, human, len(set(speakers)))}
    for tasks in TEST_LENGTHS:
        sets = speaker_sets(speakers, tasks)
        count = len(set(speakers[sets[:, 0]]))
        machine_means, human_means = machine[sets].mean(axis=1), human[sets].mean(axis=1)
        if count >= FEWEST_SPEAKERS and np.ptp(human_means) > 1e-6 and np.ptp(machine_means) > 0:
            by_tasks[tasks] = fit_logit(machine_means, human_means, count)
    return Intervals(by_tasks=by_tasks)


def speaker_sets(speakers: NDArray[Any], size: int, seed: int = 0) -> NDArray[np.intp]:
    """Random sets of rows, each by one speaker, with no row in two."""
    codes = np.unique(speakers, return_inverse=True)[1]
    order = np.lexsort((np.random.default_rng(seed).random(len(codes)), codes))
    counts = np.bincount(codes)
    rank = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
    return order[rank < np.repeat(counts // size * size, counts)].reshape(-1, size)
