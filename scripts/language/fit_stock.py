"""Fit which words are stock phrases, and which answers are templates. `fit_content` runs this."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from oracy.core.task import Task
from oracy.language.lexicon.tokens import split_words
from oracy.language.meaning import overlap, stock
from scripts.language import fitting, written
from scripts.language.content_cases import Case
from scripts.language.content_fitting import (
    CREDIT,
    fit_folds,
    fit_probe,
    held_out,
    save_arrays,
    show,
    without_each_fold,
)

# The share of each kind's words that the probe learns from. Signposts are neither side's.
SHARES = {"template": 0.4, "direct": 0.7, "story": 0.7, "long": 0.7, "talk": 0.08} | {
    f"{kind} task": 0.04 for kind in ("picture", "story", "role-play")
}
PROBE_STRENGTH, WORDING_STRENGTH, STRENGTH = 3, 30, 1
LEAST_SLOPE = 0.1
PRIOR_LOG_ODDS = 1.5
WEIGHTS = {"signposted": 3, "heavily signposted": 3, "direct": 2}
RUN, FEWEST_RUNS = 4, 10


def folds_of(cases: Sequence[Case]) -> np.ndarray:
    """A template's fold is that of its wording, so that it is measured as one never seen."""
    wording_of = {
        run: number
        for number, wording in enumerate(written.read("templates")["templates"])
        for part in re.split(r"\{\w+\}", wording)
        for run in overlap.runs(split_words(part), RUN)
    }
    folds = []
    for case in cases:
        runs = Counter(wording_of[r] for r in overlap.runs(case.words, RUN) if r in wording_of)
        number, count = runs.most_common(1)[0] if runs else (0, 0)
        known = case.fault and count > FEWEST_RUNS
        folds.append(number % fitting.FOLDS if known else fitting.fold_of(case.group))
    return np.array(folds)


def fit_wording(cases: Sequence[Case], tasks: Sequence[Task], folds: np.ndarray) -> np.ndarray:
    """Save the regression on words and pairs, and give each case's held-out log odds."""
    rows = [stock.wording_cues(c.response, task) for c, task in zip(cases, tasks, strict=True)]
    matrix, names = fitting.vectorize(rows, fewest=3)
    template = np.array([bool(case.fault) for case in cases])
    model = LogisticRegression(C=WORDING_STRENGTH, max_iter=200)
    # Heavy signposts have a template's wording. Only what stands between them tells them apart.
    used = {"sample_weight": np.array([case.kind != "heavily signposted" for case in cases]) * 1.0}
    odds = cross_val_predict(
        model, matrix, template, cv=PredefinedSplit(folds), params=used, method="decision_function"
    )
    slopes = model.fit(matrix, template, **used).coef_[0]
    kept = fitting.linear(model.intercept_[0], names, slopes * (abs(slopes) >= LEAST_SLOPE))
    fitting.save("stock-wording", CREDIT, **vars(kept))
    return odds


def fit(cases: Sequence[Case]) -> None:
    cases = [
        case
        for case in cases
        if case.fault in ("", "template") and case.kind != "two templates" and case.response
    ]
    folds = folds_of(cases)
    probes = [
        fit_probe(some, SHARES, "template", PROBE_STRENGTH)
        for some in without_each_fold(cases, folds)
    ]
    # One case in three has no prompt, as when a user gives none.
    tasks = [case.task if i % 3 else Task() for i, case in enumerate(cases)]
    wordings = fit_wording(cases, tasks, folds)
    rows = [
        stock.template_cues(case.response, task, case.response.meaning.probe(probes[fold]), wording)
        for case, task, fold, wording in zip(cases, tasks, folds, wordings, strict=True)
    ]
    weights = np.array([WEIGHTS.get(case.kind, 1) for case in cases])
    models = fit_folds("stock", cases, rows, folds, weights, STRENGTH, PRIOR_LOG_ODDS)
    show("template, with each wording held out", cases, held_out(models, rows, folds) < 0.5)
    save_arrays("stock", weights=fit_probe(cases, SHARES, "template", PROBE_STRENGTH))
