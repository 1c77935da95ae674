"""Fit whether an answer makes sense. `fit_content` runs this."""

from collections.abc import Sequence

import numpy as np

from oracy.language.meaning.nonsense import sense_cues
from oracy.language.syntax.text import Text
from scripts.language import fitting
from scripts.language.content_cases import Case
from scripts.language.content_fitting import fit_and_check, show

WEIGHTS = {"nonsense": 3, "swapped words": 0.5, "direct": 2}
STRENGTH = 1
PRIOR_LOG_ODDS = 1.6
# The interviews are many, and easily told from nonsense.
EVERY = 4


def fit(cases: Sequence[Case]) -> None:
    chosen = [
        (case, cues)
        for i, case in enumerate(cases)
        if case.fault == "nonsense" or (not case.fault and (not case.real or i % EVERY == 0))
        if case.response and (cues := sense_cues(Text(case.words), case.response))
    ]
    cases, rows = zip(*chosen, strict=True)
    folds = np.array([fitting.fold_of(case.group) for case in cases])
    weights = np.array([WEIGHTS.get(case.kind, 1) for case in cases])
    held_out = fit_and_check("sense", cases, rows, folds, weights, STRENGTH, PRIOR_LOG_ODDS)
    show("nonsense, with each topic held out", cases, held_out < 0.5)
