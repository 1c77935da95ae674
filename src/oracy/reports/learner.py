"""The learner's report, for one response or for a test: one page that needs nothing else."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import fmean
from typing import Any

from markupsafe import Markup

from oracy.core.analysis import Analysis
from oracy.core.findings import FindingKind
from oracy.core.results import ResponseScore, Status, TestScore
from oracy.feedback.advice.tip import Place, counted, listed
from oracy.feedback.answer import Answer
from oracy.feedback.sounds import SoundToPractise, sounds_to_practise
from oracy.feedback.tips import advise, scored_answers
from oracy.measures.catalogue import catalogue
from oracy.reports.labels import label_of, meaning_of
from oracy.reports.pages import TEMPLATES, render
from oracy.reports.timeline import timeline
from oracy.reports.transcript import to_say, transcript, word_id
from oracy.scoring.advisories import ADVISORIES
from oracy.scoring.scorer import advice_for, held_because
from oracy.scoring.totals import is_technical_fault

Audio = tuple[bytes, str] | str | None
"""Bytes and their MIME type, to embed; or an address."""

SCRIPT = (TEMPLATES / "learner.js").read_text(encoding="utf-8")
"""The page's only script, for a server that allows it by its hash."""

_LEVELS = {
    "A1": "beginner",
    "A2": "elementary",
    "B1": "intermediate",
    "B2": "upper intermediate",
    "C1": "advanced",
    "C2": "very advanced",
}
_STRONG = 0.7
"""From this far up its scale, an answer with no tip is called a good one."""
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
        features=result.features | dict.fromkeys(("time_used", "completeness", "key_points")),
        held_by="" if result.held_by == "time_used" else result.held_by,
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
    heard = {each.number: each for each in scored_answers(results)}
    answers = list(heard.values())
    return render(
        "learner.html",
        name=name,
        test=test,
        mode=mode,
        occasion=occasion,
        answers=[
            _answer(number, result, heard.get(number), recording, number in cut)
            for number, (result, recording) in enumerate(zip(results, audio, strict=True), 1)
        ],
        traits=mean_traits(scored),
        advice=advise(answers),
        strong=all(_height(each) >= _STRONG for each in scored),
        sounds=_sounds(answers),
        placed=_placed,
        corrected=any(each.findings(FindingKind.GRAMMAR) for each in answers),
        combining=_combining(test, scored) if test and test.scale else "",
        levels=_LEVELS,
        models=list(dict.fromkeys(each.model for each in scored)),
        spontaneous=any(not each.task.scripted for each in scored),
    )


def _height(result: ResponseScore) -> float:
    """How far up its scale the lowest of its scores is."""
    low, high = result.scale or (0, 1)
    return (min([result.score or low, *result.traits.values()]) - low) / (high - low)


def _sounds(answers: Sequence[Answer]) -> list[tuple[SoundToPractise, list[Place]]]:
    places = {id(each.words[at]): Place(each, at) for each in answers for at in each.meant}
    found = sounds_to_practise(answer.words[at] for answer, at in places.values())
    return [(sound, [places[id(word)] for word in sound.examples]) for sound in found]


def _placed(places: Sequence[Place]) -> list[dict[str, str]]:
    return [
        {"id": word_id(answer, at), "text": answer.spelt[at].text, "say": to_say(answer, at)}
        for answer, at in places
    ]


def _combining(test: TestScore, scored: Sequence[ResponseScore]) -> str:
    """How the tasks' scores, each on its own scale, make the total."""
    groups = defaultdict(list)
    for each in scored:
        noun = "set sentence" if each.task.scripted else "free answer"
        groups[noun, each.scale[1] if each.scale else 0].append(each.score or 0)
    parts = [
        f"your {counted(len(scores), noun)} got {fmean(scores):.1f} out of {top:g} on average"
        if scores[1:]
        else f"your {noun} got {scores[0]:.1f} out of {top:g}"
        for (noun, top), scores in groups.items()
    ]
    how = "put all the tasks on one scale, took their" if parts[1:] else "took the tasks’"
    whole = test.scale[1] if test.scale else 0
    return (
        f"In this test, {listed(parts)}. We {how} average, and turned it into a score out of "
        f"{whole:g}."
    )


def _voices(analysis: Analysis | None) -> str:
    if not analysis or analysis.voices < 2 or not analysis.voice:
        return ""
    first = next((turn.start for turn in analysis.turns if turn.voice == analysis.voice), 0.0)
    return (
        f"{analysis.voices} people speak in this recording. This report is about speaker "
        f"{analysis.voice}, who starts at {int(first // 60)}:{int(first % 60):02}. What "
        f"{'the other says' if analysis.voices == 2 else 'the others say'} does not count."
    )


def _answer(
    number: int, result: ResponseScore | None, heard: Answer | None, audio: Audio, interrupted: bool
) -> dict[str, Any]:
    if isinstance(audio, tuple):
        audio = f"data:{audio[1]};base64,{b64encode(audio[0]).decode()}"
    answer = {"number": number, "result": result, "audio": audio}
    answer |= {"estimated": is_technical_fault(result), "scored": False}
    answer |= {"voices": _voices(result.analysis if result else None)}
    if result is None:
        return answer | {"problem": "There is no recording for this task."}
    if result.status == Status.UNREADABLE:
        return answer | {"problem": f"The recording could not be used. {result.reason}"}
    if result.status == Status.ANOMALOUS:
        return answer | {"problem": advice_for(result.reason)}
    advisories = (ADVISORIES.get(name) for name in result.advisories if name != "several-voices")
    notes = [each.message for each in advisories if each and each.for_learner]
    return answer | {
        "scored": True,
        "notes": [INTERRUPTED] * interrupted + notes,
        "relevance_checked": result.task.scripted or result.features.get("relevance") is not None,
        "held": held_because(result),
        "transcript": heard and transcript(heard),
        "timeline": heard and timeline(heard.analysis),
        "traits": mean_traits([result]),
        "steps": _steps(result),
    }


def mean_traits(results: Sequence[ResponseScore]) -> list[TraitScore]:
    scores = defaultdict(list)
    for result in results:
        for trait, score in result.traits.items():
            scores[trait, result.scale].append(score)
    return [
        TraitScore(label_of(trait), meaning_of(trait), fmean(values), scale)
        for (trait, scale), values in scores.items()
    ]


def _steps(result: ResponseScore) -> list[_Addend]:
    steps = []
    for part in result.contributions:
        declared = catalogue().get(part.feature)
        measured = _measured(part.value, declared.unit if declared else "")
        steps.append(_Addend(label_of(part.feature), measured, part.points))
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
