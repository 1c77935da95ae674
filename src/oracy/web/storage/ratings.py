"""Raters' scores, and whether each was given blind to the machine's."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from oracy.web.storage import names
from oracy.web.storage.database import Database, local_time, now
from oracy.web.storage.records import Rating, RatingRole


class Ratings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def by_answer(self, condition: str, *values: object) -> dict[int, dict[RatingRole, Rating]]:
        rows = self._database.run(
            "SELECT answer, role, rater, score, rated, blind, blind_score FROM ratings "
            f"WHERE answer IN (SELECT id FROM answers WHERE {condition}) ORDER BY rowid",
            *values,
        )
        found: dict[int, dict[RatingRole, Rating]] = defaultdict(dict)
        for answer, name, rater, score, rated, blind, blind_score in rows:
            role = RatingRole(name)
            found[answer][role] = Rating(
                role, rater, score, local_time(rated), bool(blind), blind_score
            )
        return found

    def save(
        self, answer: int, role: RatingRole, rater: str, score: float | None, *, blind: bool
    ) -> None:
        """A correction keeps the rating's date and, unless it is blind too, its blind score."""
        self._database.run(
            "INSERT INTO ratings (answer, role, rater, rated, score, blind, blind_score) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6, CASE WHEN ?6 THEN ?5 END) ON CONFLICT (answer, role) "
            "DO UPDATE SET score = ?5, blind_score = CASE WHEN ?6 THEN ?5 ELSE blind_score END",
            *(answer, role, rater, now(), score, blind),
        )

    def note_shown(self, rater: str, answers: Iterable[int]) -> None:
        """The rater has these responses' machine scores in view."""
        with self._database.transaction():
            for answer in answers:
                self._database.run(
                    "REPLACE INTO scores_shown SELECT id, ?, ? FROM answers "
                    "WHERE id = ? AND status IS NOT NULL",
                    *(names.identity(rater), now(), answer),
                )

    def last_shown(self, rater: str) -> dict[int, datetime]:
        """By answer."""
        sql = "SELECT answer, shown FROM scores_shown WHERE rater = ?"
        rows = self._database.run(sql, names.identity(rater))
        return {answer: datetime.fromisoformat(shown) for answer, shown in rows}
