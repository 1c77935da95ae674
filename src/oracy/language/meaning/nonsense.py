"""Whether words that form sentences also mean something together."""

import math
from functools import cache

import numpy as np

from oracy.language import stored
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content, stem
from oracy.language.meaning.embedding import Vectors
from oracy.language.meaning.topic import Statement
from oracy.language.syntax.text import Text

_FEWEST_STEMS = 5


def sense(text: Text, response: Statement) -> float:
    cues = sense_cues(text, response, _weights())
    return stored.CueWeights.load("sense").probability(cues) if cues else 1.0


def sense_cues(text: Text, response: Statement, weights: Vectors) -> dict[str, float]:
    """Empty if there are too few content words to judge."""
    kept = [i for i, word in enumerate(text.words) if is_content(word) and trigram.is_known(word)]
    stems = np.array([stem(text.words[i]) for i in kept])
    if len(set(stems)) < _FEWEST_STEMS:
        return {}
    gains = np.array(text.gains)[kept]
    zipfs = np.array([trigram.zipf(text.words[i]) for i in kept])
    vectors = response.meaning.words[kept]
    likeness, other = vectors @ vectors.T, stems[:, None] != stems
    odd = response.meaning.probe(weights)[kept]
    cues = {
        "odd words": odd.mean(),
        "gain": np.clip(gains, -2, 4).mean(),
        "unexpected": (gains < 0).mean(),
        "collocations": (gains > 3).mean(),
        "frequency": zipfs.mean(),
        "rare": (zipfs < 3.8).mean(),
        "nearest word": np.where(other, likeness, -1).max(axis=1).mean(),
        "likeness": likeness[other].mean(),
        "repeated": 1 - len(set(stems)) / len(stems),
        "content": len(kept) / len(text),
        "length": math.log(min(len(kept), 50)),
    }
    return {name: float(value) for name, value in cues.items()}


@cache
def _weights() -> Vectors:
    return stored.load_arrays("sense")["weights"]
