"""Placed and rated segments, as the words of an analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from oracy.core.analysis import FRAME_SECONDS, Disfluency, Kind, Outcome, Phone, Span, Word
from oracy.language.syntax.disfluency import mark_disfluencies
from oracy.speech.align.segments import Role, Segment
from oracy.speech.frames.posteriors import CLASSES
from oracy.speech.heads import Heads
from oracy.speech.network import Indices
from oracy.speech.rate.inputs import RaterInputs
from oracy.speech.rate.rater import PredictedRatings
from oracy.speech.slips.judged import judged_words
from oracy.speech.slips.sounds import wrong_sounds
from oracy.speech.slips.stress import wrong_stresses

_NEARBY = 3


@dataclass(frozen=True)
class Clock:
    """Turns the frames that were heard into seconds of the recording."""

    frames: Indices
    duration: float

    def span(self, start: int, stop: int) -> Span:
        first = self.frames[min(start, len(self.frames) - 1)]
        last = self.frames[stop - 1] + 1 if stop > start else first
        times = (
            min(max(int(frame) * FRAME_SECONDS, 0.0), self.duration) for frame in (first, last)
        )
        return Span(*(round(time, 3) for time in times))


class _Slips(NamedTuple):
    sounds: dict[int, tuple[str | None, float]]
    stress: dict[int, float]


def make_words(
    segments: Sequence[Segment],
    clock: Clock,
    inputs: RaterInputs,
    rated: PredictedRatings,
    heads: Heads,
) -> tuple[Word, ...]:
    judged = judged_words(segments, inputs)
    slips = _Slips(
        wrong_sounds(heads.sounds, inputs, rated.phones, judged),
        wrong_stresses(heads.stress, inputs, judged),
    )
    scripted = any(segment.slot.scripted for segment in segments)
    words, number = [], 0
    for segment in segments:
        slot = segment.slot
        word = Word(slot.text, Kind.WORD, *clock.span(segment.start, segment.stop))
        if segment.role is Role.FRAGMENT:
            continue
        if segment.role is Role.SKIPPED:
            word = replace(word, confidence=0.0, score=0.0 if slot.scripted else None)
            word = word if segment.phones or slot.scripted else replace(word, kind=Kind.FILLER)
        elif segment.role is Role.FILLER:
            word = replace(word, kind=Kind.FILLER, confidence=_rounded(slot.confidence or 1))
        else:
            rows = range(*inputs.words[number])
            # A given word that the recogniser missed has only the sound to vouch for it.
            acoustic = np.exp(inputs.gop[rows].mean())
            word = replace(
                word,
                confidence=_rounded(
                    slot.confidence or (slot.likeness == 1) * slot.base_confidence or acoustic
                ),
                score=_rounded(rated.words[number], 2),
                phones=tuple(_phones(segment, rows, clock, inputs, rated, slips)),
                disfluency=Disfluency.REPETITION if segment.role is Role.REPEAT else None,
                flagged=bool(rated.faulted[number] >= heads.ratings["flag_from"]),
                heard=slot.heard if slips.stress.keys().isdisjoint(rows) else None,
            )
            number += 1
        words.append(replace(word, outcome=_outcome(segment, word)) if scripted else word)
    return _inserted_repeats_marked(words) if scripted else mark_disfluencies(words)


def _phones(
    segment: Segment,
    rows: range,
    clock: Clock,
    inputs: RaterInputs,
    rated: PredictedRatings,
    slips: _Slips,
) -> list[Phone]:
    phones = []
    for (symbol, start, stop), row in zip(segment.phones, rows, strict=True):
        name, likeliest = symbol.rstrip("012"), CLASSES[inputs.likeliest[row]]
        made, confidence = slips.sounds.get(row, (None, None))
        phones.append(
            Phone(
                name,
                *clock.span(start, stop),
                stress=int(symbol[-1]) if symbol != name else None,
                cost=max(_rounded(inputs.cost[row]), 0.001),
                gop=_rounded(inputs.gop[row]),
                score=_rounded(rated.phones[row], 2),
                heard=likeliest if likeliest != name else None,
                made=made,
                wrong=confidence and _rounded(confidence),
                misstressed=_rounded(slips.stress[row]) if row in slips.stress else None,
            )
        )
    return phones


def _outcome(segment: Segment, word: Word) -> Outcome:
    if not segment.is_of_text:
        return Outcome.INSERTED
    if segment.role is Role.SKIPPED:
        return Outcome.OMITTED
    return Outcome.MISPRONOUNCED if word.flagged or word.heard else Outcome.SAID


def _inserted_repeats_marked(words: list[Word]) -> tuple[Word, ...]:
    """A text may itself repeat a word, so only what the reader added can be a repetition."""
    for index, word in enumerate(words):
        nearby = words[max(index - _NEARBY, 0) : index + _NEARBY + 1]
        read = {w.text for w in nearby if w.outcome in (Outcome.SAID, Outcome.MISPRONOUNCED)}
        if word.outcome is Outcome.INSERTED and word.kind is Kind.WORD and word.text in read:
            words[index] = replace(word, disfluency=Disfluency.REPETITION)
    return tuple(words)


def _rounded(value: float, digits: int = 3) -> float:
    return round(float(value), digits)
