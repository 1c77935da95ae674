"""Evidence beyond agreement: outside measures, decisions at cut scores, interval coverage."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oracy.evaluation.agreement import agreement
from oracy.evaluation.confusion import MOST_LEVELS
from oracy.evaluation.correlations import compare
from oracy.evaluation.scores import Scores
from oracy.fitting.levels import on_levels, rounded


def outside_measures(scores: Scores) -> pd.DataFrame:
    """Does the machine relate to other measures as the rater does?"""
    rows = [
        (name, (~np.isnan(values)).sum(), *compare(values, scores.machine, scores.human))
        for name, values in scores.outside.items()
    ]
    return pd.DataFrame(rows, columns=["measure", "n", "machine_r", "human_r", "t", "p"])


def decisions(scores: Scores, cuts: Sequence[float] = ()) -> pd.DataFrame:
    """A score at or above a cut passes. The cuts are by default the levels, or the quartiles."""
    if not cuts:
        levels = np.unique(rounded(scores.human, scores.step))
        quartiles = rounded(np.quantile(scores.human, [0.25, 0.5, 0.75]), scores.step)
        cuts = list(levels[1:] if len(levels) <= MOST_LEVELS // 2 + 3 else np.unique(quartiles))
    # A rater who gives whole levels has rounded already, so the machine must too.
    whole = on_levels(scores.human, scores.step)
    machine = rounded(scores.machine, scores.step) if whole else scores.machine
    rows = []
    for cut in cuts:
        by_human, by_machine = scores.human >= cut, machine >= cut
        row = {
            "cut": cut,
            "human_pass": 100 * by_human.mean(),
            "machine_pass": 100 * by_machine.mean(),
            "accuracy": 100 * (by_human == by_machine).mean(),
            "false_pass": 100 * (by_machine & ~by_human).mean(),
            "false_fail": 100 * (by_human & ~by_machine).mean(),
            "kappa": agreement(by_human, by_machine)["kappa"],
        }
        if scores.second is not None:
            same = by_human == (scores.second >= cut)
            row["human_accuracy"] = 100 * same[~np.isnan(scores.second)].mean()
        rows.append(row)
    return pd.DataFrame(rows)


def coverage(scores: Scores) -> dict[str, float]:
    """How often the rating lies within the machine's interval."""
    if scores.bounds is None or np.isnan(scores.bounds[0] + scores.bounds[1]).all():
        return {}
    there = ~np.isnan(scores.bounds[0] + scores.bounds[1])
    low, high, human = scores.bounds[0][there], scores.bounds[1][there], scores.human[there]
    return {
        "n": int(there.sum()),
        "covered": 100 * ((low <= human) & (human <= high)).mean(),
        "below": 100 * (human < low).mean(),
        "above": 100 * (human > high).mean(),
        "width": (high - low).mean(),
    }
