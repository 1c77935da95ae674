"""Whisper's encoder, at a cost that follows the length of the speech."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from oracy.core.audio import Samples
from oracy.core.runtime import session
from oracy.speech.network import Floats, Indices
from oracy.speech.signal.loudness import HOP
from oracy.speech.signal.spectra import power_spectra
from oracy.speech.whisper.attention import local

_POSITIONS = 1500
_FFT = 400
_TAPER = np.hanning(_FFT + 1)[:-1].astype(np.float32)
# Frames of silence that the convolutions need before their output stops changing.
_SETTLING = 6
_DENSE_SILENCE = 16
_SPARSE_STEP = 24


@dataclass(frozen=True)
class Encoding:
    frames: int
    mel: Floats
    """Two 10 ms spectra for each frame."""
    layers: list[Floats]
    """Each layer's states: the frames, then the positions that stand for the padding."""
    bias: Floats
    """The log of how many of Whisper's 1,500 positions each one stands for."""


class Encoder:
    def __init__(self, folder: Path, *, cuda: bool = False) -> None:
        self._network = session(folder / "encoder.onnx", 1, cuda=cuda)
        self._filters = np.load(folder / "mel.npy")
        self._has_local = any(each.name == "local.keys" for each in self._network.get_inputs())

    def __call__(self, samples: Samples) -> Encoding:
        frames = len(samples) // HOP
        mel = self._log_mel(np.pad(samples, (0, (_SETTLING + 2) * HOP)))
        positions, weights = sparse_positions(frames)
        inputs = {
            "mel": np.ascontiguousarray(mel.T[None]),
            "frames": np.minimum(positions, frames + _SETTLING - 1),
            "positions": positions,
            "weights": weights,
        }
        if self._has_local:
            pattern = local(frames, weights)._asdict()
            inputs |= {f"local.{part}": array for part, array in pattern.items()}
        layers = self._network.run(None, inputs)
        return Encoding(frames, mel[: 2 * frames].reshape(frames, -1), layers, np.log(weights))

    def _log_mel(self, samples: Samples) -> Floats:
        pieces = sliding_window_view(np.pad(samples, _FFT // 2, "reflect"), _FFT)[: -1 : HOP // 2]
        mel = np.log10(np.maximum(power_spectra(pieces * _TAPER) @ self._filters.T, 1e-10))
        return np.asarray((np.maximum(mel, mel.max() - 8) + 4) / 4, np.float32)


def sparse_positions(frames: int) -> tuple[Indices, Floats]:
    """The positions to compute, and how many each stands for.

    Whisper fails without its padding to 30 s, but neighbouring silent positions are nearly
    alike. So one stands for a run of them, and attention weighs it by the run's length.
    """
    dense = min(frames + _DENSE_SILENCE, _POSITIONS)
    edges = np.r_[np.arange(dense), np.arange(dense, _POSITIONS, _SPARSE_STEP), _POSITIONS]
    return (edges[:-1] + edges[1:]) // 2, np.diff(edges).astype(np.float32)
