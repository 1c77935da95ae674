"""The workers of a Dask cluster."""

import logging
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from oracy.batch.workers import WorkerLostError
from oracy.core.errors import OracyError, SetupError

T = TypeVar("T")
log = logging.getLogger(__name__)

_CONNECT_SECONDS = 15
_RECOUNT_SECONDS = 5


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise SetupError("--scheduler needs an extra: pip install 'oracy[cluster]'") from error
        # It logs a lost connection with tracebacks, and we say it in one message.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
        self._address = address
        self._lost = distributed.KilledWorker
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise SetupError(f"{address}: no Dask scheduler answers there ({error}).") from error
        self._held: set[Any] = set()
        self._counted, self._threads = 0.0, 0
        if not self._client.nthreads():
            log.warning("%s has no workers yet. Waiting for one.", address)

    @property
    def width(self) -> int:
        """The workers' threads. It follows a cluster that grows or shrinks."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            try:
                self._threads = sum(self._client.nthreads().values())
            except (OSError, RuntimeError) as error:
                raise self._gone(error) from error
            self._counted = time.monotonic()
        return max(self._threads, 1)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        outcome: Future[T] = Future()

        def settle(task: Any) -> None:
            try:
                outcome.set_result(task.result())
            except self._lost:
                outcome.set_exception(WorkerLostError())
            except BaseException as error:
                outcome.set_exception(error if isinstance(error, OracyError) else self._gone(error))
            # Dropping the last reference frees the result in the cluster.
            self._held.discard(task)

        try:
            # Dask's own key would put the file's name in its logs and on its dashboard.
            task = self._client.submit(job, key=f"oracy-{uuid.uuid4().hex}")
        # Dask raises no one class for a lost connection.
        except Exception as error:
            raise self._gone(error) from error
        self._held.add(task)
        task.add_done_callback(settle)
        return outcome

    def close(self) -> None:
        with suppress(OSError, RuntimeError):
            self._client.close()

    def _gone(self, error: BaseException) -> SetupError:
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        return SetupError(
            f"{self._address}: the cluster failed ({cause}). Check that it "
            "is running and has this version of oracy, then run the same command to go on."
        )
