"""The database's tables, as the steps from each version to the next. A released step stays."""

import sqlite3
from contextlib import closing
from pathlib import Path

from oracy.core.errors import UsageError
from oracy.web.storage.database import FILE_NAME, Database
from oracy.web.storage.duplicates import Duplicates

# AUTOINCREMENT, so that a job or a link for a deleted row never finds another learner's.
_VERSION_1 = """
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

_VERSION_2 = """
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    class_name TEXT NOT NULL,
    mode TEXT,
    form TEXT NOT NULL,
    created TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0
);
ALTER TABLE sittings ADD COLUMN assignment INTEGER REFERENCES assignments ON DELETE SET NULL;
ALTER TABLE sittings ADD COLUMN owner TEXT;
CREATE INDEX assigned ON sittings (assignment);
CREATE INDEX owned ON sittings (owner);
ALTER TABLE ratings ADD COLUMN blind INTEGER NOT NULL DEFAULT 1;
ALTER TABLE ratings ADD COLUMN blind_score REAL;
UPDATE ratings SET blind = 0 WHERE role = 'adjudication';
UPDATE ratings SET blind_score = score WHERE blind;
CREATE TABLE scores_shown (
    answer INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    rater TEXT NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (answer, rater)
);
CREATE TABLE twins (
    answer INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    twin INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    PRIMARY KEY (answer, twin)
);
CREATE INDEX twinned ON twins (twin);
CREATE TABLE withdrawn_alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    learner TEXT NOT NULL,
    class_name TEXT NOT NULL,
    received TEXT NOT NULL
);
CREATE TABLE sign_ins (
    digest TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    expires REAL NOT NULL
);
"""

_STEPS = (_VERSION_1, _VERSION_2)
SCHEMA_VERSION = len(_STEPS)


def _migrate(database: Database) -> None:
    """Bring it up to date. A failure leaves it as it was."""
    version = database.version
    if version == SCHEMA_VERSION:
        return
    with database.transaction():
        database.run("BEGIN IMMEDIATE")
        for statement in "".join(_STEPS[version:]).split(";"):
            database.run(statement)
        if version < 2:
            Duplicates(database).find_twins_of_marked()
        database.run(f"PRAGMA user_version = {SCHEMA_VERSION}")


def open_database(folder: Path, *, read_only: bool = False) -> Database:
    """The database in `folder`, which is made if it is not there.

    An old one that is only to be read is migrated in memory: its own server may still be running.
    """
    path = folder / FILE_NAME
    try:
        database = Database(path)
        if (version := database.version) > SCHEMA_VERSION:
            database.close()
            raise UsageError(
                f"{path}: this database has version {version}, from a newer oracy; this one reads "
                f"version {SCHEMA_VERSION}. Upgrade oracy."
            )
        if read_only and version < SCHEMA_VERSION:
            with closing(database):
                database = database.copy_in_memory()
        _migrate(database)
    except sqlite3.Error as error:
        raise UsageError(f"{path}: cannot be used as oracy's database ({error}).") from error
    return database
