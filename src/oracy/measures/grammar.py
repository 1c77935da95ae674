"""Grammar: how complex and how accurate the sentences are, and where the pauses fall in them."""

from bisect import bisect_right
from functools import partial
from statistics import fmean

from oracy.language.proficiency import LANGUAGE_USE, sustained_level
from oracy.language.syntax.clauses import Clause, find_clauses
from oracy.language.syntax.constructions import find_constructions
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.message import message, message_words
from oracy.measures.sample import Sample

grammar = partial(feature, Trait.GRAMMAR, needs=Needs.WORDS, better=Better.HIGHER, source="ours")
pausing = partial(feature, Trait.FLUENCY, source="ours")

# These give `accuracy` the mean and deviation on interviews that users' models were fitted with.
_FLAWLESS, _PER_ERROR = 0.955, 0.495


@grammar(unit="nats/word", better=Better.LOWER, source="Xi et al. 2008, Table 6")
def lmscore(sample: Sample) -> float:
    """Likely wording: the mean of -ln P(word | the two before it) under a trigram model of general
    English."""
    return -fmean(message(sample).log_probabilities)


@grammar(unit="nats/word")
def word_order(sample: Sample) -> float:
    """Word order: the mean of ln P(word | the two before it) - ln P(word), which is below 0 for
    words in a random order, however rare or common they are."""
    return fmean(message(sample).gains)


@grammar(unit="words")
def clause_length(sample: Sample) -> float | None:
    """Length of clauses: words per clause with a finite verb."""
    clauses = sample.derived(_clauses)
    return len(message(sample)) / len(clauses) if clauses else None


@grammar(unit="share")
def subordination(sample: Sample) -> float | None:
    """Complex sentences: the share of clauses that are adverbial, relative or reported."""
    clauses = sample.derived(_clauses)
    return fmean(clause.subordinate for clause in clauses) if clauses else None


@grammar(unit="count")
def constructions(sample: Sample) -> float:
    """Range of grammar: how many of 18 constructions, such as the passive and the perfect, are
    used in 100 words."""
    return fmean(len(find_constructions(window)) for window in message(sample).windows)


@grammar(unit="share", source="fitted on the NICT JLE error tags")
def accuracy(sample: Sample) -> float:
    """Accuracy of grammar: falls with the mean probability that a word is wrong or has one missing
    before it, from 0.955 for no errors."""
    return _FLAWLESS - _PER_ERROR * fmean(message(sample).encoded.error)


@grammar(unit="1 to 9", source="fitted on the NICT JLE interviews")
def language_use(sample: Sample) -> float:
    """Vocabulary and grammar: the oral interview level that the words suggest, averaged over runs
    of 100."""
    return LANGUAGE_USE(message(sample))


@grammar(unit="1 to 10", source="fitted on the NICT JLE interviews and model-written answers")
def proficiency(sample: Sample) -> float:
    """Level of language: the speaker's interview level, where 10 is a native's. Unlike
    `language_use`, it falls little for a short answer, and one fine sentence does not lift it."""
    return sustained_level(message(sample))


@pausing(unit="per word", better=Better.LOWER)
def pauses_within(sample: Sample) -> float | None:
    """Pauses inside clauses: the share of the gaps between words of one clause that hold a
    pause."""
    within = [paused for edge, paused in sample.derived(_gaps) if not edge]
    return fmean(within) if within else None


@pausing(unit="per clause")
def pauses_between(sample: Sample) -> float | None:
    """Pauses between clauses: the share of the edges between clauses that hold a pause."""
    between = [paused for edge, paused in sample.derived(_gaps) if edge]
    return fmean(between) if between else None


def _clauses(sample: Sample) -> list[Clause]:
    return find_clauses(message(sample))


def _gaps(sample: Sample) -> list[tuple[bool, bool]]:
    """Before each word but the first: whether a clause starts, and whether the speaker paused."""
    starts = [word.start for word in message_words(sample)]
    pauses = sample.analysis.pauses(sample.thresholds.pause)
    paused = {bisect_right(starts, pause.start) for pause in pauses}
    edges = {clause.start for clause in sample.derived(_clauses)}
    return [(i in edges, i in paused) for i in range(1, len(starts))]
