"""Recordings as they arrive: given a safe name, and checked before any is decoded."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from oracy.core import audio
from oracy.core.errors import UnreadableError
from oracy.web.refusals import Code, Refusal
from oracy.web.settings import Limits

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def file_name(upload: UploadFile) -> str:
    """The sender's name for the file, without the folders that some browsers add."""
    return PureWindowsPath(upload.filename or "").name or "recording"


def stem(upload: UploadFile) -> str:
    return PureWindowsPath(file_name(upload)).stem


def save(uploads: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Each under its own stem, which may number its task, and never as a saved analysis."""
    paths = []
    for position, upload in enumerate(uploads):
        safe = _UNSAFE.sub("_", stem(upload)).encode(errors="replace")[-200:]
        path = folder / str(position) / f"{safe.decode(errors='ignore')}.audio"
        path.parent.mkdir()
        with path.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        paths.append(path)
    return paths


def fault(path: Path, name: str, limits: Limits) -> Refusal | None:
    """Why the file cannot be taken, if it is no recording or too long."""
    try:
        audio.probe(path, limits.seconds, name)
    except audio.TooLongError as error:
        return Refusal(Code.TOO_LONG, str(error))
    except UnreadableError as error:
        return Refusal(Code.UNREADABLE, str(error))
    return None


def check(path: Path, name: str, limits: Limits) -> None:
    if refusal := fault(path, name, limits):
        raise refusal


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
