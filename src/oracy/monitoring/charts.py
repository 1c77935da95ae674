"""Small charts of one figure over time, placed in percentages so that they fit any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_MOST_TICKS = 4


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    top: float
    bottom: float
    label: str
    off: bool
    """On the wrong side of a threshold."""


@dataclass(frozen=True)
class Chart:
    title: str
    remark: str
    points: list[Point]
    ticks: list[tuple[float, str]]
    guides: list[float]
    bar_width: float | None
    ends: list[str]


def chart(
    title: str,
    periods: Sequence[dict[str, Any]],
    key: str,
    *,
    remark: str = "",
    spec: str = ".2f",
    reach: tuple[float, ...] = (),
    limits: tuple[float | None, float | None] = (None, None),
    guide: float | None = None,
    margin: str | None = None,
    bars: bool = False,
) -> Chart:
    """`reach` holds values that the axis must show; `margin` is the key of the error bars."""
    known = [
        (at, row[key], 0.0 if margin is None or math.isnan(row[margin]) else row[margin])
        for at, row in enumerate(periods)
        if not math.isnan(row[key])
    ]
    guides = [each for each in (*limits, guide) if each is not None]
    spanned = [*reach, *guides, *(value for _, value, _ in known)] or [0.0]
    # An error bar from two speakers is vast, and must not flatten the rest.
    typical = sorted(half for *_, half in known)[len(known) // 2] if known else 0.0
    ticks = _ticks(min(spanned) - typical, max(spanned) + typical)

    def height(value: float) -> float:
        return round(min(100, max(0, 100 * (ticks[-1] - value) / (ticks[-1] - ticks[0]))), 2)

    low, high = limits
    points = [
        Point(
            x=round(100 * (at + 0.5) / len(periods), 2),
            y=height(value),
            top=height(value + half),
            bottom=height(value - half),
            label=f"{periods[at]['name']}: {value:{spec}}",
            off=(low is not None and value < low) or (high is not None and value > high),
        )
        for at, value, half in known
    ]
    return Chart(
        title,
        remark,
        points,
        [(height(tick), f"{tick:{spec}}".replace("-", "−")) for tick in ticks],
        [height(each) for each in guides],
        min(70 / len(periods), 12) if bars else None,
        list(dict.fromkeys((periods[0]["name"], periods[-1]["name"]))),
    )


def _ticks(low: float, high: float) -> list[float]:
    """Round values that enclose the range."""
    if high - low < 1e-9:
        low, high = low - 0.5, high + 0.5
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(power * k for k in (1, 2, 5, 10) if power * k * _MOST_TICKS >= high - low - 1e-9)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [k * step for k in range(first, last + 1)]
