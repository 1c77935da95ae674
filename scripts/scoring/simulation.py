"""Intervals for spontaneous speech, from simulated tests with the error of Xi et al. 2008."""

import numpy as np

from oracy.fitting.intervals import fit_logit
from oracy.scoring.intervals import Intervals

# The report's RMSE for the total of six tasks, and for one task (its Table 11).
SIX_TASK_RMSE, ONE_TASK_RMSE = 2.48, 0.60
# Part of the error is the speaker's and does not average out. These two parts give both figures.
_TASK_VARIANCE = (ONE_TASK_RMSE**2 - (SIX_TASK_RMSE / 6) ** 2) * 6 / 5
_SPEAKER_VARIANCE = ONE_TASK_RMSE**2 - _TASK_VARIANCE


def human_means(machine: np.ndarray, tasks: int, seed: int) -> np.ndarray:
    """What raters give for these mean machine scores, not yet held within the scale."""
    error = np.sqrt(_SPEAKER_VARIANCE + _TASK_VARIANCE / tasks)
    return machine + np.random.default_rng(seed).normal(0, error, len(machine))


def simulated_intervals() -> Intervals:
    """A test of more than six tasks gets the interval of six, since nothing shows better."""
    machine = np.linspace(1, 4, 5_000)
    logits = {n: fit_logit(machine, human_means(machine, n, seed=0)) for n in range(1, 7)}
    return Intervals(by_tasks=logits)
