"""Alerts that would otherwise vanish with a test, before any teacher had attended to them."""

from oracy.web.storage.database import Database, local_time
from oracy.web.storage.records import Answer, Sitting, WithdrawnAlert


class WithdrawnAlerts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, sitting: Sitting, answers: list[Answer]) -> None:
        """Who and when, and nothing of what was said."""
        if waiting := [each for each in answers if each.alert and not each.ratings]:
            self._database.insert(
                "withdrawn_alerts",
                learner=sitting.learner,
                class_name=sitting.class_name,
                received=waiting[0].received.isoformat(),
            )

    def all(self) -> list[WithdrawnAlert]:
        rows = self._database.run(
            "SELECT id, learner, class_name, received FROM withdrawn_alerts ORDER BY id"
        )
        return [WithdrawnAlert(id, name, group, local_time(at)) for id, name, group, at in rows]

    def remove(self, id: int) -> None:
        self._database.run("DELETE FROM withdrawn_alerts WHERE id = ?", id)
        self._database.scrub()
