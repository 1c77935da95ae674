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

_FEWEST_STEMS, _ENOUGH_WORDS = 5, 22


def sense(text: Text, response: Statement, prior_log_odds: float) -> float:
    cues = sense_cues(text, response, _weights())
    return stored.CueWeights.load("sense").probability(cues, prior_log_odds) if cues else 1.0


def sense_cues(text: Text, response: Statement, weights: Vectors) -> dict[str, float]:
    """Empty if there are too few content words to judge."""
    kept = [i for i, word in enumerate(text.words) if is_content(word) and trigram.is_known(word)]
    stems = np.array([stem(text.words[i]) for i in kept])
    if len(set(stems)) < _FEWEST_STEMS:
        return {}
    vectors = response.meaning.words[kept]
    cues = {
        # The probe takes any run of technical words for odd, but the encoder finds none misplaced.
        "misplaced": math.log(math.sqrt(text.encoded.nonsense[kept].mean()) + 0.02),
        "odd words": response.meaning.probe(weights)[kept].mean(),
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
