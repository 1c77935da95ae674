"""How close the sounds were to those of fluent speakers and, given a text, to its words."""

from math import exp, fsum

from oracy.core.analysis import VOWELS, Outcome, Phone
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.fluency import RATERS
from oracy.measures.length import TABLE_6, TABLE_21, response_seconds, word_seconds
from oracy.measures.sample import Sample
from oracy.measures.statistics import mean, ratio

WITT = "Witt & Young 2000"


def _phones(sample: Sample) -> list[Phone]:
    return [phone for word in sample.analysis.spoken for phone in word.phones]


def _goodness(sample: Sample, *, of_vowels: bool) -> float | None:
    phones = (phone for phone in _phones(sample) if (phone.phone in VOWELS) == of_vowels)
    values = [phone.gop for phone in phones if phone.gop is not None]
    return mean(values) if values else None


def _outcomes(sample: Sample) -> list[Outcome]:
    """What became of each word of the text."""
    outcomes = (word.outcome for word in sample.analysis.words)
    return [outcome for outcome in outcomes if outcome and outcome != Outcome.INSERTED]


@feature(Trait.PRONUNCIATION, unit="perplexity", better=Better.LOWER, source=TABLE_6)
def amscore(sample: Sample) -> float | None:
    """Closeness to fluent speakers' sounds: exp of the mean over phones of the acoustic cost,
    −ln P(phone | sound). It is at least 1, and its inverse is the phones' geometric mean
    probability.
    """
    costs = [phone.cost for phone in _phones(sample) if phone.cost is not None]
    return exp(mean(costs)) if costs else None


@feature(Trait.PRONUNCIATION, unit="0-1", better=Better.HIGHER, source=TABLE_21)
def confavg(sample: Sample) -> float:
    """Ease of recognising your words: the mean of the words' confidences."""
    return mean([word.confidence for word in sample.analysis.spoken])


@feature(Trait.PRONUNCIATION, unit="0-1", better=Better.HIGHER, source=TABLE_21)
def conftimeavg(sample: Sample) -> float:
    """Ease of recognising your speech: the words' confidences, weighted by their durations."""
    weighted = fsum(word.confidence * word.duration for word in sample.analysis.spoken)
    return ratio(weighted, word_seconds(sample))


@feature(Trait.PRONUNCIATION, unit="0-10", better=Better.HIGHER, source=RATERS)
def pronunciation(sample: Sample) -> float | None:
    """Pronunciation: the accuracy rating that the read-aloud corpus's raters would give."""
    ratings = sample.analysis.ratings
    return ratings.pronunciation if ratings else None


@feature(Trait.PRONUNCIATION, unit="0-10", better=Better.HIGHER, source=RATERS)
def delivery(sample: Sample) -> float | None:
    """Overall delivery: the total rating that the read-aloud corpus's raters would give."""
    ratings = sample.analysis.ratings
    return ratings.delivery if ratings else None


@feature(Trait.PRONUNCIATION, unit="nats", better=Better.HIGHER, source=WITT)
def gop_vowels(sample: Sample) -> float | None:
    """Vowels: the mean over vowels of ln P(phone) − ln P(likeliest phone). 0 is best."""
    return _goodness(sample, of_vowels=True)


@feature(Trait.PRONUNCIATION, unit="nats", better=Better.HIGHER, source=WITT)
def gop_consonants(sample: Sample) -> float | None:
    """Consonants: the mean over consonants of ln P(phone) − ln P(likeliest phone). 0 is best."""
    return _goodness(sample, of_vowels=False)


@feature(
    Trait.PRONUNCIATION,
    unit="0-1",
    better=Better.HIGHER,
    needs=Needs.WORDS,
    source="Zhang et al. 2021",
)
def completeness(sample: Sample) -> float | None:
    """Share of the text that you attempted: the text's words that were not omitted / its words."""
    outcomes = _outcomes(sample)
    return 1 - outcomes.count(Outcome.OMITTED) / len(outcomes) if outcomes else None


@feature(
    Trait.PRONUNCIATION,
    unit="0-1",
    better=Better.HIGHER,
    needs=Needs.WORDS,
    source="Hasbrouck & Tindal 2006",
)
def fidelity(sample: Sample) -> float | None:
    """Share of the text with no wrong word: 1 − the text's words that were said as another word /
    its words.
    """
    outcomes = _outcomes(sample)
    misread = sum(word.heard is not None for word in sample.analysis.words)
    return 1 - misread / len(outcomes) if outcomes else None


@feature(Trait.FLUENCY, unit="words/min", better=Better.HIGHER, source="Hasbrouck & Tindal 2006")
def wcpm(sample: Sample) -> float | None:
    """Words correct per minute: 60 × the text's words that were said well / globsegdur."""
    outcomes = _outcomes(sample)
    return ratio(60 * outcomes.count(Outcome.SAID), response_seconds(sample)) if outcomes else None
