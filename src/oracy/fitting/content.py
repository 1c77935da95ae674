"""Content vectors for the prompts that have enough rated responses."""

from dataclasses import replace

import numpy as np

from oracy.fitting.rated import Rated
from oracy.fitting.scopes import rows_by
from oracy.language.meaning.content_vectors import ContentVectors, held_out
from oracy.scoring.model import CONTENT_FEATURES, Model
from oracy.scoring.predictors import Vector

FEWEST_FOR_CONTENT = 30


def fit_content(data: Rated) -> tuple[dict[str, ContentVectors], Rated]:
    """The vectors, and the responses with their content features measured out of fold."""
    if data.words is None:
        return {}, data
    vectors, columns = {}, _empty(data)
    for prompt, rows in rows_by(data.prompts, FEWEST_FOR_CONTENT).items():
        words, human = [each.split() for each in data.words[rows]], data.human[rows].tolist()
        vectors[prompt] = ContentVectors.fit(words, human)
        measured = held_out(words, human, data.people[rows])
        for name, values in columns.items():
            values[rows] = np.array([each[name] for each in measured], dtype=float)
    return vectors, replace(data, columns=data.columns | columns) if vectors else data


def content_columns(model: Model, data: Rated) -> dict[str, Vector]:
    """The content features that the model's own vectors give these responses."""
    if not model.content:
        return {}
    columns = _empty(data)
    for prompt, rows in rows_by(data.prompts, 1).items():
        if data.words is not None and (vectors := model.content_for(prompt)):
            measured = [vectors.measure(each.split()) for each in data.words[rows]]
            for name, values in columns.items():
                values[rows] = np.array([each[name] for each in measured], dtype=float)
    return columns


def _empty(data: Rated) -> dict[str, Vector]:
    return {name: np.full(len(data), np.nan) for name in CONTENT_FEATURES}
