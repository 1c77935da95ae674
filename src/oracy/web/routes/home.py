"""Where learners arrive: the start page, an assignment's link, and a learner's own page."""

from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from pydantic import BaseModel, Field

from oracy.web.classroom import learners
from oracy.web.classroom.trend import trends
from oracy.web.cookies import Browser
from oracy.web.pages import page, see
from oracy.web.refusals import Code, Refusal
from oracy.web.services import Served, Services
from oracy.web.storage.records import Assignment, Mode

router = APIRouter()


async def _browser(services: Served, request: Request) -> Browser:
    return Browser(request, services.access)


Visitor = Annotated[Browser, Depends(_browser)]


class _Given(BaseModel):
    learner: str = Field(default="", max_length=100)
    class_name: str = Field(default="", max_length=100)
    form: str = Field(default="", max_length=100)
    assignment: str = Field(default="", max_length=100)
    """The token in its link. It stands in for `form`, and for the class code."""
    mode: Literal["timed", "untimed"] = "timed"
    code: str = Field(default="", max_length=100)
    personal_code: str = Field(default="", max_length=100)
    remember: bool = False


@router.get("/")
def home(services: Served, browser: Visitor, code: str = "") -> Response:
    return _arrive(services, browser, _Given(code=code[:100]))


@router.get("/a/{token}")
def assignment_link(services: Served, browser: Visitor, token: str) -> Response:
    return _arrive(services, browser, _Given(assignment=token[:100]))


def _arrive(services: Services, browser: Browser, given: _Given) -> Response:
    if browser.remembers and (learner := learners.with_code(services.store, browser.code)):
        return _own_page(services, browser, learner, given)
    # On a shared computer, whoever opens the class's link is the next pupil.
    response = _start_page(services, given)
    browser.end_visit(response)
    return response


@router.get("/me")
def own_page(services: Served, browser: Visitor, given: Annotated[_Given, Query()]) -> Response:
    if learner := learners.with_code(services.store, browser.code):
        return _own_page(services, browser, learner, given)
    return see(_start_address(given))


@router.post("/me")
def come_back(services: Served, browser: Visitor, given: Annotated[_Given, Form()]) -> Response:
    learner = learners.with_code(services.store, given.personal_code or browser.code)
    if learner is None:
        error = "No test has that personal code. Check it, or ask your teacher for it."
        return _start_page(services, given, 403, code_error=error)
    response = see(
        f"/me?{urlencode({'assignment': given.assignment})}" if given.assignment else "/me"
    )
    browser.admit(response, learner.code, learner.name, remember=given.remember)
    return response


@router.post("/me/leave")
def leave(browser: Visitor, given: Annotated[_Given, Form()]) -> Response:
    response = see(_start_address(given))
    browser.sign_out(response)
    return response


@router.post("/tests")
def start(services: Served, browser: Visitor, given: Annotated[_Given, Form()]) -> Response:
    store, assignment = services.store, _assignment(services, given)
    known = None if given.learner else learners.with_code(store, browser.code)
    learner = known or learners.newcomer(given.learner, given.class_name)
    invited = known or assignment or services.access.is_class_code(given.code)
    if services.settings.exposed and not invited:
        error = "That is not the class code. Ask your teacher for the class link."
        return _start_page(services, given, 403, error=error)
    if not learner.name:
        return _start_page(services, given, 422, error="Please give your name.")
    if assignment and assignment.closed:
        raise Refusal(Code.CONFLICT, "Your teacher has closed this assignment.")
    if assignment:
        form = services.assigned(assignment.form)
    else:
        form = services.pinned(services.form(given.form))
    sitting = learners.begin(store, learner, form, Mode(given.mode), assignment)
    response = see(f"/t/{sitting.token}")
    remember = browser.remembers if known else given.remember
    browser.admit(response, learner.code, learner.name, remember=remember)
    return response


def _assignment(services: Services, given: _Given) -> Assignment | None:
    return services.store.assignments.by_token(given.assignment) if given.assignment else None


def _start_address(given: _Given) -> str:
    if given.assignment:
        return f"/a/{quote(given.assignment, safe='')}"
    return f"/?{urlencode({'code': given.code})}" if given.code else "/"


def _choices(services: Services, given: _Given) -> dict[str, Any]:
    return {"forms": services.forms, "assignment": _assignment(services, given), "given": given}


def _start_page(
    services: Services, given: _Given, status: int = 200, error: str = "", code_error: str = ""
) -> Response:
    return page(
        "home.html",
        status,
        needs_code=services.settings.exposed and not given.assignment,
        error=error,
        code_error=code_error,
        **_choices(services, given),
    )


def _own_page(
    services: Services, browser: Browser, learner: learners.Learner, given: _Given
) -> Response:
    store = services.store
    return page(
        "me.html",
        learner=learner,
        remembered=browser.remembers,
        answers=store.answers_of(learner.sittings),
        trends=trends(store, learner.sittings),
        again=learners.ways_to_retake(store, learner.sittings, services.forms),
        **_choices(services, given),
    )
