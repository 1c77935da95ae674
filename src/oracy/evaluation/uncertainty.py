"""95% intervals that allow for one speaker's responses going together."""

from dataclasses import replace

import numpy as np
from scipy import special

from oracy.evaluation.agreement import Codes, statistics, tally
from oracy.evaluation.scores import Scores
from oracy.evaluation.true_scores import true_score_statistics, true_score_terms
from oracy.scoring.predictors import Vector

SAMPLES = 1000
_FEWEST_PEOPLE = 5
_MOST_BLOCKS = 2000


def bootstrap(scores: Scores) -> dict[str, tuple[float, float]]:
    """Percentile intervals of the agreement statistics, from resampling speakers."""
    people = int(scores.people.max()) + 1
    if people < _FEWEST_PEOPLE:
        return {}
    random = np.random.default_rng(0)
    # Random blocks of speakers are as independent as the speakers, and far fewer.
    count = min(people, _MOST_BLOCKS)
    blocks = (random.permutation(people) % count)[scores.people]
    draws = random.multinomial(count, np.full(count, 1 / count), SAMPLES).astype(float)

    counted = tally(scores.human, scores.machine, scores.step, blocks)
    found = statistics(replace(counted, sums=draws @ counted.sums))
    if scores.second is not None:
        terms = true_score_terms(scores.ratings, scores.machine)
        sums = np.column_stack([np.bincount(blocks, term, count) for term in terms.T])
        found |= true_score_statistics(draws @ sums)
    return {
        name: (float(np.nanquantile(values, 0.025)), float(np.nanquantile(values, 0.975)))
        for name, values in found.items()
        if name != "n" and np.isnan(values).mean() < 0.1
    }


def margin_of_mean(values: Vector, people: Codes) -> float:
    """Half the width of the mean's interval; infinite if the values are all one person's."""
    count = np.count_nonzero(np.bincount(people))
    if count < 2:
        return float("inf")
    deviations = np.bincount(people, values - values.mean())
    error = np.sqrt((deviations**2).sum() * count / (count - 1)) / len(values)
    return float(special.stdtrit(count - 1, 0.975) * error)
