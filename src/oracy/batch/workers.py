"""Worker processes on this machine.

The standard pool does not serve: one crash fails all its jobs, and its workers run the user's
script again unless that guards against it.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar, cast

from oracy.core.errors import OracyError

T = TypeVar("T")

# Each worker has one core, so no library may start threads for the others.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "RAYON_NUM_THREADS",
    ),
    "1",
)
_GRACE_SECONDS = 2


class WorkerLostError(Exception):
    """The worker died while it held the job."""


class Processes:
    def __init__(self, count: int) -> None:
        self.width = count
        self._threads = ThreadPoolExecutor(count)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._starting = threading.Lock()
        self._closed = False
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self._threads.submit(self._call, job)

    def close(self) -> None:
        with self._starting:
            self._closed = True
            workers = list(self._workers.values())
        for worker in workers:
            worker.terminate()
        for worker in workers:
            _await(worker)
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _end(worker)
        if self._scratch:
            self._scratch.cleanup()

    def _call(self, job: Callable[[], T]) -> T:
        worker = self._own_worker()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            reply, cautions = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            del self._workers[threading.get_ident()]
            raise WorkerLostError(_end(worker)) from error
        for caution in cautions:
            warnings.warn(caution, stacklevel=1)
        if isinstance(reply, OracyError):
            raise reply
        return cast(T, reply)

    def _own_worker(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._starting:
            if self._closed:
                raise WorkerLostError("stopped")
            if thread not in self._workers:
                # A killed worker cannot delete the recording that it fetched, so we do.
                self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="oracy-")
                paths = {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": self._scratch.name}
                self._workers[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | ONE_THREAD | paths,
                    start_new_session=True,  # Ctrl-C is for the parent to handle.
                )
            return self._workers[thread]


def _await(worker: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired):
        worker.wait(_GRACE_SECONDS)
    worker.kill()


def _end(worker: subprocess.Popen[bytes]) -> str:
    """Reap a worker, close its pipes, and say how it ended."""
    _await(worker)
    with suppress(OSError), worker:
        pass
    status = worker.wait()
    return signal.strsignal(-status) or "killed" if status < 0 else f"exit status {status}"


def serve() -> None:
    """Do jobs until the parent ends, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # As an exception, so that weights which are half downloaded are cleared away.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the replies.
    cautions: list[str] = []
    warnings.showwarning = lambda message, *_, **__: cautions.append(str(message))
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError, SystemExit):
        while True:
            job = pickle.load(sys.stdin.buffer)
            try:
                reply = job()
            except OracyError as error:
                reply = error
            pickle.dump((reply, cautions), replies)
            replies.flush()
            cautions.clear()
    os._exit(0)
