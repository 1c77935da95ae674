"""The recording as a signal: power for each frame, level, noise and clipping."""

import numpy as np
from numpy.typing import NDArray

from oracy.core.analysis import FRAME_SECONDS
from oracy.core.audio import RATE, Samples
from oracy.speech.signal.spectra import power_spectra

Decibels = NDArray[np.float64]

HOP = round(RATE * FRAME_SECONDS)
DIGITAL_SILENCE = -120.0
# The level is set by this many frames at least, so that one click does not set it.
_LOUD_FRAMES = 15
_LOUD_RANGE = 15.0
_AUDIBLE_RANGE = 32.0
_HIGHEST_SNR = 60.0
_SPEECH_BAND = slice(300 * HOP // RATE, 3400 * HOP // RATE)


def framed(samples: Samples) -> Samples:
    return samples[: len(samples) // HOP * HOP].reshape(-1, HOP)


def frame_power(samples: Samples) -> Decibels:
    """dB relative to full scale. It is the variance, so a DC offset adds nothing."""
    variance = framed(samples).var(axis=1).astype(np.float64)
    return np.asarray(10 * np.log10(np.maximum(variance, 10 ** (DIGITAL_SILENCE / 10))))


def loud_level(power: Decibels) -> float:
    """The mean dB of the loud frames, which no amount of added silence changes."""
    if not len(power):
        return DIGITAL_SILENCE
    reference = np.sort(power)[-min(_LOUD_FRAMES, len(power))]
    return float(power[power >= reference - _LOUD_RANGE].mean())


def audible(power: Decibels, level: float) -> NDArray[np.bool_]:
    return power > max(level - _AUDIBLE_RANGE, DIGITAL_SILENCE + 10)


def signal_to_noise(samples: Samples, power: Decibels, level: float) -> float:
    """dB from the quietest twentieth of the frames, within the sound's span, to the loud ones.

    Only the band that carries speech counts, since rumble and hiss outside it mask nothing.
    """
    sounding = np.flatnonzero(audible(power, level))
    if not len(sounding):
        return 0.0
    frames = framed(samples)[sounding[0] : sounding[-1] + 1]
    spectra = power_spectra(frames * np.hanning(HOP + 1)[:-1].astype(np.float32))
    band = 10 * np.log10(spectra[:, _SPEECH_BAND].sum(axis=1, dtype=np.float64) + 1e-12)
    return float(min(loud_level(band) - np.percentile(band, 5), _HIGHEST_SNR))


def clipped_share(samples: Samples, power: Decibels, level: float) -> float:
    """The share of the loud frames' samples that lie near the largest value."""
    loud = framed(samples)[power >= level - 6]
    if not loud.size or level <= DIGITAL_SILENCE:
        return 0.0
    size = np.abs(loud - loud.mean())
    # Codecs and resampling ripple a flat top, so the ceiling is a percentile, with a margin.
    return float(np.mean(size >= 0.85 * np.percentile(size, 99.5)))
