"""Worker processes on this machine."""

import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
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


class _Worker:
    """A pool of one, because a crash fails every job of its pool. It starts with its first job.

    It is loky's, since the standard pool's workers run the user's script again.
    """

    def __init__(self) -> None:
        # A killed worker cannot delete the recording that it fetched, so we do.
        self._scratch = tempfile.TemporaryDirectory(prefix="oracy-")
        # Without a safe path, a `random.py` in the user's folder would be run in place of Python's.
        settings = ONE_THREAD | {"TMPDIR": self._scratch.name, "PYTHONSAFEPATH": "1"}
        # loky would take the networks, or a long recording, for a leak, and start another process.
        settings["LOKY_MAX_MEMORY_LEAK_SIZE"] = str(sys.maxsize)
        self._pool: Any = loky.ProcessPoolExecutor(
            1, initializer=_start, initargs=(os.getpid(),), env=settings
        )

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]:
        """A new process inherits the mask, so Ctrl-C cannot reach it while it starts."""
        with ExitStack() as stack:
            if sys.platform != "win32":
                resource_tracker.ensure_running()  # Else its start would lift the mask.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            return cast(Future[T], self._pool.submit(job, *arguments))

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        self._scratch.cleanup()


_early: list[_Worker] = []


@contextmanager
def head_start(module: str) -> Iterator[None]:
    """Have the first worker import `module` now, while this process imports its own."""
    _early.append(_Worker())
    try:
        _early[0].submit(_import, module)
        yield
    finally:
        while _early:
            _early.pop().close()


class Processes:
    def __init__(self, count: int, patience: float) -> None:
        """A job that makes no progress for `patience` seconds ends its worker."""
        self.width, self._patience = count, patience
        self._threads = ThreadPoolExecutor(count)
        self._workers: list[_Worker] = []
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in reversed([self._worker() for _ in range(count)]):
            self._idle.put(worker)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self._threads.submit(self._call, job)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _call(self, job: Callable[[], T]) -> T:
        worker = self._idle.get()
        try:
            return cast(T, worker.submit(_watched, job, self._patience).result())
        except loky.process_executor.TerminatedWorkerError as error:
            worker = self._worker()
            raise WorkerLostError from error
        finally:
            self._idle.put(worker)

    def _worker(self) -> _Worker:
        worker = _early.pop() if _early else _Worker()
        self._workers.append(worker)
        return worker


def _import(module: str) -> None:
    import_module(module)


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
