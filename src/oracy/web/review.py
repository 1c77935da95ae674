"""Which responses people should rate, and when rater and machine differ too much."""

from collections.abc import Iterable
from dataclasses import dataclass

from oracy.web.records import Answer, Rating, Role

_DEFAULT_SCALE_RANGE = 3


@dataclass(frozen=True)
class Review:
    """The rules of the queue, as they hold for one rater."""

    rater: str
    gap: float

    def threshold(self, scale: tuple[float, float]) -> float:
        return self.gap * (scale[1] - scale[0]) / _DEFAULT_SCALE_RANGE

    def disputed(self, answer: Answer) -> bool:
        first = answer.ratings.get(Role.FIRST)
        if first is None or answer.scale is None:
            return False
        if first.score is None or answer.score is None:
            return (first.score is None) != (answer.score is None)
        return round(abs(first.score - answer.score) - self.threshold(answer.scale), 9) > 0

    def wanted(self, answer: Answer) -> Role | None:
        """The rating that this rater can give the response now."""
        if not (answer.sampled or answer.advisories) or answer.scale is None:
            return None
        if Role.FIRST not in answer.ratings:
            return Role.FIRST
        if self.disputed(answer) and Role.ADJUDICATION not in answer.ratings:
            return Role.ADJUDICATION
        raters = {rating.rater.casefold() for rating in answer.ratings.values()}
        fresh = self.rater.casefold() not in raters and Role.SECOND not in answer.ratings
        return Role.SECOND if answer.sampled and fresh else None

    def queue(self, answers: Iterable[Answer]) -> dict[Role, list[Answer]]:
        """Alerts come first, then the oldest."""
        queue: dict[Role, list[Answer]] = {role: [] for role in Role}
        for answer in sorted(answers, key=lambda answer: (not answer.alert, answer.id)):
            if role := self.wanted(answer):
                queue[role].append(answer)
        return queue


def final_rating(answer: Answer) -> Rating | None:
    return answer.ratings.get(Role.ADJUDICATION) or answer.ratings.get(Role.FIRST)
