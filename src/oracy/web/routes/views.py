"""What a learner's browser is told of a test: how it stands, and then its report."""

from dataclasses import replace
from typing import Any

from fastapi import Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from oracy.core.results import Status
from oracy.reports.learner import INTERRUPTED, Occasion, render_response, render_test
from oracy.scoring.forms import Form, FormTask, TaskKind
from oracy.scoring.scorer import advice_for
from oracy.web.pages import page
from oracy.web.scoring_worker import counted_by_task
from oracy.web.settings import Limits
from oracy.web.storage import progress
from oracy.web.storage.records import Answer, Mode, Sitting
from oracy.web.storage.store import Store

KINDS = {
    TaskKind.INDEPENDENT: ("Speak about a topic", "Answer the question in your own words."),
    TaskKind.INTERVIEW: ("Interview", "Answer the question as you would in a conversation."),
    TaskKind.INTEGRATED: ("Explain what you learn", "Then answer in your own words."),
    TaskKind.READ: ("Read aloud", "Read the text aloud, clearly and at a natural pace."),
    TaskKind.REPEAT: ("Listen and repeat", "You will hear a sentence. Say it back word for word."),
}


def describe_test(
    sitting: Sitting, form: Form, answers: list[Answer], limits: Limits
) -> dict[str, Any]:
    """It holds no score, and no sentence to repeat."""
    base = f"/t/{sitting.token}"
    attempts = progress.by_task(answers)
    return {
        "title": form.title,
        "mode": sitting.mode,
        "finished": sitting.finished is not None,
        "report": sitting.total and f"{base}/report",
        "longest_seconds": limits.seconds,
        "tasks": [
            _task(base, number, task) | _standing(base, sitting, attempts[number])
            for number, task in enumerate(form.tasks, 1)
        ],
    }


def _task(base: str, number: int, task: FormTask) -> dict[str, Any]:
    title, instructions = KINDS[task.kind]
    if task.kind is TaskKind.INTEGRATED:
        steps = {"Read the passage.": task.passage, "Listen to the recording.": task.audio}
        instructions = " ".join([*filter(steps.get, steps), instructions])
    shown = {"prompt", "passage", "reading_seconds", "preparation_seconds", "speaking_seconds"}
    return task.model_dump(include=shown) | {
        "number": number,
        "title": title,
        "scripted": task.kind.scripted,
        "instructions": instructions,
        "text": task.text if task.kind is TaskKind.READ else None,
        "audio": task.audio and f"{base}/tasks/{number}/audio",
    }


def _standing(base: str, sitting: Sitting, attempts: list[Answer]) -> dict[str, Any]:
    counted = progress.counted(attempts)
    advice = _advice(attempts[-1]) if attempts else ""
    if counted and counted.status is Status.SCORED and counted is not attempts[-1]:
        advice += " Your earlier answer counts for now."
    return {
        "state": progress.state(attempts, sitting.mode),
        "outcome": counted and _outcome(counted),
        "attempts": len(attempts),
        "advice": advice,
        "recording": counted and f"{base}/answers/{counted.id}/audio",
    }


def _outcome(counted: Answer) -> str:
    if counted.status not in (None, Status.SCORED):
        return "unscored"
    return "doubtful" if counted.off_topic or counted.interrupted else "saved"


def _advice(answer: Answer) -> str:
    if answer.interrupted:
        return INTERRUPTED
    if progress.went_wrong(answer):
        return advice_for(answer.reason)
    return advice_for("off-topic") if answer.off_topic else ""


def report(store: Store, sitting: Sitting, navigation: Markup) -> Response | None:
    """None while the test is unfinished."""
    answers = store.answers(sitting.id)
    counted = counted_by_task(sitting.form, answers) if sitting.form else [*answers[:1]]
    audio = [f"/t/{sitting.token}/answers/{each.id}/audio" if each else None for each in counted]
    cut = {each.task for each in counted if each and each.interrupted}
    occasion = Occasion(sitting.title, sitting.started, cut, navigation)
    if sitting.total and all(each.status for each in answers):
        responses = tuple(store.result(each) if each else None for each in counted)
        mode = None if sitting.mode is Mode.UPLOADED else sitting.mode
        test = replace(sitting.total, responses=responses)
        return HTMLResponse(render_test(test, audio, mode, occasion))
    if not sitting.form and answers[0].status:
        result = replace(store.result(answers[0]), id=sitting.learner)
        return HTMLResponse(render_response(result, audio[0], occasion))
    return page("pending.html", 202) if sitting.finished else None
