"""Pitch by normalised autocorrelation (Boersma 1993).

librosa's trackers give no voicing decision or run slower than speech, and compile for 20 s.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from oracy.core.audio import RATE, Samples
from oracy.speech.signal.loudness import HOP

_LOWEST_HZ, _HIGHEST_HZ = 60, 600
_WIDTH = 720
_FFT = 1024
_VOICING = 0.5
_OCTAVE_COST = 0.04
_TAPER = np.hanning(_WIDTH).astype(np.float32)
_LAGS = np.arange(RATE // _HIGHEST_HZ, RATE // _LOWEST_HZ + 1)
_HZ = np.fft.rfftfreq(_FFT, 1 / RATE)
# Hum lies below the voice, and hiss above its strong harmonics.
_BAND = ((_HZ > 55) / (1 + (_HZ / 1200) ** 4)).astype(np.float32)


def track_pitch(samples: Samples, sounding: np.typing.NDArray[np.bool_]) -> Samples:
    """Hz for each frame that is sounding and periodic; else 0."""
    pitch = np.zeros(len(sounding), np.float32)
    chosen = np.flatnonzero(sounding)
    if not len(chosen):
        return pitch
    frames = sliding_window_view(np.pad(samples, ((_WIDTH - HOP) // 2, _WIDTH)), _WIDTH)
    frames = frames[chosen * HOP]
    likeness = _autocorrelation((frames - frames.mean(axis=1, keepdims=True)) * _TAPER, _BAND)
    likeness /= _autocorrelation(_TAPER[None], np.float32(1))
    before, at, after = (likeness[:, _LAGS + step] for step in (-1, 0, 1))
    octaves = np.log2(_LAGS)
    merit = np.where((at > before) & (at >= after), at - _OCTAVE_COST * octaves, -9)
    rows, best = np.arange(len(chosen)), merit.argmax(axis=1)
    if (clear := at[rows, best] > _VOICING).any():
        # A second pass holds to the speaker's own range, which removes most octave errors.
        distance = np.abs(octaves - np.median(octaves[best[clear]]))
        best = (merit - 0.6 * np.maximum(distance - 0.5, 0)).argmax(axis=1)
    left, peak, right = before[rows, best], at[rows, best], after[rows, best]
    lag = _LAGS[best] + np.clip(0.5 * (right - left) / (2 * peak - left - right + 1e-9), -1, 1)
    pitch[chosen] = np.where((peak > _VOICING) & (merit[rows, best] > -9), RATE / lag, 0)
    smooth = np.median(sliding_window_view(np.pad(pitch, 1), 3), axis=1)
    return np.where(pitch > 0, smooth, 0).astype(np.float32)


def _autocorrelation(frames: Samples, band: Samples | np.float32) -> Samples:
    spectrum = np.fft.rfft(frames, _FFT)
    # NumPy transforms it twice as fast if it is complex already.
    power = ((spectrum.real**2 + spectrum.imag**2) * band).astype(np.complex64)
    products = np.fft.irfft(power)[:, : _LAGS[-1] + 2]
    return np.asarray(products / (products[:, :1] + 1e-20), np.float32)
