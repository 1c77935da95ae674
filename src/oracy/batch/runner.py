"""Running a batch: on which workers, in what order, and with what kept for the next run."""

import logging
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from loky import cpu_count
from tqdm import tqdm

from oracy.batch import cache, old_cache
from oracy.batch.cluster import Cluster
from oracy.batch.inputs.responses import Response
from oracy.batch.job import Done, Finish, Job
from oracy.batch.workers import Processes, WorkerLostError, Workers
from oracy.core.errors import UnreadableError, UsageError
from oracy.core.results import ResponseScore
from oracy.core.task import Task
from oracy.engine import lost
from oracy.measures.catalogue import OWN
from oracy.plugins import Plugins
from oracy.speech.identity import identity
from oracy.speech.loading import Networks, load_listener

T = TypeVar("T")
log = logging.getLogger(__name__)

# Up to this many responses are done sooner by one listener on all cores than by one on each.
_FEW = 2
PATIENCE_SECONDS = 60
"""A worker that makes no progress for this long has hung."""


@dataclass(frozen=True)
class Options:
    recognizer: str = "whisper"
    jobs: int | None = None
    """How many cores to use; by default, all."""
    scheduler: str | None = None
    cache: Path | None = None
    progress: bool = False
    voice: int | str | None = None
    """Whom to score in every recording, whatever a manifest says: a number, or `all`."""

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


@dataclass
class _Step:
    response: Response
    job: Callable[[], Done[Any]]
    receive: Callable[[Any], None]
    slot: cache.Slot | None = None
    """Where the cache keeps its analysis."""
    retried: bool = False


class Runner:
    """Workers compute, and this process alone writes, so the output needs no shared folder."""

    def __init__(self, responses: Sequence[Response], options: Options) -> None:
        self.counts = Counts(len(responses))
        self.identity = identity(options.recognizer)
        self._responses, self._options = responses, options
        self._cores = options.jobs or cpu_count()
        self._few = len(responses) <= _FEW and not options.scheduler
        self._cache = cache.Cache(options.cache, self.identity) if options.cache else None
        # A user's own code may crash or hang, so it is never run in this process.
        self._plugins = None if self._few and not OWN.get() else Plugins.pack()
        self._urgent: deque[_Step] = deque()

    def run(
        self,
        finish: Callable[[int], Finish[T]],
        receive: Callable[[int, T | ResponseScore], None],
        *,
        order: Iterable[int] | None = None,
        needs_audio: bool = False,
    ) -> None:
        """Have `finish(index)` applied to each analysis, and pass the results to `receive`.

        For a response that is lost, it gets the unreadable score that says why.
        """
        count, options = len(self._responses), self._options
        threads = min(self._cores, cpu_count()) if self._few else 1
        networks = Networks(load_listener, options.recognizer, threads, self.identity)
        workers: Workers
        if options.scheduler:
            workers = Cluster(options.scheduler)
        else:
            # Another recogniser may take many times as long over a window.
            patience = PATIENCE_SECONDS * (1 if options.recognizer == "whisper" else 10)
            workers = Processes(1 if self._few else self._cores, patience)
        with closing(workers), self._progress(count) as bar:

            def settle(index: int, result: T | ResponseScore) -> None:
                receive(index, result)
                bar.update()

            def steps() -> Iterator[_Step]:
                for index in range(count) if order is None else order:
                    response = self._responses[index]
                    if response.fault:
                        settle(index, self.note(_lost(response, response.fault)))
                        continue
                    slot = self._cache.slot(response) if self._cache else None
                    job = Job(
                        response,
                        finish(index),
                        networks,
                        cached=response.packed
                        or (self._cache.read(slot) if self._cache and slot else None),
                        keep=slot is not None,
                        needs_audio=needs_audio,
                        listen_in=None if self._plugins else workers,
                    )
                    yield _Step(response, job, partial(settle, index), slot)

            self._drain(steps(), workers)
        if self._cache and options.cache and self.counts.failed < count:
            self._cache.sweep()
            old_cache.sweep(options.cache)

    def then(
        self, name: str, job: Callable[[], T], receive: Callable[[T | ResponseScore], None]
    ) -> None:
        """Queue further work from within `receive`. It goes first, so that little piles up."""
        self._urgent.append(_Step(Response(name, None), partial(_guarded, name, job), receive))

    def note(self, unreadable: ResponseScore) -> ResponseScore:
        """Count a lost response, and say why at once."""
        self.counts.failed += 1
        log.warning("%s", unreadable.reason)
        return unreadable

    def _drain(self, steps: Iterator[_Step], workers: Workers) -> None:
        running: dict[Future[Any], _Step] = {}
        while True:
            # One job waits behind each running one, so that no worker is ever idle.
            while len(running) < 2 * workers.width:
                step = self._urgent.popleft() if self._urgent else next(steps, None)
                if step is None:
                    break
                if self._plugins is None:
                    self._deliver(step, None)
                else:
                    running[workers.submit(partial(_in_worker, self._plugins, step.job))] = step
            if not running:
                return
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                self._deliver(running.pop(future), future)

    def _deliver(self, step: _Step, future: Future[Any] | None) -> None:
        """With no future, the job is done here, which spares a few responses a worker's start."""
        try:
            done, cautions = future.result() if future else (step.job(), [])
        except WorkerLostError:
            # The file may be innocent: the system kills workers too.
            if not step.retried:
                step.retried = True
                self._urgent.append(step)
                return
            crash = UnreadableError("the worker crashed or hung on it twice.")
            done, cautions = Done(_lost(step.response, crash)), []
        for caution in cautions:
            warnings.warn(caution, stacklevel=1)
        if self._cache and step.slot and done.packed:
            self._cache.write(step.slot, done.packed)
        self.counts.heard += done.heard
        self.counts.reused += done.reused
        step.receive(
            self.note(done.result) if isinstance(done.result, ResponseScore) else done.result
        )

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


def _in_worker(plugins: Plugins, job: Callable[[], T]) -> tuple[T, list[str]]:
    """The job's result, and its warnings, which are for the user and not for a worker's log."""
    with plugins.installed(), warnings.catch_warnings(record=True) as cautions:
        return job(), [str(each.message) for each in cautions]


def _guarded(name: str, job: Callable[[], T]) -> Done[T]:
    try:
        return Done(job())
    except Exception as error:
        return Done(lost(error, name, name, Task()))


def _lost(response: Response, error: Exception) -> ResponseScore:
    return lost(error, response.id, response.name, response.task)
