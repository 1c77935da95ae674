"""Speaker embeddings of short pieces of speech, from the encoder's first layers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from oracy.speech.align.segments import Segment
from oracy.speech.identity import HEADS
from oracy.speech.network import (
    Array,
    Floats,
    Indices,
    Parameters,
    dense,
    load_parameters,
    relu,
    standardized,
)
from oracy.speech.whisper.encoder import Encoding

LAYERS = 3
MODEL = HEADS / "voices.npz"
LONGEST_PIECE = 10
VIEWS = (slice(0, 128), slice(128, 384), slice(384, 576))
"""Parts of a vector: a network's, and the linear discriminants of layer 2 and of what is below it.
So few speakers were there to fit on that each errs on other voices.
"""
# How Whisper spells a laugh, a cough or a sigh.
_NO_WORD = re.compile(
    r"a?ha+h?|a?(h[aeio]+){2,9}h?|h[eu]h|a+h+|o+h+|u+g?h+|a+chh?oo+|ahem|[hm]+|cough\w*|laugh\w*"
)


@dataclass(frozen=True)
class Embeddings:
    pieces: Indices = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    """In frames of the recording."""
    vectors: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    @staticmethod
    def join(parts: Sequence["Embeddings"]) -> "Embeddings":
        if not (parts := [part for part in parts if len(part.pieces)]):
            return Embeddings()
        return Embeddings(
            np.vstack([part.pieces for part in parts]), np.vstack([part.vectors for part in parts])
        )


@cache
def voice_model() -> Parameters:
    return load_parameters(MODEL)


def embed(encoding: Encoding, segments: Sequence[Segment], start: int) -> Embeddings:
    """Only words count, so that no cough, laugh or hesitation becomes a person."""
    speaking = np.zeros(encoding.frames, bool)
    for each in segments:
        speaking[each.start : each.stop] |= each.is_word and not _NO_WORD.fullmatch(each.slot.text)
    pieces = cut_pieces(speaking)
    return Embeddings(
        pieces + start, speaker_vectors(voice_model(), piece_states(encoding, pieces))
    )


def speaker_vectors(parameters: Parameters, states: Floats) -> Floats:
    x = standardized(parameters, "states", states)
    return np.hstack([network_view(parameters, x), dense(parameters, "linear", x)])


def network_view(parameters: Parameters, x: Array) -> Array:
    return dense(parameters, "project", relu(dense(parameters, "hidden", x)))


def cut_pieces(speaking: NDArray[np.bool_]) -> Indices:
    """Each run of speech in even pieces: a piece's first frame, and the one after its last."""
    runs = np.flatnonzero(np.diff(speaking, prepend=False, append=False)).reshape(-1, 2)
    pieces: list[tuple[int, int]] = []
    for start, stop in runs.tolist():
        count = -((start - stop) // LONGEST_PIECE)
        edges = [start + (stop - start) * number // count for number in range(count + 1)]
        pieces += pairwise(edges)
    return np.array(pieces, np.int64).reshape(-1, 2)


def piece_states(encoding: Encoding, pieces: Indices) -> Floats:
    """The mean over each piece of the spectrum and of the layers."""
    frames = np.arange(encoding.frames)
    within = (pieces[:, :1] <= frames) & (frames < pieces[:, 1:])
    shares = (within / np.diff(pieces)).astype(np.float32)
    tracks = (encoding.mel, *encoding.layers[:LAYERS])
    return np.hstack([shares @ track[: encoding.frames] for track in tracks])
