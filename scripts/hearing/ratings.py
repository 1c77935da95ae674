"""The rating networks, and the regressions beside them."""

from dataclasses import dataclass, replace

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
    steps: int = 3000
    batch: int = 48
    width: int = 96
    narrow: int = 48
    dropout: float = 0.2
    state_dropout: float = 0.65
    heard_weight: float = 0.3
    whole_weight: float = 1.0
    decay: float = 0.7
    rate: float = 3e-3
    evidence_dropout: float = 0.1


# A native's phone against a learner's. Their passages have many, and all are easy.
_NATIVE_PHONE = 0.15
# How often an example comes up, by its corpus and condition. Any other has a weight of 1.
_WEIGHTS = {("read-aloud", "plain"): 3}
_NATIVE_SHARE = 0.08
# No learner has a flat voice, or pauses amid perfect sounds. Such examples would crowd out the
# raters' own if they came up often from the start, so they do only in a short second stage.
_LATER_WEIGHTS = _WEIGHTS | {
    ("read-aloud", "flattened"): 3,
    ("audiobooks", "flattened"): 8,
    ("audiobooks", "chopped"): 5,
    ("audiobooks", "mispronounced"): 3,
    ("audiobooks", "fluent"): 3,
    ("audiobooks", "accented"): 2,
}
_LATER_NATIVE_SHARE, _LATER_STEPS, _LATER_RATE = 0.3, 600, 1.5e-3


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
        self.kinds = [(each.source.corpus, each.source.condition) for each in examples]
        self.sizes = np.array([(len(each.phones), len(each.words)) for each in examples])
        self.firsts = np.cumsum(self.sizes, axis=0) - self.sizes
        self.spans = np.concatenate([each.inputs.words for each in examples])

    def _standardized(self, name, rows, least=0.1):
        self.scaling |= learning.standardizer(name, rows[:: 1 + len(rows) // 30_000], least)
        scaling, rows = {k: from_numpy(v) for k, v in self.scaling.items()}, from_numpy(rows)
        for block in rows.split(10_000):
            block[:] = standardized(scaling, name, block)
        return rows

    def chances(self, fold, weights, share):
        """How often each example comes up, in the fit that holds this fold out."""
        weights = np.array([weights.get(each, 1) for each in self.kinds]) * (self.folds != fold)
        natives, learners = weights * (self.folds < 0), weights * (self.folds >= 0)
        return share * natives / natives.sum() + (1 - share) * learners / learners.sum()


def fit_regression(table, fold, penalty):
    chances = table.chances(fold, _LATER_WEIGHTS, _LATER_NATIVE_SHARE).astype(np.float32)
    seen, targets = chances > 0, (table.whole - WHOLE_SCALE[0]) / WHOLE_SCALE[1]
    fitted = Ridge(penalty).fit(table.means.numpy()[seen], targets[seen], chances[seen])
    return {"means.weight": fitted.coef_.T, "means.bias": fitted.intercept_}


def fit_reading(evidence, truths, penalty):
    """A change to the networks' ratings, with which the evidence begins."""
    scaling = learning.standardizer("reading", evidence, 0.01)
    changes = truths - evidence[:, : truths.shape[1]]
    fitted = Ridge(penalty).fit(standardized(scaling, "reading", evidence), changes)
    return scaling | {"reading.weight": fitted.coef_.T, "reading.bias": fitted.intercept_}


def fit_network(table, fold, recipe):
    width = recipe.width
    shapes = {"evidence": (table.evidence.shape[1], width), "phone": (width, 1)}
    shapes |= {"states": (table.states.shape[1], recipe.narrow), "widen": (recipe.narrow, width)}
    shapes |= {f"context{number}": (3 * width, width) for number in range(len(STEPS) - 1)}
    shapes |= {"company": (width, width), "itself": (width, width)}
    for name, outputs in (("word", 2), ("whole", 4)):
        shapes |= {f"{name}.unit": (width, 64), f"{name}.mean": (64, 64), name: (64, outputs)}
    start = learning.new_layers(shapes, recipe.seed)
    return _trained(start, table, table.chances(fold, _WEIGHTS, _NATIVE_SHARE), recipe)


def with_spoilt_speech(parameters, table, fold, recipe):
    chances = table.chances(fold, _LATER_WEIGHTS, _LATER_NATIVE_SHARE)
    recipe = replace(recipe, steps=_LATER_STEPS, rate=_LATER_RATE, whole_weight=2)
    return _trained(parameters, table, chances, recipe)


def _trained(start, table, chances, recipe):
    torch.manual_seed(recipe.seed)
    size = recipe.steps, recipe.batch
    return learning.train(
        start,
        np.random.default_rng(recipe.seed).choice(len(chances), size, p=chances),
        lambda parameters, chosen: _loss(parameters, table, chosen, recipe),
        rate=recipe.rate,
        decay=recipe.decay,
    )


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
        learning.dropout(recipe.evidence_dropout)(table.evidence[units]),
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
