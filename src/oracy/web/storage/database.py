"""The SQLite file: its schema, its version and its settings."""

import sqlite3
from pathlib import Path

from oracy.core.errors import UsageError

FILE_NAME = "oracy.db"
SCHEMA_VERSION = 1

# AUTOINCREMENT, so that a job or a link for a deleted row never finds another learner's.
_SCHEMA = """
CREATE TABLE sittings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    learner TEXT NOT NULL,
    class_name TEXT NOT NULL,
    mode TEXT NOT NULL,
    form TEXT,
    started TEXT NOT NULL,
    finished TEXT,
    total TEXT
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sitting INTEGER NOT NULL REFERENCES sittings ON DELETE CASCADE,
    task INTEGER NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    prompt TEXT,
    text TEXT,
    edition TEXT NOT NULL,
    received TEXT NOT NULL,
    interrupted INTEGER NOT NULL,
    kept INTEGER NOT NULL DEFAULT 0,
    sampled INTEGER NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    status TEXT,
    reason TEXT NOT NULL DEFAULT '',
    advisories TEXT NOT NULL DEFAULT '',
    score REAL,
    model TEXT NOT NULL DEFAULT '',
    lowest REAL,
    highest REAL,
    UNIQUE (sitting, key),
    CHECK (score IS NULL OR model <> '')
);
CREATE INDEX waiting ON answers (id) WHERE status IS NULL;
CREATE TABLE results (
    answer INTEGER PRIMARY KEY REFERENCES answers ON DELETE CASCADE,
    words TEXT NOT NULL,
    signature TEXT,
    result TEXT NOT NULL
);
CREATE TABLE ratings (
    answer INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    role TEXT NOT NULL,
    rater TEXT NOT NULL,
    score REAL,
    rated TEXT NOT NULL,
    PRIMARY KEY (answer, role)
);
"""


def connect(folder: Path) -> sqlite3.Connection:
    """Open the database in `folder`, which is made if it is not there."""
    path = folder / FILE_NAME
    try:
        connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > SCHEMA_VERSION:
            connection.close()
            raise UsageError(
                f"{path}: this database has version {version}, from a newer oracy; this one reads "
                f"version {SCHEMA_VERSION}. Upgrade oracy."
            )
        # A rollback journal, not a write-ahead log, which would keep copies of deleted rows.
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;"
        )
        if version == 0:
            connection.executescript(
                f"BEGIN; {_SCHEMA} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
            )
    except sqlite3.Error as error:
        raise UsageError(f"{path}: cannot be used as oracy's database ({error}).") from error
    return connection
