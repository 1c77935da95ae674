"""Sittings and their answers, and the way to all else in the data folder."""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from oracy.core import audio
from oracy.core.results import ResponseScore, Status, TestScore
from oracy.core.task import Task
from oracy.formats import analysis_json
from oracy.scoring.forms import Form
from oracy.web.storage.alerts import WithdrawnAlerts
from oracy.web.storage.assignments import Assignments
from oracy.web.storage.database import NotFoundError, local_time, now
from oracy.web.storage.duplicates import Duplicates
from oracy.web.storage.model_versions import ModelVersions
from oracy.web.storage.ratings import Ratings
from oracy.web.storage.recordings import Recordings
from oracy.web.storage.records import Answer, Mode, Rating, RatingRole, Sitting, stored_form
from oracy.web.storage.schema import open_database
from oracy.web.storage.sign_ins import SignIns

_RESULT = TypeAdapter(ResponseScore)
_TOTAL = TypeAdapter(TestScore)
_AMONG = "IN (SELECT value FROM json_each(?))"


class Store:
    """Safe to share between threads. A write is on the disk when its call returns."""

    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        self.database = database = open_database(folder, read_only=read_only)
        self.recordings = Recordings(folder)
        self.model_versions = ModelVersions(folder)
        self.assignments = Assignments(database, folder)
        self.duplicates = Duplicates(database)
        self.ratings = Ratings(database)
        self.withdrawn_alerts = WithdrawnAlerts(database)
        self.sign_ins = SignIns(database)
        self.transaction, self.close = database.transaction, database.close
        self._run, self._insert = database.run, database.insert

    def add_sitting(
        self,
        learner: str,
        class_name: str,
        mode: Mode,
        form: Form | None,
        *,
        assignment: int | None = None,
        owner: str | None = None,
    ) -> Sitting:
        return self.sitting(
            self._insert(
                "sittings",
                token=secrets.token_urlsafe(24),
                learner=learner,
                class_name=class_name,
                mode=mode,
                form=form and form.model_dump_json(),
                started=now(),
                assignment=assignment,
                owner=owner,
            )
        )

    def sitting(self, id: int) -> Sitting:
        return self._one_sitting("id", id)

    def sitting_by_token(self, token: str) -> Sitting:
        return self._one_sitting("token", token)

    def _one_sitting(self, column: str, value: object) -> Sitting:
        for row in self._run(f"SELECT * FROM sittings WHERE {column} = ?", value):
            return _sitting(row)
        raise NotFoundError("There is no test at this link. It may have been deleted.")

    def sittings(self, *, assignment: int | None = None, owner: str | None = None) -> list[Sitting]:
        """Newest first: all, or those of one assignment or one personal code."""
        rows = self._run(
            "SELECT * FROM sittings WHERE (?1 IS NULL OR assignment = ?1) "
            "AND (?2 IS NULL OR owner = ?2) ORDER BY id DESC",
            *(assignment, owner),
        )
        return [_sitting(row) for row in rows]

    def rename(self, sittings: Collection[int], learner: str, class_name: str) -> None:
        self._run(
            "UPDATE sittings SET learner = ?1, class_name = ?2, "
            f"total = json_set(total, '$.test', ?1) WHERE id {_AMONG}",
            *(learner, class_name, json.dumps(list(sittings))),
        )

    def set_owner(self, sittings: Collection[int], owner: str) -> None:
        self._run(
            f"UPDATE sittings SET owner = ? WHERE id {_AMONG}", owner, json.dumps([*sittings])
        )

    def finish(self, sitting: int) -> None:
        self._run(
            "UPDATE sittings SET finished = coalesce(finished, ?) WHERE id = ?", now(), sitting
        )

    def save_total(self, sitting: int, total: TestScore) -> None:
        text = _TOTAL.dump_json(replace(total, responses=())).decode()
        self._run("UPDATE sittings SET total = ? WHERE id = ?", text, sitting)

    def delete(self, sittings: Collection[int], *, by_learner: bool = False) -> None:
        # Files first: a crash between the two then leaves no voice that the pages cannot see.
        with self.transaction():
            for sitting in sittings:
                if by_learner:
                    self.withdrawn_alerts.note(self.sitting(sitting), self.answers(sitting))
                self.recordings.remove(sitting)
                self._run("DELETE FROM sittings WHERE id = ?", sitting)
            self.duplicates.unmark_lone()
        self.database.scrub()

    def add_answer(
        self,
        sitting: int,
        number: int,
        task: Task,
        draft: Path,
        *,
        key: str,
        name: str,
        edition: str,
        interrupted: bool = False,
    ) -> int:
        with self.transaction():
            id = self._insert(
                "answers",
                sitting=sitting,
                task=number,
                key=key,
                name=name,
                prompt=task.prompt,
                text=task.text,
                edition=edition,
                received=now(),
                interrupted=interrupted,
            )
            # A total that was made without this answer no longer holds.
            self._run("UPDATE sittings SET total = NULL WHERE id = ?", sitting)
            path = self.recordings.path(sitting, f"{id}.audio")
            # A voice with no row could never be found and deleted.
            self.database.on_rollback(lambda: path.unlink(missing_ok=True))
            self.recordings.keep(draft, sitting, path.name)
        return id

    def audio(self, answer: Answer) -> Path:
        """The recording as it was received."""
        return self.recordings.path(answer.sitting, f"{answer.id}.audio")

    def playable(self, answer: Answer) -> Path:
        """A copy in which browsers can seek, which they cannot in their own recordings."""
        path = self.recordings.path(answer.sitting, f"{answer.id}.mp3")
        if not path.exists():
            content, _ = audio.playable(self.audio(answer))
            with self.transaction():
                self.answer(answer.id)  # It may have been deleted meanwhile.
                self.recordings.write(content, answer.sitting, path.name)
        return path

    def answer(self, id: int) -> Answer:
        for answer in self._answers("id = ?", id):
            return answer
        raise NotFoundError("There is no such response. It may have been deleted.")

    def answers(self, sitting: int | None = None) -> list[Answer]:
        """Oldest first."""
        return self._answers("1") if sitting is None else self._answers("sitting = ?", sitting)

    def answers_of(self, sittings: Iterable[Sitting]) -> dict[int, list[Answer]]:
        """By sitting, oldest first."""
        found = defaultdict(list)
        for answer in self._answers(f"sitting {_AMONG}", json.dumps([s.id for s in sittings])):
            found[answer.sitting].append(answer)
        return found

    def unscored(self) -> list[Answer]:
        return self._answers("status IS NULL")

    def for_review(self) -> list[Answer]:
        return self._answers("sampled OR advisories <> '' OR id IN (SELECT answer FROM ratings)")

    def _answers(self, condition: str, *values: object) -> list[Answer]:
        with self.transaction():
            rows = self._run(f"SELECT * FROM answers WHERE {condition} ORDER BY id", *values)
            ratings = self.ratings.by_answer(condition, *values)
        return [_answer(row, ratings[row["id"]]) for row in rows]

    def keep(self, answer: int) -> None:
        self._run("UPDATE answers SET kept = 1 WHERE id = ?", answer)

    def set_tries(self, answer: int, tries: int) -> None:
        self._run("UPDATE answers SET tries = ? WHERE id = ?", tries, answer)

    def save_result(
        self, answer: Answer, result: ResponseScore, *, signature: object, sampled: bool
    ) -> None:
        with self.transaction():
            self.answer(answer.id)  # It may have been deleted while it was being scored.
            if result.analysis:
                heard = analysis_json.dumps(replace(result.analysis, audio=None)).encode()
                self.recordings.write(heard, answer.sitting, f"{answer.id}.json")
            self._run(
                "UPDATE answers SET status = ?, reason = ?, advisories = ?, score = ?, model = ?, "
                "lowest = ?, highest = ?, sampled = ? WHERE id = ?",
                result.status,
                result.reason,
                ";".join(result.advisories),
                result.score,
                result.model,
                *(result.scale or (None, None)),
                sampled,
                answer.id,
            )
            self._insert(
                "results",
                answer=answer.id,
                words=result.analysis.recognized if result.analysis else "",
                signature=None if signature is None else json.dumps(signature),
                result=_RESULT.dump_json(replace(result, analysis=None)).decode(),
            )

    def result(self, answer: Answer, *, heard: bool = True) -> ResponseScore:
        with self.transaction():
            rows = self._run("SELECT result FROM results WHERE answer = ?", answer.id)
            if not rows:
                raise NotFoundError("This response has not been scored yet.")
            result = _RESULT.validate_json(rows[0]["result"])
            if not heard or result.status is Status.UNREADABLE:
                return result
            text = self.recordings.path(answer.sitting, f"{answer.id}.json").read_text("utf-8")
        return replace(result, analysis=analysis_json.loads(text))

    def words(self, answer: Answer) -> str:
        rows = self._run("SELECT words FROM results WHERE answer = ?", answer.id)
        return rows[0]["words"] if rows else ""

    def model_inputs(self) -> dict[int, dict[str, float | None]]:
        """By answer, the values of the features that its model used."""
        rows = self._run("SELECT answer, json_extract(result, '$.contributions') FROM results")
        return {
            answer: {part["feature"]: part["value"] for part in json.loads(parts)}
            for answer, parts in rows
        }

    def twins(self, answer: Answer) -> list[tuple[Sitting, Answer]]:
        """What it is a duplicate of."""
        with self.transaction():
            others = map(self.answer, self.duplicates.twins_of(answer.id))
            return [(self.sitting(each.sitting), each) for each in others]

    def draw(self, answers: Sequence[int]) -> None:
        with self.transaction():
            for answer in answers:
                self._run("UPDATE answers SET sampled = 1 WHERE id = ?", answer)


def _sitting(row: sqlite3.Row) -> Sitting:
    fields: dict[str, Any] = dict(row) | {
        "mode": Mode(row["mode"]),
        "form": row["form"] and stored_form(row["form"]),
        "started": local_time(row["started"]),
        "finished": row["finished"] and local_time(row["finished"]),
        "total": row["total"] and _TOTAL.validate_json(row["total"]),
    }
    return Sitting(**fields)


def _answer(row: sqlite3.Row, ratings: dict[RatingRole, Rating]) -> Answer:
    fields: dict[str, Any] = dict(row) | {
        "received": local_time(row["received"]),
        "status": row["status"] and Status(row["status"]),
        "advisories": tuple(filter(None, row["advisories"].split(";"))),
        **{flag: bool(row[flag]) for flag in ("interrupted", "kept", "sampled")},
    }
    scale = fields.pop("lowest"), fields.pop("highest")
    return Answer(**fields, scale=None if scale[0] is None else scale, ratings=ratings)
