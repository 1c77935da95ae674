"""Stock phrases, which would fit any question, and what a response says besides."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np

from oracy.core.task import Task
from oracy.language import stored
from oracy.language.lexicon import trigram
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import content_stems, is_content, stem
from oracy.language.meaning import overlap
from oracy.language.meaning.embedding import Vectors
from oracy.language.meaning.topic import Statement, rarity

# A word of this rarity, such as `kitchen`, is a whole idea.
_SPECIFIC = 1.8
_LONG = 80
# So many words of one's own in a row are an answer, whatever stands around them.
_AN_ANSWER = 40


def stock_words(response: Statement) -> Vectors:
    """For each word, the probability that it is part of a stock phrase."""
    return response.meaning.probe(_weights())


def given_stems(task: Task) -> set[str]:
    return set(content_stems(split_words(task.prompt or "")))


def own_ideas(response: Statement, task: Task, stock: Vectors) -> float:
    """Distinct content words that the task did not give, less for common and for stock ones."""
    given = given_stems(task)
    copied = overlap.copied(response.words, [task.passage or ""])
    ideas: dict[str, float] = {}
    for word, chance, is_copied in zip(response.words, stock.tolist(), copied, strict=True):
        if is_content(word) and trigram.is_known(word) and not is_copied:
            worth = min(1.0, rarity(word) / _SPECIFIC) * (1 - chance**2)
            ideas[stem(word)] = max(ideas.get(stem(word), 0.0), worth)
    return math.fsum(worth for each, worth in ideas.items() if each not in given)


def originality(response: Statement, task: Task) -> float:
    wording = stored.CueWeights.load("stock-wording")(wording_cues(response, task))
    cues = template_cues(response, task, stock_words(response), wording)
    return stored.CueWeights.load("stock").probability(cues)


def wording_cues(response: Statement, task: Task) -> dict[str, float]:
    """Its words and pairs of words as a unit vector, with a blank for each of the prompt's."""
    given = given_stems(task)
    stems = ["_" if is_content(w) and stem(w) in given else stem(w) for w in response.words]
    counts = Counter([*stems, *map(" ".join, pairwise(stems))])
    length = math.hypot(*(1 + math.log(count) for count in counts.values()))
    return {name: (1 + math.log(count)) / length for name, count in counts.items()}


def template_cues(
    response: Statement, task: Task, stock: Vectors, wording: float
) -> dict[str, float]:
    count = len(stock)
    copied = np.array(overlap.copied(response.words, [task.prompt or ""]))
    ideas = own_ideas(response, task, stock)
    return {
        "stock": float(stock[~copied].mean()) if not copied.all() else 0.0,
        "wording": wording,
        "copied": float(copied.mean()),
        # A long template has room for more stray words.
        "ideas": math.log1p(ideas * min(1.0, _LONG / count)),
        "ideas a word": ideas / count,
        "own run": float(np.convolve(1 - stock, np.ones(_AN_ANSWER)).max()) / _AN_ANSWER,
        "length": math.log(min(count, _LONG)),
    }


@cache
def _weights() -> Vectors:
    return stored.load_arrays("stock")["weights"]
