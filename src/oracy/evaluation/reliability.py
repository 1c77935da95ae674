"""Generalisability: how dependable is a person's mean score over n tasks?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oracy.evaluation.scores import Labels, Scores
from oracy.scoring.predictors import Vector

TASK_COUNTS = (1, 2, 3, 4, 6, 8, 12)
_FEWEST_PEOPLE = 5


@dataclass(frozen=True)
class Components:
    """Variances."""

    person: float
    task: float
    residual: float

    def g(self, tasks: int) -> float:
        """For putting people in order."""
        return self._share(self.residual / tasks)

    def phi(self, tasks: int) -> float:
        """For holding them against a fixed standard, where a task's difficulty is error too."""
        return self._share((self.task + self.residual) / tasks)

    def _share(self, error: float) -> float:
        return self.person / (self.person + error) if self.person + error > 1e-12 else np.nan


def crossed(grid: Vector) -> Components:
    """A row for each person, and a column for each task."""
    people, tasks = grid.shape
    person_means, task_means = grid.mean(axis=1), grid.mean(axis=0)
    left = grid - person_means[:, None] - task_means + grid.mean()
    residual = (left**2).sum() / ((people - 1) * (tasks - 1))
    person = person_means.var(ddof=1) - residual / tasks
    return Components(max(person, 0), max(task_means.var(ddof=1) - residual / people, 0), residual)


def nested(values: Vector, people: Labels) -> Components:
    """People did different tasks, so a task's difficulty is part of the residual."""
    codes = pd.factorize(people)[0]
    sizes = np.bincount(codes)
    means = np.bincount(codes, values) / sizes
    within = ((values - means[codes]) ** 2).sum() / (len(values) - len(sizes))
    between = (sizes * (means - values.mean()) ** 2).sum() / (len(sizes) - 1)
    typical = (len(values) - (sizes**2).sum() / len(values)) / (len(sizes) - 1)
    return Components(max((between - within) / typical, 0), 0.0, within)


def reliability(scores: Scores) -> pd.DataFrame:
    people = scores.tests if scores.tests is not None else scores.speakers
    if people is None:
        return pd.DataFrame()
    rows = np.flatnonzero(people != "")
    if (pd.Series(people[rows]).value_counts() > 1).sum() < _FEWEST_PEOPLE:
        return pd.DataFrame()
    tasks = scores.tasks if scores.tasks is not None else scores.prompts
    grid = None if tasks is None else _complete_grid(rows, people, tasks)
    table = {"tasks": TASK_COUNTS, "design": "nested" if grid is None else "crossed"}
    columns = {}
    for side, values in (("machine", scores.machine), ("human", scores.human)):
        found = nested(values[rows], people[rows]) if grid is None else crossed(values[grid])
        columns[f"{side}_g"] = [found.g(n) for n in TASK_COUNTS]
        columns[f"{side}_phi"] = [found.phi(n) for n in TASK_COUNTS]
    return pd.DataFrame({**table, **columns})


def _complete_grid(rows: Labels, people: Labels, tasks: Labels) -> Labels | None:
    """Row numbers by person and task, if at least half of the people did every task once."""
    person, task = pd.factorize(people[rows])[0], pd.factorize(tasks[rows])[0]
    shape = (person.max() + 1, task.max() + 1)
    repeated = len(np.unique(person * shape[1] + task)) < len(rows)
    if repeated or shape[1] < 2 or shape[0] * shape[1] > 2 * len(rows):
        return None
    grid = np.full(shape, -1)
    grid[person, task] = rows
    complete = grid[(grid >= 0).all(axis=1)]
    return complete if len(complete) >= max(_FEWEST_PEOPLE, shape[0] / 2) else None
