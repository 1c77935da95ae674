"""Many responses to one table of features."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import oracy
from oracy.batch import earlier
from oracy.batch.inputs.grouping import with_tasks
from oracy.batch.inputs.responses import Collection, Inputs, Response
from oracy.batch.runner import Counts, Options, Runner
from oracy.batch.spool import Spool
from oracy.batch.voices import assign_voices
from oracy.core.analysis import Analysis
from oracy.core.files import StrPath
from oracy.core.results import ResponseScore, Status
from oracy.core.thresholds import Thresholds
from oracy.engine import load_form
from oracy.formats import tables
from oracy.measures.catalogue import FEATURE_VERSION, OWN, catalogue, measure
from oracy.measures.sample import Sample
from oracy.reports.rows import Row, carried_names
from oracy.scoring.forms import Form
from oracy.scoring.scorer import verdict

if TYPE_CHECKING:
    import pandas as pd


ABOUT_VERSION = 1
THRESHOLD_COLUMNS = {name: f"{name}_threshold" for name in asdict(Thresholds())}
"""A table has these unless it was measured with the usual thresholds."""


@dataclass(frozen=True)
class _Table:
    columns: list[str]
    rows: Iterator[Row]
    about: dict[str, Any]


def features(
    inputs: Inputs,
    *,
    form: Form | StrPath | None = None,
    prompt: str | None = None,
    text: str | None = None,
    voice: int | str | None = None,
    thresholds: Thresholds | None = None,
    words: bool = False,
    recognizer: str = "whisper",
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: StrPath | None = None,
    progress: bool = False,
) -> "pd.DataFrame":
    """A row for each response and a column for each feature, which is NaN where it is absent.

    `words` adds a column of what was said, without fillers and repairs. `cache` is a folder that
    keeps what was heard for the next call. The frame's `attrs` hold the versions and thresholds.
    """
    import pandas as pd

    options = Options(recognizer, jobs, scheduler, Path(cache) if cache else None, progress, voice)
    collection = with_tasks(inputs, load_form(form), prompt, text)
    assign_voices(collection, options)
    runner = Runner(collection.responses, options)
    with _measured(collection, runner, thresholds or Thresholds(), words, None) as table:
        frame = pd.DataFrame(table.rows, columns=table.columns)
    frame.attrs.update(table.about.items())
    return frame


def write_features(
    inputs: Inputs,
    path: Path | None,
    *,
    form: Form | StrPath | None = None,
    prompt: str | None = None,
    text: str | None = None,
    thresholds: Thresholds | None = None,
    options: Options | None = None,
) -> Counts:
    """Write the table and, beside it, what a paper would cite. With no path, print CSV."""
    if path:
        tables.check_writable(path)
    collection = with_tasks(inputs, load_form(form), prompt, text)
    if path:
        outputs = earlier.claim_table(path, collection, about_path(path))
    assign_voices(collection, options)
    runner = Runner(collection.responses, options or Options())
    folder = path.parent if path else None
    # What a plug-in prints must not get into the table.
    stdout, thresholds = sys.stdout, thresholds or Thresholds()
    with (
        redirect_stdout(sys.stderr),
        _measured(collection, runner, thresholds, False, folder) as table,
    ):
        if path is None:
            tables.write_csv(table.rows, stdout, table.columns)
        else:
            if runner.counts.failed >= len(collection.responses):
                earlier.check_loss(path, collection.responses, "No response could be read.")
            outputs.write_table(path, table.rows, table.columns)
            outputs.write_text(about_path(path), json.dumps(table.about, indent=2) + "\n")
            outputs.remove_drafts()
    return runner.counts


def about_path(table: Path) -> Path:
    return table.with_name(f"{table.name}.json")


@contextmanager
def _measured(
    collection: Collection, runner: Runner, thresholds: Thresholds, words: bool, folder: Path | None
) -> Iterator[_Table]:
    responses = collection.responses
    recognizers: set[str] = set()
    with Spool[Row](len(responses), folder) as spool:

        def receive(index: int, result: tuple[Row, str] | ResponseScore) -> None:
            if isinstance(result, ResponseScore):
                spool[index] = {"status": Status.UNREADABLE.value, "reason": result.reason}
            else:
                spool[index] = result[0]
                recognizers.add(result[1])

        runner.run(lambda _: partial(_measure, thresholds=thresholds), receive)

        unusual = asdict(thresholds) if thresholds != Thresholds() else {}
        stated = {THRESHOLD_COLUMNS[name]: seconds for name, seconds in unusual.items()}
        ours = [*catalogue(), *["words"] * words, "reason", "voice", *stated]
        grouped = any(each.test for each in responses)
        given = dict.fromkeys([*collection.columns, *["test", "task"] * grouped])
        carried = carried_names(
            (name for name in given if name not in ("id", "voice")), {"status", *ours}
        )
        blank = dict.fromkeys(catalogue(), math.nan) | {"words": "", "voice": None} | stated

        def rows() -> Iterator[Row]:
            for response, row in zip(responses, spool, strict=True):
                cells = _cells(response)
                theirs = {name: cells.get(column, "") for column, name in carried.items()}
                yield blank | row | theirs | {"id": response.id}

        heard_by = sorted(recognizers - {"transcript"}) or sorted(recognizers)
        about: dict[str, Any] = {
            "format": "oracy-features",
            "version": ABOUT_VERSION,
            "oracy": oracy.__version__,
            "feature_version": FEATURE_VERSION,
            "recognizer": ", ".join(heard_by),
            "weights": runner.identity if runner.counts.heard or runner.counts.reused else None,
            "thresholds": asdict(thresholds),
        }
        if own := OWN.get():
            about["own_features"] = {name: each.formula for name, each in own.items()}
        yield _Table(["id", "status", *carried.values(), *ours], rows(), about)


def _cells(response: Response) -> dict[str, str]:
    """Its row of the manifest, with what a form or an option put in place of a cell."""
    used = {
        "test": response.test,
        "task": response.task_name,
        "prompt": response.task.prompt,
        "text": response.task.text,
    }
    return response.cells | {name: value for name, value in used.items() if value}


def _measure(
    response: Response, analysis: Analysis, recording: Path | None, *, thresholds: Thresholds
) -> tuple[Row, str]:
    sample = Sample(analysis, analysis.asked(), thresholds)
    values = measure(sample)
    reason = verdict(sample)[0]
    row: Row = {name: value for name, value in values.items() if value is not None}
    row["status"] = (Status.ANOMALOUS if reason else Status.SCORED).value
    row["reason"], row["voice"] = reason, analysis.voice
    row["words"] = " ".join(word.text for word in analysis.message)
    return row, analysis.recognizer
