"""Weighted sums: with given weights, equal weights, or weights by least squares."""

import math
from typing import TypeVar, cast

import numpy as np
from scipy.optimize import nnls

from oracy.fitting.preparation import correlation, prepare
from oracy.fitting.rated import NoModelError, Rated, Recipe
from oracy.scoring.predictors import Linear, Vector, scores_of
from oracy.scoring.rubric import Rubric

Weighted = TypeVar("Weighted", bound=Linear | Rubric)


def fit_linear(data: Rated, recipe: Recipe, notes: list[str]) -> Linear:
    prepared = prepare(data, recipe, notes)
    terms, z, human = prepared.terms, prepared.z, data.human - data.human.mean()
    if recipe.method in ("fixed", "equal"):
        sizes = np.array([abs(recipe.weights.get(term.feature, 1.0)) for term in terms])
    elif len(data) <= len(terms) + 1:
        raise NoModelError(
            f"{len(data)} responses are too few to find {len(terms)} weights. "
            "Name fewer --features, or use the method equal or fixed."
        )
    elif recipe.method == "nnls":
        sizes = non_negative(z, human)
    else:
        sizes = _least_squares(z, human, refuse_negative=not recipe.as_given)

    if not sizes.any():
        raise NoModelError("No feature predicts the ratings.")
    weighted = []
    for term, size in zip(terms, sizes, strict=True):
        if size or recipe.as_given:
            weighted.append(term.model_copy(update={"weight": term.weight * float(size) + 0.0}))
        else:
            notes.append(f"Dropped {term.feature}: its weight would be 0, or of the wrong sign.")
    # Whatever was absent in training may be absent later, however much weight it has.
    predictor = Linear(terms=tuple(weighted), intercept=data.human.mean(), least_weight=0)
    return refitted(predictor, data) if recipe.method in ("fixed", "equal") else predictor


def refitted(predictor: Weighted, data: Rated) -> Weighted:
    """The same weights, with the slope and the intercept that fit these ratings."""
    scores = scores_of(predictor, data.columns)
    there = ~np.isnan(scores)
    scores, human = scores[there], data.human[there]
    r = correlation(scores, human) if len(scores) > 1 else 0.0
    if r <= 0:
        raise NoModelError(
            f"The weighted features do not rise with the ratings (r = {r:.2f}). Check that a "
            "higher rating is a better one, and that each rating is in its response's row."
        )
    slope = r * float(human.std() / scores.std())
    return cast(Weighted, predictor.rescaled(slope, float(human.mean() - slope * scores.mean())))


def check_signs(data: Rated, recipe: Recipe) -> None:
    """Refuse a given weight that the construct, or clearly the data, says is the wrong way."""
    for name, weight in recipe.weights.items():
        there = ~np.isnan(data.columns[name])
        r = correlation(data.columns[name][there], data.human[there]) if there.any() else 0.0
        if weight * recipe.directions.get(name, 0) < 0:
            why = f"{'less' if weight > 0 else 'more'} of it is better"
        elif name not in recipe.directions and r * np.sign(weight) * math.sqrt(there.sum()) < -3:
            why = f"it correlates {r:.2f} with the ratings"
        else:
            continue
        raise NoModelError(
            f"The weight of {name} has the wrong sign: {why}. Give {name}={-weight:g}. A weight "
            "is for the feature as it is in the table, whatever transform is then chosen."
        )


def non_negative(z: Vector, human: Vector) -> Vector:
    """Least squares with no negative weight, for centred columns."""
    triangle = _triangle(z, human)
    return np.asarray(nnls(triangle[:, :-1], triangle[:, -1], maxiter=100 * z.shape[1])[0])


def _triangle(z: Vector, human: Vector) -> Vector:
    """A problem with the same solutions, and only as many rows as it has columns."""
    return np.asarray(np.linalg.qr(np.column_stack([z, human]), mode="r"))


def _least_squares(z: Vector, human: Vector, *, refuse_negative: bool) -> Vector:
    """With `refuse_negative`, the most negative weight is dropped until none is left."""
    triangle = _triangle(z, human)
    kept = np.ones(z.shape[1], dtype=bool)
    while True:
        sizes = np.zeros(z.shape[1])
        sizes[kept] = np.linalg.lstsq(triangle[:, :-1][:, kept], triangle[:, -1], rcond=1e-10)[0]
        if not refuse_negative or sizes.min() >= 0:
            return sizes
        kept[sizes.argmin()] = False
