"""Telling a word that was left out, or swapped for another, from one that was said unclearly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from oracy.speech.align.segments import CERTAIN, Role, Segment, Slot, fit
from oracy.speech.network import Floats

_CLEAR, _UNCLEAR = 0.8, 0.5
_MANY_PHONES = 4


def with_attempts_required(logp: Floats, segments: Sequence[Segment]) -> list[Slot] | None:
    """Slots to align again, if some skipped words were more likely mumbled than left out.

    Learners swallow words that raters still hear, so an omission needs clear speech around it.
    """
    slots: list[Slot] = []
    runs = [list(run) for _, run in groupby(segments, key=lambda s: _is_read(logp, s))]
    changed = False
    for number, run in enumerate(runs):
        phones = sum(len(s.phones) for s in run if s.slot.scripted and s.role is Role.SKIPPED)
        loose = sum(s.stop - s.start for s in run if s.role is not Role.FILLER)
        around = [each[-1] for each in runs[:number][-1:]]
        around += [each[0] for each in runs[number + 1 :][:1]]
        # The recogniser also drops the smallest words, so for those only the sound counts.
        unclear = any(fit(logp, w) < _CLEAR and (phones < 3 or w.slot.likeness < 1) for w in around)
        attempted = phones > 0 and (loose >= 2 * phones or (unclear and phones < _MANY_PHONES))
        changed |= attempted
        for each in run:
            if each.slot.scripted and each.role is not Role.REPEAT:
                slots.append(replace(each.slot, skip_cost=CERTAIN) if attempted else each.slot)
            elif each.role is Role.FILLER or (each.role is Role.WORD and not attempted):
                slots.append(each.slot)
    return slots if changed else None


def substitutions_marked(
    logp: Floats, segments: Sequence[Segment], heard: Sequence[Segment]
) -> list[Segment]:
    """Raters' scores cannot teach this: their corpus has almost no word clearly said as another."""
    rivals = [w for w in heard if w.is_word and w.slot.confidence > _UNCLEAR]
    starts = [word.start for word in rivals]

    def is_another(word: Segment) -> bool:
        if not word.slot.scripted or word.slot.likeness > 0.5 or len(word.phones) < 3:
            return False
        if word.role is not Role.WORD or fit(logp, word) >= _UNCLEAR:
            return False
        rival = (
            rivals[np.searchsorted(starts, (word.start + word.stop) / 2) - 1] if rivals else None
        )
        if rival is None or not rival.start <= (word.start + word.stop) / 2 <= rival.stop:
            return False
        return len(rival.phones) > 2 and fit(logp, rival) > 0.9

    return [
        replace(s, slot=replace(s.slot, misread=True)) if is_another(s) else s for s in segments
    ]


def strays_skipped(segments: list[Segment]) -> list[Segment]:
    """In a passage that was not read, a short word can still be fitted to some stray sound."""
    text = [index for index, each in enumerate(segments) if each.slot.scripted]
    skipped = [True, *(segments[index].role is Role.SKIPPED for index in text), True]
    for place, index in reversed(list(enumerate(text if len(text) > 2 else ()))):
        word = segments[index]
        if word.is_word and word.slot.likeness < 0.5 and skipped[place] and skipped[place + 2]:
            at = word.start
            phones = tuple(phone._replace(start=at, stop=at) for phone in word.phones)
            segments[index : index + 1] = [
                Segment(Role.SKIPPED, word.slot, at, at, phones),
                Segment(Role.FRAGMENT, Slot(""), at, word.stop),
            ]
    return segments


def _is_read(logp: Floats, segment: Segment) -> bool:
    """A word of the text that was said, or another that is clear enough to stand in its place."""
    return segment.is_word and (segment.slot.scripted or fit(logp, segment) >= _CLEAR)
