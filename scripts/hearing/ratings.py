"""The rating networks and the text matcher, for one fold."""

from dataclasses import dataclass

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier

from oracy.speech.network import neighbours
from oracy.speech.rate.rater import PHONE_SCALE, STEPS, WHOLE_SCALE, WORD_SCALE, rating_outputs
from scripts.hearing import learning
from scripts.hearing.augmentations import BOOKS, LEARNERS

FAULTED = 6
# No rater heard the audiobooks. Their readers are taken to be near the top of the scale.
_NATIVE = np.array([9.5, 9.5, 9.3, 9.45])
# Pauses lower raters' accuracy through its halo alone, so they count for less there.
_PAUSE_SHARE = np.array([0.5, 1, 1, 0.6])
_USUAL_PAUSING = 0.15
_BATCH = 32


@dataclass(frozen=True)
class Recipe:
    conditions: tuple = LEARNERS + BOOKS
    stateless: tuple = (0.3, 0.3, 1.0)
    """For each network, the share of examples that it sees without the encoder's states.

    The states also tell who is speaking, so the alignment alone carries best to new voices.
    """
    epochs: float = 7
    width: int = 96
    narrow: int = 48
    dropout: float = 0.2
    state_dropout: float = 0.65
    native_weight: float = 0.3
    heard_weight: float = 0.3
    decay: float = 0.7
    rate: float = 2e-3


def is_training(example_row, condition, fold):
    return example_row.fold != (fold if condition in LEARNERS else 0)


def fit_rater(examples, fold, recipe):
    examples = [
        e
        for e in examples
        if e.condition in recipe.conditions and is_training(e.row, e.condition, fold)
    ]
    some = [example.inputs for example in examples[::7]]
    shared = learning.standardizer("states", np.concatenate([inputs.states for inputs in some]))
    evidence = learning.standardizer(
        "evidence", np.concatenate([inputs.evidence for inputs in some])
    )
    mean, scale = shared["states.mean"], shared["states.scale"]
    prepared = [
        (example, ((torch.from_numpy(example.inputs.states) - mean) * scale).half(), whole)
        for example, whole in zip(examples, _whole_ratings(examples), strict=True)
    ]
    parameters = {name: value.half().float().numpy() for name, value in shared.items()}
    for member, stateless in enumerate(recipe.stateless):
        torch.manual_seed(member)
        shapes = _shapes(len(evidence["evidence.mean"]), len(mean), recipe)
        fitted = learning.train(
            learning.new_layers(shapes, member) | evidence,
            _batches(prepared, recipe, np.random.default_rng(member)),
            _Loss(recipe, stateless, len(mean)),
            rate=recipe.rate,
            decay=recipe.decay,
        )
        fitted["states.weight"] *= stateless < 1
        parameters |= {f"{member}/{name}": value for name, value in fitted.items()}
    return parameters


def fit_matcher(matches, fold):
    kept = [(x, y) for row, x, y in matches if row.fold != (fold if "age" in row.cells else 0)]
    evidence, is_match = (np.array(each) for each in zip(*kept, strict=True))
    mean, scale = evidence.mean(axis=0), 1 / np.maximum(evidence.std(axis=0), 1e-6)
    model = MLPClassifier((16,), alpha=0.05, max_iter=200, random_state=0, learning_rate_init=0.01)
    model.fit((evidence - mean) * scale, is_match)
    parameters = {"match.mean": mean, "match.scale": scale}
    for name, weight, bias in zip(
        ("match.hidden", "match"), model.coefs_, model.intercepts_, strict=True
    ):
        parameters |= {f"{name}.weight": weight, f"{name}.bias": bias}
    return parameters


def _shapes(evidence, states, recipe):
    width = recipe.width
    shapes = {"evidence": (evidence, width), "phone": (width, 1)}
    shapes |= {"states": (states, recipe.narrow), "widen": (recipe.narrow, width)}
    shapes |= {f"context{number}": (3 * width, width) for number in range(len(STEPS) - 1)}
    shapes |= {"company": (width, width), "itself": (width, width)}
    for name, outputs in (("word", 2), ("whole", 4)):
        shapes |= {f"{name}.unit": (width, 64), f"{name}.mean": (64, 64), name: (64, outputs)}
    return shapes


def _whole_ratings(examples):
    """A spoilt native passage loses what learners lose for as many wrong phones and pauses."""
    learners = [e for e in examples if e.condition == "learner" and e.given]
    ratings = np.array([example.row.ratings for example in learners])
    for_phones = np.polyfit([np.nanmean(e.phones) for e in learners], ratings, 1)[0]
    for_pauses = np.polyfit([e.pausing for e in learners], ratings, 1)[0] * _PAUSE_SHARE

    def whole(example):
        if example.condition in LEARNERS:
            return example.row.ratings
        wrong = 2 - np.nanmean(np.r_[example.phones, 2])
        paused = max(example.pausing - _USUAL_PAUSING, 0) * (example.condition == "hesitant")
        return _NATIVE - wrong * for_phones * np.array([1, 0.4, 0.6, 0.9]) + paused * for_pauses

    return [whole(example) for example in examples]


def _batches(prepared, recipe, rng):
    # A passage has five times a sentence's phones, so it comes up less often.
    chances = np.array([1 if e.condition in LEARNERS else 0.6 for e, _, _ in prepared])
    draws = [
        np.flatnonzero(rng.random(len(chances)) < chances) for _ in range(int(recipe.epochs) + 1)
    ]
    order = np.concatenate([rng.permutation(draw) for draw in draws])
    order = order[: int(recipe.epochs * chances.sum()) // _BATCH * _BATCH]
    return [[prepared[index] for index in batch] for batch in order.reshape(-1, _BATCH)]


class _Loss:
    def __init__(self, recipe, stateless, width):
        self._recipe, self._stateless = recipe, stateless
        # Drawing a new mask for every batch would cost more than the network does.
        self._masks = learning.dropout(recipe.state_dropout)(torch.ones(12_000, width))

    def __call__(self, parameters, batch):
        recipe = self._recipe
        examples, states, whole = zip(*batch, strict=True)
        lengths = [len(example.inputs.kinds) for example in examples]
        starts = np.cumsum(lengths) - lengths
        states = torch.cat([x * 0 if torch.rand(()) < self._stateless else x for x in states])
        at = int(torch.randint(len(self._masks) - len(states), ()))
        words = np.concatenate([e.inputs.words + s for e, s in zip(examples, starts, strict=True)])
        phones, word, response = rating_outputs(
            parameters,
            _tensor([example.inputs.evidence for example in examples]),
            states * self._masks[at : at + len(states)],
            [torch.from_numpy(each) for each in neighbours(lengths, STEPS)],
            torch.from_numpy(words),
            torch.from_numpy(np.column_stack([starts, starts + lengths])),
            learning.dropout(recipe.dropout),
        )
        weight = np.array(
            [1 if e.condition in LEARNERS else recipe.native_weight for e in examples]
        )
        # Words that a recogniser chose have only the ratings of what they overlap.
        local = weight**2 * [1 if example.given else recipe.heard_weight for example in examples]
        word_ratings = _tensor([example.words for example in examples])
        word_weight = np.repeat(local, [len(example.words) for example in examples])
        faulted = torch.nn.functional.binary_cross_entropy_with_logits(
            word[:, 1], (word_ratings <= FAULTED).float(), reduction="none"
        )
        phone_ratings = _tensor([example.phones for example in examples])
        return (
            _mean(
                _squared(phones[:, 0], phone_ratings, PHONE_SCALE),
                phone_ratings,
                np.repeat(local, lengths),
            )
            + _mean(
                _squared(word[:, 0], word_ratings, WORD_SCALE) + faulted, word_ratings, word_weight
            )
            + (_squared(response, _tensor([whole]), WHOLE_SCALE).mean(1) * _tensor([weight])).mean()
        )


def _tensor(arrays):
    return torch.from_numpy(np.concatenate(arrays).astype(np.float32))


def _squared(outputs, ratings, scale):
    return (outputs - (ratings.nan_to_num() - scale[0]) / scale[1]) ** 2


def _mean(losses, ratings, weights):
    weights = _tensor([weights]) * ratings.isfinite()
    return (losses * weights).sum() / weights.sum()
