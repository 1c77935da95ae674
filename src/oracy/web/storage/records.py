"""What the server keeps, as plain data."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache

from oracy.core.results import Status, TestScore
from oracy.scoring.forms import Form
from oracy.web.storage import names

# A timer ends most timed answers in mid-speech, so this alone calls for no one's attention.
_ROUTINE = ("cut-short",)


class Mode(StrEnum):
    TIMED = "timed"
    UNTIMED = "untimed"
    UPLOADED = "uploaded"


class RatingRole(StrEnum):
    FIRST = "first"
    SECOND = "second"
    ADJUDICATION = "adjudication"


@lru_cache(maxsize=512)
def stored_form(text: str) -> Form:
    return Form.model_validate_json(text)


@dataclass(frozen=True)
class Assignment:
    """A form that a teacher has set, with its own link."""

    id: int
    token: str
    class_name: str
    mode: Mode | None
    """None where learners choose."""
    form: Form
    created: datetime
    closed: bool
    """Its link starts no more tests."""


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
    assignment: int | None
    owner: str | None
    """The personal code that finds it again. A name never does."""

    @property
    def title(self) -> str:
        return self.form.title if self.form else "Single response"

    @property
    def task_count(self) -> int:
        return len(self.form.tasks) if self.form else 1

    @property
    def person(self) -> tuple[str, str]:
        return names.identity(self.learner), names.identity(self.class_name)


@dataclass(frozen=True)
class Rating:
    role: RatingRole
    rater: str
    score: float | None
    """None where the rater found nothing to score."""
    rated: datetime
    blind: bool
    """Its rater had not been shown the machine's score when they first gave it."""
    blind_score: float | None
    """As it stood before they were. Dropping those changed since would flatter the machine."""


@dataclass(frozen=True)
class WithdrawnAlert:
    """All that is kept of an alert whose test the learner deleted before anyone rated it."""

    id: int
    learner: str
    class_name: str
    received: datetime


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

    @property
    def off_topic(self) -> bool:
        return "off-topic" in self.advisories

    @property
    def flags(self) -> tuple[str, ...]:
        """The advisories that a teacher should look into."""
        excused = (*_ROUTINE, "too-brief") if self.interrupted else _ROUTINE
        return tuple(name for name in self.advisories if name not in excused)

    @property
    def blind_ratings(self) -> list[Rating]:
        """All that may judge or calibrate the machine. It has a say in what is adjudicated."""
        given = map(self.ratings.get, (RatingRole.FIRST, RatingRole.SECOND))
        return [rating for rating in given if rating and rating.blind]

    @property
    def human_scores(self) -> tuple[float | None, float | None]:
        """`human` and `human2`."""
        first, second, *_ = [*(rating.blind_score for rating in self.blind_ratings), None, None]
        return first, second
