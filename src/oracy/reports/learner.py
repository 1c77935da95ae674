"""The learner's report, for one response or for a test: one page that needs nothing else."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import fmean
from typing import Any

from markupsafe import Markup

from oracy.core.analysis import Word
from oracy.core.results import ResponseScore, Status, TestScore
from oracy.feedback.sounds import sounds_to_practise
from oracy.feedback.tips import things_to_work_on
from oracy.measures.catalogue import catalogue
from oracy.reports import transcript
from oracy.reports.pages import TEMPLATES, render
from oracy.scoring.advisories import ADVISORIES
from oracy.scoring.scorer import advice_for
from oracy.scoring.totals import is_technical_fault

Audio = tuple[bytes, str] | str | None
"""Bytes and their MIME type, to embed; or an address."""

SCRIPT = (TEMPLATES / "learner.js").read_text(encoding="utf-8")
"""The page's only script, for a server that allows it by its hash."""

TRAITS = {
    "delivery_score": ("Delivery", "How clear and smooth you sound"),
    "language_use_score": ("Language use", "Your words and grammar"),
    "topic_development_score": ("Topic development", "How fully you answer"),
}


INTERRUPTED = "The recording was cut short, by a reload or by the microphone. We kept that part."
_OF_LENGTH = ("too-brief", "cut-short")


@dataclass(frozen=True)
class Occasion:
    """What a server knows of a test, beyond its scores."""

    title: str
    date: datetime
    interrupted: Collection[int]
    """The numbers of the tasks whose recordings broke off."""
    navigation: Markup


@dataclass(frozen=True)
class TraitScore:
    label: str
    meaning: str
    score: float
    scale: tuple[float, float] | None


@dataclass(frozen=True)
class _Addend:
    """One row of the sum that makes a score."""

    label: str
    measured: str
    points: float


def render_response(
    result: ResponseScore, audio: Audio = None, occasion: Occasion | None = None
) -> str:
    return _page(result.id, [result], [audio], None, None, occasion)


def render_test(
    test: TestScore,
    audio: Sequence[Audio] = (),
    mode: str | None = None,
    occasion: Occasion | None = None,
) -> str:
    """`audio` is in the order of the tasks. `mode` is `timed` or `untimed`, where it is known."""
    recordings = [*audio, *[None] * (len(test.responses) - len(audio))]
    return _page(test.test, test.responses, recordings, test, mode, occasion)


def unblamed(result: ResponseScore) -> ResponseScore:
    """For a recording that broke off: without what would tell its speaker to say more."""
    return replace(
        result,
        reason=INTERRUPTED if result.reason in _OF_LENGTH else result.reason,
        advisories=tuple(name for name in result.advisories if name not in _OF_LENGTH),
        features=result.features | dict.fromkeys(("development", "completeness", "key_points")),
    )


def _page(
    name: str,
    results: Sequence[ResponseScore | None],
    audio: Sequence[Audio],
    test: TestScore | None,
    mode: str | None,
    occasion: Occasion | None,
) -> str:
    cut = occasion.interrupted if occasion else ()
    results = [unblamed(each) if each and n in cut else each for n, each in enumerate(results, 1)]
    scored = [each for each in results if each and each.status == Status.SCORED]
    places = {
        id(word): f"w{number}-{position}"
        for number, each in enumerate(results, 1)
        if each and each.analysis
        for position, word in enumerate(transcript.flow(each.analysis))
    }
    words = [word for each in scored if each.analysis for word in each.analysis.message]
    return render(
        "learner.html",
        name=name,
        test=test,
        mode=mode,
        occasion=occasion,
        answers=[
            _answer(number, result, recording, number in cut)
            for number, (result, recording) in enumerate(zip(results, audio, strict=True), 1)
        ],
        traits=mean_traits(scored),
        tips=things_to_work_on(scored),
        sounds=sounds_to_practise(words),
        place=lambda word: places[id(word)],
        is_word=lambda item: isinstance(item, Word),
        models=list(dict.fromkeys(each.model for each in scored)),
        spontaneous=any(not each.task.scripted for each in scored),
        transcript=transcript,
    )


def _answer(
    number: int, result: ResponseScore | None, audio: Audio, interrupted: bool
) -> dict[str, Any]:
    if isinstance(audio, tuple):
        audio = f"data:{audio[1]};base64,{b64encode(audio[0]).decode()}"
    answer = {"number": number, "result": result, "audio": audio}
    answer |= {"estimated": is_technical_fault(result), "scored": False}
    if result is None:
        return answer | {"problem": "There is no recording for this task."}
    if result.status == Status.UNREADABLE:
        return answer | {"problem": f"The recording could not be used. {result.reason}"}
    if result.status == Status.ANOMALOUS:
        return answer | {"problem": advice_for(result.reason)}
    advisories = (ADVISORIES.get(name) for name in result.advisories)
    notes = [each.message for each in advisories if each and each.for_learner]
    return answer | {
        "scored": True,
        "notes": [INTERRUPTED] * interrupted + notes,
        "relevance_checked": result.task.scripted or result.features.get("relevance") is not None,
        "traits": mean_traits([result]),
        "steps": _steps(result),
    }


def mean_traits(results: Sequence[ResponseScore]) -> list[TraitScore]:
    scores = defaultdict(list)
    for result in results:
        for trait, score in result.traits.items():
            scores[trait, result.scale].append(score)
    return [
        TraitScore(label, meaning, fmean(values), scale)
        for (trait, scale), values in scores.items()
        for label, meaning in [TRAITS.get(trait, (trait.replace("_", " ").capitalize(), ""))]
    ]


def _steps(result: ResponseScore) -> list[_Addend]:
    steps = []
    for part in result.contributions:
        declared = catalogue().get(part.feature)
        label = declared.label if declared else part.feature.replace("_", " ").capitalize()
        steps.append(
            _Addend(label, _measured(part.value, declared.unit if declared else ""), part.points)
        )
    beyond = (result.score or 0) - (result.baseline or 0) - sum(step.points for step in steps)
    if abs(beyond) >= 0.005:
        steps.append(_Addend("Kept within the scale", "", beyond))
    return steps


def _measured(value: float | None, unit: str) -> str:
    if value is None:
        return "not checked"
    if unit in ("0-1", "0 to 1", "share", "probability"):
        return f"{value:.0%}"
    low, dash, high = unit.replace(" to ", "-").partition("-")
    if dash and low.isdigit() and high.isdigit():
        return f"{value:.1f} of {high}"
    return f"{value:.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"
