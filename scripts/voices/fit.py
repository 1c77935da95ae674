"""Fit the speaker embedding, the classifier of splits, and the model of who asks.

A fifth of the speakers and a quarter of the rooms are left for `scripts.voices.measure`. The
classifier sees each speaker through an embedding that was fitted without them, as it will in use.
"""

from functools import partial

import pandas as pd

from oracy.core import blas
from oracy.speech.voices.embedding import MODEL
from scripts.hearing.stages import arguments, in_parallel, save_parameters, stage
from scripts.voices.asking import fit_asking
from scripts.voices.examples import FITTED_FOLDS, examples, takes
from scripts.voices.speakers import fit_embedding
from scripts.voices.splits import fit_classifier, tried_splits

ROUNDS, TAKES = 13, 680


def embedding_without(data, work, fold):
    def fit():
        everything = examples(data, work, ROUNDS) + takes(data, work, TAKES)
        return fit_embedding([each for each in everything if each.fold != fold])

    return stage(work / f"embedding-{fold}.pickle", fit)


@blas.one_thread()
def splits_of(data, work, fold):
    own = [each for each in examples(data, work, ROUNDS) if each.fold == fold]
    return tried_splits(embedding_without(data, work, fold), own)


def main():
    options = arguments(__doc__).parse_args()
    data, work = options.data, options.work
    examples(data, work, ROUNDS), takes(data, work, TAKES)
    *_, embedding = in_parallel(partial(embedding_without, data, work), [*FITTED_FOLDS, None])
    splits = pd.concat(in_parallel(partial(splits_of, data, work), FITTED_FOLDS), ignore_index=True)
    save_parameters(embedding | fit_classifier(splits), MODEL)
    fit_asking(data)


if __name__ == "__main__":
    main()
