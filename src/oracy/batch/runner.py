"""Running a batch: on which workers, in what order, and with what kept for the next run."""

import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tqdm import tqdm

from oracy.batch import cache
from oracy.batch import job as hearing
from oracy.batch.inputs.responses import Response
from oracy.batch.job import Failure, Finish, Job, Outcome
from oracy.batch.warming import in_helper
from oracy.batch.workers import Processes, WorkerLostError
from oracy.core import outputs
from oracy.core.errors import UsageError
from oracy.cores import allowed_cores

T = TypeVar("T")
log = logging.getLogger(__name__)

# Up to this many responses are done sooner by one listener on all cores than by starting workers.
_FEW = 2


@dataclass(frozen=True)
class Options:
    recognizer: str = "whisper"
    jobs: int | None = None
    """How many cores to use; by default, all."""
    scheduler: str | None = None
    cache: Path | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"The number of jobs must be 1 or more, not {self.jobs}.")


@dataclass
class Counts:
    responses: int
    heard: int = 0
    reused: int = 0
    failed: int = 0

    def __str__(self) -> str:
        kinds = {"heard": self.heard, "heard before": self.reused, "unreadable": self.failed}
        parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
        noun = "response" if self.responses == 1 else "responses"
        return f"{self.responses:,} {noun}{': ' if parts else ''}{parts}."


class Workers(Protocol):
    @property
    def width(self) -> int: ...
    def submit(self, job: Callable[[], T]) -> Future[T]: ...
    def close(self) -> None: ...


class _ThisProcess:
    width = 0

    def submit(self, job: Callable[[], T]) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(job())
        return done

    def close(self) -> None:
        pass


@dataclass
class _Step:
    name: str
    job: Callable[[], Any]
    receive: Callable[[Any], None]
    """Takes the job's result, or a Failure."""
    retried: bool = False


class Runner:
    """Workers compute, and this process alone writes, so the output needs no shared folder."""

    def __init__(self, responses: Sequence[Response], options: Options) -> None:
        self.counts = Counts(len(responses))
        self.started = time.time()
        self._responses, self._options = responses, options
        self._cores = options.jobs or allowed_cores()
        self._in_process = len(responses) <= _FEW and not options.scheduler
        threads = min(self._cores, allowed_cores()) if self._in_process else 1
        self._recognizer = hearing.Recognizer(options.recognizer, threads)
        self.identity = self._recognizer.identity()
        self._cache = cache.Cache(options.cache, self.identity) if options.cache else None
        self._urgent: deque[_Step] = deque()

    def run(
        self,
        finish: Callable[[int], Finish[T]],
        receive: Callable[[int, T | Failure], None],
        *,
        order: Iterable[int] | None = None,
        needs_audio: bool = False,
        needs_language: bool = True,
    ) -> None:
        """Have `finish(index)` applied to each analysis, and pass the results to `receive`."""
        count, recognizer = len(self._responses), self._recognizer
        spare_core = recognizer.threads > 1 and not hearing.is_loaded(recognizer, self.identity)
        with (
            closing(self._workers()) as workers,
            closing(Processes(1)) as helper,
            self._progress(count) as bar,
        ):

            def settle(index: int, entry: Path | None, outcome: Outcome[T] | Failure) -> None:
                outcome = Outcome(outcome) if isinstance(outcome, Failure) else outcome
                if entry and outcome.packed:
                    cache.write(entry, outcome.packed)
                self.counts.heard += outcome.heard
                self.counts.reused += outcome.reused
                receive(index, self.note(outcome.result))
                bar.update()

            def steps() -> Iterator[_Step]:
                for index in range(count) if order is None else order:
                    response = self._responses[index]
                    if response.fault:
                        settle(index, None, Failure(response.fault))
                        continue
                    entry = self._cache.entry(response) if self._cache else None
                    cached, work = cache.read(entry), finish(index)
                    if spare_core and needs_language and response.is_recording and not cached:
                        work = in_helper(helper, work, response)
                    job = Job(
                        response,
                        work,
                        recognizer,
                        self.identity,
                        cached=cached,
                        keep=entry is not None,
                        needs_audio=needs_audio,
                    )
                    yield _Step(response.name, job, partial(settle, index, entry))

            self._drain(steps(), workers)
        if self._options.cache:
            outputs.remove_drafts(self._options.cache.glob("*/*"), self.started)

    def then(self, name: str, job: Callable[[], T], receive: Callable[[T | Failure], None]) -> None:
        """Queue further work from within `receive`. It goes first, so that little piles up."""
        guarded = partial(_guarded, name, job)
        self._urgent.append(_Step(name, guarded, lambda result: receive(self.note(result))))

    def _workers(self) -> Workers:
        if self._options.scheduler:
            from oracy.batch.cluster import Cluster

            return Cluster(self._options.scheduler)
        return _ThisProcess() if self._in_process else Processes(self._cores)

    def _drain(self, steps: Iterator[_Step], workers: Workers) -> None:
        running: dict[Future[Any], _Step] = {}
        while True:
            # One job waits behind each running one, so that no worker is ever idle.
            while len(running) < max(2 * workers.width, 1):
                step = self._urgent.popleft() if self._urgent else next(steps, None)
                if step is None:
                    break
                running[workers.submit(step.job)] = step
            if not running and not self._urgent:
                return
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                self._deliver(running.pop(future), future)

    def _deliver(self, step: _Step, future: Future[Any]) -> None:
        try:
            result = future.result()
        except WorkerLostError as loss:
            # The file may be innocent: the system kills workers too.
            if not step.retried:
                step.retried = True
                self._urgent.append(step)
                return
            result = Failure(f"{step.name}: the worker crashed on it twice ({loss}).")
        step.receive(result)

    def note(self, result: T | Failure) -> T | Failure:
        """Count a failure, and say it at once."""
        if isinstance(result, Failure):
            self.counts.failed += 1
            log.warning("%s", result.message)
        return result

    def _progress(self, count: int) -> Any:
        return tqdm(
            total=count,
            disable=not self._options.progress,
            bar_format="{percentage:3.0f}% |{bar:24}| {n}/{total}, time left {remaining}",
            # In a log file, a line now and then is enough.
            mininterval=0.2 if sys.stderr and sys.stderr.isatty() else 10,
            miniters=1,
            smoothing=0.05,
        )


def _guarded(name: str, job: Callable[[], T]) -> T | Failure:
    try:
        return job()
    except Exception as error:
        return hearing.as_failure(name, error)
