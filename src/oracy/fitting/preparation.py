"""Features made ready for a weighted sum, as in Xi et al. 2008."""

import math
from dataclasses import dataclass

import numpy as np

from oracy.fitting.rated import NoModelError, Rated, Recipe
from oracy.scoring.predictors import CLAMP_DEVIATIONS, TRANSFORMS, Term, Transform, Vector

TWIN_CORRELATION = 0.90
MOST_ABSENT = 0.5


@dataclass(frozen=True)
class Prepared:
    terms: list[Term]
    """The weight of each is 1 or -1: the sign that it ought to have."""
    z: Vector
    """A column for each term, times that sign, with 0 where the feature is absent."""


def usable_features(data: Rated, notes: list[str], *, keep_all: bool = False) -> list[str]:
    usable = []
    for name, values in data.columns.items():
        there = values[~np.isnan(values)]
        if len(there) <= len(values) * MOST_ABSENT and not (keep_all and len(there)):
            fault = "it is empty in at least half of the rows"
        elif np.ptp(there) <= 1e-12 * np.abs(there).max():
            fault = f"it is {there[0]:g} in every row"
        else:
            usable.append(name)
            continue
        if keep_all:
            raise NoModelError(f"The column {name} cannot be weighted: {fault}. Leave it out.")
        notes.append(f"Dropped {name}: {fault}.")
    if not usable:
        raise NoModelError("No feature is left: each is constant, or mostly empty.")
    return usable


def prepare(data: Rated, recipe: Recipe, notes: list[str]) -> Prepared:
    keep_all = recipe.as_given or recipe.method == "fixed"
    names = usable_features(data, notes, keep_all=keep_all)
    terms = [_term(name, data.columns[name], data.human, recipe) for name in names]
    z = np.nan_to_num([t.standardise(data.columns[t.feature]) * t.weight for t in terms]).T
    if keep_all:
        return Prepared(terms, z)

    correlations = np.corrcoef(np.column_stack([z, data.human]), rowvar=False)
    kept: list[int] = []
    for i in np.argsort(-correlations[-1, :-1], kind="stable"):
        twins = [j for j in kept if abs(correlations[i, j]) >= TWIN_CORRELATION]
        if correlations[-1, i] < 0:
            notes.append(f"Dropped {names[i]}: it goes with the ratings the wrong way.")
        elif twins:
            r = correlations[i, twins[0]]
            notes.append(f"Dropped {names[i]}: it correlates {abs(r):.2f} with {names[twins[0]]}.")
        else:
            kept.append(i)
    if not kept:
        raise NoModelError("No feature is left: each goes with the ratings the wrong way.")
    return Prepared([terms[i] for i in sorted(kept)], z[:, sorted(kept)])


def correlation(values: Vector, human: Vector) -> float:
    """0 where it is undefined."""
    values, human = values - values.mean(), human - human.mean()
    spread = math.sqrt((values @ values) * (human @ human))
    return float(values @ human / spread) if spread > 0 else 0.0


def _term(name: str, values: Vector, human: Vector, recipe: Recipe) -> Term:
    there = ~np.isnan(values)
    values, human = values[there], human[there]
    transform: Transform = "none" if recipe.as_given else _best_transform(values, human)
    clamped, limits = _clamped(TRANSFORMS[transform](values))
    direction = np.sign(recipe.weights.get(name, 0)) or recipe.directions.get(name, 0)
    if direction:
        sign = -direction if transform == "inverse" else direction
    elif recipe.as_given and recipe.method == "nnls":
        sign = 1
    else:
        sign = -1 if correlation(clamped, human) < 0 else 1
    return Term(
        feature=name,
        transform=transform,
        mean=clamped.mean(),
        deviation=clamped.std(ddof=1),
        weight=float(sign),
        limits=limits,
        optional=not there.all(),
    )


def _clamped(values: Vector) -> tuple[Vector, tuple[float, float]]:
    mean, reach = values.mean(), CLAMP_DEVIATIONS * values.std(ddof=1)
    return values.clip(mean - reach, mean + reach), (mean - reach, mean + reach)


def _best_transform(values: Vector, human: Vector) -> Transform:
    """One that raises the correlation by more than chance would; otherwise none."""
    candidates: list[Transform] = ["sqrt", "log1p"] if values.min() >= 0 else []
    if values.min() > 1e-9:
        candidates += ["log", "inverse"]
    plain = correlation(_clamped(values)[0], human)
    best: Transform = "none"
    strongest = abs(plain) + max(0.01, 0.4 / math.sqrt(len(values)))
    for transform in candidates:
        strength = abs(correlation(_clamped(TRANSFORMS[transform](values))[0], human))
        if strength > strongest:
            best, strongest = transform, strength
    return best
