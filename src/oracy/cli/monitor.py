import json
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from oracy.cli.messages import print_text, say
from oracy.cli.serve import DATA
from oracy.core.errors import UsageError

if TYPE_CHECKING:
    from oracy.monitoring.history import History


def monitor(
    inputs: Annotated[
        list[Path] | None,
        Argument(
            metavar="[INPUT]...",
            help="Outputs of `oracy score`, folders of them, or a server's data folder.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option(metavar="DIR", help=f"The data folder of `oracy serve`.  [default: {DATA}]"),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="DIR",
            help="Also write monitor.html, monitor.json and monitor.csv here.",
        ),
    ] = None,
    period: Annotated[
        str | None,
        Option(metavar="UNIT", help="day, week, month or batch.  [default: to suit the data]"),
    ] = None,
    since: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="DATE", help="Start the baseline on this day."),
    ] = None,
    group: Annotated[
        str | None, Option(metavar="COL", help="The batches' column of groups, such as L1.")
    ] = None,
    human: Annotated[
        list[str] | None,
        Option(metavar="COL", help="Their column of ratings.  [default: human, then human2]"),
    ] = None,
) -> None:
    """Follow agreement and drift over time, and say when to recalibrate."""
    from oracy.formats.outputs import Outputs
    from oracy.monitoring import drift, report
    from oracy.monitoring.history import Period

    if period is not None and period not in list(Period):
        raise UsageError(f'--period "{period}" must be one of {", ".join(Period)}.')
    history = _history([*(inputs or ()), *filter(None, [data])], group, human or [])
    if since:
        history = replace(history, table=history.table[history.table["date"] >= since])
    found = drift.monitor(history, Period(period) if period else None)
    print_text(report.as_text(found))
    if output:
        page, record, table = (output / f"monitor.{kind}" for kind in ("html", "json", "csv"))
        outputs = Outputs(output, "monitor")
        outputs.claim([page, record, table], inputs or ())
        outputs.write_text(page, report.render_monitoring(found))
        outputs.write_text(record, json.dumps(report.as_json(found), indent=1) + "\n")
        outputs.write_table(table, report.as_rows(found))
        say(f"Open {page}")


def _history(sources: list[Path], group: str | None, human: list[str]) -> "History":
    from oracy.monitoring.batches import read_batches
    from oracy.web.storage.database import FILE_NAME

    if not sources and not (DATA / FILE_NAME).is_file():
        raise UsageError("Name a folder of batch results, or the --data folder of `oracy serve`.")
    sources = sources or [DATA]
    if not any((source / FILE_NAME).is_file() for source in sources):
        return read_batches(sources, group, human)
    if len(sources) > 1:
        raise UsageError("Monitor a server's data folder on its own.")
    if human or group not in (None, "class"):
        raise UsageError("--group and --human are for batches. A server's groups are its classes.")

    from oracy.web.storage.history import read_history
    from oracy.web.storage.store import Store

    with closing(Store(sources[0], read_only=True)) as store:
        return read_history(store)
