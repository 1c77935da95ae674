"""An assignment to and from a form's file: TOML or, with the files that it names, a ZIP file."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from oracy.core import audio
from oracy.core.errors import OracyError, UsageError
from oracy.formats import form_toml
from oracy.scoring.forms import Form, FormTask
from oracy.scoring.model import SHIPPED
from oracy.web.classroom.drafts import MOST_TASKS
from oracy.web.settings import Limits
from oracy.web.storage.assignments import Assignments

_MOST_FILES = 500


def saved(assignments: Assignments, form: Form) -> tuple[bytes, str]:
    """The file's content and its extension."""
    text = form_toml.dumps(form).encode()
    named = {name for task in form.tasks for name in _files(task).values()}
    if not named:
        return text, "toml"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("form.toml", text)
        for name in sorted(named):
            archive.write(assignments.file(name), name.as_posix())
    return content.getvalue(), "zip"


def loaded(assignments: Assignments, path: Path, limits: Limits) -> Form:
    """The form in a file that is alone in its folder, with copies kept of the files it names."""
    folder = path.parent.resolve()
    try:
        path = folder / path.name
        form = Form.load(_unzipped(path, limits) if zipfile.is_zipfile(path) else path)
        if len(form.tasks) > MOST_TASKS:
            raise UsageError(f"{path.name}: an assignment has {MOST_TASKS} tasks at most.")
        for number, task in enumerate(form.tasks, 1):
            # A request never names one of the server's own files.
            for name in _files(task).values():
                if not (name.is_absolute() and name.resolve().is_relative_to(folder)):
                    raise UsageError(f"{path.name}: task {number} names a file that was not sent.")
            if task.audio:
                audio.probe(task.audio, limits.seconds)
    except OracyError as error:
        message = str(error).replace(f"{folder}{os.sep}", "")
        if "no such file" in message:
            message += " Put the form and its files in one ZIP file, and load that."
        raise UsageError(message) from error
    return _with_files(form, assignments.keep_file)


def located(assignments: Assignments, form: Form) -> Form:
    """A stored form with its models where scoring finds them."""
    return _with_files(form, assignments.file, only="model")


def _unzipped(path: Path, limits: Limits) -> Path:
    folder = path.with_name(f"{path.name} (unzipped)")
    try:
        with zipfile.ZipFile(path) as archive:
            files = archive.infolist()
            if len(files) > _MOST_FILES or sum(f.file_size for f in files) > limits.upload_bytes:
                raise UsageError(f"{path}: it holds too much to be a form.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise UsageError(f"{path}: it cannot be unzipped ({error}).") from error
    forms = [each for each in folder.rglob("*.toml") if not each.name.startswith(".")]
    if len(forms) != 1:
        raise UsageError(f"{path}: it must hold one .toml form, and holds {len(forms)}.")
    return forms[0]


def _files(task: FormTask) -> dict[str, Path]:
    named = {"audio": task.audio, "model": None if task.model in SHIPPED else task.model}
    return {key: Path(name) for key, name in named.items() if name}


def _with_files(form: Form, place: Callable[[Path], object], only: str | None = None) -> Form:
    content: dict[str, Any] = form.model_dump()
    for task, fields in zip(form.tasks, content["tasks"], strict=True):
        fields |= {
            key: str(place(name)) for key, name in _files(task).items() if only in (None, key)
        }
    return Form.model_validate(content)
