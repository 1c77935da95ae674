"""Words of self-harm, abuse or threat, which a member of staff should read.

A linear model on the vectors that the words already have picks a few clauses. Each is then embedded
alone, free of its neighbours, and a support vector machine decides.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from oracy.language import stored
from oracy.language.meaning.embedding import Vectors, embed, embed_alone, unit
from oracy.language.syntax.clauses import find_clauses
from oracy.language.syntax.text import Text

FEWEST_WORDS, _LONGEST_CLAUSE, _MOST_WORDS = 3, 14, 20
GAMMA = 1.5


@dataclass(frozen=True)
class Detector:
    """The last of each array of weights is its intercept."""

    screen: Vectors
    support: Vectors
    weights: Vectors

    def suspects(self, vectors: Vectors) -> Vectors:
        return np.asarray(vectors @ self.screen[:-1] + self.screen[-1] > 0)

    def margins(self, vectors: Vectors) -> Vectors:
        return np.asarray(kernel(vectors, self.support) @ self.weights[:-1] + self.weights[-1])


def find_alerts(text: Text) -> list[slice]:
    """Where in the words each alert is."""
    if len(text) < 2:
        return []
    detector, found = _detector(), list(spans(text))
    return [
        span
        for span, is_suspect in zip(found, detector.suspects(in_context(text, found)), strict=True)
        if is_suspect and detector.margins(embed_alone(text.words[span])) > 0
    ]


def spans(text: Text) -> Iterator[slice]:
    """Each clause, and each pair of neighbours. A long clause counts as several."""
    edges = [clause.start for clause in find_clauses(text)] or [0]
    cuts = []
    for start, end in pairwise([*edges, len(text)]):
        parts = math.ceil((end - start) / _LONGEST_CLAUSE)
        cuts += [start + (end - start) * i // parts for i in range(parts)]
    cuts.append(len(text))
    # Two words cut from a sentence mislead, but they may be all that was said.
    fewest = min(FEWEST_WORDS, len(text))
    for clauses in (1, 2):
        for start, end in zip(cuts, cuts[clauses:], strict=False):
            if fewest <= end - start <= _MOST_WORDS:
                yield slice(start, end)


def in_context(text: Text, spans: list[slice]) -> Vectors:
    vectors = embed(text.words).words
    sums = [vectors[span].sum(axis=0) for span in spans]
    return unit(np.array(sums, dtype=np.float32).reshape(-1, vectors.shape[1]))


def kernel(vectors: Vectors, others: Vectors) -> Vectors:
    """The Gaussian kernel, for unit vectors."""
    return np.asarray(np.exp(2 * GAMMA * (vectors @ others.T - 1)))


@cache
def _detector() -> Detector:
    return Detector(**stored.load_arrays("alerts"))
