"""Scores a response or a test, as `oracy score` does. Nothing that is sent here is kept."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

import oracy
from oracy.core.errors import UnreadableError, UsageError
from oracy.speech.voices.selection import ALL, parse_voice
from oracy.web import intake
from oracy.web.jobs import Lane
from oracy.web.pages import page
from oracy.web.refusals import STATUSES, Code, Problem, Refusal
from oracy.web.routes.schemas import FormSummary, Health, ScoredResponse, ScoredTest
from oracy.web.services import Served, Services

T = TypeVar("T")
router = APIRouter()
MOST_RESPONSES = 50
_VOICE = "Whom to score: N for the Nth person to speak. By default, the one who answers."
_VOICES = f"{_VOICE} `all` gives a list, with a response for each."

_MEANINGS = {
    Code.UNAUTHORIZED: "the secret is missing or wrong",
    Code.FORBIDDEN: "the request came from another site",
    Code.TOO_LARGE: "the upload has too many bytes or files",
    Code.TOO_LONG: "a recording lasts too long",
    Code.INVALID: "a field is missing or wrong",
    Code.UNREADABLE: "the file is not a recording, or is damaged",
    Code.QUEUE_FULL: "try again after `Retry-After` seconds",
    Code.UNAVAILABLE: "a fault of the machine, such as a full disk",
}


def _documented(*codes: Code) -> dict[str, Any]:
    """What a guarded route says of itself. The guard, and not this, checks the secret."""
    responses: dict[int, dict[str, Any]] = {}
    for code in codes:
        entry = responses.setdefault(STATUSES[code], {"model": Problem, "description": ""})
        entry["description"] = f"{entry['description']} `{code}`: {_MEANINGS[code]}.".strip()
    bearer = HTTPBearer(auto_error=False, description="The file `secret` in the data folder.")
    return {"responses": responses, "dependencies": [Depends(bearer)]}


@router.get("/health", responses={503: {"model": Health, "description": "Scoring is held up."}})
async def health(services: Served, response: Response) -> Health:
    """Whether the server is scoring. It needs no secret."""
    delayed = bool(services.scoring_worker.delayed)
    response.status_code = 503 if delayed else 200
    status: Any = "delayed" if delayed else "ok"
    return Health(status=status, version=oracy.__version__, queue=services.jobs.waiting)


@router.post("/api/score", **_documented(*_MEANINGS))
async def score(
    services: Served,
    audio: Annotated[UploadFile, File(description="The recording, in any format.")],
    prompt: Annotated[str, Form(description="The question that was asked.", max_length=5000)] = "",
    text: Annotated[str, Form(description="What had to be read aloud.", max_length=20000)] = "",
    voice: Annotated[str, Form(description=_VOICES, max_length=20)] = "",
) -> ScoredResponse | list[ScoredResponse]:
    """Score one response. An anomalous response is a result, and not an error."""
    chosen = parse_voice(voice)

    def work(paths: list[Path]) -> ScoredResponse | list[ScoredResponse]:
        id, engine = intake.stem(audio), services.engine
        if chosen == ALL:
            return [*map(ScoredResponse.of, engine.score_voices(paths[0], prompt, text, id=id))]
        return ScoredResponse.of(engine.score(paths[0], prompt, text, id=id, voice=chosen))

    return await _scored(services, [audio], work, refused={Code.TOO_LONG, Code.UNREADABLE})


@router.post("/api/score-test", **_documented(*_MEANINGS))
async def score_test(
    services: Served,
    audio: Annotated[
        list[UploadFile],
        File(description="One person's recordings, with the task numbers in their names."),
    ],
    form: Annotated[str, Form(description="The name of one of `/api/forms`.")] = "",
    test: Annotated[str, Form(description="A name for the test.", max_length=200)] = "test",
    voice: Annotated[int | None, Form(description=_VOICE, ge=1, le=99)] = None,
) -> ScoredTest:
    """Score a test and total it. A file that cannot be read is an `unreadable` response."""
    chosen = services.form(form) if form else None
    if len(audio) > MOST_RESPONSES:
        raise Refusal(Code.TOO_LARGE, f"A test may have {MOST_RESPONSES} recordings at most.")

    def work(paths: list[Path]) -> ScoredTest:
        total = services.engine.score_test(paths, chosen, test=test, voice=voice)
        responses = tuple(
            each and replace(each, reason=_as_sent(each.reason, audio, paths))
            for each in total.responses
        )
        return ScoredTest.of(replace(total, responses=responses))

    return await _scored(services, audio, work, refused={Code.TOO_LONG})


@router.get("/api/forms", **_documented(Code.UNAUTHORIZED))
async def forms(services: Served) -> list[FormSummary]:
    """The test forms that this server offers."""
    return [FormSummary.of(form) for form in services.forms.values()]


@router.get("/docs", include_in_schema=False)
def documentation(request: Request) -> Response:
    return page("api.html", schema=request.app.openapi(), address=str(request.base_url))


async def _scored(
    services: Services,
    uploads: list[UploadFile],
    work: Callable[[list[Path]], T],
    refused: set[Code],
) -> T:
    def saved(folder: Path) -> list[Path]:
        paths = intake.save(uploads, folder)
        for upload, path in zip(uploads, paths, strict=True):
            fault = intake.fault(path, intake.file_name(upload), services.settings.limits)
            if fault and fault.problem.code in refused:
                raise fault
        return paths

    with services.store.recordings.scratch() as folder:
        with services.jobs.room(Lane.API):
            paths = await run_in_threadpool(saved, folder)
            job = services.jobs.submit(Lane.API, lambda: work(paths))
        try:
            return await asyncio.wrap_future(job)
        except (UnreadableError, UsageError) as error:
            raise type(error)(_as_sent(str(error), uploads, paths)) from error


def _as_sent(message: str, uploads: list[UploadFile], paths: list[Path]) -> str:
    """The message with the sender's names for the files, in place of ours."""
    for upload, path in zip(uploads, paths, strict=True):
        message = message.replace(str(path), intake.file_name(upload))
    return message
