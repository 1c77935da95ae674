"""Which responses people should rate, and when rater and machine differ too much."""

from collections.abc import Iterable
from dataclasses import dataclass

from oracy.web.storage.records import Answer, Rating, RatingRole

_DEFAULT_SCALE_RANGE = 3


@dataclass(frozen=True)
class Review:
    """The rules of the queue, as they hold for one rater."""

    rater: str
    gap: float

    def threshold(self, scale: tuple[float, float]) -> float:
        return self.gap * (scale[1] - scale[0]) / _DEFAULT_SCALE_RANGE

    def disputed(self, answer: Answer) -> bool:
        first = answer.ratings.get(RatingRole.FIRST)
        if first is None or answer.scale is None:
            return False
        if first.score is None or answer.score is None:
            return (first.score is None) != (answer.score is None)
        return round(abs(first.score - answer.score) - self.threshold(answer.scale), 9) > 0

    def wanted(self, answer: Answer) -> RatingRole | None:
        """The rating that this rater can give the response now."""
        if not (answer.sampled or answer.advisories) or answer.scale is None:
            return None
        if RatingRole.FIRST not in answer.ratings:
            return RatingRole.FIRST
        if self.disputed(answer) and RatingRole.ADJUDICATION not in answer.ratings:
            return RatingRole.ADJUDICATION
        raters = {rating.rater.casefold() for rating in answer.ratings.values()}
        fresh = self.rater.casefold() not in raters and RatingRole.SECOND not in answer.ratings
        return RatingRole.SECOND if answer.sampled and fresh else None

    def queue(self, answers: Iterable[Answer]) -> dict[RatingRole, list[Answer]]:
        """Alerts come first, then the oldest."""
        queue: dict[RatingRole, list[Answer]] = {role: [] for role in RatingRole}
        for answer in sorted(answers, key=lambda answer: (not answer.alert, answer.id)):
            if role := self.wanted(answer):
                queue[role].append(answer)
        return queue


def final_rating(answer: Answer) -> Rating | None:
    return answer.ratings.get(RatingRole.ADJUDICATION) or answer.ratings.get(RatingRole.FIRST)
