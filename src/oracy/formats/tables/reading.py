"""A table file as named columns of text."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from oracy.core.errors import UsageError
from oracy.formats.tables import grids, numerals
from oracy.formats.tables.formulas import unguarded
from oracy.formats.tables.grids import header_for
from oracy.formats.tables.summary_rows import summary_row

EXTENSIONS = frozenset({".csv", ".tsv", ".parquet"}) | grids.WORKBOOKS
# A row of dashes, like an empty one, is only layout.
_CONTENT = re.compile(r"[^\s\-–—=_`]")


def read_columns(
    path: str | Path, expect: Iterable[str] = (), hints: Iterable[str] = ()
) -> tuple[list[int], dict[str, list[str]], bool]:
    """The rows' numbers, the columns, and whether the numbers in them have a decimal comma."""
    path, expect = Path(path), list(expect)
    rows, start = grids.read_grid(path, [*expect, *hints])
    header = [cell.strip() for cell in rows[start]]
    body = _body(path, rows, start)
    decimal_comma = numerals.has_decimal_comma(chain(*rows[start + 1 : start + 200]))
    if (summary := summary_row(list(body.values()), decimal_comma)) is not None:
        raise UsageError(
            f"{path}, row {list(body)[summary]}: this looks like a total, average or deviation "
            "of the rows above. Delete it or, if it is a response, move it to the top."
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
