"""Scores for responses from models that were fitted without their speakers."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from oracy.fitting.content import content_columns
from oracy.fitting.intervals import fit_logit
from oracy.fitting.rated import NoModelError, Rated
from oracy.scoring.intervals import Intervals
from oracy.scoring.model import Model
from oracy.scoring.predictors import Vector

FOLDS = 5


def apply(model: Model, data: Rated) -> Vector:
    prompts = None if data.prompts is None else data.prompts.tolist()
    return model.predict(data.columns | content_columns(model, data), prompts)


def cross_validate(data: Rated, fit: Callable[[Rated], dict[str, Model]]) -> dict[str, Vector]:
    """Out-of-fold scores for each of the models that `fit` names.

    Every choice is made again in each fold. Where that gives no score, the mean of the fold's
    training ratings stands in, so that a failure counts against the model.
    """
    fallback = np.full(len(data), np.nan)
    scores: dict[str, Vector] = defaultdict(fallback.copy)
    means = fallback.copy()
    for train, test in data.folds(FOLDS):
        means[test] = data.human[train].mean()
        try:
            models = fit(data.take(train))
        except NoModelError:
            continue
        for name, model in models.items():
            scores[name][test] = apply(model, data.take(test))
    filled = {name: np.where(np.isnan(own), means, own) for name, own in scores.items()}
    return defaultdict(means.copy, filled)


def held_out_bounds(
    data: Rated, scores: Vector, scale: tuple[float, float]
) -> tuple[Vector, Vector]:
    """Each response's interval, from an interval model fitted without its speaker."""
    low, high = np.full((2, len(data)), np.nan)
    for train, test in data.folds(FOLDS):
        if np.ptp(data.human[train]) > 0 and np.ptp(scores[train]) > 0:
            logit = fit_logit(scores[train], data.human[train], len(set(data.people[train])))
            low[test], high[test] = Intervals(by_tasks={1: logit}).bounds(scores[test])
    return low.clip(*scale), high.clip(*scale)
