"""The best path through a row of words that may be skipped, said again or interrupted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from oracy.speech.network import Floats

_FURTHEST_REPEAT = 3
# More would tie a weak reader's text to the words that were misheard.
_ASTRAY_COST = 1.25


class Step(NamedTuple):
    """A stay in one state: phone `place` of a word's `variant`, or gap state `place`."""

    slot: int
    variant: int | None
    """None in the gap before the slot."""
    place: int
    start: int
    stop: int


def best_path(
    scores: Floats,
    words: Sequence[Sequence[Sequence[int]]],
    skip_costs: Sequence[float],
    gaps: Sequence[tuple[int, float]],
    repeat_cost: float,
    expected: Mapping[int, Sequence[range]],
) -> list[Step]:
    """`scores` has a row for each frame. A word is its variants, each a list of columns.

    A word that is `expected` in some frames pays for each frame that it takes elsewhere.

    Before each word and after the last lies a gap, whose states are (column, cost to enter).
    Every state has two ways in: from itself, and from one source. A source is the state before,
    a junction (the best way to have finished what precedes a gap) or an entry (the best way to
    begin a word, after skips or a step back). That keeps a frame to a few array operations.
    """
    joints = len(words) + 1
    count = joints * len(gaps) + sum(len(variant) for word in words for variant in word)
    junction, entry, nowhere = count, count + joints, count + 2 * joints
    names: list[tuple[int, int | None, int]] = []
    states: list[tuple[int, int, float]] = []
    ends: list[list[int]] = [[] for _ in range(joints)]
    own: list[slice] = []
    for slot in range(joints):
        for place, (column, cost) in enumerate(gaps):
            ends[slot].append(len(states))
            names.append((slot, None, place))
            states.append((column, junction + slot, cost))
        first = len(states)
        for number, variant in enumerate(words[slot] if slot < len(words) else ()):
            for place, column in enumerate(variant):
                names.append((slot, number, place))
                states.append((column, len(states) - 1 if place else entry + slot, 0.0))
            ends[slot + 1].append(len(states) - 1)
        own.append(slice(first, len(states)))
    columns, sources, costs = (np.array(each) for each in zip(*states, strict=True))
    widest = max(map(len, ends))
    feeders = np.array([each + [nowhere] * (widest - len(each)) for each in ends]).T.copy()
    skipped = np.r_[0, np.cumsum(skip_costs)]
    later = np.arange(joints) + np.arange(1, _FURTHEST_REPEAT + 1)[:, None]
    later = np.where(later < joints, junction + later, nowhere)

    history = np.full((len(scores) + 1, nowhere + 1), -np.inf)
    history[0, junction] = 0
    history[0, entry:nowhere] = -skipped
    astray = np.zeros(count)
    for slot in expected:
        astray[own[slot]] = _ASTRAY_COST
    emitted = scores[:, columns] - astray
    for slot, spans in expected.items():
        for frames in (slice(each.start, each.stop) for each in spans):
            emitted[frames, own[slot]] = scores[frames, columns[own[slot]]]
    for before, now, emission in zip(history, history[1:], emitted, strict=False):
        np.add(np.maximum(before[:count], before[sources] - costs), emission, out=now[:count])
        finished = np.maximum.reduce(now[feeders], out=now[junction:entry])
        forward = np.maximum.accumulate(finished + skipped) - skipped
        np.maximum(forward, np.maximum.reduce(now[later]) - repeat_cost, out=now[entry:nowhere])

    def resolve(row: np.typing.NDArray[np.float64], source: int) -> int:
        if source >= entry:
            slot = source - entry
            reach = row[junction : junction + slot + 1] + skipped[: slot + 1] - skipped[slot]
            back = row[later[:, slot]] - repeat_cost
            ahead = reach.max() >= back.max()
            source = junction + int(reach.argmax()) if ahead else later[back.argmax(), slot]
        if source >= junction:
            options = feeders[:, source - junction]
            source = options[row[options].argmax()]
        return int(source)

    path, stop = [], len(scores)
    state = resolve(history[-1], nowhere - 1)
    for frame in range(len(scores) - 1, -1, -1):
        row = history[frame]
        if row[sources[state]] - costs[state] > row[state]:
            path.append(Step(*names[state], frame, stop))
            state, stop = resolve(row, sources[state]), frame
    return path[::-1]
