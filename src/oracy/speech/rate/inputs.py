"""What the rating network reads: a row for each phone, pause, filler and fragment.

Ratings describe what was said, so an omitted word has no rows: `completeness` charges for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oracy.speech.align.segments import Role, Segment, phone_class
from oracy.speech.frames.features import ENCODER_WIDTH
from oracy.speech.frames.posteriors import CLASSES, SILENCE, UH, UM, Posteriors
from oracy.speech.network import Floats, Indices

_SHORTEST_PAUSE = 3
_LONGEST_UNIT = 150
_LEAST_TONE = 0.1


@dataclass(frozen=True)
class RaterInputs:
    kinds: Indices
    """The class that each row should be; `UM` stands for a fragment."""
    spans: Indices
    """Each row's first frame, and the one after its last."""
    evidence: Floats
    prosody: Floats
    """The columns of the evidence for power, pitch and length."""
    native: Floats
    """Those from the native head."""
    states: np.typing.NDArray[np.float16]
    words: Indices
    """For each word that was said: its first row, and the one after its last."""
    cost: Floats
    gop: Floats
    likeliest: Indices

    def means(self) -> Floats:
        """Of the sounds' states and the evidence, and both again where the words were given."""
        sounds = max(int(np.count_nonzero(self.kinds != SILENCE)), 1)
        states = self.states.sum(axis=0, dtype=np.float32) / np.float32(sounds)
        means = np.concatenate([states, self.evidence.mean(axis=0)])
        return np.concatenate([means, means * means[-1]])


def rater_inputs(
    posteriors: Posteriors, segments: Sequence[Segment], *, given: bool
) -> RaterInputs:
    """`given` words came from a person, so they are what should have been said."""
    kinds, spans, context, words = _rows(segments)
    starts, stops = spans.T
    lengths = stops - starts
    # Every row's frames, one after another.
    firsts = np.cumsum(lengths) - lengths
    frames = np.repeat(starts - firsts, lengths) + np.arange(lengths.sum())

    def mean(values: np.typing.NDArray[np.generic]) -> Floats:
        total = np.add.reduceat(values.astype(np.float32), firsts)
        return np.asarray((total.T / lengths).T, np.float32)

    columns: list[np.typing.NDArray[np.generic]] = []
    fits = []
    for logp in (posteriors.native[frames], posteriors.learner[frames]):
        target, best = logp[np.arange(len(frames)), np.repeat(kinds, lengths)], logp.max(axis=1)
        chances = np.exp(logp)
        fits.append((-mean(target), mean(target - best), mean(chances)))
        peak = np.maximum.reduceat(target, firsts)
        columns += [np.log1p(-x) for x in (mean(target), mean(target - best), peak, mean(best))]
        columns += [mean(np.exp(target)), mean(-(chances * logp).sum(axis=1))]
        columns += [np.sqrt(fits[-1][2])]

    power, pitch = (
        np.maximum(posteriors.features.power[frames], -30),
        posteriors.features.pitch[frames],
    )
    voiced = (pitch > 0) & (np.repeat(kinds, lengths) != SILENCE)
    usual = np.median(pitch[voiced]) if voiced.any() else 1.0
    tone = np.where(voiced, 12 * np.log2(np.maximum(pitch, 1) / usual), 0).clip(-12, 12)
    phase = (np.arange(len(frames)) - np.repeat(firsts, lengths) + 0.5) / np.repeat(
        lengths, lengths
    )
    native = np.column_stack(columns[: len(columns) // 2]).astype(np.float32)
    prosody = [mean(power), mean(voiced), mean(tone), mean(tone * (phase - 0.5)), mean(abs(tone))]

    elapsed = (
        posteriors.frames[frames[firsts + lengths - 1]] - posteriors.frames[frames[firsts]] + 1
    )
    elapsed = np.minimum(elapsed, _LONGEST_UNIT)
    prosody += [np.log(elapsed), np.sqrt(elapsed)]
    columns += [*prosody, np.log(elapsed) * (kinds == SILENCE)]
    # On a logarithmic scale, so that a flat voice is far from a merely calm one.
    columns += [mean(voiced * np.log(abs(tone) + _LEAST_TONE))]
    evidence = [*columns, context, np.full(len(kinds), given)]
    states = np.zeros((len(kinds), ENCODER_WIDTH), np.float16)
    # A pause holds only the room and the microphone, which must not be rated.
    for row in np.flatnonzero(kinds != SILENCE):
        heard = posteriors.features.states[starts[row] : stops[row], :ENCODER_WIDTH]
        states[row] = heard.sum(axis=0, dtype=np.float32) / lengths[row]
    return RaterInputs(
        kinds,
        spans,
        np.column_stack([np.eye(len(CLASSES))[kinds], *evidence]).astype(np.float32),
        np.column_stack(prosody).astype(np.float32),
        native,
        states,
        words,
        cost=fits[0][0],
        gop=fits[0][1],
        likeliest=fits[1][2][:, :UH].argmax(axis=1),
    )


def _rows(segments: Sequence[Segment]) -> tuple[Indices, Indices, Floats, Indices]:
    kinds, spans, words = [], [], []
    context: list[Sequence[float]] = []
    blank = (0.0,) * 11
    uttered = [index for index, each in enumerate(segments) if each.is_word]
    done = None
    for index, segment in enumerate(segments):
        # Noises before the first word and after the last are no part of the speech.
        if segment.role is Role.SKIPPED or not uttered[0] <= index <= uttered[-1]:
            continue
        if done is not None and segment.start - done >= _SHORTEST_PAUSE:
            kinds.append(SILENCE)
            spans.append((done, segment.start))
            context.append(blank)
        done = segment.stop
        if not segment.phones:
            kinds.append(UM if segment.role is Role.FRAGMENT else UH)
            spans.append((segment.start, segment.stop))
            context.append(blank)
            continue
        count, slot = len(segment.phones), segment.slot
        words.append((len(kinds), len(kinds) + count))
        for place, (phone, start, stop) in enumerate(segment.phones):
            kinds.append(phone_class(phone))
            spans.append((start, stop))
            context.append(
                (
                    phone[-1] == "1",
                    phone[-1] == "0",
                    place == 0,
                    place == count - 1,
                    np.log(count),
                    segment.role is Role.REPEAT,
                    slot.likeness,
                    slot.likeness == 1,
                    slot.base_confidence,
                    slot.base_confidence * slot.likeness**2,
                    np.log(slot.base_confidence + 0.01),
                )
            )
    return np.array(kinds), np.array(spans), np.array(context, np.float32), np.array(words)
