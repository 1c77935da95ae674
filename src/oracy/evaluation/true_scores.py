"""How well the machine predicts the score that endlessly many raters would give.

PRMSE is the proportional reduction in mean squared error, as in RSMTool.
"""

import numpy as np

from oracy.scoring.predictors import Vector


def true_score_terms(ratings: Vector, machine: Vector) -> Vector:
    """A row of addable terms for each response. `ratings` has a column for each rater."""
    count = (~np.isnan(ratings)).sum(axis=1)
    mean = np.nanmean(ratings, axis=1)
    within = np.nansum((ratings - mean[:, None]) ** 2, axis=1)
    centred = mean - np.median(mean)
    terms = (count * centred, count * centred**2, count * (mean - machine) ** 2)
    return np.column_stack([np.ones(len(count)), count, count**2, within, *terms])


@np.errstate(divide="ignore", invalid="ignore")
def true_score_statistics(sums: Vector) -> dict[str, Vector]:
    """For each row of summed terms; NaN where no response has two ratings."""
    responses, ratings, count_squares, within, total, squares, squared_error = sums.T
    error_variance = within / (ratings - responses)
    between = squares - total**2 / ratings
    variance = (between - (responses - 1) * error_variance) / (ratings - count_squares / ratings)
    mse = (squared_error - responses * error_variance) / ratings
    return {
        "prmse": np.where(variance > 1e-12, 1 - mse / variance, np.nan),
        "error_variance": error_variance,
        "true_score_variance": variance,
        "true_score_mse": mse,
    }


def true_scores(ratings: Vector, machine: Vector) -> dict[str, float]:
    sums = true_score_terms(ratings, machine).sum(axis=0, keepdims=True)
    return {name: float(values[0]) for name, values in true_score_statistics(sums).items()}
