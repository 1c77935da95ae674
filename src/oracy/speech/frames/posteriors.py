"""The phone heads: for each frame, how likely each phone, silence and filler is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from oracy.language.lexicon.pronouncing import PHONES
from oracy.speech import network
from oracy.speech.frames.features import FrameFeatures
from oracy.speech.network import Array, Dropout, Floats, Indices, Parameters

CLASSES = (*PHONES, "<uh>", "<um>", "SIL")
CLASS_OF = {name: index for index, name in enumerate(CLASSES)}
UH, UM, SILENCE = CLASS_OF["<uh>"], CLASS_OF["<um>"], CLASS_OF["SIL"]
STEPS = (1, 2, 4)
_HUSH = -50.0


@dataclass(frozen=True)
class Posteriors:
    """Frames of sound with both heads' log probabilities of `CLASSES`."""

    features: FrameFeatures
    native: Floats
    """From the head that has heard native speakers alone: the reference for pronunciation."""
    learner: Floats
    """From the head that has also heard learners and children: the better one for timing."""
    frames: Indices
    """Each frame's place in the recording. Long silences between windows are left out."""

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def speech(self) -> Floats:
        """The probability that each frame is speech."""
        return np.asarray(-np.expm1(self.learner[:, SILENCE]), np.float32)

    @cached_property
    def blended(self) -> Floats:
        """Both heads as one: the native's sharpness, with the learner's ear for accents."""
        return _log_softmax((self.native + self.learner) / 2)

    @staticmethod
    def join(windows: Sequence["Posteriors"]) -> "Posteriors":
        if len(windows) == 1:
            return windows[0]
        parts = [posteriors.features for posteriors in windows]
        return Posteriors(
            FrameFeatures(
                np.concatenate([part.states for part in parts]),
                np.concatenate([part.power for part in parts]),
                np.concatenate([part.pitch for part in parts]),
            ),
            np.concatenate([posteriors.native for posteriors in windows]),
            np.concatenate([posteriors.learner for posteriors in windows]),
            np.concatenate([posteriors.frames for posteriors in windows]),
        )


def phone_logits(
    parameters: Parameters, states: Array, around: list[Indices], drop: Dropout = network.keep_all
) -> Array:
    """`states` are standardised."""
    x = network.in_context(parameters, network.dense(parameters, "input", states), around, drop)
    return network.dense(parameters, "output", drop(x))


def phone_posteriors(
    features: FrameFeatures, native: Parameters, learner: Parameters, start: int = 0
) -> Posteriors:
    # The learner head grew from the native one, and so shares its scaling.
    states = network.standardized(native, "states", features.states.astype(np.float32))
    around = network.neighbours([len(states)], STEPS)
    # The encoder sees the whole window, and would carry a phone on into a hard silence.
    loudest_near = sliding_window_view(np.pad(features.power, 2, "edge"), 5).max(axis=1)
    hush = np.outer(loudest_near < _HUSH, np.eye(len(CLASSES), dtype=np.float32)[SILENCE] * 30)
    heads = (_log_softmax(phone_logits(head, states, around) + hush) for head in (native, learner))
    return Posteriors(features, next(heads), next(heads), np.arange(start, start + len(states)))


def _log_softmax(logits: Floats) -> Floats:
    logits = logits - logits.max(axis=1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)), np.float32)
