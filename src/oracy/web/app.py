"""The application: its routes, its guard, and what becomes of each kind of fault."""

import base64
import hashlib
import logging
import mimetypes
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import oracy
from oracy.core.errors import OracyError, UnreadableError, UsageError
from oracy.reports.learner import SCRIPT
from oracy.web.guard import Guard
from oracy.web.pages import STATIC, refuse
from oracy.web.refusals import Code, Refusal
from oracy.web.routes import (
    api,
    assignments,
    downloads,
    home,
    learner,
    monitoring,
    people,
    rating,
    sign_in,
    teacher,
    uploads,
)
from oracy.web.services import Services
from oracy.web.storage.database import NotFoundError

log = logging.getLogger(__name__)

_PAGES = (
    home,
    learner,
    sign_in,
    teacher,
    people,
    assignments,
    uploads,
    rating,
    downloads,
    monitoring,
)


def create_app(services: Services) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        services.scoring_worker.resume()
        yield
        services.close()

    app = FastAPI(
        title="oracy",
        version=oracy.__version__,
        description=api.__doc__ or "",
        lifespan=lifespan,
        # The stock documentation pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    app.include_router(api.router)
    for module in _PAGES:
        app.include_router(module.router, include_in_schema=False)
    # Windows may call scripts plain text, and browsers then refuse to run them.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))

    expected = (HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, OracyError, OSError, sqlite3.Error, Exception):
        app.add_exception_handler(kind, _respond)
    digest = base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
    app.add_middleware(
        Guard,
        settings=services.settings,
        access=services.access,
        scripts=f"'sha256-{digest}'",
        refuse=refuse,
    )
    return app


async def _respond(request: Request, error: Exception) -> Response:
    return refuse(request, _as_refusal(error))


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException(status_code=404):
            return Refusal(Code.NOT_FOUND, "There is nothing at this address.")
        case HTTPException(status_code=405):
            return Refusal(Code.WRONG_METHOD, "This address does not take that HTTP method.")
        case HTTPException():
            return Refusal(Code.INVALID, error.detail)
        case RequestValidationError():
            faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
            return Refusal(Code.INVALID, " ".join(faults))
        case NotFoundError():
            return Refusal(Code.NOT_FOUND, str(error))
        case UsageError():
            return Refusal(Code.INVALID, str(error))
        case UnreadableError():
            return Refusal(Code.UNREADABLE, str(error))
        case ClientDisconnect():
            return Refusal(Code.INVALID, "The connection closed before the upload was complete.")
        case OracyError() | OSError() | sqlite3.Error():
            log.error("A request failed: %s", error)
            return Refusal(Code.UNAVAILABLE, "The server cannot do this now. Its log says why.")
    return Refusal(Code.FAULT, "The server made a mistake. Its log says more.")
