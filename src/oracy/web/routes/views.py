"""What a learner's browser is told of a test. It holds no score, and no sentence to repeat."""

from typing import Any

from oracy.core.results import Status
from oracy.scoring.forms import Form, FormTask, TaskKind
from oracy.scoring.scorer import advice_for
from oracy.web.settings import Limits
from oracy.web.storage import progress
from oracy.web.storage.records import Answer, Sitting

KINDS = {
    TaskKind.INDEPENDENT: ("Speak about a topic", "Answer the question in your own words."),
    TaskKind.INTERVIEW: ("Interview", "Answer the question as you would in a conversation."),
    TaskKind.INTEGRATED: ("Explain what you learn", "Then answer in your own words."),
    TaskKind.READ: ("Read aloud", "Read the text aloud, clearly and at a natural pace."),
    TaskKind.REPEAT: ("Listen and repeat", "You will hear a sentence. Say it back word for word."),
}
_INTERRUPTED = "The recording was cut short, by a reload or by the microphone. We kept that part."


def describe_test(
    sitting: Sitting, form: Form, answers: list[Answer], limits: Limits
) -> dict[str, Any]:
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
        "attempts": len(attempts),
        "advice": advice,
        "recording": counted and f"{base}/answers/{counted.id}/audio",
    }


def _advice(answer: Answer) -> str:
    if answer.interrupted:
        return _INTERRUPTED
    return advice_for(answer.reason) if progress.went_wrong(answer) else ""
