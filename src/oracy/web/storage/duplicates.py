"""Which stored responses are alike. `duplicate` stands on a response only while it has a twin."""

import json
from collections.abc import Iterable

from oracy.scoring.duplicates import DUPLICATE, twins
from oracy.web.storage.database import Database

_COMPARED = 1000
_MARKED = f"';' || advisories || ';' LIKE '%;{DUPLICATE};%'"


class Duplicates:
    def __init__(self, database: Database) -> None:
        self._database = database

    def twins_of(self, answer: int) -> list[int]:
        rows = self._database.run("SELECT twin FROM twins WHERE answer = ? ORDER BY twin", answer)
        return [twin for (twin,) in rows]

    def check(self, answer: int) -> None:
        """Mark a newly scored response and its twins, if it has any."""
        with self._database.transaction():
            if found := self._pair(answer):
                self._mark([answer, *found], True)

    def find_twins_of_marked(self) -> None:
        """For a database of version 1, which kept the mark and not its reason."""
        for (answer,) in self._database.run(f"SELECT id FROM answers WHERE {_MARKED}"):
            self._pair(answer)
        self.unmark_lone()

    def unmark_lone(self) -> None:
        lone = f"SELECT id FROM answers WHERE {_MARKED} AND id NOT IN (SELECT answer FROM twins)"
        self._mark([answer for (answer,) in self._database.run(lone)], False)

    def _pair(self, answer: int) -> set[int]:
        """Compare it with the nearest: first those of its test or task, but no other attempt."""
        rows = self._database.run(
            "SELECT answer, signature FROM results WHERE answer IN ("
            "SELECT other.id FROM answers own JOIN answers other WHERE own.id = ?1 AND "
            "(other.id = ?1 OR other.sitting <> own.sitting OR other.task <> own.task) "
            "ORDER BY other.sitting = own.sitting DESC, "
            "other.prompt IS own.prompt AND other.text IS own.text DESC, "
            "abs(other.id - ?1) LIMIT ?2"
            # It comes first, since copies of one recording are each paired with the first.
            ") AND signature IS NOT NULL ORDER BY answer = ?1 DESC",
            *(answer, _COMPARED),
        )
        pairs = twins({id: json.loads(signature) for id, signature in rows})
        found = {id for pair in pairs if answer in pair for id in pair} - {answer}
        for twin in found:
            self._database.run("REPLACE INTO twins VALUES (?1, ?2), (?2, ?1)", answer, twin)
        return found

    def _mark(self, answers: Iterable[int], duplicate: bool) -> None:
        run = self._database.run
        for id in answers:
            [(stored,)] = run("SELECT advisories FROM answers WHERE id = ?", id)
            names = [name for name in stored.split(";") if name not in ("", DUPLICATE)]
            names += [DUPLICATE] * duplicate
            run("UPDATE answers SET advisories = ? WHERE id = ?", ";".join(names), id)
            run(
                "UPDATE results SET result = json_set(result, '$.advisories', json(?)) "
                "WHERE answer = ?",
                *(json.dumps(names), id),
            )
