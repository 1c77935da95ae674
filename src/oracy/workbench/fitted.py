"""What `train` and `calibrate` share: the responses going in, and the model coming out."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.core.errors import UsageError
from oracy.evaluation.agreement import agreement
from oracy.evaluation.assessment import Evaluation
from oracy.evaluation.scores import person_codes
from oracy.fitting.description import describe
from oracy.fitting.intervals import FEWEST_SPEAKERS, fit_intervals
from oracy.fitting.rated import Rated, Rows
from oracy.fitting.validation import FOLDS, held_out_bounds
from oracy.scoring.model import SHIPPED, Model
from oracy.scoring.predictors import Vector
from oracy.workbench.evaluation import assess_rated
from oracy.workbench.reading import RatedTable, prompt_keys

FEWEST_RESPONSES = 10
# Mikulas and Kern 2006.
ADVISED_RESPONSES = 300
ADVISED_AT_EACH_END = 20
MOST_VALIDATED = 20_000


@dataclass(frozen=True)
class Training:
    """A model, and how it did on speakers that it was not fitted on."""

    model: Model
    notes: list[str]
    held_out: Vector = field(repr=False)
    """The cross-validated score of each response that `validated` holds."""
    validated: Rated = field(repr=False)
    rated: RatedTable = field(repr=False)
    scopes: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    """The generic model against those for prompts, where there are prompts."""
    unreadable: tuple[str, ...] = ()

    @cached_property
    def metrics(self) -> dict[str, float]:
        return agreement(self.validated.human, self.held_out, self.rated.step)

    @cached_property
    def evaluation(self) -> Evaluation:
        """The full evaluation of the cross-validated scores."""
        model, data = self.model, self.validated
        scores = self.rated.scores(
            self.held_out,
            features={name: data.columns[name] for name in model.features if name in data.columns},
            bounds=held_out_bounds(data, self.held_out, model.scale) if model.intervals else None,
        )
        about = {
            "machine": model.name,
            "model": {"fitted_on": model.fitted_on, "description": describe(model), "folds": FOLDS},
        }
        own_notes = [note for note in self.notes if note not in self.rated.account()]
        evaluation = assess_rated(self.rated, scores, own_notes, about)
        scopes = {} if self.scopes.empty else {"scopes": self.scopes}
        return replace(evaluation, tables=evaluation.tables | scopes)


def model_name(output: str | Path | None, default: str) -> str:
    """The file's stem, but never the name of a shipped model, whose scale is known."""
    name = Path(output).stem if output else default
    return f"{name}-local" if name in SHIPPED else name


def rated_responses(rated: RatedTable, columns: dict[str, Vector]) -> Rated:
    """The kept rows. `columns` are for all of the table's."""
    rows = rated.rows
    data = Rated(
        {name: values[rows] for name, values in columns.items()},
        rated.ratings[:, 0],
        person_codes(rated.labels("speaker"), len(rows)),
        prompt_keys(rated.labels("prompt")),
    )
    if len(data) < FEWEST_RESPONSES:
        fault = f"{len(data)} rated responses are too few. A model needs {FEWEST_RESPONSES}."
    elif np.ptp(data.human) == 0:
        fault = (
            f"every rating in column {rated.roles.human[0]} is {data.human[0]:g}, from row "
            f"{rated.table.index[rows[0]]} on. A model needs at least two levels."
        )
    elif data.people.max() < 2:
        fault = "a model needs at least three speakers, to be checked on some that are new to it."
    else:
        return data
    raise UsageError(" ".join([f"{rated.source}: {fault}", *rated.account()]))


def rows_to_validate(rated: RatedTable, data: Rated) -> Rows:
    """All of them, unless there are more than any figure needs."""
    rows = data.sample(MOST_VALIDATED)
    passed_over = np.ones(len(rated.table), dtype=bool)
    passed_over[rated.rows[rows]] = False
    rated.leave_out(passed_over, "the model is fitted on them, but a sample is enough to check it")
    return rows


def provenance(rated: RatedTable, data: Rated) -> str:
    speakers = "" if rated.labels("speaker") is None else f" by {data.people.max() + 1:,} speakers"
    return f"{len(data):,} responses{speakers}, rated in column {rated.roles.human[0]}"


def shortcomings(rated: RatedTable, data: Rated, advised: int = ADVISED_RESPONSES) -> list[str]:
    """What is thin about the training set, said plainly."""
    notes, (low, high) = [], rated.scale
    if len(data) < advised:
        notes.append(f"{len(data)} rated responses are few: {advised} or more are advised.")
    # On a long scale, an end is its outer tenth.
    reach = max(rated.step / 2, (high - low) / 10)
    for end, distance in (("bottom", data.human - low), ("top", high - data.human)):
        if (count := int((distance < reach).sum())) < ADVISED_AT_EACH_END:
            notes.append(
                f"Too few responses at the {end} of the scale: {count}, where "
                f"{ADVISED_AT_EACH_END} are advised. The model will be unsure there."
            )
    if rated.given_scale is None:
        notes.append(f"The scale was taken from the ratings: {low:g} to {high:g}. --scale sets it.")
    if rated.labels("speaker") is None:
        notes.append(
            "No column names the speakers, so each response was taken to be by a different one. "
            "If that is not so, the held-out figures are too good."
        )
    elif data.people.max() + 1 < FEWEST_SPEAKERS:
        notes.append(f"{data.people.max() + 1} speakers are few: new ones may be scored less well.")
    return notes


def with_intervals(model: Model, data: Rated, held_out: Vector) -> Model:
    if np.ptp(held_out) == 0 or np.ptp(data.human) == 0:
        return model
    intervals = fit_intervals(held_out, data.human, data.people)
    return model.model_copy(update={"intervals": intervals})
