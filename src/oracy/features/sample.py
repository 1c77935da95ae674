"""What a feature is computed from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from oracy.analysis import Analysis
from oracy.errors import UsageError
from oracy.task import Task

T = TypeVar("T")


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


@dataclass(frozen=True)
class Sample:
    analysis: Analysis
    task: Task = field(default_factory=Task)
    thresholds: Thresholds = field(default_factory=Thresholds)
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def derived(self, derive: "Callable[[Sample], T]") -> T:
        """`derive(self)`, computed once, for work that several features share."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])
