"""Rendering the server's pages, and its refusals."""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from oracy import monitoring
from oracy.reports.pages import environment
from oracy.web.guard import SIGN_IN
from oracy.web.refusals import Code, Refusal

TEMPLATES = Path(__file__).parent / "templates"
STATIC = Path(__file__).parent / "static"


def render(template: str, /, **values: Any) -> str:
    return environment(TEMPLATES, monitoring.TEMPLATES).get_template(template).render(values)


def page(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(render(template, **values), status)


def navigating(request: Request) -> bool:
    """Whether a browser will show the reply as a page."""
    return "text/html" in request.headers.get("accept", "")


def see(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)


def refuse(request: Request, refusal: Refusal) -> Response:
    """A page for a browser that is going somewhere, and JSON for everything else."""
    if not navigating(request) or request.scope["path"].startswith("/api"):
        return JSONResponse(refusal.problem.model_dump(), refusal.status_code, refusal.headers)
    if refusal.problem.code is Code.UNAUTHORIZED:
        why = {"next": request.scope["path"]} if request.method == "GET" else {"unsaved": "yes"}
        return see(f"{SIGN_IN}?{urlencode(why)}")
    home = "/teacher" if hasattr(request.state, "teacher") else "/"
    response = page("refused.html", refusal.status_code, problem=refusal.problem, home=home)
    response.headers.update(refusal.headers or {})
    return response
