"""A table as a data frame: its columns by name, as text or as numbers."""

import math
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oracy.core.errors import UsageError
from oracy.formats.tables import numerals
from oracy.formats.tables.grids import as_text, header_for, header_key
from oracy.formats.tables.reading import read_columns

TableSource = str | Path | pd.DataFrame

_NAMES = frozenset({"id", "audio", "speaker", "test", "task", "prompt", "text", "transcript"})


def read_table(
    path: str | Path, expect: Iterable[str] = (), *, hints: Iterable[str] = ()
) -> pd.DataFrame:
    """Text cells, indexed by the row numbers that a spreadsheet shows. An empty cell is "".

    `expect` names the columns that the caller knows. They tell the header from a title, and
    those that are there get that spelling, whatever their case and spacing in the file. `hints`
    only help to find the header.
    """
    row_numbers, columns, decimal_comma = read_columns(path, expect, hints)
    table = pd.DataFrame(
        {name: pd.array(cells, dtype="string[pyarrow]") for name, cells in columns.items()},
        index=pd.Index(row_numbers, name="row"),
    )
    table.attrs = {"source": str(path), "decimal_comma": decimal_comma}
    return table


def as_table(source: TableSource, hints: Iterable[str] = ()) -> pd.DataFrame:
    """A library caller's data frame as it is, or the table in a file, with its own headers."""
    if not isinstance(source, str | Path):
        return source
    return read_table(source, hints=hints)


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """With numbers for text in each column that holds only numbers, and is no kind of name."""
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
    return header_for(name, table.columns, source_of(table))


def column(table: pd.DataFrame, name: str) -> "pd.Series[Any]":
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
    cells = column(table, name)
    if cells.dtype == "string":
        return cells.str.strip().to_numpy(dtype=object, na_value="")
    values = cells.astype(object).where(cells.notna(), "").tolist()
    return np.array([as_text(value).strip() for value in values], dtype=object)


def unified(cells: NDArray[np.object_]) -> NDArray[np.object_]:
    """Labels that differ only in how they were typed get the spelling that comes first."""
    codes, distinct = pd.factorize(cells)
    first: dict[str, str] = {}
    folded = (unicodedata.normalize("NFKC", each).casefold() for each in distinct)
    keys = (" ".join(each.split()).rstrip(".") for each in folded)
    spellings = [first.setdefault(key, each) for key, each in zip(keys, distinct, strict=True)]
    return np.array(spellings, dtype=object)[codes]


def numbers(table: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """A column's numbers, with NaN where a cell is empty or says NA."""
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


def _plain_numbers(table: pd.DataFrame, cells: "pd.Series[Any]") -> NDArray[np.float64] | None:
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
