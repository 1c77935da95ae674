"""Agreement within each prompt or group, and on test totals."""

import numpy as np
import pandas as pd

from oracy.evaluation.acceptance.thresholds import MAX_SMD, MIN_PEARSON, MIN_QWK, SMALL_GROUP
from oracy.evaluation.agreement import statistics, tally
from oracy.evaluation.scores import Labels, Scores

FEWEST_FOR_A_PROMPT = 10


def agreement_by(scores: Scores, labels: Labels, fewest: int = 1) -> pd.DataFrame:
    """A row for each label that has enough responses, the largest first."""
    sizes = pd.Series(labels[labels != ""]).value_counts().sort_index()
    names = sizes[sizes >= fewest].sort_values(ascending=False, kind="stable").index
    codes = names.get_indexer(pd.Index(labels))
    kept = codes >= 0
    if not kept.any():
        return pd.DataFrame()
    counted = tally(scores.human[kept], scores.machine[kept], scores.step, codes[kept])
    table = pd.DataFrame({"name": names, **statistics(counted)}).astype({"n": int})
    return table.assign(small=table["n"] < SMALL_GROUP)


def by_prompt(scores: Scores) -> pd.DataFrame:
    if scores.prompts is None:
        return pd.DataFrame()
    table = agreement_by(scores, scores.prompts, FEWEST_FOR_A_PROMPT)
    if table.empty:
        return table
    weak = (table["qwk_rounded"] < MIN_QWK) | (table["pearson"] < MIN_PEARSON)
    flagged = weak | (table["smd"].abs() > MAX_SMD)
    return table.rename(columns={"name": "prompt"}).assign(flagged=flagged)


def totals(scores: Scores) -> tuple[Scores, int, int] | None:
    """The sums over tests of the usual length; that length; and how many tests have another."""
    if scores.tests is None:
        return None
    named = np.flatnonzero(scores.tests != "")
    codes = pd.factorize(scores.tests[named])[0]
    sizes = np.bincount(codes)
    if (sizes > 1).sum() < 2:
        return None
    # The length that covers the most responses.
    length = 2 + int(np.bincount(sizes, sizes)[2:].argmax())
    order = np.argsort(codes, kind="stable")
    rows = named[order][sizes[codes[order]] == length].reshape(-1, length)
    summed = Scores(
        machine=scores.machine[rows].sum(axis=1),
        ratings=scores.ratings[rows].sum(axis=1),
        step=scores.step,
        speakers=None if scores.speakers is None else scores.speakers[rows[:, 0]],
        outside={name: values[rows].mean(axis=1) for name, values in scores.outside.items()},
    )
    return summed, length, int((sizes != length).sum())
