"""CART (Breiman et al. 1984), pruned as in Xi et al. 2008.

The tree that is kept is the smallest whose cross-validated quadratic kappa is near the highest.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracy.core.errors import UsageError
from oracy.fitting.levels import band_width, rounded
from oracy.fitting.preparation import usable_features
from oracy.fitting.rated import NoModelError, Rated, Recipe
from oracy.scoring.predictors import Node, Split, Tree, Vector

FOLDS = 10
NEAR_KAPPA = 0.01
_MOST_CLASSES = 11
_MOST_LEAVES = 64
_MOST_ROWS_FOR_PRUNING = 5000
# The price of a leaf, as a share of the responses misclassified. The dearest comes first.
_PRICES = np.geomspace(0.3, 1e-5, 60)


@dataclass(frozen=True)
class _Grown:
    fitted: Any
    values: Vector
    """Each node's score, were it a leaf."""
    is_leaf: NDArray[np.bool_]
    """For each node and price, whether the best subtree ends there."""

    def predict(self, features: Vector) -> Vector:
        """A column for each price."""
        tree = self.fitted.tree_
        scores = np.repeat(self.values[:, None], len(_PRICES), axis=1)
        ended = self.is_leaf.copy()
        for node in np.flatnonzero(tree.children_left >= 0):
            for child in (tree.children_left[node], tree.children_right[node]):
                scores[child, ended[node]] = scores[node, ended[node]]
                ended[child] |= ended[node]
        return np.asarray(scores[self.fitted.apply(features)])


def fit_tree(data: Rated, recipe: Recipe, notes: list[str]) -> tuple[Tree, Vector]:
    """The tree, and its out-of-fold score for each response that pruning used (else NaN)."""
    names = list(data.columns) if recipe.as_given else usable_features(data, notes)
    stand_ins = {
        name: float(np.nanmedian(data.columns[name]))
        for name in names
        if np.isnan(data.columns[name]).any()
    }
    features = np.column_stack(
        [np.nan_to_num(data.columns[name], nan=stand_ins.get(name, 0.0)) for name in names]
    ).clip(-1e30, 1e30)
    classes = rounded(data.human, band_width(data.human, recipe.step, _MOST_CLASSES))
    levels, codes = np.unique(classes, return_inverse=True)
    weights = (_priors(recipe, levels, np.bincount(codes)) / np.bincount(codes))[codes]

    def grow(rows: Any) -> _Grown:
        return _grow(features[rows], codes[rows], levels, weights[rows], recipe.criterion)

    sample = data.sample(_MOST_ROWS_FOR_PRUNING)
    held_out = np.full((len(sample), len(_PRICES)), np.nan)
    for train, test in data.take(sample).folds(FOLDS):
        held_out[test] = grow(sample[train]).predict(features[sample[test]])
    kappas = _kappas(data.human[sample], held_out)

    whole = grow(slice(None))
    kappas[whole.is_leaf[0]] = 0
    if not kappas.max() > 0:
        raise NoModelError("No split of any feature predicts the ratings.")
    price = int(np.argmax(kappas >= max(kappas.max() - NEAR_KAPPA, 1e-12)))
    out_of_fold = np.full(len(data), np.nan)
    out_of_fold[sample] = held_out[:, price]
    return _as_tree(whole, price, names, stand_ins), out_of_fold


def _priors(recipe: Recipe, levels: Vector, counts: NDArray[np.intp]) -> Vector:
    found, equal = counts / counts.sum(), np.full(len(counts), 1 / len(counts))
    if isinstance(recipe.priors, str):
        named: dict[str, Vector] = {"data": found, "equal": equal, "mixed": (found + equal) / 2}
        return named[recipe.priors]
    if len(recipe.priors) != len(levels) or not all(0 < p < np.inf for p in recipe.priors):
        message = f"--priors needs a number above 0 for each of the levels {levels.tolist()}."
        # A fold may lack a rare level, and then has no model; the whole table is fitted first.
        raise NoModelError(message) if len(recipe.priors) > len(levels) else UsageError(message)
    return np.array([prior / sum(recipe.priors) for prior in recipe.priors])


def _grow(features: Vector, codes: Any, levels: Vector, weights: Vector, criterion: str) -> _Grown:
    from sklearn.tree import DecisionTreeClassifier

    fitted = DecisionTreeClassifier(
        criterion=criterion,
        max_leaf_nodes=_MOST_LEAVES,
        min_samples_leaf=5 if len(codes) >= 50 else 2,
        random_state=0,
    ).fit(features, codes, sample_weight=weights)
    tree = fitted.tree_
    shares = tree.value[:, 0]
    errors = (1 - shares.max(axis=1)) * tree.weighted_n_node_samples / weights.sum()
    cost = errors[:, None] + _PRICES
    is_leaf = np.ones(cost.shape, dtype=bool)
    for node in np.flatnonzero(tree.children_left >= 0)[::-1]:
        if_split = cost[tree.children_left[node]] + cost[tree.children_right[node]]
        is_leaf[node] = cost[node] <= if_split
        cost[node] = np.minimum(cost[node], if_split)
    return _Grown(fitted, levels[fitted.classes_][shares.argmax(axis=1)], is_leaf)


def _kappas(human: Vector, scores: Vector) -> Vector:
    """Quadratic kappa for each column of scores."""
    by_chance = human.var() + scores.var(axis=0) + (scores.mean(axis=0) - human.mean()) ** 2
    error = ((scores - human[:, None]) ** 2).mean(axis=0)
    return np.where(by_chance > 0, 1 - error / np.maximum(by_chance, 1e-300), 0.0)


def _as_tree(grown: _Grown, price: int, names: list[str], stand_ins: dict[str, float]) -> Tree:
    tree = grown.fitted.tree_
    mass = tree.weighted_n_node_samples
    nodes: list[Node] = []
    gains: dict[str, float] = {}

    def add(source: int) -> int:
        at, count = len(nodes), int(tree.n_node_samples[source])
        nodes.append(Node(value=grown.values[source], responses=count))
        if grown.is_leaf[source, price]:
            return at
        name = names[tree.feature[source]]
        children = [tree.children_left[source], tree.children_right[source]]
        gain = mass[source] * tree.impurity[source] - mass[children] @ tree.impurity[children]
        gains[name] = gains.get(name, 0.0) + gain
        below, above = map(add, children)
        value = np.average(
            [nodes[below].value, nodes[above].value], weights=tree.n_node_samples[children]
        )
        split = Split(feature=name, threshold=tree.threshold[source], below=below, above=above)
        nodes[at] = Node(value=value, responses=count, split=split)
        return at

    add(0)
    ranked = sorted(gains, key=lambda name: -gains[name])
    return Tree(
        nodes=tuple(nodes),
        importances={name: gains[name] / sum(gains.values()) for name in ranked},
        stand_ins={name: value for name, value in stand_ins.items() if name in gains},
    )
