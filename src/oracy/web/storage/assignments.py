"""The work that teachers have set, and the files that their forms name."""

import hashlib
import secrets
import sqlite3
from pathlib import Path
from typing import Any

from oracy.core.files import atomic
from oracy.scoring.forms import Form
from oracy.web.storage.database import Database, NotFoundError, local_time, now
from oracy.web.storage.recordings import sync
from oracy.web.storage.records import Assignment, Mode, stored_form


class Assignments:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder

    def add(self, form: Form, class_name: str, mode: Mode | None) -> int:
        return self._database.insert(
            "assignments",
            token=secrets.token_urlsafe(12),
            class_name=class_name,
            mode=mode,
            form=form.model_dump_json(),
            created=now(),
        )

    def change(self, id: int, form: Form, class_name: str, mode: Mode | None) -> None:
        """The tests that took their class from it follow, if it has one still."""
        with self._database.transaction():
            if class_name:
                sql = "UPDATE sittings SET class_name = ? WHERE assignment = ? AND class_name = ?"
                self._database.run(sql, class_name, id, self.get(id).class_name)
            sql = "UPDATE assignments SET form = ?, class_name = ?, mode = ? WHERE id = ?"
            self._database.run(sql, form.model_dump_json(), class_name, mode, id)

    def set_closed(self, id: int, closed: bool) -> None:
        self._database.run("UPDATE assignments SET closed = ? WHERE id = ?", closed, id)

    def delete(self, id: int) -> None:
        """Its tests stay."""
        self._database.run("DELETE FROM assignments WHERE id = ?", id)

    def all(self) -> list[Assignment]:
        """Newest first."""
        rows = self._database.run("SELECT * FROM assignments ORDER BY id DESC")
        return [_assignment(row) for row in rows]

    def get(self, id: int) -> Assignment:
        return self._one("id", id)

    def by_token(self, token: str) -> Assignment:
        return self._one("token", token)

    def _one(self, column: str, value: object) -> Assignment:
        for row in self._database.run(f"SELECT * FROM assignments WHERE {column} = ?", value):
            return _assignment(row)
        raise NotFoundError("There is no assignment at this link. It may have been deleted.")

    def keep_file(self, source: Path) -> str:
        """Copy a task's audio or model. Its new name is relative, so the folder can be moved."""
        content = source.read_bytes()
        name = f"assignments/{hashlib.sha256(content).hexdigest()[:16]}{source.suffix.lower()}"
        with atomic(self.file(name)) as draft:
            draft.write_bytes(content)
        sync(self.file(name))
        return name

    def file(self, name: str | Path) -> Path:
        """Where a stored form's file is. A form from the command line names it in full."""
        return self._folder / name


def _assignment(row: sqlite3.Row) -> Assignment:
    fields: dict[str, Any] = dict(row) | {
        "mode": row["mode"] and Mode(row["mode"]),
        "form": stored_form(row["form"]),
        "created": local_time(row["created"]),
        "closed": bool(row["closed"]),
    }
    return Assignment(**fields)
