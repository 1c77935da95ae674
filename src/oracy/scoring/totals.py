"""From the scores of one person's tasks to a total, its interval and its level."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from math import floor, fsum, inf

import numpy as np

from oracy.core.errors import UsageError
from oracy.core.results import ResponseScore, Status, TestScore, TotalStatus
from oracy.core.task import Task
from oracy.core.thresholds import Thresholds
from oracy.scoring.choice import model_for, models_for, scale_map, shipped_model
from oracy.scoring.forms import Form, Points, Scale, usual_scale
from oracy.scoring.model import SHIPPED, Model
from oracy.scoring.screening import TECHNICAL_FAULTS

# `_scoring` of `practice` and `speechrater` in each earlier release, of which users hold copies.
_RELEASED = ("3b81372f5e03414d", "35f3463cc1084e72")


@dataclass(frozen=True)
class _Mark:
    """One scored task, on the form's scale."""

    score: float
    weight: float
    model: Model
    map: Points


def is_technical_fault(response: ResponseScore | None) -> bool:
    """Whether a lost response is estimated from the others. Any other counts 0."""
    return response is not None and (
        response.status == Status.UNREADABLE or response.reason in TECHNICAL_FAULTS
    )


def check_total(test: str, tasks: Iterable[Task], model: Model | None) -> None:
    """Refuse, before anything is heard, a test with no form that only guesswork could total."""
    _scale_without_form(test, [model_for(task, model) for task in tasks])


def total(
    test: str,
    responses: Sequence[ResponseScore | None],
    form: Form | None = None,
    model: Model | None = None,
) -> TestScore:
    """`responses` has one entry for each task; `model` is the one that replaced the defaults."""
    name = form.name if form else ""
    responses = [None if each is None or each.missing else each for each in responses]
    if form and len(responses) != len(form.tasks):
        raise UsageError(f"Test {test}: form {name} has {len(form.tasks)} tasks to total.")
    weights = [task.weight for task in form.tasks] if form else [1.0] * len(responses)
    scored = {at: each for at, each in enumerate(responses) if each and each.score is not None}
    lost = [at for at in range(len(responses)) if at not in scored]
    if len(lost) > 1 or not scored:
        return TestScore(test, TotalStatus.RETAKE, tuple(responses), form=name)

    planned = models_for(form, model) if form else [model] * len(responses)
    models = {at: _model_of(each, planned[at]) for at, each in scored.items()}
    scale = form.scale if form else _scale_without_form(test, list(models.values()))
    marks = {}
    for at, each in scored.items():
        points = scale_map(scale, models[at].scale, f"Test {test}: model {each.model}")
        marks[at] = _Mark(_mapped(each.score or 0.0, points), weights[at], models[at], points)

    # A task that was skipped counts 0, and one that a fault took is like the others.
    counted = {
        at: marks[at].score if at in marks else 0.0
        for at, each in enumerate(responses)
        if at in marks or not is_technical_fault(each)
    }
    mean = _mean(counted, weights)
    overall = min(mean, _most(form, counted, weights))
    share = fsum(weights[at] for at in marks) / fsum(weights[at] for at in counted)

    # Around the total as it is reported, so that equal scores get equal intervals.
    bounds = _interval(_on_a_step(overall, scale) / share, list(marks.values()))
    low, high = (reported(end * share, scale) for end in bounds) if bounds else (None, None)
    scaled = reported(overall, scale)
    bottom = 0.0 if scale.table else scale.tasks[0]
    return TestScore(
        test,
        TotalStatus.INCOMPLETE if lost else TotalStatus.SCORED,
        tuple(responses),
        raw=round(mean * len(responses), 9),
        scaled=scaled,
        low=low,
        high=high,
        cefr=cefr_level(scaled, scale),
        form=name,
        scale=(reported(bottom, scale), reported(scale.tasks[1], scale)),
        held=scaled < reported(mean, scale),
    )


def _mean(scores: dict[int, float], weights: list[float]) -> float:
    earned = fsum(score * weights[at] for at, score in scores.items())
    return earned / fsum(weights[at] for at in scores)


def _most(form: Form | None, scores: dict[int, float], weights: list[float]) -> float:
    """Saying a sentence back shows nothing of what a speaker can say alone."""
    if form is None or form.scale.scripted_lift is None:
        return inf
    free = {at: score for at, score in scores.items() if not form.tasks[at].kind.scripted}
    return _mean(free, weights) + form.scale.scripted_lift if free else inf


def reported(task_mean: float, scale: Scale) -> float:
    """The score that a test with this mean task score is given."""
    score = task_mean
    if scale.table:
        score = scale.table[_step(task_mean, scale)]
    return max((band for start, band in scale.bands if start <= score), default=score)


def cefr_level(score: float, scale: Scale) -> str:
    reached = [(start, level) for level, start in scale.cefr.items() if start <= score]
    return max(reached)[1] if reached else ""


def _step(task_mean: float, scale: Scale) -> int:
    last = len(scale.table) - 1
    # Half up, and without the dust that would put 13.5 just below the half.
    return min(max(floor(round(task_mean / scale.tasks[1] * last, 9) + 0.5), 0), last)


def _on_a_step(task_mean: float, scale: Scale) -> float:
    if not scale.table:
        return task_mean
    return _step(task_mean, scale) / (len(scale.table) - 1) * scale.tasks[1]


def _model_of(response: ResponseScore, planned: Model | None) -> Model:
    if planned and planned.name == response.model:
        return planned
    if response.model in SHIPPED:
        return shipped_model(response.model)
    raise UsageError(f"{response.id} was scored by {response.model}: total it with that model.")


def _scale_without_form(test: str, models: list[Model]) -> Scale:
    """Our spontaneous models have a known place on 0-30. Any other keeps its own scale."""
    scales = {model.scale for model in models}
    if len(scales) > 1:
        raise UsageError(
            f"Test {test} has both scripted and spontaneous tasks, whose scores are on different "
            "scales. Give a --form that says how to total them, or put them in separate tests."
        )
    # Whatever its name, and whatever filter it was given, one that scores as ours does is ours.
    ours = all(_scoring(each) in _ours() for each in {id(each): each for each in models}.values())
    if ours and scales == {usual_scale().tasks}:
        return usual_scale()
    return Scale.model_construct(tasks=scales.pop())


@cache
def _ours() -> set[str]:
    return {*_RELEASED, *(_scoring(shipped_model(name)) for name in SHIPPED)}


def _scoring(model: Model) -> str:
    """A digest of all that decides a model's scores."""
    deciding = {"judge", "guard", "gates", "prompts", "intervals"}
    content = model.model_dump(mode="json", include=deciding, exclude_defaults=True)
    pauses = astuple(model.thresholds or Thresholds())
    return hashlib.sha256(json.dumps([content, pauses], sort_keys=True).encode()).hexdigest()[:16]


def _mapped(score: float, points: Points, *, back: bool = False) -> float:
    own, theirs = zip(*points, strict=True)
    if own == theirs:
        return score
    return float(np.interp(score, *((theirs, own) if back else (own, theirs))))


def _interval(mean: float, marks: list[_Mark]) -> tuple[float, float] | None:
    """The widest that any of the test's models gives for the number of tasks that it scored."""
    ends = []
    for mark in {mark.model.name: mark for mark in marks}.values():
        weights = [other.weight for other in marks if other.model.name == mark.model.name]
        # Unequal weights make a test as unsure as a shorter one (Kish's effective size).
        tasks = round(fsum(weights) ** 2 / fsum(weight**2 for weight in weights))
        bounds = mark.model.interval(_mapped(mean, mark.map, back=True), tasks)
        if bounds is None:
            return None
        ends += [_mapped(end, mark.map) for end in bounds]
    return min(ends), max(ends)
