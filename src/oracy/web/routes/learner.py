"""The learner's pages. The token in a test's link is the only key to it."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import anyio
import fastapi
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse

from oracy.core import audio
from oracy.reports.learner import render_response, render_test
from oracy.scoring.forms import Form, FormTask
from oracy.web import intake
from oracy.web.jobs import Lane
from oracy.web.pages import page, see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.views import describe_test
from oracy.web.scoring_worker import counted_by_task
from oracy.web.services import Served, Services
from oracy.web.storage import progress
from oracy.web.storage.records import Answer, Mode, Sitting

router = APIRouter()
Short = Annotated[str, fastapi.Form(max_length=100)]


@router.get("/")
def home(services: Served, code: str = "") -> Response:
    return _home(services, code=code)


def _home(services: Services, status: int = 200, **given: str) -> Response:
    fields = dict.fromkeys(("learner", "class_name", "form", "mode", "code", "error"), "") | given
    exposed = services.settings.exposed
    return page("home.html", status, forms=services.forms, needs_code=exposed, given=fields)


@router.post("/tests")
def start(
    services: Served,
    form: Short,
    mode: Annotated[Literal["timed", "untimed"], fastapi.Form()] = "timed",
    learner: Short = "",
    class_name: Short = "",
    code: Short = "",
) -> Response:
    learner, class_name = intake.one_line(learner), intake.one_line(class_name)
    given = {"learner": learner, "class_name": class_name, "form": form, "mode": mode, "code": code}
    if services.settings.exposed and not services.access.is_class_code(code):
        error = "That is not the class code. Ask your teacher for the class link."
        return _home(services, 403, error=error, **given)
    if not learner:
        return _home(services, 422, error="Please give your name.", **given)
    pinned = services.store.model_versions.pinned(services.form(form), services.engine.model)
    return see(f"/t/{services.store.add_sitting(learner, class_name, Mode(mode), pinned).token}")


@router.get("/t/{token}")
def take(services: Served, token: str) -> Response:
    sitting = services.store.sitting_by_token(token)
    if sitting.mode is Mode.UPLOADED:
        return see(f"/t/{token}/report")
    # Even a finished test opens here, since this browser may still hold an answer to it.
    return page("sitting.html", sitting=sitting)


@router.get("/t/{token}/state")
def state(services: Served, token: str) -> dict[str, Any]:
    with services.store.transaction():
        sitting = services.store.sitting_by_token(token)
        answers = services.store.answers(sitting.id)
    return describe_test(sitting, _form(sitting), answers, services.settings.limits)


@router.get("/t/{token}/tasks/{number}/audio")
def task_audio(services: Served, token: str, number: int) -> Response:
    path = _task(services.store.sitting_by_token(token), number).audio
    if path is None:
        raise Refusal(Code.NOT_FOUND, f"Task {number} has nothing to hear.")
    content, kind = _playable(path)
    return Response(content, media_type=kind)


_playable = lru_cache(maxsize=64)(audio.playable)


@router.put("/t/{token}/tasks/{number}/answers/{key}")
async def answer(
    services: Served,
    request: Request,
    token: str,
    number: int,
    key: Annotated[str, fastapi.Path(pattern=r"^[\w-]{1,64}$")],
    interrupted: bool = False,
) -> dict[str, Any]:
    """The reply comes once the answer is on the disk. Sending the same key again adds nothing."""
    if await run_in_threadpool(_admit, services, token, number, key):
        services.jobs.check_room(Lane.LEARNER)
        with services.store.recordings.scratch() as folder:
            draft = folder / "answer"
            async with await anyio.open_file(draft, "wb") as file:
                async for chunk in request.stream():
                    await file.write(chunk)
            await run_in_threadpool(_store, services, token, number, key, draft, interrupted)
    return await run_in_threadpool(state, services, token)


def _admit(services: Services, token: str, number: int, key: str) -> Sitting | None:
    """The sitting if it takes this answer, or None if it already has it."""
    sitting = services.store.sitting_by_token(token)
    _task(sitting, number)
    answers = services.store.answers(sitting.id)
    if any(each.key == key and each.task == number for each in answers):
        return None
    if any(each.key == key for each in answers):
        raise Refusal(Code.CONFLICT, "That key belongs to the answer to another task.")
    if sitting.finished:
        raise Refusal(Code.CONFLICT, "This test has already been finished.")
    attempts = progress.by_task(answers)[number]
    if not progress.may_answer(attempts, sitting.mode):
        raise Refusal(Code.CONFLICT, f"Task {number} cannot be recorded again.")
    return sitting


def _store(
    services: Services, token: str, number: int, key: str, draft: Path, interrupted: bool
) -> None:
    name = f"Task {number}"
    intake.check(draft, name, services.settings.limits)
    with services.jobs.room(Lane.LEARNER):
        with services.store.transaction():
            if not (sitting := _admit(services, token, number, key)):
                return
            task = _task(sitting, number)
            id = services.store.add_answer(
                sitting.id,
                number,
                task.task,
                draft,
                key=key,
                name=name,
                edition=str(task.model),
                interrupted=interrupted,
            )
        services.scoring_worker.submit(id, Lane.LEARNER)


@router.post("/t/{token}/tasks/{number}/keep")
def keep(services: Served, token: str, number: int) -> dict[str, Any]:
    sitting = services.store.sitting_by_token(token)
    for last in progress.by_task(services.store.answers(sitting.id))[number][-1:]:
        services.store.keep(last.id)
    return state(services, token)


@router.post("/t/{token}/finish")
def finish(services: Served, token: str) -> dict[str, Any]:
    services.scoring_worker.finish(services.store.sitting_by_token(token).id)
    return state(services, token)


@router.get("/t/{token}/report")
def report(services: Served, token: str) -> Response:
    store = services.store
    sitting = store.sitting_by_token(token)
    answers = store.answers(sitting.id)

    def address(answer: Answer | None) -> str | None:
        return f"/t/{token}/answers/{answer.id}/audio" if answer else None

    if sitting.form and sitting.total:
        counted = counted_by_task(sitting.form, answers)
        responses = tuple(store.result(each) if each else None for each in counted)
        mode = None if sitting.mode is Mode.UPLOADED else sitting.mode
        test = replace(sitting.total, responses=responses)
        return HTMLResponse(render_test(test, [address(each) for each in counted], mode))
    if not sitting.form and answers[0].status:
        result = replace(store.result(answers[0]), id=sitting.learner)
        return HTMLResponse(render_response(result, address(answers[0])))
    return page("pending.html", 202) if sitting.finished else see(f"/t/{token}")


@router.get("/t/{token}/answers/{id}/audio")
def answer_audio(services: Served, token: str, id: int) -> Response:
    sitting = services.store.sitting_by_token(token)
    for each in services.store.answers(sitting.id):
        if each.id == id:
            return FileResponse(services.store.playable(each))
    raise Refusal(Code.NOT_FOUND, "This test has no such answer.")


def _form(sitting: Sitting) -> Form:
    if sitting.form is None:
        raise Refusal(Code.NOT_FOUND, "This is a single response, and has no tasks.")
    return sitting.form


def _task(sitting: Sitting, number: int) -> FormTask:
    tasks = _form(sitting).tasks
    if not 1 <= number <= len(tasks):
        raise Refusal(Code.NOT_FOUND, f"This test has no task {number}.")
    return tasks[number - 1]
