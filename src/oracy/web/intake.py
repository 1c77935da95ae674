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
_CLUTTER = re.compile(r"\..*|__MACOSX|thumbs\.db|desktop\.ini", re.I)


def sent_path(upload: UploadFile) -> PureWindowsPath:
    return PureWindowsPath(upload.filename or "")


def file_name(upload: UploadFile) -> str:
    """The sender's name for the file, without the folders that some browsers add."""
    return sent_path(upload).name or "recording"


def recordings_among(uploads: Sequence[UploadFile]) -> list[UploadFile]:
    """Without an empty box's entry, and what systems hide in every folder."""
    named = (each for each in uploads if each.filename)
    kept = [each for each in named if not any(map(_CLUTTER.fullmatch, _inner_parts(each)))]
    if not kept:
        raise Refusal(Code.INVALID, "Choose at least one recording.")
    return kept


def _inner_parts(upload: UploadFile) -> tuple[str, ...]:
    return sent_path(upload).parts[1:] or (file_name(upload),)


def stem(upload: UploadFile) -> str:
    return PureWindowsPath(file_name(upload)).stem


def save(uploads: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Each under its own stem, which may number its task, and never as a saved analysis."""
    return [
        _save(upload, folder / str(position), f"{stem(upload)}.audio")
        for position, upload in enumerate(uploads)
    ]


def save_checked(uploads: Sequence[UploadFile], folder: Path, limits: Limits) -> list[Path]:
    """As `save`, but all are refused if any is faulty, and each fault is named."""
    paths = save(uploads, folder)
    faults = [
        found.problem
        for each, path in zip(uploads, paths, strict=True)
        if (found := fault(path, "/".join(_inner_parts(each)), limits))
    ]
    if faults:
        raise Refusal(faults[0].code, "\n".join(each.message for each in faults))
    return paths


def save_form(upload: UploadFile, folder: Path) -> Path:
    """Under its own name, which is the form's title if it states none."""
    return _save(upload, folder / "form", file_name(upload).strip(". ") or "form")


def _save(upload: UploadFile, folder: Path, name: str) -> Path:
    safe = _UNSAFE.sub("_", name).encode(errors="replace")[-200:]
    folder.mkdir()
    with (path := folder / safe.decode(errors="ignore")).open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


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
