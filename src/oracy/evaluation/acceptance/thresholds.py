"""Pass or fail, against the published thresholds.

e-rater: Breyer et al. 2014. ACT: Wood, Yao, Haisfield and Lottridge 2021, Table 2.
IntelliMetric: Mikulas and Kern 2006.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

MIN_QWK = 0.70
MIN_PEARSON = 0.70
MAX_DEGRADATION = 0.10
MAX_SMD = 0.15
MAX_GROUP_SMD = 0.10
SD_RATIO = (2 / 3, 1.5)
MAX_EXACT_DEGRADATION = 5.125
# Ours. Under this size, chance alone often takes a group's SMD past its threshold.
SMALL_GROUP = 100
# Ours too. The agreement of fewer double ratings is too unsure to hold a machine against.
FEWEST_DOUBLE_RATINGS = 30

E_RATER, ACT, INTELLIMETRIC = SOURCES = ("e-rater", "ACT", "IntelliMetric")


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNCHECKED = "not checked"


@dataclass(frozen=True)
class Check:
    key: str
    label: str
    sources: tuple[str, ...]
    value: float
    rule: str
    result: Result
    close: bool = False
    """The value's 95% interval reaches the other side of the threshold."""

    @property
    def decisive(self) -> bool:
        """IntelliMetric's bar is for essays on six points, so it does not decide the verdict."""
        return self.sources != (INTELLIMETRIC,)


_BOTH = (E_RATER, ACT)
_CRITERIA = (
    ("qwk_rounded", "Quadratic kappa, rounded scores", _BOTH, MIN_QWK, None),
    ("pearson", "Correlation", (E_RATER,), MIN_PEARSON, None),
    ("smd", "Standardised mean difference", _BOTH, -MAX_SMD, MAX_SMD),
    ("sd_ratio", "Ratio of deviations, human to machine", (ACT,), *SD_RATIO),
    ("qwk_rounded_loss", "Quadratic kappa below the humans'", _BOTH, None, MAX_DEGRADATION),
    ("pearson_loss", "Correlation below the humans'", (E_RATER,), None, MAX_DEGRADATION),
    ("exact_loss", "Exact agreement, points below humans'", (ACT,), None, MAX_EXACT_DEGRADATION),
    ("group_smd", "Largest SMD of a group", (E_RATER,), -MAX_GROUP_SMD, MAX_GROUP_SMD),
    ("exact", "Exact agreement, %", (INTELLIMETRIC,), 70.0, None),
    ("discrepant", "More than one level apart, %", (INTELLIMETRIC,), None, 1.0),
    ("pearson", "Correlation", (INTELLIMETRIC,), 0.80, None),
    ("means_p", "p for a difference of the means", (INTELLIMETRIC,), 0.05, None),
)  # fmt: skip
_EXCLUSIVE = {"discrepant"}


def check_thresholds(metrics: Mapping[str, Any]) -> list[Check]:
    """`metrics` is what `metrics.json` holds; a criterion that it lacks is not checked."""
    values = {**metrics, "discrepant": 100 - metrics["adjacent"]}
    if metrics.get("human_human", {}).get("n", 0) >= FEWEST_DOUBLE_RATINGS:
        values |= {f"{key}_loss": -change for key, change in metrics["degradation"].items()}
    checks = []
    for key, label, sources, low, high in _CRITERIA:
        value = values.get(key, math.nan)
        passes = _within(value, low, high) and not (key in _EXCLUSIVE and round(value, 9) == high)
        result = Result.UNCHECKED if math.isnan(value) else Result.PASS if passes else Result.FAIL
        ends = metrics.get("intervals", {}).get(key, (value, value))
        close = any(limit is not None and ends[0] < limit < ends[1] for limit in (low, high))
        checks.append(Check(key, label, sources, value, _rule(key, low, high), result, close))
    return checks


def overall(checks: list[Check]) -> Result:
    results = {check.result for check in checks}
    return next((each for each in (Result.FAIL, Result.PASS) if each in results), Result.UNCHECKED)


def _within(value: float, low: float | None, high: float | None) -> bool:
    return (low is None or value >= low - 1e-9) and (high is None or value <= high + 1e-9)


def _rule(key: str, low: float | None, high: float | None) -> str:
    if low is None:
        return f"under {high:g}" if key in _EXCLUSIVE else f"at most {high:g}"
    if high is None:
        return f"at least {low:g}"
    return f"within ±{high:g}" if low == -high else f"{low:.2f} to {high:g}"
