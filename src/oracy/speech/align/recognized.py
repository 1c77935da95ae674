"""A recogniser's words held against the sound: none invented, and no speech skipped."""

from collections.abc import Callable, Sequence
from itertools import groupby

from oracy.language.lexicon.tokens import as_filler
from oracy.speech.align.segments import Role, Segment, Slot, align
from oracy.speech.network import Floats
from oracy.speech.recognizer import Token

_SKIPPED_FRAMES = 35
_RETRIES = 2
_FILLER_SKIP_COST = 2.0

Rehear = Callable[[int, int], list[Token]]
"""Recognises a range of frames on its own."""


def place_recognized(
    logp: Floats, tokens: Sequence[Token], rehear: Rehear | None = None
) -> list[Segment]:
    segments = _place(logp, tokens)
    if rehear is None:
        return segments
    tried: set[tuple[int, int]] = set()
    for _ in range(_RETRIES):
        before, again = len(tried), []
        for is_word, group in groupby(segments, key=lambda segment: segment.is_word):
            run = list(group)
            unheard = [segment for segment in run if segment.role is Role.FRAGMENT]
            span = (run[0].start, run[-1].stop)
            if sum(s.stop - s.start for s in unheard) >= _SKIPPED_FRAMES and span not in tried:
                tried.add(span)
                again += rehear(*span)
            else:
                kept = [s for s in run if s.role is (Role.WORD if is_word else Role.FILLER)]
                again += [Token(s.slot.text, s.slot.confidence) for s in kept]
        if len(tried) == before:
            break
        segments = _place(logp, again)
    return segments


def _place(logp: Floats, tokens: Sequence[Token]) -> list[Segment]:
    slots = [
        Slot(text, confidence, _FILLER_SKIP_COST)
        if as_filler(text)
        else Slot(text, confidence, base_confidence=confidence, likeness=1.0)
        for text, confidence in tokens
    ]
    return [segment for segment in align(logp, slots) if segment.role is not Role.SKIPPED]
