"""What a worker does with one response: get its analysis, then make something of it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from oracy.batch import cache
from oracy.batch.inputs import locations
from oracy.batch.inputs.responses import Response
from oracy.core.analysis import Analysis
from oracy.core.errors import OracyError, SetupError, UnreadableError
from oracy.engine import Engine, Listens
from oracy.formats.transcripts.saved import is_saved

T = TypeVar("T")
log = logging.getLogger(__name__)

Finish = Callable[[Response, Analysis, Path | None], T]
"""Makes the result of a response, from its analysis and its recording on this machine."""


@dataclass(frozen=True)
class Recognizer:
    spec: str
    threads: int = 1

    def identity(self) -> str:
        from oracy.speech.identity import identity

        return identity(self.spec)

    def load(self) -> Listens:
        return Engine(recognizer=self.spec, threads=self.threads).load()


@dataclass(frozen=True)
class Failure:
    message: str


@dataclass(frozen=True)
class Outcome(Generic[T]):
    result: T | Failure
    heard: bool = False
    reused: bool = False
    packed: bytes | None = None
    """A new analysis, for the cache."""


_loading = threading.Lock()
_loaded: dict[tuple[Recognizer, str], Listens] = {}


def is_loaded(recognizer: Recognizer, identity: str) -> bool:
    return (recognizer, identity) in _loaded


@dataclass
class _ListenerOnDemand:
    """The process's one listener, which is not loaded until there is something to hear."""

    recognizer: Recognizer
    identity: str
    used: bool = False

    def listen(
        self, path: Path, *, id: str, text: str | None = None, transcript: str | None = None
    ) -> Analysis:
        key = self.recognizer, self.identity
        with _loading:
            if key not in _loaded:
                _loaded.clear()
                _loaded[key] = self._load()
            listener = _loaded[key]
        analysis = listener.listen(path, id=id, text=text, transcript=transcript)
        self.used = True
        return analysis

    def _load(self) -> Listens:
        try:
            if self.recognizer.identity() != self.identity:
                raise SetupError("A worker has other weights than this machine. Install one oracy.")
            return self.recognizer.load()
        except OracyError:
            raise
        # It would fail for every file, so it is no one file's fault.
        except Exception as error:
            raise SetupError(f"The recogniser cannot be loaded ({error!r}).") from error


@dataclass(frozen=True)
class Job(Generic[T]):
    response: Response
    finish: Finish[T]
    recognizer: Recognizer
    identity: str
    cached: bytes | None
    keep: bool
    needs_audio: bool

    def __call__(self) -> Outcome[T]:
        listener = _ListenerOnDemand(self.recognizer, self.identity)
        packed = None
        known = cache.unpack(self.cached) if self.cached else None
        try:
            with self._analysis(known, listener) as (analysis, recording):
                if listener.used and self.keep:
                    audio = None if self.response.is_recording else analysis.audio
                    packed = cache.pack(replace(analysis, id="", audio=audio))
                result: T | Failure = self.finish(self.response, analysis, recording)
        except Exception as error:
            result = as_failure(self.response.name, error)
        return Outcome(result, listener.used, known is not None, packed)

    @contextmanager
    def _analysis(
        self, analysis: Analysis | None, listener: Listens
    ) -> Iterator[tuple[Analysis, Path | None]]:
        response, location = self.response, self.response.location
        if location is None:
            unheard = Analysis(response.id, 0.0, ())
            yield Engine().analyze(unheard, response.task.text, response.transcript), None
            return
        with ExitStack() as stack:
            path = None
            if analysis is None or self.needs_audio:
                path = stack.enter_context(locations.local_copy(location, response.name))
            if analysis is None:
                assert path
                analysis = Engine(listener=listener).analyze(
                    path, response.task.text, response.transcript, id=response.id
                )
            if is_saved(location):
                path = Path(analysis.audio) if analysis.audio else None
                yield replace(analysis, id=response.id), path
            else:
                yield replace(analysis, id=response.id, audio=location), path


def as_failure(name: str, error: Exception) -> Failure:
    """Whatever goes wrong with one file costs that file alone. Other faults end the batch."""
    if isinstance(error, UnreadableError):
        # It may name a path that is not valid Unicode, which no table could hold.
        message = str(error).encode(errors="replace").decode()
        return Failure(message if name in message else f"{name}: {message}")
    if isinstance(error, OracyError):
        raise error
    locations.check_space(error)
    if isinstance(error, MemoryError):
        return Failure(f"{name}: there was not enough memory for it. Try fewer --jobs.")
    log.debug("%s", name, exc_info=error)
    return Failure(f"{name}: oracy failed on it ({error!r}). Please report this.")
