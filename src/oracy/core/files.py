"""Where our files are, and how to write one without ever leaving half of it."""

import hashlib
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from oracy.core.errors import SetupError, UsageError

StrPath = str | os.PathLike[str]

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the models inside the package; a checkout holds them at its top level.
MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"


def make_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, and the output needs a folder there.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"{folder}: cannot be written ({error.strerror}).") from error
    if not os.access(folder, os.W_OK):
        raise SetupError(f"{folder}: cannot be written (Permission denied).")


def is_absent(path: StrPath) -> bool:
    """Known not to be there, which a file in a folder that cannot be opened is not."""
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise SetupError(f"{path}: cannot be written ({error.strerror or error}).") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folders: Iterable[Path], before: float) -> None:
    """Clear away what `atomic` left of a run that was killed."""
    for folder in set(folders):
        with suppress(OSError):
            for draft in list(folder.glob(f".{'[0-9a-f]' * 32}.part*")):
                if draft.stat().st_mtime < before:
                    draft.unlink()


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
