"""One predictor from one set of responses, by any method."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from oracy.fitting.linear import fit_linear, non_negative
from oracy.fitting.rated import NoModelError, Rated, Recipe
from oracy.fitting.trees import fit_tree
from oracy.scoring.predictors import Ensemble, Linear, Predictor, Tree, Vector, scores_of

_STACKING_FOLDS = 5
_MOST_ROWS_FOR_STACKING = 5000
_PANEL = ("nnls", "equal", "tree")


def fit_predictor(data: Rated, recipe: Recipe, notes: list[str]) -> Predictor:
    if np.ptp(data.human) == 0:
        raise NoModelError("Every rating is the same, so there is nothing to learn.")
    predictor: Predictor
    if recipe.method == "tree":
        predictor = fit_tree(data, recipe, notes)[0]
    elif recipe.method == "ensemble":
        predictor = _fit_ensemble(data, recipe, notes)
    else:
        predictor = fit_linear(data, recipe, notes)
    return to_raters_spread(predictor, data) if recipe.rescale else predictor


def to_raters_spread(predictor: Predictor, data: Rated) -> Predictor:
    """Regression crowds scores towards the mean; this gives them the raters' mean and spread."""
    scores = scores_of(predictor, data.columns)
    slope = float(data.human.std() / np.nanstd(scores))
    return predictor.rescaled(slope, float(data.human.mean() - slope * np.nanmean(scores)))


def _fit_ensemble(data: Rated, recipe: Recipe, notes: list[str]) -> Ensemble:
    """Each predictor is weighted by how its out-of-fold scores predict the ratings (stacking)."""
    sample = data.sample(_MOST_ROWS_FOR_STACKING)
    panel: list[tuple[Linear | Tree, Vector]] = []
    for method in _PANEL:
        own = replace(recipe, method=method)
        try:
            if method == "tree":
                tree, scores = fit_tree(data, own, [])
                panel.append((tree, scores[sample]))
            else:
                linear = fit_linear(data, own, notes if method == "equal" else [])
                panel.append((linear, _out_of_fold(data.take(sample), own)))
        except NoModelError as error:
            notes.append(f"The ensemble has no {method} predictor. {error}")
    if not panel:
        raise NoModelError(notes[-1])

    human = data.human[sample]
    votes = np.column_stack([np.nan_to_num(scores, nan=human.mean()) for _, scores in panel])
    stacked = non_negative(votes - votes.mean(axis=0), human - human.mean())
    # Predictors agree closely, so stacked weights are noisy: each keeps a small say.
    weights = 0.9 * stacked / (stacked.sum() or 1) + 0.1 / len(panel)
    ensemble = Ensemble(judges=tuple(predictor for predictor, _ in panel), weights=tuple(weights))
    mean = np.nanmean(scores_of(ensemble, data.columns))
    return ensemble.rescaled(1.0, float(data.human.mean() - mean))


def _out_of_fold(data: Rated, recipe: Recipe) -> Vector:
    scores = np.full(len(data), np.nan)
    for train, test in data.folds(_STACKING_FOLDS):
        with suppress(NoModelError):
            predictor = fit_linear(data.take(train), recipe, [])
            scores[test] = scores_of(predictor, data.take(test).columns)
    return scores
