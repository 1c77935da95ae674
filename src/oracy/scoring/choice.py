"""Which model scores a task, and how its scores reach a form's scale."""

import os
import warnings
from functools import cache

from oracy.core.errors import UsageError
from oracy.core.files import StrPath
from oracy.core.task import Task
from oracy.measures.catalogue import check_known
from oracy.scoring.forms import Form, Points, Scale
from oracy.scoring.model import CONTENT_FEATURES, Model


@cache
def shipped_model(name: str) -> Model:
    return Model.load(name)


def load_model(model: Model | StrPath | None) -> Model | None:
    """A model to score with. One that needs a feature which nothing here measures is refused."""
    if model is None:
        return None
    model = Model.load(model if isinstance(model, Model) else os.fspath(model))
    check_known(set(model.features) - set(CONTENT_FEATURES), f"The model {model.name}")
    return model


def model_for(task: Task, *offered: Model | None) -> Model:
    """The first that is for this kind of task, scripted or spontaneous, or else the shipped one."""
    default = shipped_model("read-aloud" if task.scripted else "practice")
    models = [*filter(None, offered), default]
    chosen = next(model for model in models if model.scripted in (None, task.scripted))
    if chosen is not models[0]:
        warnings.warn(
            f"The model {models[0].name} is not for tasks {'with' if task.scripted else 'without'} "
            f"a text, so {chosen.name} scores those.",
            stacklevel=1,
        )
    return chosen


def models_for(form: Form, override: Model | None = None) -> list[Model]:
    """The model for each of the form's tasks. One on a scale that it cannot use is refused."""
    if override and len({task.kind.scripted for task in form.tasks}) > 1:
        # It cannot be for both kinds. One that does not say is taken to be for free speech.
        override = _for_kind(override, bool(override.scripted))
    models = []
    for number, task in enumerate(form.tasks, 1):
        # A form that names a model for a task vouches for its kind.
        named = load_model(task.model)
        model = model_for(task.task, override, named and _for_kind(named, task.kind.scripted))
        scale_map(form.scale, model.scale, f"Form {form.name}, task {number}: model {model.name}")
        models.append(model)
    return models


def _for_kind(model: Model, scripted: bool) -> Model:
    return model.model_copy(update={"scripted": scripted})


def scale_map(scale: Scale, own: tuple[float, float], who: str) -> Points:
    """Pairs of (a score on the `own` scale, the task score that it is worth)."""
    for points in scale.maps:
        if (points[0][0], points[-1][0]) == own:
            return points
    if own == scale.tasks:
        return ((own[0], own[0]), (own[1], own[1]))
    (low, high), (bottom, top) = own, scale.tasks
    raise UsageError(
        f"{who} scores from {low:g} to {high:g}, but the form's tasks are scored from "
        f"{bottom:g} to {top:g}. Use a model on that scale, or say how the two relate in a form "
        f"of your own, under [scale]: maps = [[[{low:g}, {bottom:g}], [{high:g}, {top:g}]]]"
    )
