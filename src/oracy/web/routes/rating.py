"""The review queue. No page here shows the machine's score before a rating is given."""

import random
from typing import Annotated

from fastapi import APIRouter, Form, Response

from oracy.core.results import Status
from oracy.web.pages import see
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk, Id
from oracy.web.services import Served
from oracy.web.storage import exports
from oracy.web.storage.records import Answer, RatingRole

router = APIRouter(prefix="/teacher/review")
NO_SCORE = "none"
_DRAWN = 10
_LISTED = 8
_MOST_BUTTONS = 11


@router.get("")
def queue(desk: Desk) -> Response:
    store = desk.services.store
    alerts = [each for each in desk.queue()[RatingRole.FIRST] if each.alert]
    return desk.page(
        "review.html",
        most=_LISTED,
        drawn=_DRAWN,
        speakers={each.id: store.sitting(each.sitting) for each in alerts},
        rated=[each for each in store.for_review() if each.ratings],
        sets=exports.rated_sets(store),
    )


@router.post("/draw")
def draw(services: Served) -> Response:
    answers = services.store.answers()
    free = [each.id for each in answers if each.status is Status.SCORED and not each.sampled]
    services.store.draw(random.sample(free, min(_DRAWN, len(free))))
    return see("/teacher/review")


@router.get("/{id}")
def rating_page(desk: Desk, id: Id) -> Response:
    answer = desk.services.store.answer(id)
    role, (low, high) = _wanted(desk, answer)
    whole = low.is_integer() and high.is_integer() and high - low < _MOST_BUTTONS
    store = desk.services.store
    return desk.page(
        "rate.html",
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
) -> Response:
    store = desk.services.store
    with store.transaction():
        wanted, scale = _wanted(desk, store.answer(id))
        if role is not wanted:
            raise Refusal(Code.CONFLICT, "Someone else has just rated this. Yours was not saved.")
        store.add_rating(id, role, desk.review.rater, _on_scale(score[-1], scale))
    following = desk.queue()[role]
    return see(f"/teacher/review/{following[0].id}" if following else "/teacher/review")


def _wanted(desk: Desk, answer: Answer) -> tuple[RatingRole, tuple[float, float]]:
    role = desk.review.wanted(answer)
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
