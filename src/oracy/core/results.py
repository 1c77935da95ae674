"""What scoring gives: plain data for tables, pages and the API."""

from dataclasses import dataclass, field
from enum import StrEnum

from oracy.core.analysis import Analysis
from oracy.core.findings import Finding
from oracy.core.task import Task


class Status(StrEnum):
    SCORED = "scored"
    ANOMALOUS = "anomalous"
    UNREADABLE = "unreadable"


class TotalStatus(StrEnum):
    SCORED = "scored"
    INCOMPLETE = "incomplete"
    RETAKE = "retake"


@dataclass(frozen=True)
class Contribution:
    """What one feature added to the model's baseline, in points."""

    feature: str
    value: float | None
    points: float


@dataclass(frozen=True)
class ResponseScore:
    id: str
    status: Status
    reason: str = ""
    """A name such as `too-noisy` for an anomalous response; the error for an unreadable one."""
    advisories: tuple[str, ...] = ()
    score: float | None = None
    low: float | None = None
    high: float | None = None
    model: str = ""
    scale: tuple[float, float] | None = None
    baseline: float | None = None
    contributions: tuple[Contribution, ...] = ()
    traits: dict[str, float] = field(default_factory=dict)
    features: dict[str, float | None] = field(default_factory=dict)
    task: Task = field(default_factory=Task)
    analysis: Analysis | None = field(default=None, repr=False)
    missing: bool = False
    """It is unreadable because it was never handed in."""
    held_by: str = ""
    """What holds the score down, if anything: a key of `traits`, or a feature that gates it."""
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class TestScore:
    __test__ = False  # Keeps pytest from collecting it.

    test: str
    status: TotalStatus
    responses: tuple[ResponseScore | None, ...]
    """One for each task, in order; None where the recording is missing."""
    raw: float | None = None
    scaled: float | None = None
    low: float | None = None
    high: float | None = None
    cefr: str = ""
    form: str = ""
    scale: tuple[float, float] | None = None
    held: bool = False
    """Its scripted tasks would have lifted it too far above its free answers."""
