"""Scores stored answers in the background, and totals finished tests."""

import logging
import random
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from weakref import WeakValueDictionary

from oracy.core.errors import UnreadableError
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.engine import Engine, lost
from oracy.scoring.choice import models_for
from oracy.scoring.duplicates import signature
from oracy.scoring.forms import Form
from oracy.scoring.totals import total
from oracy.web.jobs import Jobs, Lane
from oracy.web.storage.database import NotFoundError
from oracy.web.storage.progress import by_task, counted
from oracy.web.storage.records import Answer, Mode
from oracy.web.storage.store import Store

log = logging.getLogger(__name__)

RETRY_SECONDS = 15.0
# A recording that takes the process down with it must not do so at every restart.
MOST_TRIES = 5


class ScoringWorker:
    """The database is the queue: an answer with no status is still to be scored."""

    def __init__(self, store: Store, engine: Engine, jobs: Jobs, sample: float) -> None:
        self._store = store
        self._engine = engine
        self._jobs = jobs
        self._sample = sample
        self._runs: WeakValueDictionary[int, Future[None]] = WeakValueDictionary()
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
        self._runs[answer] = self._jobs.submit(lane, lambda: self._run(answer, lane))

    def unfinished(self, answers: Iterable[Answer]) -> list[Future[None]]:
        """A run ends once its answer's result, and any total that waited for it, are stored."""
        return [run for each in answers if (run := self._runs.get(each.id)) and not run.done()]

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
                for answer in counted_by_task(form, answers)
            ]
            located = self._store.model_versions.located(form)
            self._store.save_total(id, total(sitting.learner, responses, located))

    def _run(self, id: int, lane: Lane) -> None:
        try:
            answer = self._store.answer(id)
            if answer.status is None:
                self._score(answer)
            self.settle(answer.sitting)
        except NotFoundError:
            pass  # It has been deleted.
        except Exception as error:
            log.error("Response %d waits, and will be tried again: %s", id, error)
            self.delayed.add(id)
            timer = threading.Timer(RETRY_SECONDS, self.submit, (id, lane))
            timer.daemon = True
            timer.start()
            return
        self.delayed.discard(id)

    def _score(self, answer: Answer) -> None:
        store = self._store
        store.set_tries(answer.id, answer.tries + 1)
        try:
            result = self._attempt(answer)
            sampled = result.status is Status.SCORED and random.random() < self._sample
            own = signature(result.analysis)
            with store.transaction():
                store.save_result(answer, result, signature=own, sampled=sampled)
                store.duplicates.check(answer.id)
        except Exception:
            store.set_tries(answer.id, answer.tries)
            raise

    def _attempt(self, answer: Answer) -> ResponseScore:
        versions, task = self._store.model_versions, Task(answer.prompt, answer.text)
        model = versions.load(answer.edition)
        sitting = self._store.sitting(answer.sitting)
        if form := sitting.form:
            task = replace(form.tasks[answer.task - 1].task, untimed=sitting.mode is Mode.UNTIMED)
            if task.audio:
                task = replace(task, audio=str(self._store.assignments.file(Path(task.audio))))
            model = models_for(versions.located(form))[answer.task - 1]
        if answer.tries >= MOST_TRIES:
            fault = UnreadableError("scoring failed on this recording. Record it again.")
            return lost(fault, answer.name, answer.name, task)
        result = self._engine.attempt(self._store.audio(answer), task, model, name=answer.name)
        return replace(result, missing=False)  # It was handed in, whatever became of its file.


def counted_by_task(form: Form, answers: list[Answer]) -> list[Answer | None]:
    """For each of the form's tasks, the attempt that counts."""
    attempts = by_task(answers)
    return [counted(attempts[number]) for number in range(1, len(form.tasks) + 1)]
