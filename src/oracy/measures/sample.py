"""What a feature is computed from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from oracy.core.analysis import Analysis
from oracy.core.task import Task
from oracy.core.thresholds import Thresholds

T = TypeVar("T")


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
