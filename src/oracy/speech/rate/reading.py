"""What a text adds to the ratings: raters count the words that went wrong.

The networks rate the whole from means, in which one ruined word and many blemished ones are alike.
"""

from collections.abc import Sequence

import numpy as np

from oracy.speech.align.rivals import Contest
from oracy.speech.frames.posteriors import UH
from oracy.speech.network import Floats, Parameters, dense, standardized
from oracy.speech.rate.inputs import RaterInputs
from oracy.speech.rate.rater import PredictedRatings

# It is fitted on learners, and would pull those who are better than any of them towards their mean.
# So it fades out over this range of delivery.
_TOP = (8.0, 9.3)


def rivalry(found: Sequence[Contest]) -> float:
    """How much better, in all, other words fit the sound than the text's."""
    return sum(max(contest.best_gain, 0) for contest in found)


def reading_evidence(inputs: RaterInputs, rated: PredictedRatings, rivalry: float) -> Floats:
    """All are means over what was said, so neither length nor an omission counts."""
    phones, words = 2 - rated.phones[inputs.kinds < UH], 10 - rated.words
    means = [
        *(np.mean(phones**power) ** (1 / power) for power in (1, 2)),
        *(np.mean(words**power) ** (1 / power) for power in (1, 2)),
        *(np.mean(rated.faulted**power) for power in (0.5, 1)),
        rivalry / len(words),
    ]
    return np.array([*rated.whole, *means], np.float32)


def rate_reading(parameters: Parameters, evidence: Floats) -> Floats:
    change = dense(parameters, "reading", standardized(parameters, "reading", evidence))
    whole = evidence[: len(change)]
    return np.asarray((whole + change * np.interp(whole[-1], _TOP, (1, 0))).clip(0, 10), np.float32)
