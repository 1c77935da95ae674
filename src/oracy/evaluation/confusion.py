"""What kappa hides: where on the scale the machine errs, and in which direction."""

import numpy as np
import pandas as pd
from scipy import special

from oracy.evaluation.scores import Scores
from oracy.fitting.levels import band_width, rounded
from oracy.scoring.predictors import Vector

MOST_LEVELS = 16


def shown_step(scores: Scores) -> float:
    """The step, or wider bands where the scale has too many levels for a matrix."""
    return band_width(np.concatenate([scores.human, scores.machine]), scores.step, MOST_LEVELS)


def confusion_matrix(human: Vector, machine: Vector, step: float = 1.0) -> pd.DataFrame:
    """Counts, with a row for each human level and a column for each machine level."""
    rows, columns = rounded(human, step), rounded(machine, step)
    levels = np.union1d(rows, columns)
    cells = levels.searchsorted(rows) * len(levels) + levels.searchsorted(columns)
    counts = np.bincount(cells, minlength=len(levels) ** 2).reshape(len(levels), -1)
    names = [f"{level:g}" for level in levels]
    return pd.DataFrame(counts, index=pd.Index(names, name="human"), columns=names)


def symmetry(matrix: pd.DataFrame) -> dict[str, float]:
    """The percentages scored over and under, and Bowker's test that errors go both ways alike."""
    counts = matrix.to_numpy()
    upper = np.triu_indices(len(counts), 1)
    over, under = counts[upper], counts.T[upper]
    used = over + under > 0
    bowker = float(((over - under)[used] ** 2 / (over + under)[used]).sum())
    return {
        "over": 100 * over.sum() / counts.sum(),
        "under": 100 * under.sum() / counts.sum(),
        "bowker": bowker,
        "p": float(special.chdtrc(used.sum(), bowker)) if used.any() else 1.0,
    }


def by_level(scores: Scores, step: float) -> pd.DataFrame:
    """Each side's use of each level, and the machine's error on what the rater put there."""
    human, machine = rounded(scores.human, step), rounded(scores.machine, step)
    error = scores.machine - scores.human
    rows = []
    for level in np.union1d(human, machine):
        rated, given = human == level, machine == level
        row = {"level": level, "n": rated.sum(), "machine_n": given.sum()}
        row |= {"human_percent": 100 * rated.mean(), "machine_percent": 100 * given.mean()}
        if rated.any():
            row["mean_error"] = error[rated].mean()
            row["error_sd"] = error[rated].std()
            row["rmse"] = np.sqrt((error[rated] ** 2).mean())
            row["recall"] = 100 * given[rated].mean()
        if given.any():
            row["precision"] = 100 * rated[given].mean()
        rows.append(row)
    return pd.DataFrame(rows)
