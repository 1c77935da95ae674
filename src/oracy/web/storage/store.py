"""Sittings, answers and ratings: every read and write of the data folder."""

import json
import secrets
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from oracy.core import audio
from oracy.core.errors import OracyError
from oracy.core.results import ResponseScore, Status, TestScore
from oracy.core.task import Task
from oracy.formats import analysis_json
from oracy.scoring.forms import Form
from oracy.web.storage import database
from oracy.web.storage.model_versions import ModelVersions
from oracy.web.storage.recordings import Recordings
from oracy.web.storage.records import Answer, Mode, Rating, RatingRole, Sitting

_RESULT = TypeAdapter(ResponseScore)
_TOTAL = TypeAdapter(TestScore)


class NotFoundError(OracyError):
    """The row was never there, or has been deleted."""


class Store:
    """Safe to share between threads. A write is on the disk when its call returns."""

    def __init__(self, folder: Path) -> None:
        self.recordings = Recordings(folder)
        self.model_versions = ModelVersions(folder)
        self._connection = database.connect(folder)
        self._lock = threading.RLock()
        self._open = False
        self._added: list[Path] = []

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is read inside still holds, and all that is written is kept or none of it."""
        with self._lock:
            if self._open:
                yield
                return
            self._open = True
            try:
                with self._connection:
                    yield
            except BaseException:
                # A voice with no row could never be found and deleted.
                for path in self._added:
                    path.unlink(missing_ok=True)
                raise
            finally:
                self._open, self._added = False, []

    def _run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction():
            return self._connection.execute(sql, values).fetchall()

    def _insert(self, table: str, **row: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        with self.transaction():
            return self._connection.execute(sql, tuple(row.values())).lastrowid or 0

    def add_sitting(self, learner: str, class_name: str, mode: Mode, form: Form | None) -> Sitting:
        return self.sitting(
            self._insert(
                "sittings",
                token=secrets.token_urlsafe(24),
                learner=learner,
                class_name=class_name,
                mode=mode,
                form=form and form.model_dump_json(),
                started=_now(),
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

    def sittings(self) -> list[Sitting]:
        """Newest first."""
        return [_sitting(row) for row in self._run("SELECT * FROM sittings ORDER BY id DESC")]

    def finish(self, sitting: int) -> None:
        self._run(
            "UPDATE sittings SET finished = coalesce(finished, ?) WHERE id = ?", _now(), sitting
        )

    def save_total(self, sitting: int, total: TestScore) -> None:
        text = _TOTAL.dump_json(replace(total, responses=())).decode()
        self._run("UPDATE sittings SET total = ? WHERE id = ?", text, sitting)

    def delete(self, sittings: Collection[int]) -> None:
        with self._lock:
            # Files first: a crash between the two then leaves no voice that the pages cannot see.
            with self.transaction():
                for sitting in sittings:
                    self.recordings.remove(sitting)
                    self._run("DELETE FROM sittings WHERE id = ?", sitting)
            # Rewrites the file, so that no old copy of a row is left in a page's spare room.
            self._run("VACUUM")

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
                received=_now(),
                interrupted=interrupted,
            )
            self._added.append(self.recordings.path(sitting, f"{id}.audio"))
            self.recordings.keep(draft, sitting, f"{id}.audio")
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

    def unscored(self) -> list[Answer]:
        return self._answers("status IS NULL")

    def for_review(self) -> list[Answer]:
        return self._answers("sampled OR advisories <> ''")

    def _answers(self, condition: str, *values: object) -> list[Answer]:
        with self.transaction():
            rows = self._run(f"SELECT * FROM answers WHERE {condition} ORDER BY id", *values)
            rated = self._run(
                "SELECT * FROM ratings WHERE answer IN "
                f"(SELECT id FROM answers WHERE {condition}) ORDER BY rowid",
                *values,
            )
        ratings: dict[int, dict[RatingRole, Rating]] = defaultdict(dict)
        for answer, role, rater, score, when in rated:
            ratings[answer][RatingRole(role)] = Rating(RatingRole(role), rater, score, _time(when))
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

    def signatures(self, answer: Answer, limit: int) -> dict[int, Any]:
        """By answer, the latest: first those of its test or task, but not its other attempts."""
        rows = self._run(
            "SELECT id, signature FROM answers JOIN results ON answer = id "
            "WHERE signature IS NOT NULL AND NOT (sitting = ?1 AND task = ?2) "
            "ORDER BY sitting = ?1 DESC, prompt IS ?3 AND text IS ?4 DESC, id DESC LIMIT ?5",
            *(answer.sitting, answer.task, answer.prompt, answer.text, limit),
        )
        return {id: json.loads(signature) for id, signature in rows}

    def revise(self, id: int, change: Callable[[ResponseScore], ResponseScore]) -> None:
        """Change a stored result's advisories."""
        with self.transaction():
            result = change(self.result(self.answer(id), heard=False))
            text = _RESULT.dump_json(result).decode()
            self._run("UPDATE results SET result = ? WHERE answer = ?", text, id)
            advisories = ";".join(result.advisories)
            self._run("UPDATE answers SET advisories = ? WHERE id = ?", advisories, id)

    def draw(self, answers: Sequence[int]) -> None:
        with self.transaction():
            for answer in answers:
                self._run("UPDATE answers SET sampled = 1 WHERE id = ?", answer)

    def add_rating(self, answer: int, role: RatingRole, rater: str, score: float | None) -> None:
        self._insert("ratings", answer=answer, role=role, rater=rater, score=score, rated=_now())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone()


@lru_cache(maxsize=64)
def _form(text: str) -> Form:
    return Form.model_validate_json(text)


def _sitting(row: sqlite3.Row) -> Sitting:
    fields: dict[str, Any] = dict(row) | {
        "mode": Mode(row["mode"]),
        "form": row["form"] and _form(row["form"]),
        "started": _time(row["started"]),
        "finished": row["finished"] and _time(row["finished"]),
        "total": row["total"] and _TOTAL.validate_json(row["total"]),
    }
    return Sitting(**fields)


def _answer(row: sqlite3.Row, ratings: dict[RatingRole, Rating]) -> Answer:
    fields: dict[str, Any] = dict(row) | {
        "received": _time(row["received"]),
        "status": row["status"] and Status(row["status"]),
        "advisories": tuple(filter(None, row["advisories"].split(";"))),
        **{flag: bool(row[flag]) for flag in ("interrupted", "kept", "sampled")},
    }
    scale = fields.pop("lowest"), fields.pop("highest")
    return Answer(**fields, scale=None if scale[0] is None else scale, ratings=ratings)
