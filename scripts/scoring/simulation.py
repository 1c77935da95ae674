"""Intervals for spontaneous speech, from simulated tests with the error of Xi et al. 2008."""

import numpy as np

from oracy.scoring.fitting.intervals import fit_logit
from oracy.scoring.intervals import Intervals

# The report's RMSE for the total of six tasks, and for one task (its Table 11).
SIX_TASK_RMSE, ONE_TASK_RMSE = 2.48, 0.60
# Part of the error is the speaker's and does not average out. These two parts give both figures.
_TASK_VARIANCE = (ONE_TASK_RMSE**2 - (SIX_TASK_RMSE / 6) ** 2) * 6 / 5
_SPEAKER_VARIANCE = ONE_TASK_RMSE**2 - _TASK_VARIANCE


def simulate(tasks: int, tests: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Machine and human mean task scores. The human's are not yet held within the scale."""
    random = np.random.default_rng(seed)
    machine = random.uniform(1, 4, tests)
    error = np.sqrt(_SPEAKER_VARIANCE + _TASK_VARIANCE / tasks)
    return machine, machine + random.normal(0, error, tests)


def simulated_intervals() -> Intervals:
    """A test of more than six tasks gets the interval of six, since nothing shows better."""
    return Intervals(by_tasks={n: fit_logit(*simulate(n, 5_000, seed=0)) for n in range(1, 7)})
