"""Whether the machine treats groups alike: differences, regressions, and feature by feature."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from oracy.evaluation.acceptance.thresholds import MAX_GROUP_SMD
from oracy.evaluation.confusion import shown_step
from oracy.evaluation.scores import Labels, Scores
from oracy.evaluation.subsets import agreement_by
from oracy.evaluation.uncertainty import margin_of_mean
from oracy.fitting.levels import rounded
from oracy.scoring.predictors import Vector

_MOST_COMPARED = 30
# Many features are tested at once, so one is flagged only well outside its 95% interval.
_FEATURE_MARGINS = 1.5


@np.errstate(divide="ignore", invalid="ignore")
def by_group(scores: Scores, labels: Labels) -> pd.DataFrame:
    """`smd` is in deviations of all the ratings, so that a narrow group's is not inflated.

    A small group counts against the model only if its whole interval is past the threshold.
    """
    table = agreement_by(scores, labels)
    if table.empty:
        return table
    human_sd, machine_sd = _deviation(scores.human), _deviation(scores.machine)
    error = (scores.machine - scores.human) / human_sd
    rows_of = pd.Series(labels).groupby(labels).indices
    members = [rows_of[name] for name in table["name"]]
    margin = np.array([margin_of_mean(error[rows], scores.people[rows]) for rows in members])
    smd = (table["machine_mean"] - table["human_mean"]) / human_sd
    dsm = (table["machine_mean"] - scores.machine.mean()) / machine_sd
    dsm -= (table["human_mean"] - scores.human.mean()) / human_sd
    return table.rename(columns={"name": "group", "smd": "smd_within"}).assign(
        smd=smd,
        smd_low=(smd - margin).where(np.isfinite(margin)),
        smd_high=(smd + margin).where(np.isfinite(margin)),
        dsm=dsm,
        flagged=smd.abs() > MAX_GROUP_SMD,
        decisive=~table["small"] | (smd.abs() - margin > MAX_GROUP_SMD),
    )


def regressions(scores: Scores, labels: Labels) -> pd.DataFrame:
    """RSMTool's three analyses: how much of the error does the group explain? (adjusted R²)"""
    names = _largest(labels)
    kept = labels != ""
    error = (scores.machine - scores.human)[kept]
    level = rounded(scores.human[kept], shown_step(scores))
    levels = level[:, None] == np.unique(level)
    # The largest group is the base, and any past the largest few are taken as one.
    codes = pd.Index(names).get_indexer(pd.Index(labels[kept]))
    groups = codes[:, None] == np.setdiff1d(codes, [0])
    if len(names) < 2 or len(error) <= groups.shape[1] + levels.shape[1] or np.ptp(error) < 1e-9:
        return pd.DataFrame()

    constant = np.ones((len(error), 1))
    analyses = (
        ("overall score accuracy", error**2, constant),
        ("overall score difference", error, constant),
        ("conditional score difference", error, levels.astype(float)),
    )
    rows = []
    for analysis, outcome, known in analyses:
        before, free_before = _residual(outcome, known)
        after, free = _residual(outcome, np.hstack([known, groups]))
        r2 = p = np.nan
        if before > 1e-12 and free < free_before:
            with np.errstate(divide="ignore", invalid="ignore"):
                r2 = (before / free_before - after / free) / outcome.var(ddof=1)
                f = max(before - after, 0) / (free_before - free) / (after / free)
            p = fdtrc(free_before - free, free, f)
        rows.append({"analysis": analysis, "r2": r2, "p": p, "base": names[0]})
    return pd.DataFrame(rows)


def _residual(outcome: Vector, design: Vector) -> tuple[np.float64, int]:
    """The sum of squares that least squares leaves, and its degrees of freedom."""
    weights, _, rank, _ = np.linalg.lstsq(design, outcome)
    return np.square(outcome - design @ weights).sum(), len(outcome) - int(rank)


def feature_functioning(scores: Scores, labels: Labels) -> pd.DataFrame:
    """How far a group's features lie from those of others whom the rater scored the same."""
    level = np.unique(rounded(scores.human, shown_step(scores)), return_inverse=True)[1]
    count, known = level.max() + 1, labels != ""
    members = {name: labels == name for name in _largest(labels)}
    rows = []
    for feature, values in scores.features.items():
        there = ~np.isnan(values) & known
        deviation = _deviation(values[there])
        if np.isnan(deviation):
            continue
        sizes = np.bincount(level[there], minlength=count)
        sums = np.bincount(level[there], values[there], count)
        for name, member in members.items():
            own = np.flatnonzero(member & there)
            others = sizes - np.bincount(level[own], minlength=count)
            means = (sums - np.bincount(level[own], values[own], count)) / np.maximum(others, 1)
            own = own[others[level[own]] > 0]
            if not len(own):
                continue
            gaps = (values[own] - means[level[own]]) / deviation
            # The others' mean is uncertain too.
            margin = margin_of_mean(gaps, scores.people[own]) * np.sqrt(there.sum() / others.sum())
            flagged = abs(gaps.mean()) > max(MAX_GROUP_SMD, _FEATURE_MARGINS * margin)
            rows.append((feature, name, len(own), gaps.mean(), flagged))
    return pd.DataFrame(rows, columns=["feature", "group", "n", "difference", "flagged"])


def _largest(labels: Labels) -> list[str]:
    sizes = pd.Series(labels[labels != ""]).value_counts().sort_index()
    return list(sizes.sort_values(ascending=False, kind="stable").index[:_MOST_COMPARED])


def _deviation(values: Vector) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 and np.ptp(values) > 0 else np.nan
