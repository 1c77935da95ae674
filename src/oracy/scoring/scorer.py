"""One analysis to one result: the filter, then the advisories, then the model."""

import warnings
from dataclasses import replace

from oracy.core.analysis import Analysis
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.feedback import tips
from oracy.measures.catalogue import FEATURE_VERSION, measure
from oracy.measures.sample import Sample
from oracy.scoring.advisories import ADVISORIES, Advisory, advise
from oracy.scoring.choice import default_model
from oracy.scoring.model import CONTENT_FEATURES, MissingFeatureError, Model
from oracy.scoring.screening import REASONS, screen


def score_response(analysis: Analysis, task: Task, model: Model | None = None) -> ResponseScore:
    """With no model, `practice` scores a spontaneous task and `read-aloud` a scripted one."""
    task = replace(task, text=task.text or analysis.text)
    model = model or default_model(task)
    _warn_of_mismatch(model, analysis)
    sample = Sample(analysis, task)
    result = ResponseScore(
        analysis.id,
        Status.ANOMALOUS,
        model=model.name,
        scale=model.scale,
        task=task,
        analysis=analysis,
    )
    if reason := screen(sample):
        # Staff must see an alert even in an answer of three words.
        staff = (each.name for each in _advise_if_words(sample) if not each.for_learner)
        return replace(result, reason=reason, advisories=tuple(staff))

    features = _features(sample, model)
    content = model.content_for(task.prompt)
    if content:
        features |= content.measure([word.text for word in analysis.message])
    advisories = advise(sample, features, content)
    result = replace(result, features=features, advisories=tuple(each.name for each in advisories))
    if fatal := next((each.name for each in advisories if each.fatal), None):
        return replace(result, reason=fatal)
    if model.rejects(features):
        return replace(result, reason="filtered")
    try:
        prediction = model.explain(features, task.prompt)
    except MissingFeatureError as error:
        cause = f"{analysis.id}: {error}{_why_missing(sample, model)}"
        return replace(result, status=Status.UNREADABLE, reason=cause)
    low, high = model.interval(prediction.score) or (None, None)
    return replace(
        result,
        status=Status.SCORED,
        score=prediction.score,
        low=low,
        high=high,
        baseline=prediction.baseline,
        contributions=prediction.contributions,
        traits=prediction.traits,
    )


def unreadable(id: str, message: str, task: Task | None = None) -> ResponseScore:
    return ResponseScore(id, Status.UNREADABLE, reason=message, task=task or Task())


def advice_for(reason: str) -> str:
    """What to tell the speaker of an anomalous response."""
    return REASONS.get(reason) or (ADVISORIES[reason].message if reason in ADVISORIES else reason)


def _advise_if_words(sample: Sample) -> tuple[Advisory, ...]:
    return advise(sample, {}) if sample.analysis.recognized or sample.analysis.spoken else ()


def _features(sample: Sample, model: Model) -> dict[str, float | None]:
    modelled = [name for name in model.features if name not in CONTENT_FEATURES]
    return measure(sample, dict.fromkeys([*modelled, *tips.features_for(sample.task)]))


def _why_missing(sample: Sample, model: Model) -> str:
    if not sample.analysis.timed:
        return " It has no recording; `oracy features` measures words alone."
    if model.scripted and not sample.task.scripted:
        return " The model is for scripted tasks: give the text."
    return ""


def _warn_of_mismatch(model: Model, analysis: Analysis) -> None:
    if model.feature_version not in (None, FEATURE_VERSION, str(FEATURE_VERSION)):
        warnings.warn(
            f"The model {model.name} was fitted on features of version {model.feature_version}, "
            f"and these are version {FEATURE_VERSION}. Fit it again.",
            stacklevel=1,
        )
    heard_by = analysis.recognizer
    if model.recognizer and heard_by not in ("", "transcript", model.recognizer):
        warnings.warn(
            f"The model {model.name} was fitted on words from {model.recognizer}, not {heard_by}, "
            "so its scores may be shifted. `oracy calibrate` fits one to your recogniser.",
            stacklevel=1,
        )
