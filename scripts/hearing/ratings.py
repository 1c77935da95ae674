"""The rating networks, and the regression beside them."""

from dataclasses import dataclass

import numpy as np
import torch
from sklearn.linear_model import Ridge
from torch import from_numpy

from oracy.speech.network import dense, neighbours, standardized
from oracy.speech.rate.rater import PHONE_SCALE, STEPS, WHOLE_SCALE, WORD_SCALE, rating_outputs
from scripts.hearing import learning

FAULTED = 6


@dataclass(frozen=True)
class Recipe:
    stateless: float = 0.3
    """The share of examples that the network sees without the encoder's states.

    The states also tell who is speaking, so the alignment alone carries best to new voices.
    """
    seed: int = 0
    steps: int = 2000
    batch: int = 48
    width: int = 96
    narrow: int = 48
    dropout: float = 0.2
    state_dropout: float = 0.65
    heard_weight: float = 0.3
    whole_weight: float = 1.0
    decay: float = 0.7
    rate: float = 3e-3


_NATIVE_SHARE = 0.16
# A native's phone against a learner's. Their passages have many, and all are easy.
_NATIVE_PHONE = 0.15
# How much oftener a sentence comes up as raters heard it than in another condition.
_AS_RATED = 1.5


class Table:
    """Every example's rows, laid end to end and standardised."""

    def __init__(self, examples):
        def joined(part, dtype=np.float32):
            return np.concatenate([part(each) for each in examples], dtype=dtype)

        self.scaling = {}
        self.evidence = self._standardized("evidence", joined(lambda e: e.inputs.evidence))
        self.states = self._standardized("states", joined(lambda e: e.inputs.states, np.float16))
        self.means = self._standardized("means", joined(lambda e: e.inputs.means()[None]), 0.02)
        self.phones, self.words = joined(lambda e: e.phones), joined(lambda e: e.words)
        self.whole = joined(lambda each: each.whole[None])
        self.folds = joined(lambda each: [each.source.fold])
        self.given = joined(lambda each: [each.given])
        self.is_plain = joined(lambda each: [each.source.condition == "plain"], bool)
        self.sizes = np.array([(len(each.phones), len(each.words)) for each in examples])
        self.firsts = np.cumsum(self.sizes, axis=0) - self.sizes
        self.spans = np.concatenate([each.inputs.words for each in examples])

    def _standardized(self, name, rows, least=0.1):
        self.scaling |= learning.standardizer(name, rows[:: 1 + len(rows) // 30_000], least)
        scaling, rows = {k: from_numpy(v) for k, v in self.scaling.items()}, from_numpy(rows)
        for block in rows.split(10_000):
            block[:] = standardized(scaling, name, block)
        return rows

    def chances(self, fold):
        """How often each example comes up, in the fit that holds this fold out."""
        natives = self.folds < 0
        learners = np.where(self.is_plain, _AS_RATED, 1) * ~natives * (self.folds != fold)
        share = _NATIVE_SHARE
        return share * natives / natives.sum() + (1 - share) * learners / learners.sum()


def fit_regression(table, fold, penalty):
    chances = table.chances(fold).astype(np.float32)
    seen, targets = chances > 0, (table.whole - WHOLE_SCALE[0]) / WHOLE_SCALE[1]
    fitted = Ridge(penalty).fit(table.means.numpy()[seen], targets[seen], chances[seen])
    return {"means.weight": fitted.coef_.T, "means.bias": fitted.intercept_}


def fit_network(table, fold, recipe):
    width = recipe.width
    shapes = {"evidence": (table.evidence.shape[1], width), "phone": (width, 1)}
    shapes |= {"states": (table.states.shape[1], recipe.narrow), "widen": (recipe.narrow, width)}
    shapes |= {f"context{number}": (3 * width, width) for number in range(len(STEPS) - 1)}
    shapes |= {"company": (width, width), "itself": (width, width)}
    for name, outputs in (("word", 2), ("whole", 4)):
        shapes |= {f"{name}.unit": (width, 64), f"{name}.mean": (64, 64), name: (64, outputs)}
    torch.manual_seed(recipe.seed)
    chances, size = table.chances(fold), (recipe.steps, recipe.batch)
    fitted = learning.train(
        learning.new_layers(shapes, recipe.seed),
        np.random.default_rng(recipe.seed).choice(len(chances), size, p=chances),
        lambda parameters, chosen: _loss(parameters, table, chosen, recipe),
        rate=recipe.rate,
        decay=recipe.decay,
    )
    return fitted | {"states.weight": fitted["states.weight"] * (recipe.stateless < 1)}


def _loss(parameters, table, chosen, recipe):
    sizes = table.sizes[chosen]
    starts = np.cumsum(sizes, axis=0) - sizes
    of_unit, of_word = owners = [np.repeat(np.arange(len(chosen)), each) for each in sizes.T]
    shifts = (table.firsts[chosen] - starts).T
    units, words = (s[o] + np.arange(len(o)) for s, o in zip(shifts, owners, strict=True))
    # The batch is in random order, so any of its examples may be those that show their states.
    shown = units[of_unit < round(len(chosen) * (1 - recipe.stateless))]
    states = learning.dropout(recipe.state_dropout)(table.states[shown].float())
    unshown = parameters["states.bias"].expand(len(units) - len(shown), -1)
    phone, word, whole = rating_outputs(
        parameters,
        table.evidence[units],
        torch.cat([dense(parameters, "states", states), unshown]),
        [from_numpy(each) for each in neighbours(sizes[:, 0], STEPS)],
        from_numpy(table.spans[words] + starts[of_word, :1]),
        from_numpy(np.column_stack([starts[:, 0], starts[:, 0] + sizes[:, 0]])),
        learning.dropout(recipe.dropout),
    )
    # Words that a recogniser chose have only the ratings of what they overlap.
    local = table.given[chosen].clip(min=recipe.heard_weight)
    local[table.folds[chosen] < 0] *= _NATIVE_PHONE
    is_faulted = from_numpy(table.words[words] <= FAULTED)
    faulted = torch.nn.functional.softplus(word[:, 1]) - word[:, 1] * is_faulted
    return (
        _error(phone[:, 0], table.phones[units], PHONE_SCALE, local[of_unit])
        + _error(word[:, 0], table.words[words], WORD_SCALE, local[of_word], faulted)
        + _error(whole, table.whole[chosen], WHOLE_SCALE, np.float32(1)) * recipe.whole_weight
    )


def _error(outputs, ratings, scale, weights, more=0):
    errors = (outputs - from_numpy((np.nan_to_num(ratings) - scale[0]) / scale[1])) ** 2 + more
    weights = from_numpy(weights * np.isfinite(ratings))
    return (errors * weights).sum() / weights.sum().clamp(min=1)
