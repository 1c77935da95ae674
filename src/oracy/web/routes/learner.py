"""One test, for its learner. The token in its link is a key to that test, and to no other."""

import asyncio
from concurrent.futures import Future
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import anyio
import fastapi
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from markupsafe import Markup

from oracy.core import audio
from oracy.scoring.forms import Form, FormTask
from oracy.web import intake
from oracy.web.classroom import learners
from oracy.web.cookies import Browser
from oracy.web.jobs import Lane
from oracy.web.pages import navigating, page, render, see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes import views
from oracy.web.routes.home import Visitor
from oracy.web.services import Served, Services
from oracy.web.storage import progress
from oracy.web.storage.records import Mode, Sitting

router = APIRouter()
# The time between a waiting page's polls. Any longer would keep back news that came just before.
HOLD_SECONDS = 1.0


def _opened(services: Services, browser: Browser, token: str) -> tuple[Sitting, str | None]:
    """The test, and its personal code if that is whose browser this is."""
    sitting = services.store.sitting_by_token(token)
    if navigating(browser.request) and browser.has_left(sitting):
        raise Refusal(
            Code.FORBIDDEN,
            "Others may use this computer, so this test is closed here. If it is yours, give "
            "your personal code on the start page. Your teacher has the code too.",
        )
    return sitting, sitting.owner if sitting.owner == browser.code else None


@router.get("/t/{token}")
def take(services: Served, browser: Visitor, token: str) -> Response:
    sitting, code = _opened(services, browser, token)
    if sitting.mode is Mode.UPLOADED:
        return see(f"/t/{token}/report")
    # Even a finished test opens here, since this browser may still hold an answer to it.
    return page("sitting.html", sitting=sitting, code=code, remembered=browser.remembers)


@router.get("/t/{token}/delete")
def delete_page(services: Served, browser: Visitor, token: str) -> Response:
    sitting, code = _opened(services, browser, token)
    return page("delete_own.html", sitting=sitting, code=code)


@router.delete("/t/{token}", status_code=204)
def delete(services: Served, token: str) -> None:
    services.store.delete([services.store.sitting_by_token(token).id], by_learner=True)


@router.get("/t/{token}/state")
async def state(services: Served, token: str, wait: bool = False) -> dict[str, Any]:
    """With `wait`, the reply is held until one more of the test's answers has been scored."""
    if wait and (runs := await run_in_threadpool(_unfinished, services, token)):
        awaited = [asyncio.wrap_future(run) for run in runs]
        await asyncio.wait(awaited, timeout=HOLD_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    return await run_in_threadpool(_state, services, token)


def _unfinished(services: Services, token: str) -> list[Future[None]]:
    answers = services.store.answers(services.store.sitting_by_token(token).id)
    return services.scoring_worker.unfinished(answers)


def _state(services: Services, token: str) -> dict[str, Any]:
    with services.store.transaction():
        sitting = services.store.sitting_by_token(token)
        answers = services.store.answers(sitting.id)
    return views.describe_test(sitting, _form(sitting), answers, services.settings.limits)


@router.get("/t/{token}/tasks/{number}/audio")
def task_audio(services: Served, token: str, number: int) -> Response:
    path = _task(services.store.sitting_by_token(token), number).audio
    if path is None:
        raise Refusal(Code.NOT_FOUND, f"Task {number} has nothing to hear.")
    content, kind = _playable(services.store.assignments.file(path))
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
    return await run_in_threadpool(_state, services, token)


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
    return _state(services, token)


@router.post("/t/{token}/finish")
def finish(services: Served, browser: Visitor, response: Response, token: str) -> dict[str, Any]:
    sitting = services.store.sitting_by_token(token)
    browser.see_through(response, sitting)
    services.scoring_worker.finish(sitting.id)
    return _state(services, token)


@router.get("/t/{token}/report")
def report(services: Served, browser: Visitor, token: str) -> Response:
    sitting, code = _opened(services, browser, token)
    again = learners.ways_to_retake(services.store, [sitting], services.forms).get(sitting.id)
    navigation = render(
        "way_home.html", sitting=sitting, code=code, again=again, remembered=browser.remembers
    )
    return views.report(services.store, sitting, Markup(navigation)) or see(f"/t/{token}")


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
