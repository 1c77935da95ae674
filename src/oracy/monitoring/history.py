"""Scored responses over time, cut into periods."""

from dataclasses import dataclass, field
from enum import StrEnum

import pandas as pd

from oracy.core.errors import UsageError

FEATURE = "feature_"
TEXTS = ("batch", "model", "edition", "status", "speaker", "prompt", "group")
NUMBERS = ("score", "human", "human2")
_MOST_DAYS, _MOST_WEEKS = 14, 40


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    BATCH = "batch"


@dataclass(frozen=True)
class History:
    table: pd.DataFrame
    """A row for each response: `date`, `TEXTS`, `NUMBERS`, and a `FEATURE` column for each."""
    dated: bool = True
    """False where some dates are only those of files."""
    group_name: str = "group"
    notes: list[str] = field(default_factory=list)


def usual_period(history: History) -> Period:
    if not history.dated:
        return Period.BATCH
    dates = history.table["date"]
    days = (dates.max() - dates.min()).days if len(dates) else 0
    if days < _MOST_DAYS:
        return Period.DAY
    return Period.WEEK if days < 7 * _MOST_WEEKS else Period.MONTH


def with_periods(table: pd.DataFrame, period: Period) -> pd.DataFrame:
    """The rows in order of time, each with the name of its `period`. A week is named by Monday."""
    table = table.sort_values("date", kind="stable", ignore_index=True)
    if period is Period.BATCH:
        if (table["batch"] == "").any():
            raise UsageError("A server's data has no batches. Choose day, week or month.")
        return table.assign(period=table["batch"])
    codes, days = pd.factorize(table["date"].dt.normalize())
    days = pd.DatetimeIndex(days)
    if period is Period.WEEK:
        days -= pd.to_timedelta(days.day_of_week, unit="D")
    names = days.strftime("%Y-%m" if period is Period.MONTH else "%Y-%m-%d")
    return table.assign(period=names[codes])


def with_editions(table: pd.DataFrame) -> pd.DataFrame:
    """Models that share a name, and are not the same, each get their edition after it."""
    shared = table.groupby("model")["edition"].transform("nunique") > 1
    if not shared.any():
        return table
    return table.assign(
        model=table["model"].mask(shared, table["model"] + " (" + table["edition"] + ")")
    )


def leading(counts: "pd.Series[int]", enough: int) -> list[str]:
    """The first periods that together hold `enough`, or all of them if they do not."""
    return list(counts.index[counts.cumsum() - counts < enough])
