"""What the server keeps, as plain data."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from oracy.core.results import Status, TestScore
from oracy.scoring.forms import Form


class Mode(StrEnum):
    TIMED = "timed"
    UNTIMED = "untimed"
    UPLOADED = "uploaded"


class RatingRole(StrEnum):
    FIRST = "first"
    SECOND = "second"
    ADJUDICATION = "adjudication"


@dataclass(frozen=True)
class Sitting:
    """One learner's go at one form or, with no form, one uploaded response."""

    id: int
    token: str
    """The unguessable part of the learner's link."""
    learner: str
    class_name: str
    mode: Mode
    form: Form | None
    """A copy of the form, so that editing its file changes no test already taken."""
    started: datetime
    finished: datetime | None
    total: TestScore | None
    """Without its responses, which are kept with the answers."""

    @property
    def title(self) -> str:
        return self.form.title if self.form else "Single response"

    @property
    def person(self) -> tuple[str, str]:
        return self.learner.casefold(), self.class_name.casefold()


@dataclass(frozen=True)
class Rating:
    role: RatingRole
    rater: str
    score: float | None
    """None where the rater found nothing to score."""
    rated: datetime


@dataclass(frozen=True)
class Answer:
    """One recording. A task that was recorded again has several."""

    id: int
    sitting: int
    task: int
    """Counted from 1."""
    key: str
    """Chosen by the sender, so that sending twice stores once."""
    name: str
    prompt: str | None
    text: str | None
    edition: str
    """Names the copy, in the data folder, of the model that scores it."""
    received: datetime
    interrupted: bool
    kept: bool
    """The learner turned down the offer to record it again."""
    sampled: bool
    tries: int
    status: Status | None
    """None until it has been scored."""
    reason: str
    advisories: tuple[str, ...]
    score: float | None
    model: str
    scale: tuple[float, float] | None
    ratings: dict[RatingRole, Rating]

    @property
    def alert(self) -> bool:
        return "alert" in self.advisories
