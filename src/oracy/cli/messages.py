"""What the terminal shows: messages on standard error, and short tables on standard output."""

import logging
import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_WIDEST_CELL = 40


def say(message: object) -> None:
    # A file's name must not be able to steer the terminal.
    line = _CONTROL.sub("\ufffd", str(message))
    if tqdm := sys.modules.get("tqdm"):
        tqdm.tqdm.write(line, file=sys.stderr)
    else:
        print(line, file=sys.stderr)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def showing_messages() -> Iterator[None]:
    """Show the library's notes and warnings as plain lines."""
    logger, handler = logging.getLogger("oracy"), _Say()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    said: set[str] = set()

    def warn(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            say(f"Warning: {message}")

    usual, warnings.showwarning = warnings.showwarning, warn
    try:
        yield
    finally:
        warnings.showwarning = usual
        logger.removeHandler(handler)


def print_text(text: str) -> None:
    """Print what may hold a user's names."""
    print(_CONTROL.sub("\ufffd", text))


def print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str], total: int) -> None:
    """The first rows of `total`, without the columns that are empty in all of them."""
    cells = {name: [name, *(_cell(row.get(name)) for row in rows)] for name in columns}
    shown = [column for column in cells.values() if any(column[1:])]
    widths = [max(map(len, column)) for column in shown]
    for line in zip(*shown, strict=True):
        text = "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True))
        print_text(text.rstrip())
    if total > len(rows):
        print(f"and {total - len(rows):,} more")


def _cell(value: Any) -> str:
    text = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
    text = " ".join(text.split())
    return text if len(text) <= _WIDEST_CELL else f"...{text[3 - _WIDEST_CELL :]}"
