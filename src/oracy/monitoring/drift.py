"""Monitoring: each model's recent responses against its first ones, and against the raters."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oracy.evaluation.acceptance.thresholds import MAX_GROUP_SMD, MAX_SMD, Check, Result
from oracy.evaluation.acceptance.verdict import FEWEST_RESPONSES as FEWEST_TO_PASS
from oracy.monitoring import measures, signals
from oracy.monitoring.history import (
    FEATURE,
    History,
    Period,
    leading,
    usual_period,
    with_editions,
    with_periods,
)
from oracy.monitoring.measures import Gap, Shift
from oracy.monitoring.signals import Severity, Signal

WINDOW = 100
"""A baseline, or the recent past, takes in whole periods until it has this many responses."""
MOST_SUBSETS = 30

Row = dict[str, Any]


@dataclass(frozen=True)
class ModelWatch:
    model: str
    verdict: Severity
    signals: list[Signal]
    unchecked: list[str]
    """What there was too little data to check."""
    overall: Row
    baseline: list[str]
    recent: list[str]
    rated_periods: list[str]
    """The latest periods with ratings, on which the thresholds were checked."""
    agreement: Gap | None
    """On the latest ratings, however few."""
    checks: list[Check]
    score: Shift | None
    features: dict[str, Shift]
    periods: list[Row]
    prompts: list[Row]
    groups: list[Row]


@dataclass(frozen=True)
class Monitoring:
    period: Period
    group_name: str
    models: list[ModelWatch]
    """The most recently used first."""
    notes: list[str]


def monitor(history: History, period: Period | None = None) -> Monitoring:
    period = period or usual_period(history)
    table = with_periods(history.table, period)
    read = with_editions(table[table["status"] != "unreadable"])
    read = read.assign(anomalous=(read["status"] == "anomalous").astype(float))
    notes = list(history.notes)
    if unreadable := len(table) - len(read):
        notes.append(f"Left out as unreadable: {unreadable:,} of {len(table):,} responses.")
    names = read["model"].iloc[::-1].unique()
    watches = [_watch(name, read[read["model"] == name], history.group_name) for name in names]
    return Monitoring(period, history.group_name, watches, notes)


def _watch(model: str, rows: pd.DataFrame, group_name: str) -> ModelWatch:
    step = measures.step_of(rows)
    first, last = _windows(rows)
    baseline, recent = _within(rows, first), _within(rows, last)
    score = measures.shift(baseline, recent, "score")
    features = {
        name.removeprefix(FEATURE): shift
        for name in rows.columns
        if name.startswith(FEATURE) and (shift := measures.shift(baseline, recent, name))
    }
    features = dict(sorted(features.items(), key=lambda item: -abs(item[1].size)))

    rated = measures.rated(rows)
    rated_periods = _latest(_counts(rated, rows, "human"))
    latest = _within(rated, rated_periods)
    checks, found = _against_raters(latest, rated.drop(latest.index), step)
    # Old ratings cannot vouch for new speakers.
    vouching = _within(rated, last)
    agrees = measures.enough(vouching) and _passes(vouching, step)
    found += [
        *signals.from_scores("The machine’s", score, agrees),
        *signals.from_scores("The raters’", measures.shift(baseline, recent, "human"), agrees),
        *signals.from_anomalies(measures.shift(baseline, recent, "anomalous", share=True)),
        *signals.from_features(features),
    ]
    subsets: dict[str, list[Row]] = {}
    kinds = (("prompt", "the prompt", MAX_SMD), ("group", group_name, MAX_GROUP_SMD))
    for column, kind, limit in kinds:
        subsets[column] = []
        for name, own in _largest(rows, column):
            bias = measures.bias(own, float(rated["human"].std()))
            moved = measures.shift(_within(own, first), _within(own, last), "score")
            own_signals = list(signals.from_bias(kind, name, bias, limit))
            # A class of one level has a low kappa with any scorer, so only prompts are held to it.
            if column == "prompt" and measures.enough(pairs := measures.rated(own)):
                own_signals += signals.from_weak_prompt(name, measures.metrics(pairs, step))
            found += own_signals
            level = max((each.level for each in own_signals), default=signals.level_of(bias, limit))
            subsets[column].append(
                {"name": name, **_summary(own, step)}
                | {"smd": bias.size if bias else math.nan, "level": level}
                | {"shift": moved.size if moved else math.nan, "periods": _by_period(own, step)}
            )

    # Scores that hold still may have been wrong all along: only raters can vouch for them.
    floor = Severity.STEADY if checks and len(latest) >= FEWEST_TO_PASS else Severity.UNKNOWN
    return ModelWatch(
        model=model,
        verdict=max((signal.level for signal in found), default=floor),
        signals=sorted(found, key=lambda signal: -signal.level),
        unchecked=_unchecked(score, checks, len(latest), stale=bool(last) and vouching.empty),
        overall=_summary(rows, step),
        baseline=first,
        recent=last,
        rated_periods=rated_periods if checks else [],
        agreement=measures.gap(latest, step),
        checks=checks,
        score=score,
        features=features,
        periods=_by_period(rows, step),
        prompts=subsets["prompt"],
        groups=subsets["group"],
    )


def _counts(some: pd.DataFrame, rows: pd.DataFrame, column: str) -> "pd.Series[int]":
    """How many values `some` has in each period of `rows`, in order of time."""
    return some.groupby("period")[column].count().reindex(rows["period"].unique(), fill_value=0)


def _latest(counts: "pd.Series[int]", size: int = WINDOW) -> list[str]:
    return leading(counts[counts > 0].iloc[::-1], size)[::-1]


def _windows(rows: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The first periods and the latest. They share none, and a short history is halved."""
    counts = _counts(rows, rows, "status")
    size = min(WINDOW, len(rows) // 2)
    first = leading(counts.iloc[:-1], size)
    return first, _latest(counts.iloc[len(first) :]) if first else []


def _within(rows: pd.DataFrame, periods: list[str]) -> pd.DataFrame:
    return rows[rows["period"].isin(periods)]


def _against_raters(
    latest: pd.DataFrame, earlier: pd.DataFrame, step: float
) -> tuple[list[Check], list[Signal]]:
    if not measures.enough(latest):
        early = len(latest) >= measures.FEWEST_PAIRS
        return [], list(signals.from_few_ratings(measures.metrics(latest, step))) if early else []
    now = measures.metrics(latest, step)
    checks = measures.checks(now)
    found = list(signals.from_checks(checks, now))
    # A sudden fault is plain in the newest ratings before it moves the whole window.
    newest = _within(latest, _latest(_counts(latest, latest, "human"), measures.FEWEST_RESPONSES))
    if len(newest) < len(latest) and measures.enough(newest):
        lately = measures.metrics(newest, step)
        sudden = signals.from_checks(measures.checks(lately), lately)
        if all(each.level < Severity.RECALIBRATE for each in found):
            found += [each for each in sudden if each.level is Severity.RECALIBRATE]
    first = _within(earlier, leading(_counts(earlier, earlier, "human"), WINDOW))
    if measures.enough(first):
        found += signals.from_falling_agreement(measures.metrics(first, step), now)
    return checks, found


def _passes(rated: pd.DataFrame, step: float) -> bool:
    checks = measures.checks(measures.metrics(rated, step))
    return {check.result for check in checks} == {Result.PASS}


def _summary(rows: pd.DataFrame, step: float) -> Row:
    mean, margin = measures.mean_with_margin(rows, "score")
    volume = {"responses": len(rows), "anomalous": float(rows["anomalous"].mean())}
    return volume | {"mean": mean, "margin": margin} | measures.agreement_of(rows, step)


def _by_period(rows: pd.DataFrame, step: float) -> list[Row]:
    narrow = rows[["period", "speaker", "score", "human", "anomalous"]]
    return [
        {"name": name, **_summary(own, step)} for name, own in narrow.groupby("period", sort=False)
    ]


def _largest(rows: pd.DataFrame, column: str) -> list[tuple[str, pd.DataFrame]]:
    sizes = rows.loc[rows[column] != "", column].value_counts().sort_index()
    names = sizes.sort_values(ascending=False, kind="stable").index[:MOST_SUBSETS]
    return [(name, rows[rows[column] == name]) for name in names]


def _unchecked(score: Shift | None, checks: list[Check], rated: int, stale: bool) -> list[str]:
    least = f"{measures.FEWEST_RESPONSES} responses from {measures.FEWEST_SPEAKERS} speakers"
    notes = []
    if score is None:
        notes.append(f"Drift is not checked: it needs {least}, both early and lately.")
    if not checks:
        notes.append(f"Agreement with raters is not checked: it needs varied ratings of {least}.")
    elif rated < FEWEST_TO_PASS:
        notes.append(
            f"{rated} ratings can fault a model, but it takes {FEWEST_TO_PASS} to pass one."
        )
    elif stale:
        notes.append("No recent response has been rated, so agreement rests on older ones.")
    return notes
