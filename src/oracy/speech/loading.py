"""Getting a listener, without importing its libraries until there is something to hear."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from oracy.core import watchdog
from oracy.core.analysis import Analysis
from oracy.core.errors import OracyError, SetupError
from oracy.speech.identity import identity
from oracy.speech.voices.selection import Selection

_loading = threading.Lock()


class Listens(Protocol):
    def listen(
        self,
        path: Path,
        *,
        id: str,
        text: str | None = None,
        transcript: str | None = None,
        who: Selection | None = None,
    ) -> Analysis: ...


def load_listener(recognizer: str, threads: int | None) -> Listens:
    try:
        from oracy.speech.listener import Listener

        return Listener(recognizer, threads)
    except OracyError:
        raise
    # It would fail for every file, so it is no one file's fault.
    except Exception as error:
        raise SetupError(f"The recogniser cannot be loaded ({error!r}).") from error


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
        raise SetupError(
            "A worker has other weights than this machine, or another device. "
            "Install one oracy, and use a GPU on all or on none."
        )
    return networks.load(networks.recognizer, networks.threads)
