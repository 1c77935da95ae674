"""A recording's channels to one."""

import numpy as np
from numpy.typing import NDArray

_FRAME_SECONDS = 0.1
_SPEECH_BAND = slice(round(300 * _FRAME_SECONDS), round(3400 * _FRAME_SECONDS))
# One short word fills this many frames, and a click does not.
_LOUD_FRAMES = 3
# dB from a channel's background to its loud frames. Hiss and hum stay under the first.
_STEADY, _SPOKEN = 5.0, 10.0
_SILENCE = 1e-10
# The spectra of a long recording are taken in parts, to spare memory.
_BLOCKS = 16


def mix(channels: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    """Leave out a channel of steady noise, and mix the rest by loudness and sign."""
    if len(channels) > 1:
        channels = _in_use(channels, rate)
    if len(channels) == 1:
        return channels.ravel()
    channels -= channels.mean(axis=1, keepdims=True)
    products = channels @ channels.T
    loudness = np.sqrt(np.diag(products))
    weights = np.where(products[loudness.argmax()] < 0, -loudness, loudness)
    return np.asarray(weights / max(loudness.sum(), 1e-12) @ channels, np.float32)


def _in_use(channels: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    power = np.array([_band_power(channel, rate) for channel in channels])
    # A gap, in which every channel is zeros, is no part of the background.
    power = np.sort(power[:, power.max(axis=0) > _SILENCE]) + _SILENCE
    if power.shape[1] < _LOUD_FRAMES:
        return channels
    swings = 10 * np.log10(power[:, -_LOUD_FRAMES] / power[:, power.shape[1] // 5])
    return channels[swings >= _STEADY] if swings.max() >= _SPOKEN else channels


def _band_power(samples: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    size = round(rate * _FRAME_SECONDS)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    window = np.hanning(size).astype(np.float32)
    spectra = (np.fft.rfft(block * window) for block in np.array_split(frames, _BLOCKS))
    return np.concatenate([(np.abs(each[:, _SPEECH_BAND]) ** 2).sum(axis=1) for each in spectra])
