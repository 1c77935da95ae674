"""The released database, with more in it than its fixture has."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from serving import rows

from oracy.core.errors import UsageError
from oracy.web.storage.store import Store

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "data"
MARK = "UPDATE answers SET advisories = 'duplicate' WHERE id = 2"


@pytest.fixture
def old(tmp_path):
    """Runs SQL on a copy of the released folder."""
    data = shutil.copytree(RELEASED, tmp_path / "data")

    def run(sql):
        with closing(sqlite3.connect(data / "oracy.db")) as database, database:
            return database.execute(sql).fetchall()

    return run


def test_every_stored_value_is_kept(old, tmp_path):
    tables = ("sittings", "answers", "results", "ratings")
    before = [old(f"SELECT * FROM {table}") for table in tables]
    Store(tmp_path / "data").close()
    assert old("PRAGMA user_version") == [(2,)] and not old("PRAGMA foreign_key_check")
    for table, stored in zip(tables, before, strict=True):
        assert [row[: len(stored[0])] for row in old(f"SELECT * FROM {table}")] == stored


def test_an_old_adjudication_is_kept_and_no_longer_calibrates(old, serve):
    old("INSERT INTO ratings SELECT answer, 'adjudication', rater, 4, rated FROM ratings")
    row = rows(serve().teacher().get("/teacher/export/responses.csv"))[0]
    assert (row["human"], row["final_rating"]) == ("2.0", "4.0")


@pytest.mark.parametrize(("twin", "marks"), [(True, ("duplicate",)), (False, ())])
def test_an_old_duplicate_finds_its_twin_or_loses_its_mark(old, tmp_path, twin, marks):
    old(MARK)
    if twin:
        old("UPDATE results SET signature = (SELECT signature FROM results WHERE answer = 1)")
    with closing(Store(tmp_path / "data")) as store:
        assert store.answer(2).advisories == marks
        assert store.duplicates.twins_of(2) == [1] * twin


def test_an_old_duplicate_keeps_its_mark_however_many_answers_came_later(
    old, tmp_path, monkeypatch
):
    monkeypatch.setattr("oracy.web.storage.duplicates._COMPARED", 3)
    old(MARK)
    old("UPDATE answers SET prompt = 'Why?', text = NULL")
    old("UPDATE results SET signature = (SELECT signature FROM results WHERE answer = 1)")
    old("UPDATE answers SET sitting = 1, task = id")
    for task in range(10, 15):
        old(
            "INSERT INTO answers (sitting, task, key, name, prompt, edition, received, interrupted)"
            f" SELECT 1, {task}, {task}, '', prompt, edition, received, 0 FROM answers LIMIT 1"
        )
    with closing(Store(tmp_path / "data")) as store:
        assert 1 in store.duplicates.twins_of(2) and "duplicate" in store.answer(2).advisories


def test_a_migration_that_fails_changes_nothing(old, tmp_path):
    old("CREATE TABLE sign_ins (taken)")
    before = old("SELECT sql FROM sqlite_master")
    with pytest.raises(UsageError, match="already exists"):
        Store(tmp_path / "data")
    assert (old("SELECT sql FROM sqlite_master"), old("PRAGMA user_version")) == (before, [(1,)])


def test_monitoring_leaves_the_database_of_an_old_server_as_it_is(old, cli, tmp_path):
    assert "read-aloud: TOO LITTLE DATA" in cli("monitor", "--data", tmp_path / "data").stdout
    assert (tmp_path / "data/oracy.db").read_bytes() == (RELEASED / "oracy.db").read_bytes()
