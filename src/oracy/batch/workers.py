"""Worker processes on this machine."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, Protocol, TypeVar, cast

import loky
import psutil

from oracy.core import watchdog
from oracy.core.environment import ONE_THREAD

T = TypeVar("T")


class WorkerLostError(Exception):
    """The worker died, or hung, while it held the job."""


class Workers(Protocol):
    @property
    def width(self) -> int: ...
    def submit(self, job: Callable[[], T]) -> Future[T]: ...
    def close(self) -> None: ...


class Processes:
    """Each worker is a pool of its own, because a crash fails every job of its pool.

    They are loky's, since the standard pool's workers run the user's script again.
    """

    def __init__(self, count: int, patience: float) -> None:
        """A job that makes no progress for `patience` seconds ends its worker."""
        self.width, self._patience = count, patience
        self._threads = ThreadPoolExecutor(count)
        # A killed worker cannot delete the recording that it fetched, so we do.
        self._scratch = tempfile.TemporaryDirectory(prefix="oracy-")
        self._pools: list[Any] = []
        self._idle: LifoQueue[Any] = LifoQueue()
        for _ in range(count):
            self._idle.put(self._pool())

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self._threads.submit(self._call, job)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for pool in self._pools:
            pool.shutdown(kill_workers=True)
        self._scratch.cleanup()

    def _call(self, job: Callable[[], T]) -> T:
        pool = self._idle.get()
        try:
            return cast(T, pool.submit(_watched, job, self._patience).result())
        except loky.process_executor.TerminatedWorkerError as error:
            pool = self._pool()
            raise WorkerLostError from error
        finally:
            self._idle.put(pool)

    def _pool(self) -> Any:
        """Its process starts with its first job."""
        # Without a safe path, a `random.py` in the user's folder would be run in place of Python's.
        settings = ONE_THREAD | {"TMPDIR": self._scratch.name, "PYTHONSAFEPATH": "1"}
        pool = loky.ProcessPoolExecutor(
            1, initializer=_start, initargs=(os.getpid(),), env=settings
        )
        self._pools.append(pool)
        return pool


def _watched(job: Callable[[], T], patience: float) -> T:
    with watchdog.watching(patience):
        return job()


def _start(parent: int) -> None:
    def follow() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(0)

    threading.Thread(target=follow, daemon=True).start()  # A killed parent cannot stop us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    os.dup2(2, 1)  # What a library prints must not get into a table on standard output.
