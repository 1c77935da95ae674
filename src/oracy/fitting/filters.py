"""A filter from a user's own labels: classification by regression (Xi et al. 2008)."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from oracy.fitting.linear import fit_linear
from oracy.fitting.rated import NoModelError, Rated, Recipe
from oracy.scoring.model import OwnFilter
from oracy.scoring.predictors import scores_of

FOLDS = 10


def fit_filter(data: Rated, most_false: float) -> OwnFilter:
    """`data.human` is 1 for a scorable response and 0 for an anomalous one.

    The cutoff makes the fewest errors among those that turn away no more than the share
    `most_false` of the scorable responses.
    """
    predictor = fit_linear(data, Recipe("ols", as_given=True), [])
    scores = np.nan_to_num(scores_of(predictor, data.columns), nan=predictor.intercept)
    values, codes = np.unique(scores, return_inverse=True)
    turned_away = np.bincount(codes, data.human).cumsum()[:-1]
    caught = np.bincount(codes, 1 - data.human).cumsum()[:-1]
    gain = np.where(turned_away <= most_false * data.human.sum(), caught - turned_away, 0)
    if gain.max(initial=0) <= 0:
        raise NoModelError("These features do not tell the anomalous responses from the others.")
    return OwnFilter(judge=predictor, cutoff=values[gain.argmax() :][:2].mean())


def held_out_rejections(data: Rated, most_false: float) -> NDArray[np.bool_]:
    rejected = np.zeros(len(data), dtype=bool)
    for train, test in data.folds(FOLDS):
        with suppress(NoModelError):
            fitted = fit_filter(data.take(train), most_false)
            rejected[test] = fitted.rejects(data.take(test).columns)
    return rejected


def filter_metrics(anomalous: NDArray[np.bool_], rejected: NDArray[np.bool_]) -> dict[str, float]:
    """Percentages, in which an anomalous response is a positive."""

    def percent(among: NDArray[np.bool_]) -> float:
        return 100 * float(among.mean()) if len(among) else np.nan

    return {
        "accuracy": percent(anomalous == rejected),
        "precision": percent(anomalous[rejected]),
        "recall": percent(rejected[anomalous]),
        "false_positive_rate": percent(rejected[~anomalous]),
    }
