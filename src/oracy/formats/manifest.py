"""A manifest: a table with a row for each response."""

from pathlib import Path

from oracy.errors import UsageError
from oracy.formats import tables

COLUMNS = ("audio", "id", "test", "task", "speaker", "prompt", "text", "transcript")
_RATINGS = ("human", "human2")


def is_manifest(name: str) -> bool:
    return Path(name).suffix.lower() in tables.EXTENSIONS


def read_manifest(path: Path) -> dict[int, dict[str, str]]:
    """Each row's cells as text, by the row number that a spreadsheet shows."""
    table = tables.read_table(path, expect=(*COLUMNS, *_RATINGS))
    columns = list(table.columns)
    if "audio" not in columns and "transcript" not in columns:
        raise UsageError(
            f"{path}: a manifest needs a column audio that names each recording, or a column "
            f"transcript. It has: {', '.join(columns[:30])}."
        )
    if "id" in columns:
        tables.check_unique(table, "id")
    rows = zip(*(table[name].tolist() for name in columns), strict=True)
    return {
        number: dict(zip(columns, cells, strict=True))
        for number, cells in zip(table.index, rows, strict=True)
    }
