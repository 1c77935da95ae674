"""Measures of the words that a speaker chose."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean

from oracy.language import stored
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content
from oracy.language.syntax.text import Text

LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
COMMON_PREPOSITIONS = ("about", "at", "by", "for", "from", "in", "of", "on", "to", "with")
# A pair that is ten times as frequent as chance would make it.
_COLLOCATION = math.log(10)


def moving_type_token_ratio(words: Sequence[str], window: int) -> float:
    window = min(window, len(words))
    starts = range(len(words) - window + 1)
    return fmean(len(set(words[start : start + window])) for start in starts) / window


def levels_of(words: Iterable[str]) -> list[int]:
    """1 (A1) to 6 (C2) for each word that has a level."""
    levels = _levels()
    return [levels[word] for word in words if word in levels]


def differential_use(words: Iterable[str]) -> list[float]:
    log_ratios = stored.load("word-use")["log_ratios"]
    return [log_ratios.get(word, 0.0) for word in words]


def find_collocations(text: Text) -> list[tuple[str, str]]:
    """Neighbouring content words that go together in general English."""
    return [
        (first, second)
        for first, second in pairwise(text.words)
        if first != second
        and is_content(first)
        and is_content(second)
        and trigram.log_probability(second, [first]) - trigram.log_frequency(second) >= _COLLOCATION
    ]


def preposition_probabilities(text: Text) -> list[float]:
    """For each common preposition, its probability among the ten, between those neighbours."""
    probabilities = []
    for i, word in enumerate(text.words):
        if word in COMMON_PREPOSITIONS and text.tags[i] != "TO":
            odds = {
                each: math.exp(trigram.fit(text.words, i, i + 1, [each]))
                for each in COMMON_PREPOSITIONS
            }
            probabilities.append(odds[word] / sum(odds.values()))
    return probabilities


@cache
def _levels() -> dict[str, int]:
    forms = stored.load("levels")["forms"]
    return {form: rank for rank, name in enumerate(LEVELS, 1) for form in forms[name].split()}
