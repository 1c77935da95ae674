"""Which silences count as pauses."""

from dataclasses import dataclass

from oracy.core.errors import UsageError


@dataclass(frozen=True)
class Thresholds:
    """The shortest silence, in seconds, that is a pause, ends a chunk, or is a long pause."""

    pause: float = 0.15
    chunk: float = 0.20
    long_pause: float = 0.50

    def __post_init__(self) -> None:
        for name, seconds in vars(self).items():
            if not 0 < seconds < float("inf"):
                raise UsageError(f"The {name} threshold must be above 0 seconds, not {seconds}.")
