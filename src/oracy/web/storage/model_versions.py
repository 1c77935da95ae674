"""A copy of every model that has scored here, so that a stored score names exactly one.

A test is scored by the models that it began with, even if the server restarts with others.
"""

import hashlib
from pathlib import Path

from oracy.scoring.choice import models_for
from oracy.scoring.forms import Form
from oracy.scoring.model import Model
from oracy.web.storage.recordings import sync


class ModelVersions:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "models"

    def keep(self, model: Model) -> str:
        edition = hashlib.sha256(model.model_dump_json().encode()).hexdigest()[:10]
        if not self._path(edition).exists():
            model.save(self._path(edition))
            sync(self._path(edition))
        return edition

    def load(self, edition: str) -> Model:
        return Model.load(str(self._path(edition)))

    def pinned(self, form: Form, override: Model | None) -> Form:
        """The form with an edition as each task's model."""
        return _with_models(form, [self.keep(model) for model in models_for(form, override)])

    def located(self, pinned: Form) -> Form:
        """The form with each edition's file, as scoring expects it."""
        return _with_models(pinned, [str(self._path(str(task.model))) for task in pinned.tasks])

    def _path(self, edition: str) -> Path:
        return self._folder / f"{edition}.json"


def _with_models(form: Form, models: list[str]) -> Form:
    pairs = zip(form.tasks, models, strict=True)
    tasks = [task.model_copy(update={"model": model}) for task, model in pairs]
    return form.model_copy(update={"tasks": tasks})
