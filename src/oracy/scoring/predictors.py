"""The rules that turn features into a score: a weighted sum, a tree, or several of them.

Each works on columns of features, with NaN where one is absent. It gives a baseline and the
points that each feature adds to it; the points are NaN for a response that it cannot score.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Literal, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from oracy.scoring.stored import Data

Vector = NDArray[np.float64]
Columns = Mapping[str, Vector]
Transform = Literal["none", "inverse", "log", "log1p", "sqrt"]

CLAMP_DEVIATIONS = 4.0
_TINY = 1e-12
# A value below a transform's domain goes to the domain's edge, so order is always kept.
TRANSFORMS: dict[Transform, Callable[[Vector], Vector]] = {
    "none": lambda x: x,
    "inverse": lambda x: 1 / np.maximum(x, _TINY),
    "log": lambda x: np.log(np.maximum(x, _TINY)),
    "log1p": lambda x: np.log1p(np.maximum(x, 0)),
    "sqrt": lambda x: np.sqrt(np.maximum(x, 0)),
}


class Term(Data):
    feature: str
    transform: Transform = "none"
    mean: float
    """Of the transformed feature, as are `deviation` and `limits`."""
    deviation: float = Field(gt=0)
    weight: float
    limits: tuple[float, float] | None = None
    """Outliers are moved to these. By default they are four deviations from the mean."""
    trait: str | None = None
    optional: bool = False
    """A response can be scored without it."""

    def standardise(self, values: Vector) -> Vector:
        reach = CLAMP_DEVIATIONS * self.deviation
        low, high = self.limits or (self.mean - reach, self.mean + reach)
        return (np.clip(TRANSFORMS[self.transform](values), low, high) - self.mean) / self.deviation


class Linear(Data):
    """score = intercept + slope * sum(weight * standardised feature)"""

    kind: Literal["linear"] = "linear"
    terms: tuple[Term, ...] = Field(min_length=1)
    intercept: float
    slope: float = 1.0
    absent: Literal["mean", "reweigh"] = "mean"
    """An absent optional feature counts as average, or the others share its weight."""
    least_weight: float = Field(default=0.5, ge=0, le=1)
    """The share of the weight that must be present for there to be a score."""

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if len(self.features) < len(self.terms):
            raise ValueError("a feature has two terms")
        if not any(term.weight for term in self.terms):
            raise ValueError("every weight is 0")
        return self

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.feature for term in self.terms))

    @property
    def baseline(self) -> float:
        return self.intercept

    def points(self, columns: Columns) -> dict[str, Vector]:
        z, weights = self._standardised(columns)
        absent = np.isnan(z)
        share = np.abs(weights) @ ~absent / np.abs(weights).sum()
        required = np.array([not term.optional for term in self.terms])
        scorable = ~absent[required].any(axis=0) & (share >= max(self.least_weight, _TINY))
        gain = self.slope / (np.maximum(share, _TINY) if self.absent == "reweigh" else 1.0)
        points = np.where(scorable, np.nan_to_num(z) * weights[:, None] * gain, np.nan)
        return dict(zip(self.features, points, strict=True))

    def traits(self, columns: Columns) -> dict[str, Vector]:
        """For each trait, the score of a response that is as good in all else as in that."""
        z, weights = self._standardised(columns)
        scores = {}
        for trait in dict.fromkeys(term.trait for term in self.terms if term.trait):
            own = weights * [term.trait == trait for term in self.terms]
            present = np.abs(own) @ ~np.isnan(z)
            level = own @ np.nan_to_num(z) / np.where(present > 0, present, np.nan)
            scores[trait] = self.intercept + self.slope * np.abs(weights).sum() * level
        return scores

    def rescaled(self, slope: float, shift: float) -> "Linear":
        change = {"slope": self.slope * slope, "intercept": self.intercept * slope + shift}
        return self.model_copy(update=change)

    def _standardised(self, columns: Columns) -> tuple[Vector, Vector]:
        z = np.array([term.standardise(columns[term.feature]) for term in self.terms])
        return z, np.array([term.weight for term in self.terms])


class Split(Data):
    feature: str
    threshold: float
    below: int
    """The node for values at or below the threshold."""
    above: int


class Node(Data):
    value: float
    """A leaf's score; for any other node, the mean score of the leaves under it."""
    responses: int
    split: Split | None = None


class Tree(Data):
    kind: Literal["tree"] = "tree"
    nodes: tuple[Node, ...] = Field(min_length=1)
    """The root first, and every node before its children."""
    importances: dict[str, float] = Field(default_factory=dict)
    stand_ins: dict[str, float] = Field(default_factory=dict)
    """The value taken for a feature that may be absent."""

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        splits = [(i, node.split) for i, node in enumerate(self.nodes) if node.split]
        edges = [(i, child) for i, split in splits for child in (split.below, split.above)]
        each_once = sorted(child for _, child in edges) == list(range(1, len(self.nodes)))
        if not edges or not each_once or any(child <= i for i, child in edges):
            raise ValueError("its nodes do not make a tree")
        return self

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.split.feature for node in self.nodes if node.split))

    @property
    def baseline(self) -> float:
        return self.nodes[0].value

    def points(self, columns: Columns) -> dict[str, Vector]:
        """Each split on the way down credits its feature with the change in the node's value."""
        filled = {
            name: np.where(np.isnan(columns[name]), self.stand_ins.get(name, np.nan), columns[name])
            for name in self.features
        }
        points = {name: values * 0.0 for name, values in filled.items()}
        rows_at = {0: np.arange(len(filled[self.features[0]]))}
        for i, node in enumerate(self.nodes):
            if split := node.split:
                rows = rows_at.pop(i)
                below = filled[split.feature][rows] <= split.threshold
                for child, own in ((split.below, rows[below]), (split.above, rows[~below])):
                    points[split.feature][own] += self.nodes[child].value - node.value
                    rows_at[child] = own
        return points

    def traits(self, columns: Columns) -> dict[str, Vector]:
        return {}

    def rescaled(self, slope: float, shift: float) -> "Tree":
        nodes = (n.model_copy(update={"value": n.value * slope + shift}) for n in self.nodes)
        return self.model_copy(update={"nodes": tuple(nodes)})


class Ensemble(Data):
    """The weighted mean of several predictors."""

    kind: Literal["ensemble"] = "ensemble"
    judges: tuple[Annotated[Linear | Tree, Field(discriminator="kind")], ...] = Field(min_length=1)
    weights: tuple[Annotated[float, Field(gt=0)], ...]

    @model_validator(mode="after")
    def _has_a_weight_for_each(self) -> Self:
        if len(self.weights) != len(self.judges):
            raise ValueError("each predictor needs one weight")
        return self

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(name for predictor in self.judges for name in predictor.features)
        )

    @property
    def baseline(self) -> float:
        return float(
            np.average([predictor.baseline for predictor in self.judges], weights=self.weights)
        )

    def points(self, columns: Columns) -> dict[str, Vector]:
        points: dict[str, Vector] = {}
        for predictor, weight in zip(self.judges, self.weights, strict=True):
            for name, own in predictor.points(columns).items():
                points[name] = points.get(name, 0.0) + own * weight / sum(self.weights)
        return points

    def traits(self, columns: Columns) -> dict[str, Vector]:
        return {}

    def rescaled(self, slope: float, shift: float) -> "Ensemble":
        predictors = tuple(predictor.rescaled(slope, shift) for predictor in self.judges)
        return self.model_copy(update={"judges": predictors})


Predictor = Annotated[Linear | Tree | Ensemble, Field(discriminator="kind")]


class Additive(Protocol):
    @property
    def baseline(self) -> float: ...

    def points(self, columns: Columns) -> dict[str, Vector]: ...


def scores_of(predictor: Additive, columns: Columns) -> Vector:
    scores: Vector = predictor.baseline + np.sum(list(predictor.points(columns).values()), axis=0)
    # Rounding takes away the dust of summing, so that a leaf of 3 gives exactly 3.
    return scores.round(12)
