"""The teacher's pages: signing in, the class's tests, one test, and deleting a learner."""

from dataclasses import dataclass
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import FileResponse

from oracy.core.analysis import Word
from oracy.reports import transcript
from oracy.scoring.advisories import ADVISORIES
from oracy.scoring.scorer import advice_for
from oracy.web import intake, pages
from oracy.web.access import COOKIE, SESSION_SECONDS
from oracy.web.refusals import Code, Refusal
from oracy.web.services import Served, Services
from oracy.web.storage import progress
from oracy.web.storage.records import Answer, RatingRole, Sitting
from oracy.web.storage.review import Review

router = APIRouter(prefix="/teacher")
PAGE_SIZE = 50
Id = Annotated[int, fastapi.Path(ge=0, lt=2**63)]


@dataclass(frozen=True)
class _Desk:
    """A signed-in teacher's view of the server."""

    services: Services
    review: Review

    def queue(self) -> dict[RatingRole, list[Answer]]:
        return self.review.queue(self.services.store.for_review())

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        queue = self.queue()
        due = len(queue[RatingRole.FIRST]) + len(queue[RatingRole.ADJUDICATION])
        return pages.page(template, status, review=self.review, queue=queue, due=due, **values)


async def _desk(services: Served, request: Request) -> _Desk:
    return _Desk(services, Review(request.state.teacher, services.settings.gap))


Desk = Annotated[_Desk, fastapi.Depends(_desk)]


@router.get("/sign-in")
def sign_in_page() -> Response:
    return pages.page("sign_in.html", name="", wrong=False)


@router.post("/sign-in")
def sign_in(
    services: Served,
    request: Request,
    secret: Annotated[str, Form()] = "",
    name: Annotated[str, Form(max_length=100)] = "",
) -> Response:
    if not services.access.is_secret(secret):
        return pages.page("sign_in.html", 401, name=name, wrong=True)
    response = pages.see("/teacher")
    response.set_cookie(
        COOKIE,
        services.access.sign_in(intake.one_line(name) or "Teacher"),
        max_age=SESSION_SECONDS,
        path="/teacher",
        httponly=True,
        samesite="strict",
        secure="https" in (request.url.scheme, request.headers.get("origin", "").split(":")[0]),
    )
    return response


@router.post("/sign-out")
def sign_out(services: Served, request: Request) -> Response:
    services.access.sign_out(request.cookies.get(COOKIE, ""))
    response = pages.see("/teacher/sign-in")
    response.delete_cookie(COOKIE, "/teacher")
    return response


@router.get("")
def tests(
    desk: Desk, request: Request, find: str = "", page: Annotated[int, Query(ge=1)] = 1
) -> Response:
    services = desk.services
    wanted = find.casefold().split()
    sittings = [
        sitting
        for sitting in services.store.sittings()
        if all(word in " ".join(sitting.person) for word in wanted)
    ]
    shown = sittings[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    link = (services.settings.public_url or str(request.base_url)).rstrip("/") + "/"
    return desk.page(
        "tests.html",
        rows=[(each, services.store.answers(each.id)) for each in shown],
        count=len(sittings),
        find=find,
        page=page,
        more=len(sittings) > page * PAGE_SIZE,
        class_link=link + f"?code={services.access.class_code}" * services.settings.exposed,
        waiting=services.jobs.waiting,
        delayed=len(services.scoring_worker.delayed),
    )


@router.get("/tests/{id}")
def test(desk: Desk, id: Id) -> Response:
    store = desk.services.store
    sitting, answers = store.sitting(id), store.answers(id)
    attempts = progress.by_task(answers)
    count = len(sitting.form.tasks) if sitting.form else 1
    return desk.page(
        "test.html",
        sitting=sitting,
        answers=answers,
        tasks={number: attempts[number] for number in range(1, count + 1)},
        results={each.id: store.result(each) for each in answers if each.status},
        counted=progress.counted,
        advice_for=advice_for,
        advisories=ADVISORIES,
        transcript=transcript,
        is_word=lambda item: isinstance(item, Word),
    )


@router.post("/tests/{id}/finish")
def finish(services: Served, id: Id) -> Response:
    services.scoring_worker.finish(id)
    return pages.see(f"/teacher/tests/{id}")


@router.get("/answers/{id}/audio")
def answer_audio(services: Served, id: Id) -> Response:
    return FileResponse(services.store.playable(services.store.answer(id)))


def _of_same_learner(services: Services, id: int) -> list[Sitting]:
    name = services.store.sitting(id).person[0]
    return [each for each in services.store.sittings() if each.person[0] == name]


@router.get("/tests/{id}/delete")
def delete_page(desk: Desk, id: Id) -> Response:
    sitting = desk.services.store.sitting(id)
    return desk.page("delete.html", sitting=sitting, others=_of_same_learner(desk.services, id))


@router.post("/tests/{id}/delete")
def delete(services: Served, id: Id, test: Annotated[list[int] | None, Form()] = None) -> Response:
    chosen = {each.id for each in _of_same_learner(services, id)} & set(test or ())
    if not chosen:
        raise Refusal(Code.INVALID, "Nothing was deleted: no test was ticked.")
    services.store.delete(chosen)
    return pages.see("/teacher")
