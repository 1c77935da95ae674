"""The SQLite file: one connection for all threads, and its transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from oracy.core.errors import OracyError

FILE_NAME = "oracy.db"


class NotFoundError(OracyError):
    """The row was never there, or has been deleted."""


class Database:
    """A write is on the disk when its call, or the transaction around it, returns."""

    def __init__(self, path: Path | str) -> None:
        self._connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        # A rollback journal, not a write-ahead log, which would keep copies of deleted rows.
        self._connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;"
        )
        self._lock = threading.RLock()
        self._open = False
        self._undo: list[Callable[[], object]] = []

    @property
    def version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def copy_in_memory(self) -> "Database":
        copy = Database(":memory:")
        self._connection.backup(copy._connection)
        return copy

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
                for undo in self._undo:
                    undo()
                raise
            finally:
                self._open, self._undo = False, []

    def scrub(self) -> None:
        """Rewrite the file, so that no copy of a deleted row is left in a page's spare room."""
        self.run("VACUUM")

    def on_rollback(self, undo: Callable[[], object]) -> None:
        self._undo.append(undo)

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction():
            return self._connection.execute(sql, values).fetchall()

    def insert(self, table: str, *, replace: bool = False, **row: object) -> int:
        verb = "REPLACE" if replace else "INSERT"
        sql = f"{verb} INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        with self.transaction():
            return self._connection.execute(sql, tuple(row.values())).lastrowid or 0


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def local_time(stored: str) -> datetime:
    return datetime.fromisoformat(stored).astimezone()
