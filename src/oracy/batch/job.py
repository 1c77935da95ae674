"""What a worker does with one response: get its analysis, then make something of it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from oracy.batch import cache
from oracy.batch.inputs import locations
from oracy.batch.inputs.responses import Response
from oracy.batch.workers import WorkerLostError, Workers
from oracy.core import watchdog
from oracy.core.analysis import Analysis
from oracy.core.errors import SetupError
from oracy.core.results import ResponseScore
from oracy.engine import Engine, Listens, lost
from oracy.speech.identity import identity

T = TypeVar("T")

Finish = Callable[[Response, Analysis, Path | None], T]
"""Makes the result of a response, from its analysis and its recording on this machine."""

_loading = threading.Lock()


@dataclass(frozen=True)
class Networks:
    """Names a listener. Each process loads its own once, when there is something to hear."""

    load: Callable[[str, int], Listens]
    recognizer: str
    threads: int
    identity: str

    def listen(self, path: Path, **given: Any) -> Analysis:
        with watchdog.watching(None), _loading:  # The weights may have to be downloaded.
            listener = _loaded(self)
        return listener.listen(path, **given)


@lru_cache(maxsize=1)
def _loaded(networks: Networks) -> Listens:
    if identity(networks.recognizer) != networks.identity:
        raise SetupError("A worker has other weights than this machine. Install one oracy.")
    return networks.load(networks.recognizer, networks.threads)


@dataclass(frozen=True)
class Done(Generic[T]):
    result: T | ResponseScore
    """An unreadable score, if the response was lost."""
    heard: bool = False
    reused: bool = False
    packed: bytes | None = None
    """A new analysis, for the cache."""


@dataclass
class Job(Generic[T]):
    response: Response
    finish: Finish[T]
    networks: Networks
    cached: bytes | None
    keep: bool
    needs_audio: bool
    listen_in: Workers | None = None
    """Where to listen, if the job itself is done in a process that must not crash."""
    heard: bool = False

    def __call__(self) -> Done[T]:
        response, packed = self.response, None
        known = cache.unpack(self.cached) if self.cached else None
        try:
            with self._analysis(known) as (analysis, recording):
                if self.heard and self.keep:
                    audio = None if response.is_recording else analysis.audio
                    packed = cache.pack(replace(analysis, id="", audio=audio))
                analysis = analysis.answering(response.task)
                result: T | ResponseScore = self.finish(response, analysis, recording)
        except WorkerLostError:
            raise
        except Exception as error:
            result = lost(error, response.id, response.name, response.task)
        return Done(result, self.heard, known is not None, packed)

    def listen(self, path: Path, **given: Any) -> Analysis:
        work = partial(self.networks.listen, path, **given)
        analysis = self.listen_in.submit(work).result() if self.listen_in else work()
        self.heard = True
        return analysis

    @contextmanager
    def _analysis(self, known: Analysis | None) -> Iterator[tuple[Analysis, Path | None]]:
        response, location = self.response, self.response.location
        with ExitStack() as stack:
            path = None
            if location and (known is None or self.needs_audio):
                path = stack.enter_context(locations.local_copy(location, response.name))
            analysis = known or Engine(listener=self).analyze(
                path or Analysis(response.id, 0.0, ()),
                response.task.text,
                response.transcript,
                id=response.id,
            )
            if response.is_recording:
                yield replace(analysis, id=response.id, audio=location), path
            else:
                yield (
                    replace(analysis, id=response.id),
                    Path(analysis.audio) if analysis.audio else None,
                )
