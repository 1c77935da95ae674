"""How far a mean has moved, and how well the machine agrees, on any rows of a history."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from oracy.evaluation.acceptance.thresholds import Check, check_thresholds
from oracy.evaluation.agreement import agreement
from oracy.evaluation.scores import Scores, person_codes
from oracy.evaluation.uncertainty import bootstrap, margin_of_mean
from oracy.fitting.levels import usual_step

# With less than this, chance moves any of these figures too far to say anything.
FEWEST_RESPONSES = 30
FEWEST_SPEAKERS = 5
FEWEST_PAIRS = 10
"""For showing a statistic at all."""


@dataclass(frozen=True)
class Shift:
    before: float
    after: float
    size: float
    """The change, in deviations of the baseline unless it is a share."""
    margin: float
    """Half the width of its 95% interval, allowing for one speaker's responses going together."""

    def past(self, limit: float) -> bool:
        """Larger than the limit, and larger than chance."""
        return abs(self.size) > max(limit, self.margin)

    def surely_past(self, limit: float) -> bool:
        return abs(self.size) - self.margin > limit


@dataclass(frozen=True)
class Gap:
    """Agreement in the scale's own points."""

    rated: int
    same: int
    """The machine's score, rounded to the raters' step, is the rating."""
    near: int
    """It is within one step of it."""
    step: float
    higher: float
    """The machine's mean less the raters'."""


def people(rows: pd.DataFrame) -> Any:
    return person_codes(rows["speaker"].to_numpy(), len(rows))


def enough(rows: pd.DataFrame) -> bool:
    return len(rows) >= FEWEST_RESPONSES and people(rows).max() + 1 >= FEWEST_SPEAKERS


def having(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The rows in which all these columns have a value, with no more columns than are needed."""
    return rows[["speaker", *columns]].dropna()


def mean_with_margin(rows: pd.DataFrame, column: str) -> tuple[float, float]:
    rows = having(rows, column)
    if rows.empty:
        return math.nan, math.nan
    values = rows[column].to_numpy(float)
    margin = margin_of_mean(values, people(rows))
    return float(values.mean()), margin if math.isfinite(margin) else math.nan


def shift(
    baseline: pd.DataFrame, recent: pd.DataFrame, column: str, *, share: bool = False
) -> Shift | None:
    """None where either side has too few responses."""
    baseline, recent = having(baseline, column), having(recent, column)
    if not (enough(baseline) and enough(recent)):
        return None
    (before, first), (after, second) = (
        mean_with_margin(each, column) for each in (baseline, recent)
    )
    deviation = 1.0
    if not share:
        # A baseline that never varied has no deviation of its own to measure by.
        constant = baseline[column].nunique() == 1
        deviation = float((pd.concat([baseline, recent]) if constant else baseline)[column].std())
    if deviation < 1e-12:
        return Shift(before, after, 0.0, 0.0)
    return Shift(before, after, (after - before) / deviation, math.hypot(first, second) / deviation)


def rated(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["score"].notna() & rows["human"].notna()]


def step_of(rows: pd.DataFrame) -> float:
    ratings = rows["human"].dropna().to_numpy(float)
    return usual_step(ratings) if len(ratings) else 1.0


def agreement_of(rows: pd.DataFrame, step: float) -> dict[str, float]:
    """`rated`, and the three statistics that are followed over time, given ten ratings."""
    pairs = having(rows, "human", "score")
    found = agreement(pairs["human"], pairs["score"], step) if len(pairs) >= FEWEST_PAIRS else {}
    names = ("qwk_rounded", "pearson", "smd")
    return {"rated": len(pairs)} | {name: found.get(name, math.nan) for name in names}


def gap(pairs: pd.DataFrame, step: float) -> Gap | None:
    if pairs.empty:
        return None
    found = agreement(pairs["human"], pairs["score"], step)
    same, near = (round(found[key] / 100 * len(pairs)) for key in ("exact", "adjacent"))
    return Gap(len(pairs), same, near, step, float((pairs["score"] - pairs["human"]).mean()))


def metrics(rows: pd.DataFrame, step: float) -> dict[str, Any]:
    """Agreement with its intervals and, given enough second ratings, its fall below the raters'."""
    human, machine = rows["human"].to_numpy(float), rows["score"].to_numpy(float)
    scores = Scores(machine, human[:, np.newaxis], step, speakers=rows["speaker"].to_numpy())
    found: dict[str, Any] = {**agreement(human, machine, step), "intervals": bootstrap(scores)}
    twice = having(rows, "human", "human2", "score")
    if enough(twice):
        raters = agreement(twice["human"], twice["human2"], step)
        ours = agreement(twice["human"], twice["score"], step)
        names = ("qwk_rounded", "pearson", "exact")
        found["human_human"] = raters
        found["degradation"] = {name: ours[name] - raters[name] for name in names}
    return found


def checks(found: dict[str, Any]) -> list[Check]:
    """The published thresholds that these ratings can speak to."""
    return [
        each for each in check_thresholds(found) if each.decisive and not math.isnan(each.value)
    ]


def bias(rows: pd.DataFrame, deviation: float) -> Shift | None:
    """From the raters' mean to the machine's, in the given deviation of all the ratings."""
    pairs = having(rows, "human", "score")
    if not enough(pairs) or not deviation > 0:
        return None
    size, margin = mean_with_margin(pairs.assign(error=pairs["score"] - pairs["human"]), "error")
    return Shift(pairs["human"].mean(), pairs["score"].mean(), size / deviation, margin / deviation)
