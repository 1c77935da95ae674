"""One learner's scores over time, and which changes are more than chance."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from oracy.core.results import TestScore, TotalStatus
from oracy.web.storage.progress import counted_answers
from oracy.web.storage.records import Answer, Sitting
from oracy.web.storage.store import Store


class Change(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"
    CHANCE = "chance"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Point:
    sitting: Sitting
    score: float
    low: float | None
    high: float | None
    change: Change | None = None
    """Since the first point."""


@dataclass(frozen=True)
class Trend:
    scale: tuple[float, float]
    points: list[Point]
    """Oldest first."""


def change(before: Point, after: Point) -> Change:
    """More than chance if the 90% interval of the difference leaves out zero.

    That interval is made of the two scores' own (Zou and Donner's MOVER), which are not symmetric.
    """
    lower, upper = sorted((before, after), key=lambda point: point.score)
    if lower.high is None or upper.low is None:
        return Change.UNKNOWN
    if upper.score - lower.score <= math.hypot(lower.high - lower.score, upper.score - upper.low):
        return Change.CHANCE
    return Change.HIGHER if upper is after else Change.LOWER


def trends(store: Store, sittings: Sequence[Sitting]) -> list[Trend]:
    """One for each scale and set of models, since only those scores compare; the latest first.

    A test with an answer missing or cut off is left out: its total tells of that, not of the
    speaker.
    """
    answers = store.answers_of(sittings)
    series: dict[tuple[tuple[float, float], Hashable], list[Point]] = defaultdict(list)
    for sitting in sorted(sittings, key=lambda each: each.id):
        own = counted_answers(answers[sitting.id])
        total = None if any(each.interrupted for each in own) else total_of(store, sitting, own)
        if total and total.status is TotalStatus.SCORED and total.scale:
            table = sitting.form.scale.table if sitting.form else ()
            alike = table, frozenset(each.edition for each in own)
            point = Point(sitting, total.scaled or 0.0, total.low, total.high)
            series[total.scale, alike].append(point)
    found = [
        Trend(scale, [first, *(replace(each, change=change(first, each)) for each in later)])
        for (scale, _), (first, *later) in series.items()
    ]
    return sorted(found, key=lambda trend: -trend.points[-1].sitting.id)


def total_of(store: Store, sitting: Sitting, answers: Sequence[Answer]) -> TestScore | None:
    """A test's total or, for a single response, its own score. None until it has one."""
    if sitting.form or not answers or not answers[0].status:
        return sitting.total
    result = store.result(answers[0], heard=False)
    if result.score is None:
        return TestScore(sitting.learner, TotalStatus.RETAKE, ())
    scores = result.score, result.score, result.low, result.high
    return TestScore(sitting.learner, TotalStatus.SCORED, (), *scores, scale=result.scale)
