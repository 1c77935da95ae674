"""A table file as named columns of text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from oracy.core.errors import UsageError
from oracy.formats.tables import grids, numerals
from oracy.formats.tables.columns import header_for
from oracy.formats.tables.formulas import unguarded
from oracy.formats.tables.summary_rows import summary_row

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | Path | pd.DataFrame"

EXTENSIONS = frozenset({".csv", ".tsv", ".parquet"}) | grids.WORKBOOKS
# A row of dashes, like an empty one, is only layout.
_CONTENT = re.compile(r"[^\s\-–—=_`]")


def read_table(
    path: str | Path, expect: Iterable[str] = (), *, hints: Iterable[str] = ()
) -> pd.DataFrame:
    """Text cells, indexed by the row numbers that a spreadsheet shows. An empty cell is "".

    `expect` names the columns that the caller knows. They tell the header from a title, and
    those that are there get that spelling, whatever their case and spacing in the file. `hints`
    only help to find the header.
    """
    import pandas as pd

    row_numbers, columns, decimal_comma = _read(Path(path), list(expect), hints)
    table = pd.DataFrame(
        {name: pd.array(cells, dtype="string[pyarrow]") for name, cells in columns.items()},
        index=pd.Index(row_numbers, name="row"),
    )
    table.attrs = {"source": str(path), "decimal_comma": decimal_comma}
    return table


def read_columns(
    path: str | Path, expect: Iterable[str] = ()
) -> tuple[list[int], dict[str, list[str]]]:
    """`read_table`'s row numbers and columns, without the time that pandas takes to load."""
    return _read(Path(path), list(expect), ())[:2]


def _read(
    path: Path, expect: list[str], hints: Iterable[str]
) -> tuple[list[int], dict[str, list[str]], bool]:
    rows, start = grids.read_grid(path, [*expect, *hints])
    header = [cell.strip() for cell in rows[start]]
    body = _body(path, rows, start)
    decimal_comma = numerals.has_decimal_comma(chain(*rows[start + 1 : start + 200]))
    if (summary := summary_row(list(body.values()), decimal_comma)) is not None:
        raise UsageError(
            f"{path}, row {list(body)[summary]}: this looks like a total or an average of the "
            "rows above. Delete it or, if it is a response, move it up."
        )

    columns: dict[str, list[str]] = {}
    cells_by_column = zip(*body.values(), strict=True)
    for position, (name, cells) in enumerate(zip(header, cells_by_column, strict=True), 1):
        values = list(map(unguarded if "'" in "".join(cells) else str.strip, cells))
        if name in columns:
            raise UsageError(f'{path}, row {start + 1}: two columns are called "{name}".')
        if name or any(values):
            columns[unguarded(name) or f"column {position}"] = values
    spellings = {header_for(name, columns, path): name for name in expect}
    renamed = {spellings.get(name, name): values for name, values in columns.items()}
    return list(body), renamed, decimal_comma


def _body(path: Path, rows: grids.Grid, start: int) -> dict[int, list[str]]:
    """The rows under the header that say anything, each as wide as it, by their numbers."""
    width, body = len(rows[start]), {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if any(map(str.strip, row[width:])):
            raise UsageError(
                f"{path}, row {number}: {len(row)} cells under a header of {width}. "
                "Put quotes around any cell that holds the separator, or name the extra column."
            )
        # The header comes again where two tables were pasted together.
        if any(map(_CONTENT.search, row)) and row != rows[start]:
            body[number] = row if len(row) == width else (row + [""] * width)[:width]
    if not body:
        raise UsageError(f"{path}: there are no rows under the header in row {start + 1}.")
    return body


def as_table(source: TableSource, hints: Iterable[str] = ()) -> pd.DataFrame:
    """A library caller's data frame as it is, or the table in a file, with its own headers."""
    if not isinstance(source, str | Path):
        return source
    return read_table(source, hints=hints)
