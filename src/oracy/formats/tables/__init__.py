"""The one reader and the one writer of tables, for every command."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from oracy.core.errors import UsageError
from oracy.core.files import atomic
from oracy.formats.tables import grids, numerals
from oracy.formats.tables.grids import header_key
from oracy.formats.tables.summary_rows import summary_row

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

TableSource: TypeAlias = "str | Path | pd.DataFrame"

EXTENSIONS = frozenset({".csv", ".tsv", ".parquet"}) | grids.WORKBOOKS
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NAMES = frozenset({"id", "audio", "speaker", "test", "task", "prompt", "text", "transcript"})
# A row of dashes, like an empty one, is only layout.
_CONTENT = re.compile(r"[^\s\-–—=_`]")
# What a spreadsheet would run as a formula, behind any apostrophes that guard it.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[+-]\d*[.,]?\d+([eE][+-]?\d+)?")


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
        values = list(map(_unguarded if "'" in "".join(cells) else str.strip, cells))
        if name in columns:
            raise UsageError(f'{path}, row {start + 1}: two columns are called "{name}".')
        if name or any(values):
            columns[_unguarded(name) or f"column {position}"] = values
    spellings = {_header_for(name, columns, path): name for name in expect}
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


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """With numbers for text in each column that holds only numbers, and is no kind of name."""
    import pandas as pd

    columns: dict[str, Any] = {name: table[name] for name in table.columns}
    for name, cells in list(columns.items()):
        if header_key(name) not in _NAMES and not cells.str.match(r"[+0]\d|\d{16}").any():
            with suppress(UsageError):
                values = numbers(table, name)
                whole = (values == values.round()).all()
                columns[name] = values.astype(int) if whole else values
    return pd.DataFrame(columns, index=table.index)


def source_of(table: pd.DataFrame) -> str:
    return str(table.attrs.get("source", "The table"))


def find_column(table: pd.DataFrame, name: str) -> str | None:
    """The header that means `name`, whatever its case and spacing."""
    return _header_for(name, table.columns, source_of(table))


def _header_for(name: str, headers: Collection[str], source: object) -> str | None:
    if name in headers:
        return name
    found = [each for each in headers if header_key(str(each)) == header_key(name)]
    if len(found) > 1:
        raise UsageError(
            f'{source}: both "{found[0]}" and "{found[1]}" could be the column {name}. Rename one.'
        )
    return found[0] if found else None


def column(table: pd.DataFrame, name: str) -> pd.Series[Any]:
    found = find_column(table, name)
    if found is None:
        names = [str(each) for each in table.columns]
        shown = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
        raise UsageError(f"{source_of(table)}: there is no column {name}. It has: {shown}.")
    return table[found]


def cell_error(table: pd.DataFrame, name: str, position: int, fault: str) -> UsageError:
    """`ratings.csv, row 14: "three" in column human is not a number.`"""
    value = column(table, name).iloc[position]
    return UsageError(
        f'{source_of(table)}, row {table.index[position]}: "{value}" in column {name} {fault}'
    )


def texts(table: pd.DataFrame, name: str) -> NDArray[np.object_]:
    import numpy as np

    cells = column(table, name)
    if cells.dtype == "string":
        return cells.str.strip().to_numpy(dtype=object, na_value="")
    values = cells.astype(object).where(cells.notna(), "").tolist()
    return np.array([grids.as_text(value).strip() for value in values], dtype=object)


def numbers(table: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """A column's numbers, with NaN where a cell is empty or says NA."""
    import numpy as np

    cells = column(table, name)
    if cells.dtype.kind in "fiub":
        values = cells.to_numpy(dtype=float, na_value=np.nan, copy=True)
    elif (plain := _plain_numbers(table, cells)) is not None:
        values = plain
    else:
        written = cells.astype("string").to_numpy(dtype=object, na_value="").tolist()
        try:
            values = np.array(numerals.parse(written, table.attrs.get("decimal_comma", False)))
        except numerals.NumeralError as error:
            raise cell_error(table, name, error.position, error.fault) from None
    if np.isinf(values).any():
        raise cell_error(table, name, int(np.isinf(values).argmax()), "is not a finite number.")
    return values


def _plain_numbers(table: pd.DataFrame, cells: pd.Series[Any]) -> NDArray[np.float64] | None:
    """The quick way, for a column in which there is nothing to interpret."""
    if cells.dtype != "string" or table.attrs.get("decimal_comma"):
        return None
    try:
        values = cells.mask(cells == "").astype("float64[pyarrow]")
    except ValueError:
        return None
    return values.to_numpy(dtype=float, na_value=math.nan).astype("float64")


def check_unique(table: pd.DataFrame, name: str) -> None:
    seen: dict[str, int] = {}
    for position, value in enumerate(texts(table, name)):
        if value and seen.setdefault(value, position) != position:
            fault = f"is also in row {table.index[seen[value]]}. Each row needs its own."
            raise cell_error(table, name, position, fault)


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
        by_column = (_guarded_column(source[name]) for name in columns)
        records: Iterable[Iterable[Any]] = zip(*by_column, strict=True)
    else:
        if columns is None:
            source = list(source)
            columns = list(dict.fromkeys(chain.from_iterable(source)))
        records = (map(_guarded, map(row.get, columns)) for row in source)
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(_guarded, columns))
    writer.writerows(records)


def _guarded(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _is_formula(value) else value
    if isinstance(value, float):
        return "" if math.isnan(value) else float(value)
    return value


def _guarded_column(cells: Any) -> list[Any]:
    values: list[Any] = cells.to_numpy(dtype=object, na_value=None).tolist()
    rows: Iterable[int] = () if cells.dtype.kind in "fiub" else range(len(values))
    if cells.dtype == "string":
        # Most cells plainly need no guard, and pandas finds those far faster than a loop.
        harmless = cells.str.match(r"[0-9A-Za-z]|-[0-9]+\.?[0-9]+$", na=True)
        rows = (~harmless).to_numpy(dtype=bool).nonzero()[0].tolist()
    for row in rows:
        values[row] = _guarded(values[row])
    return values


def _unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell[1:].strip() if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _SIGNED_NUMBER.fullmatch(text)
