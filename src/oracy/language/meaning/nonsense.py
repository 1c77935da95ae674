"""Whether words that form sentences also mean something together."""

import math
from collections.abc import Container
from functools import cache

import numpy as np

from oracy.language import stored
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content, stem
from oracy.language.meaning.embedding import Vectors
from oracy.language.meaning.topic import Statement
from oracy.language.syntax.text import Text

_FEWEST_STEMS, _ENOUGH_WORDS = 5, 22


def sense(text: Text, response: Statement, terms: Container[str]) -> float:
    """The stems in `terms` belong to the subject, however odd they look."""
    cues = sense_cues(text, response, _weights(), terms)
    return stored.CueWeights.load("sense").probability(cues) if cues else 1.0


def sense_cues(
    text: Text, response: Statement, weights: Vectors, terms: Container[str] = ()
) -> dict[str, float]:
    """Empty if there are too few content words to judge."""
    kept = [i for i, word in enumerate(text.words) if is_content(word) and trigram.is_known(word)]
    stems = np.array([stem(text.words[i]) for i in kept])
    if len(set(stems)) < _FEWEST_STEMS:
        return {}
    vectors = response.meaning.words[kept]
    own = np.array([each not in terms for each in stems])
    cues = {
        # The probe takes any run of technical words for odd, but the encoder finds none misplaced.
        "misplaced": math.log(math.sqrt((text.encoded.nonsense[kept] * own).mean()) + 0.02),
        "odd words": (response.meaning.probe(weights)[kept] * own).mean(),
        "gain": np.clip(np.array(text.gains)[kept], -2, 4).mean(),
        "frequency": np.mean([trigram.zipf(text.words[i]) for i in kept]),
        "likeness": (vectors @ vectors.T)[stems[:, None] != stems].mean(),
        "repeated": 1 - len(set(stems)) / len(stems),
        "length": math.log(min(len(kept), 50)),
        # Among a few words, one figure of speech looks like nonsense.
        "few": math.log(max(_ENOUGH_WORDS / len(kept), 1)),
    }
    return {name: float(value) for name, value in cues.items()}


@cache
def _weights() -> Vectors:
    return stored.load_arrays("sense")["weights"]
