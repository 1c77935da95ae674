"""Fit the phone heads and the rating networks: five folds, and the set that ships.

    python -m scripts.fit_hearing DATA WORK

It takes about 90 minutes on two cores and 17 GB under WORK, and goes on where it was stopped.
Each fold's weights are left in WORK/fold-N for `scripts.hear_corpora`.
"""

from functools import partial

import numpy as np

from oracy.speech.identity import HEADS
from oracy.speech.rate.rater import Rater
from scripts.hearing.augmentations import make_augmentations
from scripts.hearing.corpora import FOLDS
from scripts.hearing.examples import fold_examples
from scripts.hearing.heads import ALL, learner_head, learner_labels, native_head
from scripts.hearing.ratings import FAULTED, Recipe, fit_matcher, fit_rater
from scripts.hearing.stages import arguments, in_parallel, save_parameters, stage

# Above the 75% that we promise, since other speakers will be a little harder.
_FLAG_PRECISION = 0.81


def fit_fold(data, work, fold):
    """The fold's weights, and (probability, truth) of a fault for each word that it held out."""

    def fit():
        examples, matches = fold_examples(data, work, fold)
        parameters = fit_rater(examples, fold, Recipe()) | fit_matcher(matches, fold)
        rater = Rater(parameters)
        faults = [
            (chance, rating <= FAULTED)
            for example in examples
            if example.condition == "learner" and example.given and example.row.fold == fold
            for chance, rating in zip(rater(example.inputs).faulted, example.words, strict=True)
            if np.isfinite(rating)
        ]
        return parameters, faults

    return stage(work / f"ratings-{fold}.pickle", fit)


def flag_threshold(faults):
    chances, truths = np.array(sorted(faults, reverse=True)).T
    precision = np.cumsum(truths) / np.arange(1, len(truths) + 1)
    return chances[np.flatnonzero(precision >= _FLAG_PRECISION)[-1]]


def main():
    options = arguments(__doc__).parse_args()
    data, work = options.data, options.work
    make_augmentations(data, work)
    native_head(data, work)
    learner_labels(data, work)
    fits = in_parallel(partial(fit_fold, data, work), list(range(FOLDS + 1)))
    flags = []
    for fold, (parameters, own) in enumerate(fits):
        others = [fault for n, (_, faults) in enumerate(fits) if n != fold for fault in faults]
        folder = HEADS if fold == ALL else work / f"fold-{fold}"
        save_parameters(native_head(data, work), folder / "native-phones.npz")
        save_parameters(learner_head(data, work, fold), folder / "learner-phones.npz")
        threshold = flag_threshold(others)
        save_parameters(parameters | {"flag_from": threshold}, folder / "ratings.npz")
        flags += [(chance >= threshold, truth) for chance, truth in own]
    flagged, faulted = np.array(flags).T
    print(f"flags: precision {faulted[flagged].mean():.3f}, recall {flagged[faulted].mean():.3f}")


if __name__ == "__main__":
    main()
