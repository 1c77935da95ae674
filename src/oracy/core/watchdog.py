"""Ends a worker process that makes no progress. In any other process it does nothing."""

import faulthandler
import os
from collections.abc import Iterator
from contextlib import contextmanager

_seconds: float | None = None
_NOWHERE = os.open(os.devnull, os.O_WRONLY)


def progress() -> None:
    """Say that the work goes on, which starts the wait anew."""
    if _seconds:
        # Its thread is not Python's, so it ends a process that is stuck in native code too.
        faulthandler.dump_traceback_later(_seconds, file=_NOWHERE, exit=True)


@contextmanager
def watching(seconds: float | None) -> Iterator[None]:
    """With None, for a wait of any length, such as a download."""
    before = _set(seconds)
    try:
        yield
    finally:
        _set(before)


def _set(seconds: float | None) -> float | None:
    global _seconds
    before, _seconds = _seconds, seconds
    if before:
        faulthandler.cancel_dump_traceback_later()
    progress()
    return before
