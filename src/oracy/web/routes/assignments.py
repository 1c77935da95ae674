"""The teacher sets work, and sees the class's answers to it."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, File, Form, Request, Response, UploadFile

from oracy.core.errors import UsageError
from oracy.scoring import forms
from oracy.web import intake
from oracy.web.classroom import drafts, form_files
from oracy.web.classroom.drafts import MOST_TASKS, Draft, TaskDraft
from oracy.web.classroom.overview import overview
from oracy.web.pages import see
from oracy.web.routes.teacher import Desk, Id, QueryId
from oracy.web.services import Served, Services
from oracy.web.storage.records import Assignment

router = APIRouter(prefix="/teacher/assignments")


@router.get("")
def listing(desk: Desk) -> Response:
    return _listing(desk)


def _listing(desk: Desk, status: int = 200, error: str = "") -> Response:
    store = desk.services.store
    people = {(each.assignment, each.person) for each in store.sittings()}
    return desk.page(
        "assignments.html",
        status,
        assignments=store.assignments.all(),
        learners=Counter(assignment for assignment, _ in people),
        error=error,
    )


@router.post("/load")
def load(desk: Desk, file: Annotated[UploadFile, File()]) -> Response:
    services, assignments = desk.services, desk.services.store.assignments
    try:
        with services.store.recordings.scratch() as folder:
            path = intake.save_form(file, folder)
            form = form_files.loaded(assignments, path, services.settings.limits)
        _check(services, form)
    except UsageError as error:
        return _listing(desk, 422, str(error))
    return _see(assignments.add(form, "", None))


@router.get("/new")
def new_page(desk: Desk, like: QueryId = None) -> Response:
    base = desk.services.store.assignments.get(like) if like else None
    return _editor(desk, Draft.of(base) if base else Draft(words=[""]), base)


@router.post("/new")
def create(desk: Desk, draft: Annotated[Draft, Form()], like: QueryId = None) -> Response:
    services, assignments = desk.services, desk.services.store.assignments
    base = assignments.get(like) if like else None
    try:
        form = draft.form(services.engine.model, base.form if base else None)
        _check(services, form)
    except UsageError as error:
        return _editor(desk, draft, base, error=str(error))
    return _see(assignments.add(form, *draft.setting))


@router.get("/{id}/edit")
def edit_page(desk: Desk, id: Id) -> Response:
    assignment = desk.services.store.assignments.get(id)
    return _editor(desk, Draft.of(assignment), assignment, in_place=True)


@router.post("/{id}/edit")
def edit(desk: Desk, id: Id, draft: Annotated[Draft, Form()]) -> Response:
    services, store = desk.services, desk.services.store
    assignment = store.assignments.get(id)
    try:
        begun = bool(store.sittings(assignment=id))
        form = draft.revised(assignment.form, services.engine.model, begun=begun)
        _check(services, form)
    except UsageError as error:
        return _editor(desk, draft, assignment, in_place=True, error=str(error))
    store.assignments.change(id, form, *draft.setting)
    return _see(id)


def _check(services: Services, form: forms.Form) -> None:
    """Refuse now what would fail for every learner."""
    drafts.check_answerable(form, services.settings.limits)
    services.assigned(form)


def _editor(
    desk: Desk, draft: Draft, base: Assignment | None, *, in_place: bool = False, error: str = ""
) -> Response:
    """`base` is the assignment that is being changed in place, or copied."""
    assignment = base if in_place else None
    tasks = base.form.tasks if base else []
    return desk.page(
        "editor.html",
        422 if error else 200,
        draft=draft,
        blank=TaskDraft(),
        with_audio={str(at) for at, task in enumerate(tasks) if task.audio},
        most=MOST_TASKS,
        longest=desk.services.settings.limits.speaking_seconds,
        assignment=assignment,
        begun=bool(assignment and desk.services.store.sittings(assignment=assignment.id)),
        error=error,
    )


@router.get("/{id}")
def answers(desk: Desk, request: Request, id: Id, task: int = 1) -> Response:
    store = desk.services.store
    assignment = store.assignments.get(id)
    found, task = overview(store, assignment), min(max(task, 1), len(assignment.form.tasks))
    desk.review.show_scores(answer for each in found.entries for answer in each.counted.values())
    return desk.page(
        "assignment.html",
        assignment=assignment,
        link=f"{desk.address(request)}/a/{assignment.token}",
        found=found,
        task=task,
        words=store.words,
    )


@router.post("/{id}/close")
def close(services: Served, id: Id, closed: Annotated[bool, Form()]) -> Response:
    services.store.assignments.set_closed(id, closed)
    return _see(id)


@router.get("/{id}/delete")
def delete_page(desk: Desk, id: Id) -> Response:
    return desk.page("delete_assignment.html", assignment=desk.services.store.assignments.get(id))


@router.post("/{id}/delete")
def delete(services: Served, id: Id) -> Response:
    services.store.assignments.delete(id)
    return see(router.prefix)


def _see(id: int) -> Response:
    return see(f"{router.prefix}/{id}")
