"""Signing in and out, for teachers and raters."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from oracy.web import cookies, pages
from oracy.web.access import COOKIE
from oracy.web.guard import SIGN_IN
from oracy.web.services import Served
from oracy.web.storage import names

router = APIRouter(prefix="/teacher")


@router.get("/sign-in")
def sign_in_page(next: str = "", unsaved: bool = False) -> Response:
    return pages.page("sign_in.html", name="", wrong=False, next=next, unsaved=unsaved)


@router.post("/sign-in")
def sign_in(
    services: Served,
    request: Request,
    secret: Annotated[str, Form()] = "",
    name: Annotated[str, Form(max_length=100)] = "",
    next: Annotated[str, Form()] = "",
) -> Response:
    if not services.access.is_secret(secret):
        return pages.page("sign_in.html", 401, name=name, wrong=True, next=next, unsaved=False)
    response = pages.see(next if next.startswith("/teacher/") else "/teacher")
    cookies.set_teacher(request, response, services.access.sign_in(names.tidy(name) or "Teacher"))
    return response


@router.get("/signed-in", status_code=204)
def signed_in() -> None:
    """A page asks before it sends a form, which would otherwise be lost. The guard answers."""


@router.post("/sign-out")
def sign_out(services: Served, request: Request) -> Response:
    services.access.sign_out(request.cookies.get(COOKIE, ""))
    response = pages.see(SIGN_IN)
    response.delete_cookie(COOKIE, "/teacher")
    return response
