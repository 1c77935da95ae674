"""Which responses people should rate, and when rater and machine differ too much."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from oracy.web.refusals import Code, Refusal
from oracy.web.storage import names
from oracy.web.storage.records import Answer, Rating, RatingRole
from oracy.web.storage.store import Store

_DEFAULT_SCALE_RANGE = 3
# How long a machine's score is taken to stay in the mind of someone who was shown it.
_REMEMBERED = timedelta(hours=24)


@dataclass(frozen=True)
class Queue:
    """Alerts come first, then the oldest."""

    by_role: dict[RatingRole, list[Answer]]
    held_back: int
    """Left until this rater no longer has their machine scores in mind."""

    @property
    def due(self) -> int:
        return len(self.by_role[RatingRole.FIRST]) + len(self.by_role[RatingRole.ADJUDICATION])


@dataclass(frozen=True)
class Review:
    """The rules of the queue, as they hold for one rater during one request."""

    store: Store
    rater: str
    gap: float

    @cached_property
    def _shown(self) -> dict[int, datetime]:
        return self.store.ratings.last_shown(self.rater)

    def is_blind(self, answer: Answer) -> bool:
        """Whoever has set their rating beside the machine's is never blind to it again."""
        if (shown := self._shown.get(answer.id)) is None:
            return True
        own = self.own(answer)
        return shown + _REMEMBERED < (own.rated if own else datetime.now(UTC))

    def show_scores(self, answers: Iterable[Answer]) -> None:
        """Every page that puts a response's machine score beside its recording says so here."""
        self.store.ratings.note_shown(self.rater, (each.id for each in answers))

    def threshold(self, scale: tuple[float, float]) -> float:
        return self.gap * (scale[1] - scale[0]) / _DEFAULT_SCALE_RANGE

    def disputed(self, answer: Answer) -> bool:
        first = answer.ratings.get(RatingRole.FIRST)
        if first is None or answer.scale is None:
            return False
        if first.score is None or answer.score is None:
            return (first.score is None) != (answer.score is None)
        return round(abs(first.score - answer.score) - self.threshold(answer.scale), 9) > 0

    def own(self, answer: Answer) -> Rating | None:
        me = names.identity(self.rater)
        return next((r for r in answer.ratings.values() if names.identity(r.rater) == me), None)

    def role(self, answer: Answer) -> RatingRole | None:
        """The rating that this rater can give the response now, or correct. Each gives one."""
        if answer.scale is None:
            return None
        if own := self.own(answer):
            return own.role
        if RatingRole.FIRST not in answer.ratings:
            return RatingRole.FIRST
        if self.disputed(answer) and RatingRole.ADJUDICATION not in answer.ratings:
            return RatingRole.ADJUDICATION
        return None if RatingRole.SECOND in answer.ratings else RatingRole.SECOND

    def queue(self) -> Queue:
        by_role: dict[RatingRole, list[Answer]] = {role: [] for role in RatingRole}
        held_back = 0
        for answer in sorted(self.store.for_review(), key=lambda each: (not each.alert, each.id)):
            role = None if self.own(answer) else self.role(answer)
            asked = answer.sampled or (role is RatingRole.FIRST and answer.flags)
            urgent = role is RatingRole.ADJUDICATION or (role is RatingRole.FIRST and answer.alert)
            if role and (urgent or (asked and self.is_blind(answer))):
                by_role[role].append(answer)
            elif role is RatingRole.FIRST and asked:
                held_back += 1
        return Queue(by_role, held_back)

    def rate(self, id: int, role: RatingRole, score: float | None) -> None:
        """Give a rating or correct one's own. Sending the same again changes nothing."""
        with self.store.transaction():
            answer = self.store.answer(id)
            own = self.own(answer)
            if role is not self.role(answer):
                who = "You have already" if own else "Someone else has just"
                raise Refusal(Code.CONFLICT, f"{who} rated this. The new rating was not saved.")
            blind = role is not RatingRole.ADJUDICATION and self.is_blind(answer)
            self.store.ratings.save(id, role, self.rater, score, blind=blind)


def final_rating(answer: Answer) -> Rating | None:
    return answer.ratings.get(RatingRole.ADJUDICATION) or answer.ratings.get(RatingRole.FIRST)
