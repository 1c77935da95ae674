"""Fit whether an answer makes sense. `fit_content` runs this."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from oracy.language.meaning.nonsense import sense_cues
from oracy.language.syntax.text import Text
from oracy.scoring.advisories import ACCUSED
from scripts.language import fitting
from scripts.language.content_cases import Case
from scripts.language.content_fitting import (
    fit_folds,
    fit_probe,
    held_out,
    save_arrays,
    show,
    without_each_fold,
)

# The share of each kind's words that the probe learns from.
SHARES = {
    "nonsense": 1,
    "swapped words": 0.25,
    "direct": 0.6,
    "story": 1,
    "long": 1,
} | dict.fromkeys(("talk", "picture task", "story task", "role-play task"), 0.3)
WEIGHTS = {"nonsense": 3, "short nonsense": 0.5, "swapped words": 0.3, "story": 5} | dict.fromkeys(
    ("direct", "opening", "misheard honest"), 3
)
PROBE_STRENGTH, STRENGTH = 3, 1
PRIOR_LOG_ODDS = 0.2
# The interviews are many, and easily told from nonsense.
EVERY = 16
# These only repeat the words of another case.
REPEATS = (
    "signposted",
    "heavily signposted",
    "view, then story",
    "answer, then story",
    "no opening",
)
FEWEST_WORDS = 7


def fit(cases: Sequence[Case]) -> None:
    cases = [
        case
        for i, case in enumerate(cases)
        if case.fault == "nonsense" or (not case.fault and (not case.real or i % EVERY == 0))
        if case.kind not in REPEATS
        and case.response
        and len(set(case.response.subject)) >= FEWEST_WORDS
    ]
    folds = np.array([fitting.fold_of(case.group) for case in cases])
    probes = [
        fit_probe(some, SHARES, "nonsense", PROBE_STRENGTH)
        for some in without_each_fold(cases, folds)
    ]
    save_arrays("sense", weights=fit_probe(cases, SHARES, "nonsense", PROBE_STRENGTH))
    # The text encoder was taught that these make sense, so it is surer of them than of a user's.
    fair = [bool(case.fault) or case.part != "train" for case in cases]
    cases, folds = list(compress(cases, fair)), folds[fair]
    rows = [
        sense_cues(Text(case.words), case.response, probes[fold])
        for case, fold in zip(cases, folds, strict=True)
    ]
    weights = np.array([WEIGHTS.get(case.kind, 1) for case in cases])
    models = fit_folds("sense", cases, rows, folds, weights, STRENGTH, PRIOR_LOG_ODDS)
    sense = held_out(models, rows, folds)
    show("held down as nonsense, with each topic held out", cases, sense < 0.5)
    show("accused of it", cases, sense < ACCUSED)
