"""What a worker does with one response: get its analysis, then make something of it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from oracy.batch import cache
from oracy.batch.inputs import locations
from oracy.batch.inputs.responses import Response
from oracy.batch.workers import WorkerLostError, Workers
from oracy.core.analysis import Analysis
from oracy.core.results import ResponseScore
from oracy.engine import Engine, lost
from oracy.language.transcript import stand_in
from oracy.speech.loading import Networks
from oracy.speech.voices.selection import ALL

T = TypeVar("T")

Finish = Callable[[Response, Analysis, Path | None], T]
"""Makes the result of a response, from its analysis and its recording on this machine."""


@dataclass(frozen=True)
class Done(Generic[T]):
    result: T | ResponseScore
    """An unreadable score, if the response was lost."""
    heard: bool = False
    reused: bool = False
    packed: bytes | None = None
    """A new analysis, for the cache."""


@dataclass(frozen=True)
class Counted:
    packs: list[bytes]
    """The analysis of each person in a recording."""
    voices: list[int]
    heard: bool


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
        if response.voice == ALL:
            return self._of_each_voice()
        known = self._unpacked(self.cached) if self.cached else None
        try:
            with self._analysis(known) as (analysis, recording):
                if self.heard and self.keep:
                    packed = self._packed(analysis)
                analysis = analysis.answering(response.task)
                result: T | ResponseScore = self.finish(response, analysis, recording)
        except WorkerLostError:
            raise
        except Exception as error:
            result = lost(error, response.id, response.name, response.task)
        heard = self.heard or response.just_heard
        return Done(result, heard, known is not None and not heard, packed)

    def _of_each_voice(self) -> Done[Any]:
        """Nothing is finished: the result is a `Counted`."""
        response, task = self.response, self.response.task
        packs = cache.unbundle(self.cached or b"")
        known = [analysis for analysis in map(self._unpacked, packs) if analysis]
        if known and len(known) == len(packs) == max(len(known[0].people), 1):
            return Done(Counted(packs, [each.voice or 1 for each in known], heard=False))
        try:
            with self._local(needed=True) as path:
                each = Engine(listener=self).analyze_voices(
                    path or Analysis(response.id, 0.0, ()),
                    task.text,
                    response.transcript,
                    id=response.id,
                    task=task,
                )
        except WorkerLostError:
            raise
        except Exception as error:
            return Done(lost(error, response.id, response.name, task))
        packs = [self._packed(analysis) for analysis in each]
        bundled = cache.bundle(packs) if self.heard and self.keep else None
        return Done(Counted(packs, [one.voice or 1 for one in each], self.heard), packed=bundled)

    def _unpacked(self, packed: bytes) -> Analysis | None:
        known = cache.unpack(packed)
        if known and _rests_on_task(known) and self.response.is_recording:
            asked = replace(known, task=None).answering(self.response.task).task
            return known if known.task == asked else None
        return known

    def _packed(self, analysis: Analysis) -> bytes:
        audio = None if self.response.is_recording else analysis.audio
        kept = analysis.answering(self.response.task) if _rests_on_task(analysis) else analysis
        return cache.pack(replace(kept, id="", audio=audio))

    def _local(self, *, needed: bool) -> AbstractContextManager[Path | None]:
        location, name = self.response.location, self.response.name
        return locations.local_copy(location, name) if location and needed else nullcontext()

    def listen(self, path: Path, **given: Any) -> Analysis:
        work = partial(self.networks.listen, path, **given)
        if self.listen_in:
            listening = self.listen_in.submit(work)
            self._rehearse()
            analysis = listening.result()
        else:
            analysis = work()
        self.heard = True
        return analysis

    def _rehearse(self) -> None:
        """Load what `finish` needs, while the worker loads its networks on another core."""
        # Any fault will come again with the real response, and be reported then.
        with suppress(Exception):
            self.finish(self.response, stand_in(self.response.task), None)

    @contextmanager
    def _analysis(self, known: Analysis | None) -> Iterator[tuple[Analysis, Path | None]]:
        response, location = self.response, self.response.location
        voice = None if response.voice == ALL else response.voice
        with self._local(needed=known is None or self.needs_audio) as path:
            analysis = known or Engine(listener=self).analyze(
                path or Analysis(response.id, 0.0, ()),
                response.task.text,
                response.transcript,
                id=response.id,
                voice=voice,
                task=response.task,
            )
            if response.is_recording:
                yield replace(analysis, id=response.id, audio=location), path
            else:
                yield (
                    replace(analysis, id=response.id),
                    Path(analysis.audio) if analysis.audio else None,
                )


def _rests_on_task(analysis: Analysis) -> bool:
    """Who speaks, and which of them answers, may depend on the question."""
    return analysis.voices > 1 or bool(analysis.near_miss)
