"""One analysis to one result: the filter, then the advisories, then the model."""

import warnings
from dataclasses import replace

from oracy.core.analysis import Analysis
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.core.thresholds import Thresholds
from oracy.feedback import tips
from oracy.feedback.findings import findings
from oracy.language.meaning.content_vectors import ContentVectors
from oracy.measures.catalogue import FEATURE_VERSION, measure
from oracy.measures.fluency import own_seconds
from oracy.measures.sample import Sample
from oracy.scoring.advisories import ADVISORIES, advise
from oracy.scoring.choice import model_for
from oracy.scoring.model import CONTENT_FEATURES, MissingFeatureError, Model
from oracy.scoring.screening import REASONS, screen

_GATE_CAUSES = {
    "on_topic": "it is not clear how some or all of the answer bears on the question",
    "sense": "we could not follow the meaning of much of the answer",
    "originality": "much of the answer seems to be stock phrases that would fit any question",
    "faithfulness": "several of the main points seem to be stated the wrong way round",
}


def score_response(analysis: Analysis, task: Task, model: Model | None = None) -> ResponseScore:
    """With no model, `practice` scores a spontaneous task and `read-aloud` a scripted one."""
    task = replace(task, text=task.text or analysis.text)
    model = model or model_for(task)
    _warn_of_mismatch(model, analysis)
    sample = Sample(analysis, task, model.thresholds or Thresholds())
    result = ResponseScore(
        analysis.id,
        Status.ANOMALOUS,
        model=model.name,
        scale=model.scale,
        task=task,
        analysis=analysis,
    )
    content = model.content_for(task.prompt)
    reason, advisories = verdict(sample, content)
    result = replace(
        result, reason=reason, advisories=advisories, findings=findings(analysis, reason)
    )
    if reason and reason not in advisories:  # Screening left nothing worth measuring.
        return result

    modelled = [name for name in model.features if name not in CONTENT_FEATURES]
    features = measure(sample, dict.fromkeys([*modelled, *tips.features_for(task)]))
    if content:
        features |= content.measure([word.text for word in analysis.message])
    result = replace(result, features=features)
    if reason or model.rejects(features):
        return replace(result, reason=reason or "filtered")
    try:
        prediction = model.explain(features, task.prompt)
    except MissingFeatureError as error:
        why = "" if analysis.timed else " It has no recording; `oracy features` measures words."
        return replace(result, status=Status.UNREADABLE, reason=f"{analysis.id}: {error}{why}")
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
        held_by=prediction.held_by,
    )


def verdict(sample: Sample, content: ContentVectors | None = None) -> tuple[str, tuple[str, ...]]:
    """Why the response is anomalous, or "" if it is a real attempt; and its advisories."""
    advisories = advise(sample, {}, content)
    if reason := screen(sample):
        # Staff must see an alert even in an answer of three words, and a second voice may be why.
        kept = (
            each for each in advisories if not each.for_learner or each.name == "several-voices"
        )
        return reason, tuple(each.name for each in kept)
    fatal = next((each.name for each in advisories if each.fatal), "")
    return fatal, tuple(each.name for each in advisories)


def advice_for(reason: str) -> str:
    """What to tell the speaker of an anomalous response."""
    return REASONS.get(reason) or (ADVISORIES[reason].message if reason in ADVISORIES else reason)


def held_because(result: ResponseScore) -> str:
    """What to tell the speaker of what holds the score down; "" if nothing does."""
    cause, task = result.held_by, result.task
    if not cause or result.score is None:
        return ""
    held = f"Held at {result.score:.1f}"
    if cause == "time_used" and (share := result.features.get(cause)) is not None:
        seconds = own_seconds(result.analysis, task) if result.analysis else task.expected_seconds
        spoke = f"{held} by its length: you spoke for about {share * seconds:.0f}"
        if task.time_limit:
            return f"{spoke} of the {seconds:.0f} seconds."
        return f"{spoke} seconds, where {seconds:.0f} are usual."
    if cause in _GATE_CAUSES:
        return f"{held} because {_GATE_CAUSES[cause]}."
    name = cause.removesuffix("_score").replace("_", " ")
    return f"{held} by {name}: the other parts of an answer cannot make up for it."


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
