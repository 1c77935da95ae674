"""Where a learner stands on one task, given the attempts at it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum

from oracy.core.results import Status
from oracy.web.storage.records import Answer, Mode

_MOST_ATTEMPTS = {Mode.TIMED: 2, Mode.UNTIMED: 100, Mode.UPLOADED: 1}


class State(StrEnum):
    TODO = "todo"
    WAITING = "waiting"
    AGAIN = "again"
    DONE = "done"


def by_task(answers: Iterable[Answer]) -> dict[int, list[Answer]]:
    attempts = defaultdict(list)
    for answer in answers:
        attempts[answer.task].append(answer)
    return attempts


def went_wrong(answer: Answer) -> bool:
    return answer.interrupted or answer.status not in (None, Status.SCORED)


def state(attempts: Sequence[Answer], mode: Mode) -> State:
    if not attempts:
        return State.TODO
    last = attempts[-1]
    if last.status is None:
        return State.WAITING
    doubtful = went_wrong(last) or last.off_topic
    offered = doubtful and not last.kept and len(attempts) < _MOST_ATTEMPTS[mode]
    return State.AGAIN if offered else State.DONE


def may_answer(attempts: Sequence[Answer], mode: Mode) -> bool:
    if mode is Mode.UNTIMED:
        return len(attempts) < _MOST_ATTEMPTS[mode]
    return state(attempts, mode) in (State.TODO, State.AGAIN)


def counted(attempts: Sequence[Answer]) -> Answer | None:
    """The last attempt, unless it went wrong and an earlier one went better."""
    return max(
        attempts,
        key=lambda each: (each.status in (None, Status.SCORED), not each.interrupted, each.id),
        default=None,
    )


def lacks_answer(attempts: Sequence[Answer]) -> bool:
    """Whether a recording that was made some other way may fill this task."""
    return all(map(went_wrong, attempts))


def counted_answers(answers: Iterable[Answer]) -> list[Answer]:
    """For each task of each sitting, the attempt that counts."""
    attempts = defaultdict(list)
    for answer in answers:
        attempts[answer.sitting, answer.task].append(answer)
    return list(filter(None, map(counted, attempts.values())))
