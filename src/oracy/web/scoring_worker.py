"""Scores stored answers in the background, and totals finished tests."""

import logging
import random
import sqlite3
import threading
from dataclasses import replace

from oracy.core.errors import SetupError, UnreadableError
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.engine import Engine
from oracy.scoring.duplicates import Signature, find_duplicates, signature
from oracy.scoring.forms import Form
from oracy.scoring.scorer import unreadable
from oracy.scoring.totals import total
from oracy.web.jobs import Jobs, Lane
from oracy.web.refusals import Refusal
from oracy.web.storage.progress import by_task, counted
from oracy.web.storage.records import Answer, Mode, Sitting
from oracy.web.storage.store import Store

log = logging.getLogger(__name__)

RETRY_SECONDS = 15.0
# A recording that takes the process down with it must not do so at every restart.
MOST_TRIES = 5
_COMPARED_FOR_COPIES = 300


class ScoringWorker:
    """The database is the queue: an answer with no status is still to be scored."""

    def __init__(self, store: Store, engine: Engine, jobs: Jobs, sample: float) -> None:
        self._store = store
        self._engine = engine
        self._jobs = jobs
        self._sample = sample
        self.delayed: set[int] = set()
        """Answers that wait for a fault of the machine to pass."""

    def resume(self) -> None:
        for answer in self._store.unscored():
            uploaded = self._store.sitting(answer.sitting).mode is Mode.UPLOADED
            self.submit(answer.id, Lane.UPLOAD if uploaded else Lane.LEARNER)
        for sitting in self._store.sittings():
            if sitting.finished and sitting.form and sitting.total is None:
                self.settle(sitting.id)

    def submit(self, answer: int, lane: Lane) -> None:
        self._jobs.submit(lane, lambda: self._run(answer, lane))

    def finish(self, sitting: int) -> None:
        self._store.finish(sitting)
        self.settle(sitting)

    def settle(self, id: int) -> None:
        """Total the test if it is finished and all its answers are scored."""
        with self._store.transaction():
            sitting, answers = self._store.sitting(id), self._store.answers(id)
            ready = sitting.finished and all(answer.status for answer in answers)
            if not ready or sitting.total or not (form := sitting.form):
                return
            responses = [
                self._store.result(answer, heard=False) if answer else None
                for answer in in_task_order(form, answers)
            ]
            located = self._store.model_versions.located(form)
            self._store.save_total(id, total(sitting.learner, responses, located))

    def _run(self, id: int, lane: Lane) -> None:
        try:
            answer = self._store.answer(id)
            if answer.status is None:
                self._mark(answer)
            self.settle(answer.sitting)
        except Refusal:
            pass  # The teacher has deleted it.
        except Exception as error:
            log.error("Response %d waits, and will be tried again: %s", id, error)
            self.delayed.add(id)
            timer = threading.Timer(RETRY_SECONDS, self.submit, (id, lane))
            timer.daemon = True
            timer.start()
            return
        self.delayed.discard(id)

    def _mark(self, answer: Answer) -> None:
        sitting = self._store.sitting(answer.sitting)
        self._store.set_tries(answer.id, answer.tries + 1)
        try:
            result = self._score(answer, _task(sitting, answer))
            scored = result.status is Status.SCORED
            mark = signature(result.analysis) if scored and result.analysis else None
            with self._store.transaction():
                if mark and self._is_copy(answer, mark):
                    result = replace(result, advisories=(*result.advisories, "duplicate"))
                sampled = scored and random.random() < self._sample
                self._store.save_result(answer, result, signature=mark, sampled=sampled)
        except Exception:
            self._store.set_tries(answer.id, answer.tries)
            raise

    def _score(self, answer: Answer, task: Task) -> ResponseScore:
        path = self._store.audio(answer)
        model = self._store.model_versions.load(answer.edition)
        fault = f"{answer.name}: scoring failed on this recording. Record it again."
        if answer.tries >= MOST_TRIES:
            return unreadable(answer.name, fault, task)
        try:
            return self._engine.score(path, task=task, model=model, id=answer.name)
        except UnreadableError as error:
            fault = str(error).replace(str(path), answer.name)
        except (SetupError, OSError, MemoryError, sqlite3.Error):
            raise  # The machine's fault, and not the recording's.
        except Exception:
            log.exception("Response %d could not be scored.", answer.id)
        return unreadable(answer.name, fault, task)

    def _is_copy(self, answer: Answer, mark: Signature) -> bool:
        others = self._store.signatures(answer, _COMPARED_FOR_COPIES)
        return answer.sitting in find_duplicates(others | {answer.sitting: mark})


def in_task_order(form: Form, answers: list[Answer]) -> list[Answer | None]:
    """For each of the form's tasks, the attempt that counts."""
    attempts = by_task(answers)
    return [counted(attempts[number]) for number in range(1, len(form.tasks) + 1)]


def _task(sitting: Sitting, answer: Answer) -> Task:
    if sitting.form:
        return sitting.form.tasks[answer.task - 1].task
    return Task(prompt=answer.prompt, text=answer.text)
