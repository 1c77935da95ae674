"""Speed, pauses and repairs. All are measured between the first word or filler and the last."""

from bisect import bisect_right
from itertools import groupby
from math import fsum

from oracy.core.analysis import VOWELS, Analysis, Disfluency, Span, Word
from oracy.core.task import Task
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.length import (
    TABLE_6,
    UTTERANCE_GAP,
    count_types,
    response_seconds,
    response_span,
    utterance_seconds,
    word_seconds,
)
from oracy.measures.sample import Sample
from oracy.measures.statistics import mean, mean_deviation, ratio, standard_deviation

KORMOS = "Kormos & Dénes 2004"
RATERS = "Learned from speechocean762 (Zhang et al. 2021)"


def _chunks(sample: Sample) -> list[list[Word]]:
    breaks = [gap.end for gap in sample.analysis.breaks(sample.thresholds.chunk)]
    runs = groupby(sample.analysis.spoken, key=lambda word: bisect_right(breaks, word.start))
    return [list(words) for _, words in runs]


def _chunk_words(sample: Sample) -> list[float]:
    return [len(chunk) for chunk in sample.derived(_chunks)]


def _chunk_seconds(sample: Sample) -> list[float]:
    return [Span(chunk[0].start, chunk[-1].end).duration for chunk in sample.derived(_chunks)]


def _pauses(sample: Sample) -> list[float]:
    return [pause.duration for pause in sample.analysis.pauses(sample.thresholds.pause)]


def _long_pauses(sample: Sample) -> list[float]:
    return [pause.duration for pause in sample.analysis.pauses(sample.thresholds.long_pause)]


def _fillers(sample: Sample) -> int:
    return len(sample.analysis.tokens) - len(sample.analysis.spoken)


def _per_word(amount: float, sample: Sample) -> float:
    return amount / len(sample.analysis.spoken)


def _syllables_per(seconds: float, sample: Sample) -> float | None:
    phones = [phone.phone for word in sample.analysis.spoken for phone in word.phones]
    return ratio(sum(phone in VOWELS for phone in phones), seconds) if phones else None


@feature(Trait.FLUENCY, unit="words", better=Better.HIGHER, source=TABLE_6)
def wdpchk(sample: Sample) -> float:
    """Words between pauses: the mean number of words in a chunk."""
    return mean(_chunk_words(sample))


@feature(Trait.FLUENCY, unit="s", better=Better.HIGHER, source=TABLE_6)
def secpchk(sample: Sample) -> float:
    """Time between pauses: the mean time from a chunk's first word to the end of its last."""
    return mean(_chunk_seconds(sample))


@feature(Trait.FLUENCY, unit="words/s", better=Better.HIGHER, source=TABLE_6)
def wpsec(sample: Sample) -> float:
    """Speed within phrases: numwds / segdur."""
    return ratio(len(sample.analysis.spoken), word_seconds(sample))


@feature(Trait.FLUENCY, unit="words/s", better=Better.HIGHER, source=TABLE_6)
def wpsecutt(sample: Sample) -> float:
    """Speaking rate: numwds / uttsegdur."""
    return ratio(len(sample.analysis.spoken), utterance_seconds(sample))


@feature(Trait.FLUENCY, unit="s", source=TABLE_6)
def secpchkmeandev(sample: Sample) -> float:
    """Variety in the time between pauses: the mean absolute deviation of chunks' durations."""
    return mean_deviation(_chunk_seconds(sample))


@feature(Trait.FLUENCY, unit="words", source=TABLE_6)
def wdpchkmeandev(sample: Sample) -> float:
    """Variety in the words between pauses: the mean absolute deviation of chunks' word counts."""
    return mean_deviation(_chunk_words(sample))


@feature(Trait.FLUENCY, unit="pauses", source=TABLE_6)
def numsil(sample: Sample) -> float:
    """Pauses: the number of pauses."""
    return len(sample.derived(_pauses))


@feature(Trait.FLUENCY, unit="s/word", better=Better.LOWER, source=TABLE_6)
def silpwd(sample: Sample) -> float:
    """Silence for each word: the total duration of pauses / numwds."""
    return _per_word(fsum(sample.derived(_pauses)), sample)


@feature(Trait.FLUENCY, unit="s/s", better=Better.LOWER, source=TABLE_6)
def silpsec(sample: Sample) -> float:
    """Silence for each second of speech: the total duration of pauses / segdur."""
    return ratio(fsum(sample.derived(_pauses)), word_seconds(sample))


@feature(Trait.FLUENCY, unit="s", better=Better.LOWER, source=TABLE_6)
def silmean(sample: Sample) -> float:
    """Length of pauses: the mean duration of a pause."""
    return mean(sample.derived(_pauses))


@feature(Trait.FLUENCY, unit="s", better=Better.LOWER, source=TABLE_6)
def silmeandev(sample: Sample) -> float:
    """Unevenness of pauses: the mean absolute deviation of pauses' durations."""
    return mean_deviation(sample.derived(_pauses))


@feature(Trait.FLUENCY, unit="pauses", better=Better.LOWER, source=TABLE_6)
def longpfreq(sample: Sample) -> float:
    """Long pauses: the number of long pauses (a count, not a rate)."""
    return len(sample.derived(_long_pauses))


@feature(Trait.FLUENCY, unit="s", better=Better.LOWER, source=TABLE_6)
def longpmn(sample: Sample) -> float:
    """Length of long pauses: the mean duration of a long pause."""
    return mean(sample.derived(_long_pauses))


@feature(Trait.FLUENCY, unit="pauses/word", better=Better.LOWER, source=TABLE_6)
def longpwd(sample: Sample) -> float:
    """Long pauses for each word: longpfreq / numwds."""
    return _per_word(len(sample.derived(_long_pauses)), sample)


@feature(Trait.FLUENCY, unit="s", better=Better.LOWER, source=TABLE_6)
def longpmeandev(sample: Sample) -> float:
    """Unevenness of long pauses: the mean absolute deviation of long pauses' durations."""
    return mean_deviation(sample.derived(_long_pauses))


@feature(Trait.FLUENCY, unit="s", better=Better.LOWER, source=TABLE_6)
def silstddev(sample: Sample) -> float:
    """Spread of pauses: the standard deviation of pauses' durations."""
    return standard_deviation(sample.derived(_pauses))


@feature(Trait.FLUENCY, unit="s", better=Better.LOWER, source=TABLE_6)
def longpstddev(sample: Sample) -> float:
    """Spread of long pauses: the standard deviation of long pauses' durations."""
    return standard_deviation(sample.derived(_long_pauses))


@feature(Trait.FLUENCY, unit="fillers", better=Better.LOWER, needs=Needs.WORDS, source=TABLE_6)
def numdff(sample: Sample) -> float:
    """Fillers: the number of times that `uh` or `um` was said."""
    return _fillers(sample)


@feature(Trait.FLUENCY, unit="fillers/s", better=Better.LOWER, source=TABLE_6)
def dpsec(sample: Sample) -> float:
    """Fillers for each second of speech: numdff / segdur."""
    return ratio(_fillers(sample), word_seconds(sample))


@feature(Trait.FLUENCY, unit="per word", better=Better.LOWER, needs=Needs.WORDS, source=TABLE_6)
def repfreq(sample: Sample) -> float:
    """Repeated words: words that were said again at once / numwds."""
    words = sample.analysis.spoken
    return _per_word(sum(word.disfluency == Disfluency.REPETITION for word in words), sample)


@feature(Trait.FLUENCY, unit="words/s", better=Better.HIGHER, source=TABLE_6)
def tpsec(sample: Sample) -> float:
    """New words for each second of speech: types / segdur."""
    return ratio(count_types(sample), word_seconds(sample))


@feature(Trait.FLUENCY, unit="words/s", better=Better.HIGHER, source=TABLE_6)
def tpsecutt(sample: Sample) -> float:
    """Flow of new words: types / uttsegdur."""
    return ratio(count_types(sample), utterance_seconds(sample))


@feature(Trait.FLUENCY, unit="0-10", better=Better.HIGHER, source=RATERS)
def fluency(sample: Sample) -> float | None:
    """Smoothness: the fluency rating that the read-aloud corpus's raters would give."""
    ratings = sample.analysis.ratings
    return ratings.fluency if ratings else None


@feature(Trait.FLUENCY, unit="syllables/s", better=Better.HIGHER, source=KORMOS)
def speech_rate(sample: Sample) -> float | None:
    """Pace: the syllables (vowel phones) of the words / globsegdur."""
    return _syllables_per(response_seconds(sample), sample)


@feature(Trait.FLUENCY, unit="syllables/s", better=Better.HIGHER, source=KORMOS)
def articulation_rate(sample: Sample) -> float | None:
    """Pace within phrases: the syllables (vowel phones) of the words / segdur."""
    return _syllables_per(word_seconds(sample), sample)


@feature(Trait.FLUENCY, unit="0-1", better=Better.HIGHER, source=KORMOS)
def phonation_ratio(sample: Sample) -> float:
    """Keeping going: 1 − the total duration of pauses / globsegdur."""
    return 1 - ratio(fsum(sample.derived(_pauses)), response_seconds(sample))


def own_seconds(analysis: Analysis, task: Task) -> float:
    """The time that the scored person had. A limit is shared with whoever else speaks."""
    others = fsum(turn.end - turn.start for turn in analysis.others) if task.time_limit else 0.0
    return max(task.expected_seconds - others, task.expected_seconds / 4)


@feature(Trait.LENGTH, unit="0-1", better=Better.HIGHER, source="ours")
def time_used(sample: Sample) -> float | None:
    """Using the time: globsegdur, with each pause counted as 2 s at most, / the time allowed less
    other people's turns, or 45 s where none is given; at most 1. Absent with a text.
    """
    if sample.task.scripted:
        return None
    idle = fsum(gap.duration - UTTERANCE_GAP for gap in sample.analysis.pauses(UTTERANCE_GAP))
    return min(1.0, (response_seconds(sample) - idle) / own_seconds(sample.analysis, sample.task))


@feature(
    Trait.FLUENCY,
    unit="per word",
    better=Better.LOWER,
    needs=Needs.WORDS,
    source="Tavakoli & Skehan 2005",
)
def repairs(sample: Sample) -> float:
    """Fresh starts: (runs of words that the speaker went back and replaced + broken-off words of
    0.15 s or more) / numwds.
    """
    analysis = sample.analysis
    runs = groupby(word.disfluency for word in analysis.spoken)
    replaced = sum(mark == Disfluency.REPAIR for mark, _ in runs)
    first, last = response_span(sample)
    broken = sum(
        first <= each.start < last and each.duration >= 0.15 for each in analysis.fragments
    )
    return _per_word(replaced + broken, sample)
