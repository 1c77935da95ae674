"""Whether words form English at all, however poor, or are a list or a shuffle."""

import math
from statistics import fmean

from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content
from oracy.language.stored import CueWeights
from oracy.language.syntax.text import Text

# Learners far outnumber those who string words together, and doubting one of them is worse.
_PRIOR_LOG_ODDS = math.log(20)


def connectedness(text: Text) -> float:
    """The probability that the words are connected speech, averaged over runs of 100."""
    model = CueWeights.load("connectedness")
    return fmean(model.probability(order_cues(each), _PRIOR_LOG_ODDS) for each in text.windows)


def order_cues(text: Text) -> dict[str, float]:
    words = text.words
    # The same words with other neighbours: what this vocabulary scores when order means nothing.
    reordered = (words[::-1], words[::2] + words[1::2], words[::3] + words[1::3] + words[2::3])
    chance = fmean(fmean(trigram.log_probabilities(each)) for each in reordered)
    content = fmean(is_content(word) for word in words)
    rare = fmean(trigram.zipf(word) < 4 for word in words)
    cues = {
        "above chance": fmean(text.log_probabilities) - chance,
        "gain": fmean(text.gains),
        "clashes": fmean(gain < -1 for gain in text.gains),
        "content": content,
        "little else": 5 * max(0.0, content - 0.7),
        "rare": rare,
        "mostly rare": 5 * max(0.0, rare - 0.25),
        "length": 1.0,
    }
    # Evidence grows with the number of words, so a few words prove nothing.
    return {name: value * math.sqrt(len(words)) for name, value in cues.items()}
