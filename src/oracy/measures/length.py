"""How much was said, and for how long."""

from math import fsum

from oracy.core.analysis import Span
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.sample import Sample

TABLE_6 = "Xi et al. 2008, Table 6"
TABLE_21 = "Xi et al. 2008, Table 21"
UTTERANCE_GAP = 2.0


def response_span(sample: Sample) -> Span:
    tokens = sample.analysis.tokens
    return Span(tokens[0].start, tokens[-1].end)


def response_seconds(sample: Sample) -> float:
    return sample.analysis.response_seconds


def word_seconds(sample: Sample) -> float:
    return fsum(word.duration for word in sample.analysis.spoken)


def utterance_seconds(sample: Sample) -> float:
    gaps = sample.analysis.pauses(UTTERANCE_GAP)
    return response_seconds(sample) - fsum(gap.duration for gap in gaps)


def count_types(sample: Sample) -> int:
    return len({word.text for word in sample.analysis.spoken})


@feature(Trait.LENGTH, unit="words", better=Better.HIGHER, needs=Needs.WORDS, source=TABLE_6)
def numwds(sample: Sample) -> float:
    """Words: the number of words said, with repeated ones and without fillers."""
    return len(sample.analysis.spoken)


@feature(Trait.LENGTH, unit="tokens", needs=Needs.WORDS, source=TABLE_6)
def numtok(sample: Sample) -> float:
    """Words and fillers: numwds + numdff."""
    return len(sample.analysis.tokens)


@feature(Trait.LENGTH, unit="s", source=TABLE_6)
def globsegdur(sample: Sample) -> float:
    """Length of the answer: from the start of the first word or filler to the end of the last,
    less the waits for anyone else to speak.
    """
    return response_seconds(sample)


@feature(Trait.LENGTH, unit="s", better=Better.HIGHER, source=TABLE_6)
def segdur(sample: Sample) -> float:
    """Time spent saying words: the sum of the words' durations, without fillers and pauses."""
    return word_seconds(sample)


@feature(Trait.LENGTH, unit="s", source=TABLE_6)
def uttsegdur(sample: Sample) -> float:
    """Length of the utterances: globsegdur less the silences of 2 s or more, which end one."""
    return utterance_seconds(sample)


@feature(Trait.LENGTH, unit="words", better=Better.HIGHER, needs=Needs.WORDS, source=TABLE_21)
def types(sample: Sample) -> float:
    """Different words: the number of distinct word forms, not stemmed, without fillers."""
    return count_types(sample)
