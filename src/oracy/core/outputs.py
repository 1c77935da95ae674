"""Care for what is already on disk where a batch writes."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from oracy.core.errors import SetupError, UsageError

_DRAFT = re.compile(r"\.[0-9a-f]{32}\.part.*")


def make_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, and the output needs a folder there.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"{folder}: cannot be written ({error.strerror}).") from error
    if not os.access(folder, os.W_OK):
        raise SetupError(f"{folder}: cannot be written (Permission denied).")


def protect(inputs: Iterable[str | Path], outputs: Iterable[Path]) -> None:
    """Refuse outputs that are inputs, by whatever name or link."""
    existing = {}
    for output in outputs:
        if identity := _identity(output):
            if output.is_dir():
                raise UsageError(f"{output} is a folder, and the output needs a file there.")
            existing[identity] = output
    for each in inputs if existing else ():
        if (identity := _identity(each)) in existing:
            raise UsageError(
                f"{existing[identity]} is an input, and the output would replace it. "
                "Choose another place for the output."
            )


def remove_drafts(folders: Iterable[Path], before: float) -> None:
    """Clear away the half-written files of a run that was killed."""
    for folder in set(folders):
        with suppress(OSError):
            for entry in list(os.scandir(folder)):
                if _DRAFT.fullmatch(entry.name) and entry.stat().st_mtime < before:
                    Path(entry).unlink()


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
