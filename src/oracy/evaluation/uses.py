"""Ways to use the machine, simulated as in Breyer et al. 2014.

As a contributing score it is averaged with the first rating; as a check score it only confirms
that rating. In both, a gap past the threshold calls a second rater, and the two humans decide.
"""

import numpy as np
import pandas as pd

from oracy.evaluation.correlations import pearson
from oracy.evaluation.scores import Scores
from oracy.scoring.predictors import Vector

# In levels of the scale.
THRESHOLDS = (0.5, 1.0, 1.5)
BIASES = (-0.5, -0.25, 0.25, 0.5)
_WAYS = (("alone", np.nan), *((use, t) for use in ("contributing", "check") for t in THRESHOLDS))


def simulate_uses(scores: Scores) -> pd.DataFrame:
    """A row for each use, threshold and deliberate bias of the machine.

    The share of second ratings needs only the first rating. All else is on the responses that
    have two: `shift` is what the bias does to the mean final score, and the rest hold the final
    score against the mean of the two raters.
    """
    second = scores.second if scores.second is not None else scores.human * np.nan
    double = ~np.isnan(second)
    reference = (scores.human + second) / 2
    rows = []
    for use, levels in _WAYS:
        threshold = levels * scores.step
        unbiased = _final(use, threshold, scores.machine, scores.human, reference)[0]
        for bias in np.array((0, *BIASES)) * scores.step:
            final, called = _final(use, threshold, scores.machine + bias, scores.human, reference)
            row = {"use": use, "threshold": threshold, "bias": bias}
            row["second_ratings"] = 100 * called.mean()
            if double.any():
                gap = (final - reference)[double]
                row["shift"] = (final - unbiased)[double].mean()
                row["mean_difference"] = gap.mean()
                row["within_half"] = 100 * (np.abs(gap) <= scores.step / 2 + 1e-9).mean()
                row["pearson"] = pearson(final, reference)
            rows.append(row)
    return pd.DataFrame(rows)


def _final(
    use: str, threshold: float, machine: Vector, first: Vector, both: Vector
) -> tuple[Vector, Vector]:
    """The final scores, and 1 where a second rater was called."""
    if use == "alone":
        return machine, np.zeros(len(machine))
    called = np.abs(machine - first) > threshold + 1e-9
    settled = first if use == "check" else (first + machine) / 2
    return np.where(called, both, settled), called.astype(float)
