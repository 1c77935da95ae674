"""The files of an evaluation, and care for the inputs that lie among them."""

import json
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oracy.core.files import write_text
from oracy.core.outputs import make_folder, protect
from oracy.formats.tables import write_table

METRICS_VERSION = 1


def files_among(*sources: object) -> list[Path]:
    return [Path(each) for each in sources if isinstance(each, str | Path)]


def write_results(
    folder: Path,
    metrics: Mapping[str, Any],
    tables: Mapping[str, pd.DataFrame],
    page: str,
    inputs: Iterable[Path],
) -> None:
    """`metrics.json`, `report.html` and a CSV file for each table."""
    inputs, names = list(inputs), [f"{name}.csv" for name in tables]
    make_folder(folder)
    protect(inputs, [folder / name for name in (*names, "metrics.json", "report.html")])
    stale = _earlier_tables(folder) - set(names)
    for name, table in zip(names, tables.values(), strict=True):
        write_table(table, folder / name)
    write_text(folder / "report.html", page)
    content = _plain({"version": METRICS_VERSION, **metrics, "tables": names})
    write_text(folder / "metrics.json", json.dumps(content, indent=1, allow_nan=False) + "\n")
    # An earlier run's table would be taken for this one's.
    for path in folder.glob("*.csv"):
        if path.name in stale and not any(path.samefile(each) for each in inputs):
            path.unlink()


def _earlier_tables(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return set(json.loads((folder / "metrics.json").read_bytes())["tables"])
    return set()


def _plain(value: Any) -> Any:
    """As JSON can hold it: what is undefined is null."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, np.generic):
        return _plain(value.item())
    return None if isinstance(value, float) and not math.isfinite(value) else value
