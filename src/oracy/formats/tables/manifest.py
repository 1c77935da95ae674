"""A manifest: a table with a row for each response."""

import re
from pathlib import Path

from oracy.core.errors import UsageError
from oracy.formats.tables.reading import EXTENSIONS, read_columns

COLUMNS = ("audio", "id", "test", "task", "speaker", "prompt", "text", "transcript", "voice")
TASK_COLUMNS = ("passage", "key_points", "speaking_seconds")
_RATINGS = ("human", "human2")
# How R, pandas, Excel and people write an empty cell. In `id` and `test` it may be a name.
_NOTHING = re.compile(r"#?N/?A|n/a|NaN|nan|NULL|null|[-–—]+")
_MAY_BE_EMPTY = ("audio", "task", "prompt", "text", "transcript", "voice")
# A column of numbers with a gap in it comes back from pandas as 1.0, 2.0.
_WHOLE = re.compile(r"(\d+)(?:[.,]0+)?")


def is_manifest(name: str) -> bool:
    return Path(name).suffix.lower() in EXTENSIONS


def read_manifest(path: Path) -> dict[int, dict[str, str]]:
    """Each row's cells as text, by the row number that a spreadsheet shows."""
    numbers, columns, _ = read_columns(path, expect=(*COLUMNS, *TASK_COLUMNS, *_RATINGS))
    if "audio" not in columns and "transcript" not in columns:
        raise UsageError(
            f"{path}: a manifest needs a column audio that names each recording, or a column "
            f"transcript. It has: {', '.join(list(columns)[:30])}."
        )
    rows = zip(*columns.values(), strict=True)
    return {
        number: _tidied(dict(zip(columns, cells, strict=True)))
        for number, cells in zip(numbers, rows, strict=True)
    }


def _tidied(cells: dict[str, str]) -> dict[str, str]:
    for name in _MAY_BE_EMPTY:
        if _NOTHING.fullmatch(cells.get(name, "")):
            cells[name] = ""
    for name in ("task", "voice"):
        if whole := _WHOLE.fullmatch(cells.get(name, "")):
            cells[name] = whole[1]
    return cells
