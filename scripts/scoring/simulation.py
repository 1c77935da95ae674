"""Intervals for spontaneous speech, from simulated tests with the error of Xi et al. 2008."""

import numpy as np

from oracy.scoring.fitting.intervals import fit_logit
from oracy.scoring.intervals import Intervals

# The report's RMSE for the total of this many tasks.
TOTAL_RMSE = {1: 0.60, 2: 0.97, 3: 1.30, 6: 2.48}


def simulate(tasks: int, tests: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Machine and human mean task scores. The human's are not yet held within the scale."""
    random = np.random.default_rng(seed)
    machine = random.uniform(1, 4, tests)
    error = np.interp(tasks, list(TOTAL_RMSE), list(TOTAL_RMSE.values())) / tasks
    return machine, machine + random.normal(0, error, tests)


def simulated_intervals() -> Intervals:
    """A test of more than six tasks gets the interval of six, since nothing shows better."""
    return Intervals(by_tasks={n: fit_logit(*simulate(n, 5_000, seed=0)) for n in range(1, 7)})
