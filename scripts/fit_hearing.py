"""Fit the phone heads and the rating networks: five folds, and the set that ships.

    python -m scripts.fit_hearing DATA WORK

Each fold's weights are left in WORK/fold-N, for the scripts that need unseen speakers.
It keeps 12 GB under WORK, needs as much memory, and goes on where it was stopped. It takes about an
hour of one core. Texts are aligned with the shipped model of omissions, which is fitted afterwards.
"""

from functools import partial

import numpy as np

from oracy.speech.identity import HEADS
from oracy.speech.rate.rater import Rater
from oracy.speech.rate.reading import reading_evidence
from scripts.hearing import ratings
from scripts.hearing.augmentations import make_augmentations
from scripts.hearing.classifiers import fit_network
from scripts.hearing.examples import make_examples
from scripts.hearing.heads import ALL, learner_head, native_head
from scripts.hearing.ratings import FAULTED, Recipe, Table
from scripts.hearing.stages import arguments, save_parameters, stage

# Above the 75% that we promise, since other speakers will be a little harder.
_FLAG_PRECISION = 0.81
_NETWORKS = (
    Recipe(),
    Recipe(0.5, seed=1, batch=32, dropout=0.3, evidence_dropout=0.05, decay=0.3, rate=2e-3),
)
_PENALTY, _REGRESSION_SHARE = 0.5, 0.25
_READING_PENALTY = 30
# A score for the wrong sentence is worse than asking for a hopeless reading again.
_MISMATCH_WEIGHT = 4


def fit_rater(table, fold, work):
    rater = table.scaling | ratings.fit_regression(table, fold, _PENALTY)
    for number, recipe in enumerate(_NETWORKS):
        fit = partial(ratings.fit_network, table, fold, recipe)
        fitted = stage(work / f"rater-{fold}-{number}.pickle", fit)
        fit = partial(ratings.with_spoilt_speech, fitted, table, fold, recipe)
        fitted = stage(work / f"rater-{fold}-{number}-spoilt.pickle", fit)
        rater |= {f"{number}/{name}": value for name, value in fitted.items()}
    return rater | {"means.share": np.float32(_REGRESSION_SHARE)}


def fit_reading(held_out):
    evidence = [reading_evidence(each.inputs, rated, each.rivalry) for each, rated in held_out]
    truths = [each.whole for each, _ in held_out]
    return ratings.fit_reading(np.array(evidence), np.array(truths), _READING_PENALTY)


def fit_matcher(matches, fold):
    kept = [(evidence, truth) for source, evidence, truth in matches if source.fold != fold]
    evidence, truths = map(np.array, zip(*kept, strict=True))
    return fit_network("match", evidence, truths, np.where(truths, 1, _MISMATCH_WEIGHT), epochs=100)


def faults(held_out):
    """(probability, truth) of a fault, for each word of the sentences."""
    return [
        (chance, rating <= FAULTED)
        for example, rated in held_out
        for chance, rating in zip(rated.faulted, example.words, strict=True)
        if np.isfinite(rating)
    ]


def flag_threshold(faults):
    chances, truths = np.array(sorted(faults, reverse=True)).T
    precision = np.cumsum(truths) / np.arange(1, len(truths) + 1)
    return chances[np.flatnonzero(precision >= _FLAG_PRECISION)[-1]]


def main():
    options = arguments(__doc__).parse_args()
    data, work = options.data, options.work
    make_augmentations(data, work)
    examples, matches = make_examples(data, work)
    table = Table(examples)
    raters = [fit_rater(table, fold, work) for fold in range(ALL + 1)]
    predictors = list(map(Rater, raters))
    held_out = [(e, predictors[e.source.fold](e.inputs)) for e in examples if e.is_as_rated]
    flags = []
    for fold, rater in enumerate(raters):
        own = [each for each in held_out if each[0].source.fold == fold]
        others = [each for each in held_out if each[0].source.fold != fold]
        threshold = flag_threshold(faults(others))
        whole = rater | fit_matcher(matches, fold) | fit_reading(others) | {"flag_from": threshold}
        folder = HEADS if fold == ALL else work / f"fold-{fold}"
        save_parameters(native_head(data, work), folder / "native-phones.npz")
        save_parameters(learner_head(data, work, fold), folder / "learner-phones.npz")
        save_parameters(whole, folder / "ratings.npz")
        flags += [(chance >= threshold, truth) for chance, truth in faults(own)]
    flagged, faulted = np.array(flags).T
    print(f"flags: precision {faulted[flagged].mean():.3f}, recall {flagged[faulted].mean():.3f}")


if __name__ == "__main__":
    main()
