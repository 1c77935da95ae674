"""A response's loudness over time, coloured as its words are."""

from collections import defaultdict
from dataclasses import dataclass
from math import ceil

from oracy.core.analysis import FRAME_SECONDS, Analysis
from oracy.core.thresholds import Thresholds
from oracy.reports.transcript import look

_BARS = 240
_RANGE_DB = 36.0
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600)


@dataclass(frozen=True)
class Timeline:
    """Drawn in a box 1000 wide and 100 high."""

    bars: dict[str, str]
    """For each look of word, the SVG path of its loudness bars."""
    bar_width: float
    pauses: list[tuple[float, float]]
    """The left edge and the width of each long pause."""
    ticks: list[tuple[float, str]]
    """The percentage along, and the label."""


def timeline(analysis: Analysis) -> Timeline | None:
    sound, seconds = analysis.sound, analysis.duration
    if sound is None or not sound.power or seconds <= 0:
        return None
    looks = ["quiet"] * len(sound.power)
    spans = [(turn.start, turn.end, "other") for turn in analysis.others]
    for start, end, name in spans + [(w.start, w.end, look(w)) for w in analysis.tokens]:
        frames = slice(round(start / FRAME_SECONDS), round(end / FRAME_SECONDS))
        looks[frames] = [name] * len(looks[frames])

    step = ceil(len(sound.power) / _BARS)
    bar_width = 1000 * step * FRAME_SECONDS / seconds
    # Against a floor, so that silence is not drawn as if it were loud.
    top = max(sound.level, -60.0) + 3
    bars: dict[str, str] = defaultdict(str)
    for number, first in enumerate(range(0, len(sound.power), step)):
        loudest = max(range(first, min(first + step, len(looks))), key=sound.power.__getitem__)
        share = min(1.0, max(0.0, 1 + (sound.power[loudest] - top) / _RANGE_DB))
        half = max(1, round(44 * share**2))
        bars[looks[loudest]] += f"M{(number + 0.5) * bar_width:.1f} {50 - half}v{2 * half}"

    pauses = [
        (round(1000 * pause.start / seconds, 1), round(1000 * pause.duration / seconds, 1))
        for pause in analysis.pauses(Thresholds.long_pause)
    ]
    every = next((each for each in _TICK_SECONDS if seconds / each <= 6), _TICK_SECONDS[-1])
    ticks = [
        (round(100 * at / seconds, 1), f"{at // 60}:{at % 60:02}")
        for at in range(0, ceil(seconds * 0.92), every)
    ]
    return Timeline(dict(bars), round(bar_width * 0.7, 1), pauses, ticks)
