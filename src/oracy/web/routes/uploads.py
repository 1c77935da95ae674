"""The teacher uploads recordings: one learner's test, or single responses."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic import BaseModel, Field

from oracy.core.errors import UsageError
from oracy.core.task import Task, with_overrides
from oracy.scoring.choice import model_for
from oracy.scoring.task_order import match_tasks
from oracy.web import intake
from oracy.web.jobs import Lane
from oracy.web.pages import see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk
from oracy.web.services import Services
from oracy.web.storage.records import Mode

router = APIRouter(prefix="/teacher")


class _Upload(BaseModel):
    audio: Annotated[list[UploadFile], File()] = []
    learner: str = Field(default="", max_length=100)
    class_name: str = Field(default="", max_length=100)
    form: str = ""
    prompt: str = Field(default="", max_length=5000)
    text: str = Field(default="", max_length=5000)


@router.get("/upload")
def upload_page(desk: Desk) -> Response:
    return _page(desk, _Upload())


def _page(desk: Desk, given: _Upload, status: int = 200, error: str = "") -> Response:
    forms, limits = desk.services.forms, desk.services.settings.limits
    return desk.page("upload.html", status, given=given, error=error, forms=forms, limits=limits)


@router.post("/upload")
def upload(
    desk: Desk, given: Annotated[_Upload, Form(media_type="multipart/form-data")]
) -> Response:
    """All the files are stored or none is, so that trying again never doubles one."""
    services = desk.services
    given.learner, given.class_name = map(intake.one_line, (given.learner, given.class_name))
    try:
        with (
            services.jobs.room(Lane.UPLOAD, len(given.audio)),
            services.store.recordings.scratch() as folder,
        ):
            paths = _checked(services, given, folder)
            with services.store.transaction():
                answers = (_add_test if given.form else _add_responses)(services, given, paths)
            for answer in answers:
                services.scoring_worker.submit(answer, Lane.UPLOAD)
    except Refusal as refusal:
        return _page(desk, given, refusal.status_code, refusal.problem.message)
    except UsageError as error:
        return _page(desk, given, 422, str(error))
    return see("/teacher")


def _checked(services: Services, given: _Upload, folder: Path) -> list[Path]:
    if not any(each.filename for each in given.audio):
        raise Refusal(Code.INVALID, "Choose at least one recording.")
    paths = intake.save(given.audio, folder)
    faults = [
        fault
        for each, path in zip(given.audio, paths, strict=True)
        if (fault := intake.fault(path, intake.file_name(each), services.settings.limits))
    ]
    if faults:
        raise Refusal(faults[0].problem.code, "\n".join(each.problem.message for each in faults))
    return paths


def _add_test(services: Services, given: _Upload, paths: list[Path]) -> list[int]:
    if not given.learner:
        raise Refusal(Code.INVALID, "Give the name of the learner whose test this is.")
    if given.prompt.strip() or given.text.strip():
        raise Refusal(Code.INVALID, "A test form has its own prompts. Leave those boxes empty.")
    store = services.store
    form = store.model_versions.pinned(services.form(given.form), services.engine.model)
    names = [intake.file_name(each) for each in given.audio]
    places = match_tasks(names, len(form.tasks))
    sitting = store.add_sitting(given.learner, given.class_name, Mode.UPLOADED, form)
    store.finish(sitting.id)
    return [
        store.add_answer(
            sitting.id,
            at + 1,
            form.tasks[at].task,
            path,
            key=str(at),
            name=name,
            edition=str(form.tasks[at].model),
        )
        for at, name, path in sorted(zip(places, names, paths, strict=True))
    ]


def _add_responses(services: Services, given: _Upload, paths: list[Path]) -> list[int]:
    store = services.store
    task = with_overrides(Task(), given.prompt.strip(), given.text.strip())
    edition = store.model_versions.keep(model_for(task, services.engine.model))
    answers = []
    for each, path in zip(given.audio, paths, strict=True):
        learner = given.learner or intake.one_line(intake.stem(each))
        sitting = store.add_sitting(learner, given.class_name, Mode.UPLOADED, None)
        store.finish(sitting.id)
        name = intake.file_name(each)
        answers.append(
            store.add_answer(sitting.id, 1, task, path, key="0", name=name, edition=edition)
        )
    return answers
