"""Raters' scores, and whether each was given blind to the machine's."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from oracy.web.storage import names
from oracy.web.storage.database import Database, local_time, now
from oracy.web.storage.records import Rating, RatingRole

# How long a machine's score is taken to stay in the mind of someone who was shown it.
REMEMBERED = timedelta(hours=24)


class Ratings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_answer(self, condition: str, *values: object) -> dict[int, dict[RatingRole, Rating]]:
        rows = self._database.run(
            "SELECT answer, role, rater, score, rated, blind FROM ratings WHERE answer IN "
            f"(SELECT id FROM answers WHERE {condition}) ORDER BY rowid",
            *values,
        )
        found: dict[int, dict[RatingRole, Rating]] = defaultdict(dict)
        for answer, name, rater, score, rated, blind in rows:
            role = RatingRole(name)
            found[answer][role] = Rating(role, rater, score, local_time(rated), bool(blind))
        return found

    def save(
        self, answer: int, role: RatingRole, rater: str, score: float | None, *, blind: bool
    ) -> None:
        """It replaces any rating in that role."""
        row = {"answer": answer, "role": role, "rater": rater, "score": score, "blind": blind}
        self._database.insert("ratings", replace=True, rated=now(), **row)

    def note_shown(self, rater: str, answers: Iterable[int]) -> None:
        """The rater has these responses' machine scores in view."""
        with self._database.transaction():
            for answer in answers:
                self._database.run(
                    "REPLACE INTO scores_shown SELECT id, ?, ? FROM answers "
                    "WHERE id = ? AND status IS NOT NULL",
                    *(names.identity(rater), now(), answer),
                )

    def lately_shown(self, rater: str) -> set[int]:
        since = (datetime.now(UTC) - REMEMBERED).isoformat(timespec="seconds")
        sql = "SELECT answer FROM scores_shown WHERE rater = ? AND shown > ?"
        return {answer for (answer,) in self._database.run(sql, names.identity(rater), since)}
