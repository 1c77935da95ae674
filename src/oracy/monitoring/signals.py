"""When to look closer, and when to recalibrate.

The reasons are those of Standard 10 in Wood, Yao, Haisfield and Lottridge 2021: agreement that
falls, raters' scores that move, and a new population. The limits for drift are our own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from oracy.evaluation.acceptance.thresholds import (
    MAX_DEGRADATION,
    MIN_QWK,
    SMALL_GROUP,
    Check,
    Result,
)
from oracy.monitoring.measures import Shift

MAX_SCORE_SHIFT = 0.3
MAX_FEATURE_SHIFT = 0.5
MAX_ANOMALOUS_RISE = 0.05


class Severity(IntEnum):
    UNKNOWN = 0
    STEADY = 1
    WATCH = 2
    RECALIBRATE = 3

    def __str__(self) -> str:
        return ("too little data", "steady", "watch", "recalibrate")[self]


@dataclass(frozen=True)
class Signal:
    level: Severity
    message: str


def level_of(shift: Shift | None, limit: float) -> Severity:
    if shift is None:
        return Severity.UNKNOWN
    if shift.surely_past(limit):
        return Severity.RECALIBRATE
    return Severity.WATCH if shift.past(limit) else Severity.STEADY


def from_checks(checks: list[Check], found: dict[str, Any]) -> Iterator[Signal]:
    for check in checks:
        if check.result is Result.FAIL:
            sure = check.key in found["intervals"] and not check.close
            yield Signal(
                Severity.RECALIBRATE if sure else Severity.WATCH,
                f"{check.label} is {check.value:.3f} on the latest {found['n']:,} ratings, and "
                f"should be {check.rule}." + ("" if sure else " It may be chance: rate more."),
            )


def from_few_ratings(found: dict[str, Any]) -> Iterator[Signal]:
    """Too few to pass a model can still be bad enough to warn of it."""
    kappa = found["qwk_rounded"]
    _, highest = found["intervals"].get("qwk_rounded", (kappa, kappa))
    if highest < MIN_QWK:
        yield Signal(
            Severity.WATCH,
            f"The first {found['n']:,} ratings disagree with the machine: quadratic kappa is "
            f"{kappa:.2f}, and should be at least {MIN_QWK:.2f}. Rate more to be sure.",
        )


def from_falling_agreement(before: dict[str, Any], now: dict[str, Any]) -> Iterator[Signal]:
    key = "qwk_rounded"
    if key not in before["intervals"] or key not in now["intervals"]:
        return
    below, above = before[key] - before["intervals"][key][0], now["intervals"][key][1] - now[key]
    fall = Shift(before[key], now[key], now[key] - before[key], (below**2 + above**2) ** 0.5)
    if fall.size < 0 and (level := level_of(fall, MAX_DEGRADATION)) > Severity.STEADY:
        yield Signal(
            level, f"Quadratic kappa has fallen from {fall.before:.2f} to {fall.after:.2f}."
        )


def from_scores(whose: str, shift: Shift | None, agrees: bool) -> Iterator[Signal]:
    """`agrees`: the recent period's own ratings pass every threshold."""
    level = level_of(shift, MAX_SCORE_SHIFT)
    if shift and level > Severity.STEADY:
        meaning = (
            "The machine still agrees with the raters, so it is the speakers who have changed."
            if agrees
            else "The speakers or the tasks may no longer be those that the model suits."
        )
        yield Signal(
            min(level, Severity.WATCH) if agrees else level,
            f"{whose} mean score has moved from {shift.before:.2f} to {shift.after:.2f} "
            f"({shift.size:+.2f} SD). {meaning}",
        )


def from_anomalies(shift: Shift | None) -> Iterator[Signal]:
    if shift and shift.size > 0 and shift.past(MAX_ANOMALOUS_RISE):
        yield Signal(
            Severity.WATCH,
            f"The anomalous share has risen from {shift.before:.0%} to {shift.after:.0%}. "
            "Check the microphones and the room.",
        )


def from_features(shifts: dict[str, Shift]) -> Iterator[Signal]:
    moved = [
        f"{name} ({s.size:+.2f} SD)" for name, s in shifts.items() if s.past(MAX_FEATURE_SHIFT)
    ]
    if moved:
        yield Signal(Severity.WATCH, f"Features have moved: {', '.join(moved)}.")


def from_weak_prompt(name: str, found: dict[str, Any]) -> Iterator[Signal]:
    _, highest = found["intervals"].get("qwk_rounded", (0, 1))
    if (found["qwk_rounded"] if found["n"] >= SMALL_GROUP else highest) < MIN_QWK:
        yield Signal(
            Severity.WATCH,
            f"For the prompt “{name}”, quadratic kappa is {found['qwk_rounded']:.2f}, and should "
            f"be at least {MIN_QWK:.2f}.",
        )


def from_bias(kind: str, name: str, bias: Shift | None, limit: float) -> Iterator[Signal]:
    if bias and (level := level_of(bias, limit)) > Severity.STEADY:
        yield Signal(
            level,
            f"For {kind} “{name}”, the machine is {abs(bias.size):.2f} SD "
            f"{'above' if bias.size > 0 else 'below'} the raters. The limit is {limit:.2f}.",
        )
