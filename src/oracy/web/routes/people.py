"""One learner as the teacher sees them: their progress, their name and code, and their deletion."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from oracy.web.classroom import learners
from oracy.web.classroom.trend import trends
from oracy.web.pages import see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk, Id
from oracy.web.services import Served, Services
from oracy.web.storage import names

router = APIRouter(prefix="/teacher/tests/{id}")
Ticked = Annotated[list[int] | None, Form()]
Short = Annotated[str, Form(max_length=100)]


@router.get("/learner")
def progress(desk: Desk, id: Id) -> Response:
    store = desk.services.store
    sitting = store.sitting(id)
    sittings = learners.of_same_person(store, sitting)
    answers = store.answers_of(sittings)
    # The total of a test with one task is that response's score.
    alone = (each for each in sittings if each.task_count == 1)
    desk.review.show_scores(answer for each in alone for answer in answers[each.id])
    return desk.page(
        "progress.html",
        sitting=sitting,
        sittings=sittings,
        answers=answers,
        trends=trends(store, sittings),
    )


@router.get("/rename")
def rename_page(desk: Desk, id: Id) -> Response:
    return _choose_tests(desk, id, "rename.html")


@router.get("/code")
def code_page(desk: Desk, id: Id) -> Response:
    return _choose_tests(desk, id, "code.html")


@router.get("/delete")
def delete_page(desk: Desk, id: Id) -> Response:
    return _choose_tests(desk, id, "delete.html")


def _choose_tests(desk: Desk, id: int, template: str) -> Response:
    store = desk.services.store
    sitting = store.sitting(id)
    others = learners.of_like_name(store, sitting)
    ticked = {each.id for each in others if learners.is_same_person(each, sitting)}
    return desk.page(template, sitting=sitting, others=others, ticked=ticked)


@router.post("/rename")
def rename(
    services: Served, id: Id, learner: Short = "", class_name: Short = "", test: Ticked = None
) -> Response:
    if not (name := names.tidy(learner)):
        raise Refusal(Code.INVALID, "Nothing was changed: give a name.")
    services.store.rename(_ticked(services, id, test), name, names.tidy(class_name))
    return see(f"/teacher/tests/{id}/learner")


@router.post("/code")
def give_code(services: Served, id: Id, test: Ticked = None) -> Response:
    services.store.set_owner(_ticked(services, id, test), learners.new_code())
    return see(f"/teacher/tests/{id}/learner")


@router.post("/delete")
def delete(services: Served, id: Id, test: Ticked = None) -> Response:
    services.store.delete(_ticked(services, id, test))
    return see("/teacher")


def _ticked(services: Services, id: int, ticked: list[int] | None) -> set[int]:
    offered = learners.of_like_name(services.store, services.store.sitting(id))
    if chosen := {each.id for each in offered} & set(ticked or ()):
        return chosen
    raise Refusal(Code.INVALID, "Nothing was changed or deleted: no test was ticked.")
