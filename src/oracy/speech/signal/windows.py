"""Cutting a recording, in its pauses, into windows that Whisper can hear at once."""

import math
from typing import NamedTuple

import numpy as np

from oracy.core.audio import Samples
from oracy.speech.signal.loudness import HOP, Decibels, audible

# In frames of 20 ms. Whisper takes 1,500, and needs some silence after the speech.
LONGEST = 1400
_MARGIN = 15
_SHORTEST_CUT = 250
_LONG_SILENCE = 250
_PAUSE = 15
STANDARD_LEVEL = -20.0


class Window(NamedTuple):
    """A range of frames. Its margins may reach past the recording's ends, which are silent."""

    start: int
    stop: int


def cut_windows(power: Decibels, level: float) -> list[Window]:
    """Windows that cover all that is audible, in order, and never overlap."""
    sounding = np.flatnonzero(audible(power, level))
    stretches = np.split(sounding, np.flatnonzero(np.diff(sounding) > _LONG_SILENCE) + 1)
    windows = []
    for frames in filter(len, stretches):
        start, stop = int(frames[0]) - _MARGIN, int(frames[-1]) + 1 + _MARGIN
        while stop - start > LONGEST:
            cut = _quietest(np.maximum(power, level - 45), start, stop)
            windows.append(Window(start, cut))
            start = cut
        windows.append(Window(start, stop))
    return windows


def window_samples(samples: Samples, level: float, window: Window) -> Samples:
    """The window's sound at one standard level, so that the recording's gain changes nothing."""
    first, last = window.start * HOP, window.stop * HOP
    sound = samples[max(first, 0) : last]
    present = sound != 0
    offset = sound.sum(dtype=np.float64) / max(present.sum(), 1)
    sound = (sound - np.float32(offset) * present) * 10 ** ((STANDARD_LEVEL - level) / 20)
    return np.pad(sound.astype(np.float32), (max(-first, 0), max(last - len(samples), 0)))


def _quietest(power: Decibels, start: int, stop: int) -> int:
    """Where to end the first window, leaning to an even split: attention costs length squared."""
    count = math.ceil((stop - start) / (LONGEST - _SHORTEST_CUT))
    even = start + (stop - start) // count
    places = np.arange(max(even - _SHORTEST_CUT, start + _SHORTEST_CUT), even + _SHORTEST_CUT)
    around = power[places[:, None] + np.arange(-_PAUSE // 2, _PAUSE // 2 + 1)].mean(axis=1)
    cost = around + 0.5 * power[places] + np.abs(places - even) / _SHORTEST_CUT * 4
    return int(places[cost.argmin()])
