"""The levels of a rating scale."""

import math

import numpy as np

from oracy.scoring.predictors import Vector

# As in RSMTool: just short of rounding to a level that is off the scale.
_TRIM_TOLERANCE = 0.4998


def rounded(scores: Vector, step: float = 1.0) -> Vector:
    """To the nearest level, and a half to the even one, as RSMTool does."""
    return np.asarray((np.rint(scores / step) * step).round(9) + 0.0)


def trimmed(scores: Vector, scale: tuple[float, float], step: float = 1.0) -> Vector:
    return np.clip(scores, scale[0] - _TRIM_TOLERANCE * step, scale[1] + _TRIM_TOLERANCE * step)


def on_levels(ratings: Vector, step: float) -> bool:
    return bool(np.allclose(ratings, rounded(ratings, step), rtol=0, equal_nan=True))


def usual_step(ratings: Vector) -> float:
    """1, unless the whole scale is so short that rounding would leave nothing of it."""
    span = float(np.ptp(ratings))
    if span == 0 or span > 1 or on_levels(ratings, 1.0):
        return 1.0
    return 10.0 ** math.ceil(math.log10(span) - 1)


def band_width(scores: Vector, step: float, most: int) -> float:
    """The step, or a round multiple of it that leaves no more than `most` levels."""
    multiples = (factor * 10.0**power for power in range(300) for factor in (1, 2, 5))
    return next(step * k for k in multiples if len(np.unique(rounded(scores, step * k))) <= most)
