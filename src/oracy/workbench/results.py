"""The files of an evaluation."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oracy.core.files import StrPath
from oracy.formats import unrecorded
from oracy.formats.outputs import Outputs

METRICS_VERSION = 1


def claim_results(folder: StrPath, inputs: Iterable[object], tables: Iterable[str]) -> Outputs:
    """The folder for an evaluation with these tables, unless a user's file is in the way."""
    outputs, folder = Outputs(folder, "evaluate"), Path(folder)
    files = ["metrics.json", "report.html", *(f"{name}.csv" for name in tables)]
    earlier = (path for path in unrecorded.listed_tables(folder) if not outputs.receipt(path))
    outputs.claim(dict.fromkeys([*(folder / name for name in files), *earlier]), inputs)
    return outputs


def write_results(
    outputs: Outputs, metrics: Mapping[str, Any], tables: Mapping[str, pd.DataFrame], page: str
) -> None:
    """`metrics.json`, `report.html` and a CSV file for each table."""
    folder, names = outputs.folder, [f"{name}.csv" for name in tables]
    for name, table in zip(names, tables.values(), strict=True):
        outputs.write_table(folder / name, table)
    outputs.write_text(folder / "report.html", page)
    content = _plain({"version": METRICS_VERSION, **metrics, "tables": names})
    outputs.write_text(
        folder / "metrics.json", json.dumps(content, indent=1, allow_nan=False) + "\n"
    )
    outputs.remove_earlier()


def _plain(value: Any) -> Any:
    """As JSON can hold it: what is undefined is null."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, np.generic):
        return _plain(value.item())
    return None if isinstance(value, float) and not math.isfinite(value) else value
