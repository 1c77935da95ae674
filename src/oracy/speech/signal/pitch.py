"""Pitch by normalised autocorrelation, and the best path through its peaks (Boersma 1993).

librosa's trackers give no voicing decision or are many times slower, and compile for 20 s.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from oracy.core.audio import RATE, Samples
from oracy.speech.signal.loudness import HOP
from oracy.speech.signal.spectra import power_spectra

_LOWEST_HZ, _HIGHEST_HZ = 60, 600
_WIDTH = 720
_FFT = 1024
_CANDIDATES = 4
_VOICING = 0.45
# dB below the loud frames. Between the two, a frame must be ever more periodic to be voiced.
_FAINT, _QUIETEST = -15, -35
# Every multiple of a period is a period too, so the shortest is favoured.
_OCTAVE_COST = 0.05
# Frames under this many dB show the background, which is taken away so many times over.
_BACKGROUND, _OVERSUBTRACTION = -18, 2
_LASTING = RATE // 200
_JUMP_COST = 0.35
_ONSET_COST = 0.07
_FAR_OCTAVES, _BRIEF_FRAMES = 0.9, 10
_TAPER = np.hanning(_WIDTH).astype(np.float32)
_LAGS = np.arange(RATE // _HIGHEST_HZ, RATE // _LOWEST_HZ + 1)
_HZ = np.fft.rfftfreq(_FFT, 1 / RATE)
# Hiss lies above the strong harmonics. Rumble stays: what a filter left of it would be a tone.
_BAND = (1 / (1 + (_HZ / 1200) ** 4)).astype(np.float32)


def track_pitch(samples: Samples, power: NDArray[np.floating]) -> Samples:
    """Hz for each voiced frame; else 0. `power` is in dB relative to the loud frames."""
    pitch = np.zeros(len(power), np.float32)
    chosen = np.flatnonzero(power > _QUIETEST)
    if not len(chosen):
        return pitch
    lags, strengths = _candidates(samples, chosen, power[chosen] < _BACKGROUND)
    unvoiced = np.interp(power[chosen], (_QUIETEST, _FAINT), (1, _VOICING))
    path = _best_path(np.log2(lags), strengths, unvoiced, np.diff(chosen) == 1)
    voiced = path < _CANDIDATES
    pitch[chosen[voiced]] = RATE / lags[voiced, path[voiced]]
    return _without_strays(pitch)


def _without_strays(pitch: Samples) -> Samples:
    """A brief note far from the speaker's others is a creak, a hiss or a formant."""
    if not (voiced := pitch > 0).any():
        return pitch
    far = voiced & (np.abs(np.log2(np.maximum(pitch, 1) / np.median(pitch[voiced]))) > _FAR_OCTAVES)
    runs = np.cumsum(np.diff(far, prepend=False))
    return np.where(far & (np.bincount(runs)[runs] < _BRIEF_FRAMES), np.float32(0), pitch)


def _candidates(
    samples: Samples, chosen: NDArray[np.intp], quiet: NDArray[np.bool_]
) -> tuple[Samples, Samples]:
    """The likeliest periods of each chosen frame, in samples, and how well each fits."""
    frames = sliding_window_view(np.pad(samples, ((_WIDTH - HOP) // 2, _WIDTH)), _WIDTH)
    frames = frames[chosen * HOP]
    spectra = power_spectra((frames - frames.mean(axis=1, keepdims=True)) * _TAPER, _FFT) * _BAND
    energy = 2 * spectra.sum(axis=1, keepdims=True) - spectra[:, :1]
    if quiet.any():
        # What sounds in the pauses too, such as hum, is no evidence of a voice.
        spectra = np.maximum(spectra - _OVERSUBTRACTION * np.median(spectra[quiet], axis=0), 0)
    likeness = _autocorrelation(spectra) * (_FFT / (energy + np.float32(1e-12)))
    likeness /= _tapering()
    before, at, after = (likeness[:, _LAGS + step] for step in (-1, 0, 1))
    cost = _OCTAVE_COST * np.log2(_LAGS / _LAGS[0], dtype=np.float32)
    merit = np.where((at > before) & (at >= after), np.minimum(at, 1) - cost, -9)
    best = np.argpartition(merit, -_CANDIDATES, axis=1)[:, -_CANDIDATES:]
    left, peak, right, strengths = (
        np.take_along_axis(each, best, axis=1) for each in (before, at, after, merit)
    )
    shift = np.clip(0.5 * (right - left) / (2 * peak - left - right + 1e-9), -1, 1)
    lags = (_LAGS[best] + shift).astype(np.float32)
    # A formant rings like a high note, but dies away; a note is still there some periods later.
    later = np.rint(np.ceil(_LASTING / lags) * lags).astype(int).clip(max=_LAGS[-1])
    fading = np.minimum(peak, 1) - np.take_along_axis(likeness, later, axis=1)
    return lags, strengths - fading.clip(min=0)


def _best_path(
    octaves: Samples, strengths: Samples, unvoiced: NDArray[np.float64], joined: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Each frame's candidate, or one past the last for none, with the fewest jumps between them."""
    gains = np.column_stack([strengths, unvoiced])
    # By frame, state and the state before.
    costs = np.full((len(joined), _CANDIDATES + 1, _CANDIDATES + 1), _ONSET_COST)
    costs[:, :-1, :-1] = _JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, -1, -1] = costs[~joined] = 0
    steps = gains[1:, :, None] - costs
    total = gains[0]
    for step in steps:
        step += total
        total = step.max(axis=1)
    path = [int(total.argmax())]
    for sources in steps.argmax(axis=2)[::-1].tolist():
        path.append(sources[path[-1]])
    return np.array(path[::-1])


@cache
def _tapering() -> Samples:
    """How far the taper alone lowers the likeness at each lag."""
    products = _autocorrelation(power_spectra(_TAPER[None], _FFT))
    return products / products[:, :1]


def _autocorrelation(spectra: Samples) -> Samples:
    # NumPy transforms it twice as fast if it is complex already.
    return np.asarray(np.fft.irfft(spectra.astype(np.complex64))[:, : _LAGS[-1] + 2], np.float32)
