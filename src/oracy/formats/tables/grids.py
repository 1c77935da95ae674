"""A table file as rows of text, and where in them the header is."""

import csv
import datetime
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

import webencodings
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from oracy.core.errors import UsageError
from oracy.formats.tables import ods

Grid = list[list[str]]

WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
MAX_BYTES = 1_000_000_000
# In order of preference: a comma is the likeliest to be part of a cell.
_SEPARATORS = "\t;,|"
_HEADER_WITHIN = 50
_COMMON_HEADERS = ("id", "audio")


def header_key(name: str) -> str:
    """Equal for `Human 2`, `human_2` and `human2`."""
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).casefold()


def header_for(name: str, headers: Collection[str], source: object) -> str | None:
    if name in headers:
        return name
    found = [each for each in headers if header_key(str(each)) == header_key(name)]
    if len(found) > 1:
        raise UsageError(
            f'{source}: both "{found[0]}" and "{found[1]}" could be the column {name}. Rename one.'
        )
    return found[0] if found else None


def as_text(value: Any) -> str:
    """A typed cell as a person would write it."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value)


def read_grid(path: Path, expect: Sequence[str]) -> tuple[Grid, int]:
    """The rows of a file, and the position of its header."""
    keys = {header_key(name) for name in (*expect, *_COMMON_HEADERS)}
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise UsageError(
                f"{path}: this is a pipe or a device, not a file. Save the table, and give that."
            )
        if path.is_file() and not path.stat().st_size:
            raise UsageError(f"{path}: the file is empty (0 bytes).")
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: a table may be 1 GB at most. Split it.")
        if path.suffix.lower() == ".parquet":
            return _parquet(path), 0
        rows = _workbook(path, keys) if path.suffix.lower() in WORKBOOKS else _text(path, keys)
    except FileNotFoundError:
        raise UsageError(f"{path}: there is no such file.") from None
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror or error}).") from error
    if not any(map(_extent, rows)):
        raise UsageError(f"{path}: the table is empty.")
    return rows, _header(rows, keys)


def _parquet(path: Path) -> Grid:
    import pandas as pd

    try:
        frame = pd.read_parquet(path, dtype_backend="numpy_nullable")
    except ValueError as error:
        raise UsageError(f"{path}: not a Parquet file, or a damaged one ({error}).") from error
    frame = frame.reset_index(drop=not any(frame.index.names))
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [list(map(as_text, row)) for row in [list(frame.columns), *cells]]


def _workbook(path: Path, keys: set[str]) -> Grid:
    try:
        with CalamineWorkbook.from_path(path) as book:
            of_ods = ods.merged_ranges(path) if path.suffix.lower() == ".ods" else None
            sheets = {}
            for each in book.sheets_metadata:
                if each.visible == SheetVisibleEnum.Visible:
                    sheet = book.get_sheet_by_name(each.name, load_merged_cells=of_ods is None)
                    merges = sheet.merged_cell_ranges if of_ods is None else of_ods[each.name]
                    sheets[each.name] = _sheet(sheet, merges)
    except (CalamineError, ExpatError, BadZipFile, ValueError) as error:
        raise UsageError(f"{path}: cannot be opened as a workbook ({error}).") from error
    known = {
        name: _known(rows[_header(rows, keys)], keys)
        for name, rows in sheets.items()
        if sum(_extent(row) > 0 for row in rows) > 1
    }
    best = [name for name, count in known.items() if count == max(known.values())]
    if len(best) > 1 and known[best[0]]:
        raise UsageError(
            f'{path}: the sheets "{best[0]}" and "{best[1]}" could both be the table. '
            "Put all the rows on one sheet, or save the one that you mean as a file of its own."
        )
    return sheets[best[0]] if best else []


def _sheet(sheet: Any, merges: Sequence[ods.Merge]) -> Grid:
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # An error such as #DIV/0! has a `value`, and must not pass for an empty cell.
    rows = [[as_text(getattr(cell, "value", cell)) for cell in row] for row in cells]
    # A cell merged down several rows, such as one speaker's name, is meant for each of them.
    for (top, column), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(row):
                row[column] = rows[top][column]
    return rows


def _text(path: Path, keys: set[str]) -> Grid:
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{path}, line {line}: the text is not UTF-8, so its letters cannot be told for sure. "
            'Save the table as "CSV UTF-8" or as an Excel workbook.'
        ) from None
    if not text.strip(_SEPARATORS + " \r\n"):
        return []
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UsageError(
            f"{path}, line {line}: a NUL byte, so this is not a table in plain text. "
            'Save it as "CSV UTF-8".'
        )

    separator = max(_SEPARATORS, key=lambda each: _fit(text[:100_000], each, keys))
    rows: Grid = []
    try:
        rows.extend(_split(io.StringIO(text, newline=""), separator, strict=True))
    except csv.Error:
        if _is_well_quoted(text, separator, len(rows)):
            raise UsageError(
                f"{path}, row {len(rows) + 1}: a cell is past the limit of "
                f"{csv.field_size_limit():,} characters. Shorten it."
            ) from None
        raise UsageError(
            f"{path}, row {len(rows) + 1}: a quotation mark is out of place or never closed. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None
    return rows


def _is_well_quoted(text: str, separator: str, row: int) -> bool:
    """A quote that is never closed makes a cell too long as well, and `csv` says only that."""
    lines = io.StringIO(text, newline="")
    deque(islice(_split(lines, separator, strict=True), row), maxlen=0)
    cell = rf' *+(?:"(?:[^"]++|"")*+"|(?!")[^{separator}\r\n]*+)'
    return bool(re.match(rf"{cell}(?:[{separator}]{cell})*+(?![^\r\n])", lines.read()))


def _split(lines: io.StringIO, separator: str, *, strict: bool) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str, keys: set[str]) -> tuple[int, bool, int]:
    """How much like a table the text is when it is split at this separator."""
    rows = list(islice(_split(io.StringIO(text, newline=""), separator, strict=False), 200))
    if not any(map(_extent, rows)):
        return 0, False, 0
    header = rows[_header(rows, keys)]
    return _known(header, keys), len(header) > 1, sum(len(row) == len(header) for row in rows)


def _header(rows: Grid, keys: set[str]) -> int:
    """The row with the most known names; failing that, the first as wide as the table."""
    filled = list(islice((i for i, row in enumerate(rows) if _extent(row)), _HEADER_WITHIN))
    widths = Counter(_extent(rows[i]) for i in filled)
    width = max(widths, key=lambda each: (widths[each], each))
    return max(filled, key=lambda i: (_known(rows[i], keys), _extent(rows[i]) >= width))


def _known(row: list[str], keys: set[str]) -> int:
    return len(keys.intersection(map(header_key, row)))


def _extent(row: list[str]) -> int:
    """The position of the last cell that holds anything."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)
