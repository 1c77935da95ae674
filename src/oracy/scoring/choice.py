"""Which model scores a task, and how its scores reach a form's scale."""

from functools import cache

from oracy.core.errors import UsageError
from oracy.core.task import Task
from oracy.scoring.forms import Form, Points, Scale
from oracy.scoring.model import SHIPPED, Model


@cache
def shipped_model(name: str) -> Model:
    return Model.load(name)


def default_model(task: Task) -> Model:
    return shipped_model("read-aloud" if task.scripted else "practice")


def models_for(form: Form, override: Model | None = None) -> list[Model]:
    """The model for each of the form's tasks. One on a scale that the form cannot use is refused.

    In a form with both scripted and spontaneous tasks, `override` scores only its own kind.
    """
    mixed = len({task.kind.scripted for task in form.tasks}) > 1
    models = []
    for number, task in enumerate(form.tasks, 1):
        if override and not (mixed and bool(override.scripted) != task.kind.scripted):
            model = override
        elif task.model:
            model = shipped_model(task.model) if task.model in SHIPPED else Model.load(task.model)
        else:
            model = default_model(task.task)
        scale_map(form.scale, model.scale, f"Form {form.name}, task {number}: model {model.name}")
        models.append(model)
    return models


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
