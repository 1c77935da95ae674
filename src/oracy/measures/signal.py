"""The recording as a signal: its power, and how clean it is."""

from itertools import chain

from oracy.core.analysis import FRAME_SECONDS, Sound
from oracy.measures.declaration import Needs, Trait, feature
from oracy.measures.length import TABLE_21, response_span
from oracy.measures.sample import Sample
from oracy.measures.statistics import mean, mean_deviation, standard_deviation, variance

DIGITAL_SILENCE = -120.0
# Decibels under the loud frames. Relative, so that the recording level decides nothing.
_AUDIBLE = 60.0
_SOUNDING = 30.0


def sound_of(sample: Sample) -> Sound:
    assert sample.analysis.sound is not None
    return sample.analysis.sound


def _frames(sample: Sample) -> list[slice]:
    """The scored person's turns or, with no words, from the first sound to the last."""
    if sample.analysis.tokens:
        start, end = response_span(sample)
        times = start, *chain.from_iterable(sample.analysis.waits), end
        edges = [round(time / FRAME_SECONDS) for time in times]
        return list(map(slice, edges[::2], edges[1::2]))
    sound = sound_of(sample)
    loud = [at for at, power in enumerate(sound.power) if power > sound.level - _SOUNDING]
    return [slice(loud[0], loud[-1] + 1)] if loud else []


def _above(floor: float, track: tuple[float, ...], sample: Sample) -> list[float]:
    return [value for frames in sample.derived(_frames) for value in track[frames] if value > floor]


def _power(sample: Sample) -> list[float]:
    sound = sound_of(sample)
    floor = max(DIGITAL_SILENCE, sound.level - _AUDIBLE)
    return _above(floor, sound.power, sample)


def voiced_pitch(sample: Sample) -> list[float]:
    return _above(0, sound_of(sample).pitch, sample)


@feature(Trait.SIGNAL, unit="dBFS", needs=Needs.SOUND, source=TABLE_21)
def powmean(sample: Sample) -> float | None:
    """Loudness: the mean of the frames' power."""
    power = sample.derived(_power)
    return mean(power) if power else None


@feature(Trait.SIGNAL, unit="dB", needs=Needs.SOUND, source=TABLE_21)
def powmeandev(sample: Sample) -> float | None:
    """Changes in loudness: the mean absolute deviation of power."""
    power = sample.derived(_power)
    return mean_deviation(power) if power else None


@feature(Trait.SIGNAL, unit="dB²", needs=Needs.SOUND, source=TABLE_21)
def powvar(sample: Sample) -> float | None:
    """Variance of loudness: the variance of power."""
    power = sample.derived(_power)
    return variance(power) if power else None


@feature(Trait.SIGNAL, unit="dB", needs=Needs.SOUND, source=TABLE_21)
def powstddev(sample: Sample) -> float | None:
    """Spread of loudness: the standard deviation of power."""
    power = sample.derived(_power)
    return standard_deviation(power) if power else None


@feature(Trait.SIGNAL, unit="dBFS", needs=Needs.SOUND, source=TABLE_21)
def powmin(sample: Sample) -> float | None:
    """Quietest moment: the lowest power."""
    return min(sample.derived(_power), default=None)


@feature(Trait.SIGNAL, unit="dBFS", needs=Needs.SOUND, source=TABLE_21)
def powmax(sample: Sample) -> float | None:
    """Loudest moment: the highest power."""
    return max(sample.derived(_power), default=None)


@feature(Trait.SIGNAL, unit="dB", needs=Needs.SOUND, source=TABLE_21)
def powdelta(sample: Sample) -> float | None:
    """Quietest to loudest moment: powmax − powmin."""
    power = sample.derived(_power)
    return max(power) - min(power) if power else None


@feature(Trait.SIGNAL, unit="dB", needs=Needs.SOUND, source="ours")
def snr(sample: Sample) -> float | None:
    """Voice above the background: the power of the loud frames less that of the background."""
    return sound_of(sample).snr if sample.derived(_power) else None


@feature(Trait.SIGNAL, unit="0-1", needs=Needs.SOUND, source="ours")
def clipping(sample: Sample) -> float | None:
    """Distortion: the share of the loud frames' samples that sit at the peak."""
    return sound_of(sample).clipping if sample.derived(_power) else None


@feature(Trait.SIGNAL, unit="people", needs=Needs.SOUND, source="ours")
def voices(sample: Sample) -> float | None:
    """Voices: how many people speak in the recording. Every other feature is of one of them."""
    return sample.analysis.voices or None
