"""Placing words in time, and finding the fillers, repeats and other speech between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from oracy.language.lexicon.pronouncing import Pronunciation, pronunciations
from oracy.language.lexicon.tokens import as_filler
from oracy.speech.align.viterbi import Step, best_path
from oracy.speech.frames.posteriors import CLASS_OF, CLASSES, SILENCE, UH, UM
from oracy.speech.network import Floats

# Costs are in nats; those of phones and of unexplained speech are for each frame.
_WORST_PHONE = 4.0
_UNEXPLAINED = 2.0
_FRAGMENT_COST = 16.0
_FILLER_COST = 10.0
_REPEAT_COST = 14.0
CERTAIN = 200.0
_SHORTEST_FILLER = 5
_SHORTEST_REPEAT = 6
_SHORTEST_FRAGMENT = 10
_CLEAR_FIT = 0.5
_SQUEEZED_FRAMES = 1.34
_SQUEEZED_COST = 5.0

# Columns of the scores, after those of the classes.
_ANY_SPEECH, _FILLER, _LIKE_FILLER = range(len(CLASSES), len(CLASSES) + 3)
_HESITATION_SOUNDS = [UH, UM, *(CLASS_OF[p] for p in ("AH", "AA", "AE", "EH", "ER", "M", "HH"))]


@dataclass(frozen=True)
class Slot:
    """A word that may have been said."""

    text: str
    confidence: float = 0.0
    skip_cost: float = 12.0
    scripted: bool = False
    """A word of the task's text."""
    ruled_out: bool = False
    """A transcript says that it was not said."""
    heard: str | None = None
    """Another word that was said in its place."""
    repeat: bool = False
    base_confidence: float = 0.0
    """Whisper-base's confidence in what it heard here."""
    likeness: float = 0.0
    """The share of the word's phones that are in what Whisper-base heard here."""
    expected: tuple[range, ...] = ()
    """The frames in which it heard this word, or others in its place."""


class Role(Enum):
    WORD = auto()
    REPEAT = auto()
    """An earlier saying of a word that the speaker went back to."""
    SKIPPED = auto()
    FILLER = auto()
    FRAGMENT = auto()


class Placed(NamedTuple):
    phone: str
    start: int
    stop: int


@dataclass(frozen=True)
class Segment:
    role: Role
    slot: Slot
    start: int
    stop: int
    phones: tuple[Placed, ...] = ()

    def shifted(self, frames: int) -> "Segment":
        phones = tuple(Placed(p.phone, p.start + frames, p.stop + frames) for p in self.phones)
        return replace(self, start=self.start + frames, stop=self.stop + frames, phones=phones)

    @property
    def is_word(self) -> bool:
        return self.role in (Role.WORD, Role.REPEAT)

    @property
    def is_of_text(self) -> bool:
        """One of the text's words in its own place, whether said or skipped."""
        return self.slot.scripted and self.role is not Role.REPEAT


Found = list[tuple[int | None, Segment]]
"""Segments in time order, each with the number of its slot if it has one."""


def align(logp: Floats, slots: Sequence[Slot], *, verbatim: bool = False) -> list[Segment]:
    """Every slot, said or skipped, and what else was heard. `verbatim` slots lack no token."""
    scores = _scores(logp)
    repeat_cost = math.inf if verbatim else _REPEAT_COST
    found = _search(logp, scores, slots, repeat_cost, verbatim=verbatim)
    # The search also goes back to explain what is merely badly said, so repeats are checked.
    said = [(index, segment) for index, segment in found if index is not None]
    if any(after <= before for (before, _), (after, _) in pairwise(said)):
        slots = _with_clear_repeats(logp, slots, said)
        found = _search(logp, scores, slots, math.inf, verbatim=verbatim)
    return _with_skipped(_without_unreal(found, logp), slots)


def fit(logp: Floats, word: Segment) -> float:
    """From 0 to 1: the mean, over a word's phones, of each one's highest probability."""
    if word.role is Role.SKIPPED or not word.phones:
        return 0.0
    peaks = [logp[p.start : p.stop, phone_class(p.phone)].max() for p in word.phones]
    return float(np.exp(peaks).mean())


def skipped(slot: Slot, at: int) -> Segment:
    phones = () if _is_filler(slot) else pronunciations(slot.text)[0]
    return Segment(Role.SKIPPED, slot, at, at, tuple(Placed(phone, at, at) for phone in phones))


def has_words(segments: Sequence[Segment]) -> bool:
    return any(segment.is_word for segment in segments)


def phone_class(phone: str) -> int:
    return CLASS_OF[phone.rstrip("012")]


def _search(
    logp: Floats, scores: Floats, slots: Sequence[Slot], repeat_cost: float, *, verbatim: bool
) -> Found:
    variants = [_variants(slot) for slot in slots]
    gaps = [(SILENCE, 0.0), (_ANY_SPEECH, _FRAGMENT_COST)]
    gaps += [] if verbatim else [(_FILLER, _FILLER_COST)]
    path = best_path(
        scores,
        [[[_column(phone) for phone in variant] for variant in word] for word in variants],
        [0.0 if slot.ruled_out else slot.skip_cost for slot in slots],
        gaps,
        repeat_cost,
        {n: slot.expected for n, slot in enumerate(slots) if slot.expected and not slot.repeat},
    )
    found: Found = []
    for steps in _grouped(path):
        first, start, stop = steps[0], steps[0].start, steps[-1].stop
        if first.variant is None:
            if first.place:
                is_filler = gaps[first.place][0] == _FILLER
                found.append((None, _unexplained(logp, start, stop, is_filler=is_filler)))
            continue
        slot, variant = slots[first.slot], variants[first.slot][first.variant]
        if _is_filler(slot):
            segment = Segment(Role.FILLER, slot, start, stop)
        else:
            phones = (Placed(p, s.start, s.stop) for p, s in zip(variant, steps, strict=True))
            role = Role.REPEAT if slot.repeat else Role.WORD
            segment = Segment(role, slot, start, stop, tuple(phones))
        found.append((first.slot, segment))
    return found


def _is_filler(slot: Slot) -> bool:
    return as_filler(slot.text) is not None and not slot.scripted


def _column(phone: str) -> int:
    return phone_class(phone) if phone else _LIKE_FILLER


def _variants(slot: Slot) -> Sequence[Pronunciation]:
    if slot.ruled_out:
        return ()
    if _is_filler(slot):
        return [("",) * (_SHORTEST_FILLER - 1)]
    return pronunciations(slot.text)


def _scores(logp: Floats) -> Floats:
    """A wrong phone has a bounded cost, so that a badly said word is still found."""
    speech = np.logaddexp.reduce(logp[:, :SILENCE], axis=1)
    extra = [
        speech - _UNEXPLAINED,
        np.logaddexp(logp[:, UH], logp[:, UM]),
        np.logaddexp.reduce(logp[:, _HESITATION_SOUNDS], axis=1),
    ]
    phones = np.logaddexp(logp[:, :SILENCE], speech[:, None] - _WORST_PHONE)
    return np.column_stack([phones, logp[:, SILENCE], *extra])


def _grouped(path: list[Step]) -> list[list[Step]]:
    groups: list[list[Step]] = []
    for step in path:
        if step.variant is None or step.place == 0:
            groups.append([])
        groups[-1].append(step)
    return groups


def _unexplained(logp: Floats, start: int, stop: int, *, is_filler: bool) -> Segment:
    if not is_filler:
        return Segment(Role.FRAGMENT, Slot(""), start, stop)
    uh, um, m = np.exp(logp[start:stop, [UH, UM, CLASS_OF["M"]]]).mean(axis=0)
    return Segment(Role.FILLER, Slot("uh" if uh > um + m else "um", float(uh + um)), start, stop)


def _without_unreal(found: Found, logp: Floats) -> Found:
    """Speech that only a row of a text's squeezed words explained is speech all the same."""
    kept: Found = []
    for is_real, group in groupby(found, key=lambda each: _is_real(each[1], logp)):
        run = list(group)
        words = [each for _, each in run if each.is_of_text]
        if is_real:
            kept += run
        elif sum(each.stop - each.start for each in words) >= _SHORTEST_FRAGMENT:
            kept.append((None, _unexplained(logp, words[0].start, words[-1].stop, is_filler=False)))
    return kept


def _is_real(segment: Segment, logp: Floats) -> bool:
    """A word that was not said can be squeezed into a frame for each phone, fitting none."""
    frames = segment.stop - segment.start
    if segment.slot.skip_cost >= CERTAIN or segment.role is Role.FRAGMENT:
        return True
    if segment.role is Role.FILLER:
        return frames >= _SHORTEST_FILLER
    if frames > _SQUEEZED_FRAMES * len(segment.phones):
        return True
    # Quick speech leaves one frame of "a" between two words, but never after a pause.
    if frames == 1 and segment.start and logp[segment.start - 1].argmax() == SILENCE:
        return fit(logp, segment) >= _CLEAR_FIT
    peaks = [logp[p.start : p.stop, phone_class(p.phone)].max() for p in segment.phones]
    return bool(-np.mean(peaks) < _SQUEEZED_COST)


def _with_clear_repeats(
    logp: Floats, slots: Sequence[Slot], said: list[tuple[int, Segment]]
) -> list[Slot]:
    """The slots, with a copy of each run of words that was clearly said twice."""

    def is_clear(run: list[Segment]) -> bool:
        long_enough = sum(word.stop - word.start for word in run) >= _SHORTEST_REPEAT
        return long_enough and min(fit(logp, word) for word in run) >= _CLEAR_FIT

    words = [(index, segment) for index, segment in said if segment.is_word]
    copies: dict[int, list[Slot]] = {}
    for at in range(1, len(words)):
        back_to = words[at][0]
        count = sum(
            back_to <= index for index in {index for index, _ in words[max(at - 3, 0) : at]}
        )
        first, second = words[at - count : at], words[at : at + count]
        same = count and [index for index, _ in first] == [index for index, _ in second]
        if same and all(is_clear([word for _, word in run]) for run in (first, second)):
            again = [replace(word.slot, repeat=True, skip_cost=0.0) for _, word in first]
            copies.setdefault(back_to, []).extend(again)
    return [each for index, slot in enumerate(slots) for each in (*copies.get(index, ()), slot)]


def _with_skipped(found: Found, slots: Sequence[Slot]) -> list[Segment]:
    segments: list[Segment] = []
    upcoming, at = 0, found[0][1].start if found else 0
    for index, segment in [*found, (len(slots), None)]:
        if index is not None:
            for slot in slots[upcoming:index]:
                segments += [] if slot.repeat else [skipped(slot, at)]
            upcoming = index + 1
        if segment:
            segments.append(segment)
            at = segment.stop
    return segments
