"""Rows or a data frame to a table file."""

from __future__ import annotations

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oracy.core.errors import UsageError
from oracy.core.files import atomic
from oracy.formats.tables.formulas import guarded

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_writable(path: Path) -> None:
    """Refuse a kind of file that `write_table` cannot write, before the work is done."""
    if path.suffix.lower() not in {*_SEPARATORS, ".parquet"}:
        raise UsageError(f"{path}: a table is written as .csv, .tsv or .parquet.")


def write_table(
    rows: Iterable[Mapping[str, Any]] | pd.DataFrame,
    path: Path,
    columns: Sequence[str] | None = None,
) -> None:
    """Write atomically. None and NaN are empty cells.

    With `columns`, CSV rows are streamed; without, the columns are all the rows' keys.
    """
    check_writable(path)
    with atomic(path) as draft:
        if path.suffix.lower() == ".parquet":
            import pandas as pd

            frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
            frame.reindex(columns=list(columns or frame.columns)).to_parquet(draft, index=False)
        else:
            # Without the byte-order mark, Excel reads UTF-8 as the local code page.
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                write_csv(rows, file, columns, _SEPARATORS[path.suffix.lower()])


def write_csv(
    rows: Iterable[Mapping[str, Any]] | pd.DataFrame,
    file: Any,
    columns: Sequence[str] | None = None,
    separator: str = ",",
) -> None:
    """CSV to an open text file, in which no cell is a formula."""
    source: Any = rows
    if hasattr(source, "columns"):
        columns = list(columns or source.columns)
        by_column = (_written_column(source[name]) for name in columns)
        records: Iterable[Iterable[Any]] = zip(*by_column, strict=True)
    else:
        if columns is None:
            source = list(source)
            columns = list(dict.fromkeys(chain.from_iterable(source)))
        records = (map(_written, map(row.get, columns)) for row in source)
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(_written, columns))
    writer.writerows(records)


def _written(value: Any) -> Any:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, float):
        return "" if math.isnan(value) else float(value)
    return value


def _written_column(cells: Any) -> list[Any]:
    values: list[Any] = cells.to_numpy(dtype=object, na_value=None).tolist()
    rows: Iterable[int] = () if cells.dtype.kind in "fiub" else range(len(values))
    if cells.dtype == "string":
        # Most cells plainly need no guard, and pandas finds those far faster than a loop.
        harmless = cells.str.match(r"[0-9A-Za-z]|-[0-9]+\.?[0-9]+$", na=True)
        rows = (~harmless).to_numpy(dtype=bool).nonzero()[0].tolist()
    for row in rows:
        values[row] = _written(values[row])
    return values
