"""The results of earlier batches, as a history to monitor."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.core.errors import UsageError
from oracy.core.results import Status
from oracy.formats.tables import cell_error, find_column, numbers, read_table, texts, unified
from oracy.monitoring.history import FEATURE, History
from oracy.reports.rows import FEATURE_PREFIX

RESULTS = "responses.csv"


def read_batches(
    sources: Sequence[Path], group: str | None = None, human: Sequence[str] = ()
) -> History:
    """Each source is a table of responses, or a folder that holds some at any depth."""
    if len(human) > 2:
        raise UsageError("Give --human once, or twice for a second rater.")
    paths = _find(sources)
    tables = [read_table(path, ["status", "score", "model", "date"]) for path in paths]
    for name in filter(None, (group, *human)):
        if not any(find_column(table, name) for table in tables):
            raise UsageError(f"None of the results has a column {name}.")
    raters = dict(zip(("human", "human2"), human or ("human", "human2"), strict=False))
    batches = [
        _batch(table, path, name, group, raters)
        for table, path, name in zip(tables, paths, _names(paths), strict=True)
    ]
    dated = all("date" in table.columns for table in tables)
    notes = [] if dated else [f"With no date column, a batch has the time of its {RESULTS}."]
    whole = pd.concat(batches, ignore_index=True)
    for label in ("edition", "prompt", "group"):
        whole[label] = unified(whole[label].to_numpy(object))
    return History(whole, dated, group or "group", notes)


def _find(sources: Sequence[Path]) -> list[Path]:
    found: set[Path] = set()
    for source in sources:
        if not source.exists():
            raise UsageError(f"{source}: there is no such folder or file.")
        paths = list(source.rglob(RESULTS)) if source.is_dir() else [source]
        if not paths:
            raise UsageError(
                f"{source} holds no {RESULTS}. Name the output of `oracy score`, a folder of "
                "such outputs, or the --data folder of `oracy serve`."
            )
        found.update(path.resolve() for path in paths)
    # By the numbers in their names, for batches that a copy gave the same time.
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def _names(paths: list[Path]) -> list[str]:
    """The shortest endings of the paths that tell the batches apart."""
    parts = [(path.parent if path.name == RESULTS else path).parts for path in paths]
    depths = range(1, max(map(len, parts)) + 1)
    depth = next((n for n in depths if len({each[-n:] for each in parts}) == len(parts)), 0)
    return ["/".join(each[-depth:]) for each in parts]


def _batch(
    table: pd.DataFrame, path: Path, name: str, group: str | None, raters: dict[str, str]
) -> pd.DataFrame:
    def text(column: str | None) -> np.ndarray:
        there = column and find_column(table, column)
        return texts(table, there) if there else np.full(len(table), "", dtype=object)

    status = texts(table, "status")
    if (unknown := ~np.isin(status, [each.value for each in Status])).any():
        raise cell_error(table, "status", int(unknown.argmax()), "is not a response's status.")
    test = text("test")
    # Two batches may each have a test called `1`, taken by different people.
    person = np.where(test == "", "", name + "/" + test)
    columns = {
        "date": _dates(table, path),
        "batch": name,
        "model": texts(table, "model"),
        "edition": text("edition") if "edition" in table.columns else text("scale"),
        "status": status,
        "speaker": np.where(text("speaker") == "", person, text("speaker")),
        "prompt": text("prompt"),
        "group": text(group),
        "score": numbers(table, "score"),
        **{ours: _ratings(table, raters.get(ours)) for ours in ("human", "human2")},
    }
    for column in table.columns:
        if column.startswith(FEATURE_PREFIX):
            columns[FEATURE + column.removeprefix(FEATURE_PREFIX)] = numbers(table, column)
    return pd.DataFrame(columns)


def _dates(table: pd.DataFrame, path: Path) -> np.ndarray:
    if "date" not in table.columns:
        saved = datetime.fromtimestamp(int(path.stat().st_mtime))
        return np.full(len(table), np.datetime64(saved, "s"))
    days = table["date"].str.extract(r"^(\d{4}[-/]\d\d?[-/]\d\d?)(?!\d)")[0].str.replace("/", "-")
    dates = pd.to_datetime(days, format="%Y-%m-%d", errors="coerce")
    if dates.isna().any():
        fault = "is not a date with its year first, such as 2026-03-31."
        raise cell_error(table, "date", int(dates.isna().to_numpy().argmax()), fault)
    return dates.to_numpy("datetime64[s]")


def _ratings(table: pd.DataFrame, column: str | None) -> np.ndarray:
    if column is None or not find_column(table, column):
        return np.full(len(table), np.nan)
    ratings = numbers(table, column)
    if find_column(table, "scale"):
        scales = pd.Series(texts(table, "scale"))
        low, high = scales.str.extract(r"^(-?[\d.]+)\sto\s(-?[\d.]+)$").astype(float).to_numpy().T
        if (outside := (ratings < low) | (ratings > high)).any():
            at = int(outside.argmax())
            fault = f"is outside the model's scale, {scales[at]}. `oracy calibrate` fits yours."
            raise cell_error(table, column, at, fault)
    return ratings
