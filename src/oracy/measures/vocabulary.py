"""Vocabulary: how varied, how advanced and how idiomatic the words are."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from oracy.language import lexis
from oracy.language.lexicon import trigram
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.message import message
from oracy.measures.sample import Sample

MATTR_WINDOW = 25
_E_RATER = "Breyer et al. 2014, Appendix B"
_LISTS = "CEFR-J Wordlist 1.5; Octanove C1/C2"

vocabulary = partial(feature, Trait.VOCABULARY, needs=Needs.WORDS, better=Better.HIGHER)


@vocabulary(unit="ratio", source="Covington & McFall 2010")
def mattr(sample: Sample) -> float:
    """Variety of words: the mean share of distinct words in every run of 25, or in all the words
    if there are fewer."""
    return lexis.moving_type_token_ratio(message(sample).words, MATTR_WINDOW)


@vocabulary(unit="Zipf", better=Better.LOWER, source=_E_RATER)
def word_frequency(sample: Sample) -> float | None:
    """Commonness of words: the mean, over content words, of log10 of their count in a thousand
    million words of general English."""
    return _mean([trigram.zipf(word) for word in message(sample).content])


@vocabulary(unit="letters", source=_E_RATER)
def word_length(sample: Sample) -> float:
    """Length of words: letters per word."""
    return fmean(len(word.replace("'", "")) for word in message(sample).words)


@vocabulary(unit="1 (A1) to 6 (C2)", source=_LISTS)
def word_level(sample: Sample) -> float | None:
    """Level of words: the mean CEFR level of the content words that have one."""
    return _mean(lexis.levels_of(message(sample).content))


@vocabulary(unit="share", source=_LISTS)
def advanced_words(sample: Sample) -> float | None:
    """Advanced words: the share at B1 or above, of the content words that have a CEFR level."""
    return _mean([level >= 3 for level in lexis.levels_of(message(sample).content)])


@vocabulary(unit="per word", source=_E_RATER)
def collocations(sample: Sample) -> float:
    """Words that go together: pairs of neighbouring content words that are ten times as frequent
    in general English as chance would make them, per word."""
    text = message(sample)
    return len(lexis.find_collocations(text)) / len(text)


@vocabulary(unit="probability", source=_E_RATER)
def prepositions(sample: Sample) -> float | None:
    """Choice of prepositions: the mean probability of each preposition, among the ten commonest,
    given two words on either side."""
    return _mean(lexis.preposition_probabilities(message(sample)))


@vocabulary(unit="nats", source=_E_RATER)
def word_use(sample: Sample) -> float:
    """Words of stronger speakers: the mean of ln(a word's frequency at interview levels 6 and up /
    its frequency at levels 1 to 4), with 0 for a word that is tied to a topic."""
    return fmean(lexis.differential_use(message(sample).words))


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
