"""The review queue. No page here shows the machine's score before a rating is given."""

import random
from typing import Annotated

from fastapi import APIRouter, Form, Response

from oracy.core.results import Status
from oracy.web.classroom import exports
from oracy.web.pages import see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk, Id, Paged, QueryId, Searched
from oracy.web.services import Served
from oracy.web.storage.progress import counted_answers
from oracy.web.storage.records import Answer, RatingRole

router = APIRouter(prefix="/teacher/review")
NO_SCORE = "none"
_DRAWN = 10
_LISTED = 8
_MOST_BUTTONS = 11


@router.get("")
def queue(desk: Desk, saved: QueryId = None) -> Response:
    store = desk.services.store
    answers = store.for_review()
    own = {answer.id: (answer, given) for answer in answers if (given := desk.review.own(answer))}
    return desk.page(
        "review.html",
        most=_LISTED,
        drawn=_DRAWN,
        speakers={each.id: store.sitting(each.sitting) for each in answers if each.alert},
        rated=sum(bool(each.blind_ratings) for each in answers),
        own=sorted(own.values(), key=lambda pair: (pair[1].rated, pair[0].id), reverse=True),
        saved=saved and store.answer(saved),
        sets=exports.rated_sets(store),
    )


@router.get("/choose")
def choose(desk: Desk, search: Searched) -> Response:
    sittings = search.sittings(desk.services)
    answers = desk.services.store.answers_of(sittings)
    rows = [(s, each) for s in sittings for each in counted_answers(answers[s.id]) if each.scale]
    return desk.page("choose.html", search=search, shown=Paged(rows, search.page))


@router.post("/draw")
def draw(services: Served) -> Response:
    answers = services.store.answers()
    free = [each.id for each in answers if each.status is Status.SCORED and not each.sampled]
    services.store.draw(random.sample(free, min(_DRAWN, len(free))))
    return see("/teacher/review")


@router.get("/{id}")
def rating_page(desk: Desk, id: Id, saved: QueryId = None, chosen: str | None = None) -> Response:
    answer = desk.services.store.answer(id)
    role, (low, high) = _wanted(desk, answer)
    whole = low.is_integer() and high.is_integer() and high - low < _MOST_BUTTONS
    store = desk.services.store
    if role is RatingRole.ADJUDICATION:
        desk.review.show_scores([answer])
    return desk.page(
        "rate.html",
        saved=saved and store.answer(saved),
        chosen=chosen,
        answer=answer,
        role=role,
        task=store.result(answer, heard=False).task,
        words=store.words(answer),
        levels=range(int(low), int(high) + 1) if whole else None,
    )


@router.post("/{id}")
def rate(
    desk: Desk,
    id: Id,
    role: Annotated[RatingRole, Form()],
    score: Annotated[list[str], Form()],
    chosen: str | None = None,
) -> Response:
    """`chosen` is the query of the list that the response was chosen from, to go back to."""
    _, scale = _wanted(desk, desk.services.store.answer(id))
    desk.review.rate(id, role, _on_scale(score[-1], scale))
    if chosen is not None:
        return see(f"/teacher/review/choose?{chosen}")
    following = desk.review.queue().by_role[role]
    return see(f"/teacher/review{f'/{following[0].id}' if following else ''}?saved={id}")


def _wanted(desk: Desk, answer: Answer) -> tuple[RatingRole, tuple[float, float]]:
    role = desk.review.role(answer)
    if role is None or answer.scale is None:
        raise Refusal(Code.CONFLICT, "This response needs no further rating from you.")
    return role, answer.scale


def _on_scale(text: str, scale: tuple[float, float]) -> float | None:
    if text == NO_SCORE:
        return None
    try:
        if scale[0] <= float(text) <= scale[1]:
            return float(text)
    except ValueError:
        pass
    raise Refusal(Code.INVALID, f'"{text}" is not a rating from {scale[0]:g} to {scale[1]:g}.')
