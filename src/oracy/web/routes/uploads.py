"""The teacher uploads recordings: single responses, a learner's test, or a class's answers."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic import BaseModel, Field

from oracy.core.errors import UsageError
from oracy.core.task import Task, with_overrides
from oracy.scoring.choice import model_for
from oracy.web import intake
from oracy.web.classroom import filing
from oracy.web.classroom.filing import Upload
from oracy.web.jobs import Lane
from oracy.web.pages import see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk, Id
from oracy.web.services import Served, Services
from oracy.web.storage import names

router = APIRouter(prefix="/teacher")


class _Given(BaseModel):
    audio: Annotated[list[UploadFile], File()] = []
    learner: str = Field(default="", max_length=100)
    class_name: str = Field(default="", max_length=100)
    form: str = ""
    prompt: str = Field(default="", max_length=5000)
    text: str = Field(default="", max_length=5000)
    task: int | None = Field(default=None, ge=0)
    """0 where each learner has a folder of numbered files."""


Given = Annotated[_Given, Form(media_type="multipart/form-data")]


@router.get("/upload")
def upload_page(desk: Desk) -> Response:
    return _page(desk, _Given())


@router.post("/upload")
def upload(desk: Desk, given: Given) -> Response:
    add = _add_test if given.form else _add_responses
    try:
        _store(desk.services, given, lambda uploads: add(desk.services, given, uploads))
    except Refusal as refusal:
        return _page(desk, given, refusal=refusal)
    return see("/teacher")


@router.get("/assignments/{id}/upload")
def class_upload_page(desk: Desk, id: Id) -> Response:
    return _page(desk, _Given(), id)


@router.post("/assignments/{id}/upload")
def class_upload(desk: Desk, id: Id, given: Given) -> Response:
    store = desk.services.store
    assignment = store.assignments.get(id)
    form = desk.services.assigned(assignment.form)
    try:
        _store(
            desk.services,
            given,
            lambda uploads: filing.add_class(store, uploads, assignment, form, given.task or None),
        )
    except Refusal as refusal:
        return _page(desk, given, id, refusal)
    return see(f"/teacher/assignments/{id}")


@router.post("/tests/{id}/tasks/{number}/upload")
def missing_upload(services: Served, id: Id, number: int, given: Given) -> Response:
    store, sitting = services.store, services.store.sitting(id)
    if len(given.audio) > 1:
        raise Refusal(Code.INVALID, "Choose one recording for this task.")
    _store(
        services, given, lambda uploads: filing.add_to_test(store, sitting, {number: uploads[0]})
    )
    return see(f"/teacher/tests/{id}")


def _page(
    desk: Desk, given: _Given, assignment: int | None = None, refusal: Refusal | None = None
) -> Response:
    services = desk.services
    return desk.page(
        "upload_class.html" if assignment else "upload.html",
        refusal.status_code if refusal else 200,
        given=given,
        error=refusal.problem.message if refusal else "",
        forms=services.forms,
        assignment=assignment and services.store.assignments.get(assignment),
        limits=services.settings.limits,
    )


def _store(services: Services, given: _Given, add: Callable[[list[Upload]], list[int]]) -> None:
    """All the files are stored or none is, so that trying again never doubles one."""
    files = intake.recordings_among(given.audio)
    with services.jobs.room(Lane.UPLOAD, len(files)), services.store.recordings.scratch() as folder:
        paths = intake.save_checked(files, folder, services.settings.limits)
        try:
            with services.store.transaction():
                answers = add(list(map(Upload, map(intake.sent_path, files), paths)))
        except UsageError as error:
            raise Refusal(Code.INVALID, str(error)) from error
        for answer in answers:
            services.scoring_worker.submit(answer, Lane.UPLOAD)


def _add_test(services: Services, given: _Given, uploads: list[Upload]) -> list[int]:
    who = names.tidy(given.learner), names.tidy(given.class_name)
    if not who[0]:
        raise Refusal(Code.INVALID, "Give the name of the learner whose test this is.")
    if given.prompt.strip() or given.text.strip():
        raise Refusal(Code.INVALID, "A test form has its own prompts. Leave those boxes empty.")
    return filing.add_test(services.store, uploads, who, services.pinned(services.form(given.form)))


def _add_responses(services: Services, given: _Given, uploads: list[Upload]) -> list[int]:
    who = names.tidy(given.learner), names.tidy(given.class_name)
    task = with_overrides(Task(), given.prompt.strip(), given.text.strip())
    edition = services.store.model_versions.keep(model_for(task, services.engine.model))
    return filing.add_responses(services.store, uploads, who, task, edition)
