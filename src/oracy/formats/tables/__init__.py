"""The one reader and the one writer of tables, for every command."""

from oracy.formats.tables.columns import (
    cell_error,
    check_unique,
    column,
    find_column,
    numbers,
    source_of,
    texts,
    typed,
)
from oracy.formats.tables.reading import EXTENSIONS, TableSource, as_table, read_columns, read_table
from oracy.formats.tables.writing import check_writable, write_csv, write_table

__all__ = [
    "EXTENSIONS",
    "TableSource",
    "as_table",
    "cell_error",
    "check_unique",
    "check_writable",
    "column",
    "find_column",
    "numbers",
    "read_columns",
    "read_table",
    "source_of",
    "texts",
    "typed",
    "write_csv",
    "write_table",
]
