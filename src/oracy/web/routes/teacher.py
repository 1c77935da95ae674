"""The teacher's pages for the class's tests, and for one test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

import fastapi
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse
from markupsafe import Markup

from oracy.feedback.answer import Answer
from oracy.reports.timeline import timeline
from oracy.reports.transcript import transcript
from oracy.scoring.advisories import ADVISORIES
from oracy.scoring.scorer import advice_for
from oracy.web import pages
from oracy.web.classroom import learners
from oracy.web.classroom.review import Review
from oracy.web.routes import views
from oracy.web.services import Served, Services
from oracy.web.storage import progress
from oracy.web.storage.records import Sitting

T = TypeVar("T")
router = APIRouter(prefix="/teacher")
PAGE_SIZE = 50
Id = Annotated[int, fastapi.Path(ge=0, lt=2**63)]
QueryId = Annotated[int | None, Query(ge=0, lt=2**63)]


@dataclass(frozen=True)
class _Desk:
    """A signed-in teacher's view of the server."""

    services: Services
    review: Review

    def address(self, request: Request) -> str:
        """Of the server, as learners reach it."""
        return (self.services.settings.public_url or str(request.base_url)).rstrip("/")

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return pages.page(template, status, review=self.review, queue=self.review.queue(), **values)


async def _desk(services: Served, request: Request) -> _Desk:
    return _Desk(services, Review(services.store, request.state.teacher, services.settings.gap))


Desk = Annotated[_Desk, fastapi.Depends(_desk)]


@dataclass(frozen=True)
class Search:
    """What a list was asked for. Its exports are asked the same."""

    find: str = ""
    assignment: QueryId = None
    page: Annotated[int, Query(ge=1)] = 1

    def sittings(self, services: Services) -> list[Sitting]:
        return learners.found(services.store.sittings(assignment=self.assignment), self.find)

    def query(self, **changes: object) -> str:
        asked = {"find": self.find, "assignment": self.assignment} | changes
        return urlencode({name: value for name, value in asked.items() if value})


Searched = Annotated[Search, fastapi.Depends()]


class Paged(Generic[T]):
    """One page of a list. A page past the last is the last."""

    def __init__(self, items: Sequence[T], page: int) -> None:
        self.count = len(items)
        self.last = max(1, math.ceil(self.count / PAGE_SIZE))
        self.page = min(page, self.last)
        self.items = items[(self.page - 1) * PAGE_SIZE : self.page * PAGE_SIZE]


@router.get("")
def tests(desk: Desk, request: Request, search: Searched) -> Response:
    services = desk.services
    shown = Paged(search.sittings(services), search.page)
    code = f"?code={services.access.class_code}" * services.settings.exposed
    return desk.page(
        "tests.html",
        search=search,
        shown=shown,
        answers=services.store.answers_of(shown.items),
        class_link=f"{desk.address(request)}/{code}",
        waiting=services.jobs.waiting,
        delayed=len(services.scoring_worker.delayed),
        withdrawn=services.store.withdrawn_alerts.all(),
    )


@router.post("/alerts/{id}/delete")
def delete_withdrawn_alert(services: Served, id: Id) -> Response:
    services.store.withdrawn_alerts.remove(id)
    return pages.see("/teacher")


@router.get("/tests/{id}")
def test(desk: Desk, request: Request, id: Id) -> Response:
    store = desk.services.store
    sitting, answers = store.sitting(id), store.answers(id)
    attempts = progress.by_task(answers)
    desk.review.show_scores(answers)
    return desk.page(
        "test.html",
        sitting=sitting,
        link=f"{desk.address(request)}/t/{sitting.token}",
        answers=answers,
        tasks={number: attempts[number] for number in range(1, sitting.task_count + 1)},
        results={each.id: store.result(each) for each in answers if each.status},
        twins=store.twins,
        progress=progress,
        advice_for=advice_for,
        advisories=ADVISORIES,
        timeline=timeline,
        transcript=lambda result, id: transcript(Answer(result, result.analysis, id, candid=True)),
    )


@router.get("/tests/{id}/report")
def report(desk: Desk, id: Id) -> Response:
    store = desk.services.store
    sitting = store.sitting(id)
    desk.review.show_scores(store.answers(id))
    back = Markup('<nav class="way-home"><a class="button" href="{}">Back to the test</a></nav>')
    address = f"/teacher/tests/{id}"
    return views.report(store, sitting, back.format(address)) or pages.see(address)


@router.get("/tests/{id}/finish")
def finish_page(desk: Desk, id: Id) -> Response:
    store = desk.services.store
    answered = {each.task for each in store.answers(id)}
    return desk.page("finish.html", sitting=store.sitting(id), answered=len(answered))


@router.post("/tests/{id}/finish")
def finish(services: Served, id: Id) -> Response:
    services.scoring_worker.finish(id)
    return pages.see(f"/teacher/tests/{id}")


@router.get("/answers/{id}/audio")
def answer_audio(services: Served, id: Id) -> Response:
    return FileResponse(services.store.playable(services.store.answer(id)))
