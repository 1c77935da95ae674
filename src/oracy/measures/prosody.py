"""Rhythm, stress and melody."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import fsum, log2

import numpy as np

from oracy.core.analysis import VOWELS, Phone, Span
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.fluency import RATERS
from oracy.measures.length import TABLE_21
from oracy.measures.sample import Sample
from oracy.measures.signal import voiced_pitch
from oracy.measures.statistics import mean, mean_deviation, ratio, standard_deviation

GRABE = "Grabe & Low 2002"
WHITE = "White & Mattys 2007"
STRESS = "After Chen & Zechner 2011"


def _stretches(sample: Sample) -> list[list[Phone]]:
    """The words' phones, cut at every pause and filler, so that neither counts as rhythm."""
    stretches: list[list[Phone]] = []
    end = -float("inf")
    for word in sample.analysis.spoken:
        if Span(end, word.start).duration >= sample.thresholds.pause:
            stretches.append([])
        stretches[-1] += word.phones
        end = word.end
    return stretches


def _intervals(sample: Sample, *, vocalic: bool) -> Iterator[list[float]]:
    """For each stretch, the durations of its runs of vowels or of consonants."""
    for stretch in sample.derived(_stretches):
        runs = groupby(stretch, key=lambda phone: phone.phone in VOWELS)
        yield [fsum(phone.duration for phone in run) for kind, run in runs if kind == vocalic]


def _durations(sample: Sample, *, vocalic: bool) -> list[float]:
    return [seconds for stretch in _intervals(sample, vocalic=vocalic) for seconds in stretch]


def _neighbours(sample: Sample, *, vocalic: bool) -> list[tuple[float, float]]:
    return [pair for stretch in _intervals(sample, vocalic=vocalic) for pair in pairwise(stretch)]


def _varco(durations: list[float]) -> float | None:
    if len(durations) < 2:
        return None
    return 100 * ratio(standard_deviation(durations), mean(durations))


def _stress_intervals(sample: Sample) -> list[float]:
    return [
        Span(before.start, after.start).duration
        for stretch in sample.derived(_stretches)
        for before, after in pairwise(phone for phone in stretch if phone.stress == 1)
    ]


def _relative_pitch(sample: Sample) -> list[float]:
    pitch = voiced_pitch(sample)
    centre = mean(pitch)
    return [hertz / centre for hertz in pitch]


def _semitones(sample: Sample) -> list[float]:
    return [12 * log2(relative) for relative in sample.derived(_relative_pitch)]


@feature(Trait.PROSODY, unit="ratio", needs=Needs.SOUND, source=TABLE_21)
def pitmeandevnorm(sample: Sample) -> float | None:
    """Movement of the voice: the mean absolute deviation of pitch / mean pitch."""
    pitch = sample.derived(_relative_pitch)
    return mean_deviation(pitch) if pitch else None


@feature(Trait.PROSODY, unit="ratio", needs=Needs.SOUND, source=TABLE_21)
def pitminnorm(sample: Sample) -> float | None:
    """Lowest note: the lowest pitch / mean pitch."""
    return min(sample.derived(_relative_pitch), default=None)


@feature(Trait.PROSODY, unit="ratio", needs=Needs.SOUND, source=TABLE_21)
def pitmaxnorm(sample: Sample) -> float | None:
    """Highest note: the highest pitch / mean pitch."""
    return max(sample.derived(_relative_pitch), default=None)


@feature(Trait.PROSODY, unit="ratio", needs=Needs.SOUND, source=TABLE_21)
def pitdeltanorm(sample: Sample) -> float | None:
    """Lowest to highest note: pitmaxnorm − pitminnorm."""
    pitch = sample.derived(_relative_pitch)
    return max(pitch) - min(pitch) if pitch else None


@feature(Trait.PROSODY, unit="0-10", better=Better.HIGHER, source=RATERS)
def prosody(sample: Sample) -> float | None:
    """Rhythm and melody: the prosody rating that the read-aloud corpus's raters would give."""
    ratings = sample.analysis.ratings
    return ratings.prosody if ratings else None


@feature(Trait.PROSODY, unit="%", source="Ramus, Nespor & Mehler 1999")
def percent_v(sample: Sample) -> float | None:
    """Share of vowels: 100 × the duration of vowels / the duration of all phones (%V)."""
    vowels = fsum(_durations(sample, vocalic=True))
    whole = vowels + fsum(_durations(sample, vocalic=False))
    return 100 * vowels / whole if whole else None


@feature(Trait.PROSODY, unit="index", better=Better.HIGHER, source=GRABE)
def npvi_v(sample: Sample) -> float | None:
    """Contrast between neighbouring vowels: 100 × the mean of |a − b| / ((a + b) / 2) over
    successive vocalic intervals a and b with no pause between them.
    """
    pairs = _neighbours(sample, vocalic=True)
    return 100 * mean([ratio(abs(a - b), (a + b) / 2) for a, b in pairs]) if pairs else None


@feature(Trait.PROSODY, unit="ms", source=GRABE)
def rpvi_c(sample: Sample) -> float | None:
    """Contrast between neighbouring consonants: the mean of |a − b| over successive consonantal
    intervals a and b with no pause between them.
    """
    pairs = _neighbours(sample, vocalic=False)
    return 1000 * mean([abs(a - b) for a, b in pairs]) if pairs else None


@feature(Trait.PROSODY, unit="%", better=Better.HIGHER, source=WHITE)
def varco_v(sample: Sample) -> float | None:
    """Variety in vowel length: 100 × standard deviation / mean of vocalic intervals."""
    return _varco(_durations(sample, vocalic=True))


@feature(Trait.PROSODY, unit="%", source=WHITE)
def varco_c(sample: Sample) -> float | None:
    """Variety in consonant length: 100 × standard deviation / mean of consonantal intervals."""
    return _varco(_durations(sample, vocalic=False))


@feature(Trait.PROSODY, unit="s", better=Better.LOWER, source=STRESS)
def stress_interval(sample: Sample) -> float | None:
    """Time between beats: the mean time between the starts of successive vowels with primary
    stress in the dictionary and no pause between them.
    """
    intervals = _stress_intervals(sample)
    return mean(intervals) if intervals else None


@feature(Trait.PROSODY, unit="%", source=STRESS)
def stress_varco(sample: Sample) -> float | None:
    """Unevenness of the beat: 100 × standard deviation / mean of the times in stress_interval."""
    return _varco(_stress_intervals(sample))


@feature(Trait.PROSODY, unit="ratio", better=Better.HIGHER, source="Trofimovich & Baker 2006")
def stress_ratio(sample: Sample) -> float | None:
    """Length of stressed vowels: the mean duration of vowels with primary stress / that of
    unstressed vowels.
    """
    phones = [phone for word in sample.analysis.spoken for phone in word.phones]
    stressed = mean([phone.duration for phone in phones if phone.stress == 1])
    unstressed = mean([phone.duration for phone in phones if phone.stress == 0])
    return stressed / unstressed if stressed and unstressed else None


@feature(Trait.PROSODY, unit="semitones", better=Better.HIGHER, source="After Kang 2010")
def pitch_range(sample: Sample) -> float | None:
    """Range of the voice: the 95th less the 5th percentile of 12 × log2(pitch)."""
    semitones = sample.derived(_semitones)
    return float(np.ptp(np.percentile(semitones, [5, 95]))) if semitones else None


@feature(Trait.PROSODY, unit="semitones", better=Better.HIGHER, source="After Hincks 2005")
def pitch_variation(sample: Sample) -> float | None:
    """Liveliness of the voice: the standard deviation of 12 × log2(pitch)."""
    semitones = sample.derived(_semitones)
    return standard_deviation(semitones) if semitones else None
