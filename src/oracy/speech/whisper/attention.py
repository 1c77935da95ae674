"""Which keys the encoder's local heads read. A sample stands for those that matter little.

Attention costs the square of a window's length. But half of the heads listen mostly to their
neighbours, and need not read every distant key.
"""

from typing import NamedTuple

import numpy as np

from oracy.speech.network import Floats, Indices

# Up to this many frames, every head reads every key.
_SHORT = 400
# The step divides the others, so that every block reads as many keys.
_BLOCK, _REACH, _STEP = 128, 32, 8


class Pattern(NamedTuple):
    queries: Indices
    """The positions in order, in a row for each block. The last is repeated to fill its row."""
    sources: Indices
    """The position of each key. One position may give two, of different weights."""
    weights: Floats
    """How many positions each key stands for."""
    keys: Indices
    """For each block, a row of the keys that it reads."""


def local(frames: int, weights: Floats) -> Pattern:
    """A block reads all that is near it, a sample of the other frames, and all of the padding."""
    every, span, sampled = np.arange(len(weights)), _BLOCK + 2 * _REACH, frames - frames % _STEP
    if frames <= _SHORT:
        return Pattern(every[None], every, weights, every[None])
    queries = np.pad(every, (0, -len(every) % _BLOCK), "edge").reshape(-1, _BLOCK)
    keys = []
    for number, start in enumerate((queries[:, 0] - _REACH).clip(0, sampled - span)):
        # Each block takes another sample, or all would err the same way.
        far = every[number % _STEP : sampled : _STEP]
        far = far[(far < start) | (far >= start + span)]
        keys.append(np.r_[start : start + span, every[sampled:], len(every) + far])
    weights = np.r_[weights, weights[:sampled] * _STEP]
    return Pattern(queries, np.r_[every, every[:sampled]], weights, np.array(keys))
