"""From a generic model to one with an intercept for each prompt, or a model for each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracy.fitting.rated import NoModelError, Rated, Rows
from oracy.scoring.model import Model, PromptRule
from oracy.scoring.predictors import Predictor, scores_of

FEWEST_FOR_INTERCEPT = 10
# The smallest training set with which Mikulas and Kern 2006 report accurate models.
FEWEST_FOR_MODEL = 50


def rows_by(labels: NDArray[Any] | None, fewest: int) -> dict[str, Rows]:
    rows: dict[str, list[int]] = {}
    for row, label in enumerate([] if labels is None else labels):
        rows.setdefault(label, []).append(row)
    return {label: np.array(own) for label, own in rows.items() if label and len(own) >= fewest}


def with_intercepts(generic: Model, data: Rated) -> Model:
    """Each prompt's mean score is moved to its mean rating."""
    error = np.nan_to_num(data.human - scores_of(generic.judge, data.columns))
    prompts = {
        prompt: PromptRule(shift=error[rows].mean())
        for prompt, rows in rows_by(data.prompts, FEWEST_FOR_INTERCEPT).items()
    }
    return generic.model_copy(update={"prompts": prompts})


def with_specific_models(generic: Model, data: Rated, fit: Callable[[Rated], Predictor]) -> Model:
    """A prompt with too few responses for a model of its own still gets an intercept."""
    prompts = dict(with_intercepts(generic, data).prompts)
    specific = {}
    families = data.prompts if data.families is None else data.families
    for family, rows in rows_by(families, FEWEST_FOR_MODEL).items():
        own = data.take(rows)
        try:
            specific[family] = fit(own)
        except NoModelError:
            continue
        prompts |= dict.fromkeys(rows_by(own.prompts, 1), PromptRule(judge=family))
    return generic.model_copy(update={"prompts": prompts, "specific": specific})
