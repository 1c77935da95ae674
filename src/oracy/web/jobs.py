"""A few threads that take the most urgent work first."""

import itertools
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, TypeVar

from oracy.web.refusals import Code, Refusal

T = TypeVar("T")
_STOP = -1


class Lane(IntEnum):
    """In order of urgency. Each has its own limit, so a bulk upload never shuts a learner out."""

    LEARNER = 0
    API = 1
    UPLOAD = 2


class Jobs:
    def __init__(self, workers: int, limit: int) -> None:
        self._limit = limit
        self._queue: queue.PriorityQueue[tuple[int, int, Any]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._counts: Counter[Lane] = Counter()
        self._lock = threading.RLock()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    @property
    def waiting(self) -> int:
        with self._lock:
            return self._counts.total()

    def check_room(self, lane: Lane, count: int = 1) -> None:
        if count > self._limit:
            raise Refusal(
                Code.TOO_LARGE, f"{count} recordings are too many. Send {self._limit} at most."
            )
        if self._counts[lane] + count > self._limit:
            raise Refusal(
                Code.QUEUE_FULL, "Too many recordings wait to be scored. Try again in a moment."
            )

    @contextmanager
    def room(self, lane: Lane, count: int = 1) -> Iterator[None]:
        """Hold places in the queue while their recordings are stored, or refuse."""
        with self._lock:
            self.check_room(lane, count)
            self._count(lane, count)
        try:
            yield
        finally:
            self._count(lane, -count)

    def submit(self, lane: Lane, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._count(lane, 1)
        self._queue.put((lane, next(self._order), (work, future)))
        return future

    def stop(self) -> None:
        """Finish the work in hand and leave the rest."""
        for _ in self._threads:
            self._queue.put((_STOP, next(self._order), None))
        for thread in self._threads:
            thread.join()

    def _count(self, lane: Lane, change: int) -> None:
        with self._lock:
            self._counts[lane] += change

    def _work(self) -> None:
        while True:
            lane, _, job = self._queue.get()
            if lane == _STOP:
                return
            work, future = job
            try:
                if future.set_running_or_notify_cancel():
                    future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            finally:
                self._count(Lane(lane), -1)
