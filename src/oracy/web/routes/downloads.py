"""What the teacher exports."""

from collections.abc import Iterator
from contextlib import ExitStack
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from oracy.web.classroom import exports, form_files
from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Id, Searched
from oracy.web.services import Served

router = APIRouter(prefix="/teacher/export")


@router.get("/tests.csv")
def tests(services: Served, search: Searched) -> Response:
    content = exports.as_csv(exports.tests(services.store, search.sittings(services)))
    return Response(content, headers=_saved_as("tests.csv"), media_type="text/csv")


@router.get("/responses.csv")
def responses(services: Served, search: Searched) -> Response:
    content = exports.as_csv(exports.responses(services.store, search.sittings(services)))
    return Response(content, headers=_saved_as("responses.csv"), media_type="text/csv")


@router.get("/assignments/{id}")
def assignment(services: Served, id: Id) -> Response:
    form = services.store.assignments.get(id).form
    content, kind = form_files.saved(services.store.assignments, form)
    headers = _saved_as(f"{form.name}.{kind}")
    return Response(content, headers=headers, media_type=f"application/{kind}")


@router.get("/ratings/{name}.zip")
def ratings(services: Served, name: str) -> Response:
    answers = exports.rated_sets(services.store).get(name)
    if not answers:
        raise Refusal(Code.NOT_FOUND, "There are no such ratings.")
    with ExitStack() as stack:
        file = stack.enter_context(services.store.recordings.nameless())
        exports.write_calibration_set(services.store, answers, file)
        file.seek(0)
        cleanup = stack.pop_all()

    def chunks() -> Iterator[bytes]:
        with cleanup:
            yield from iter(lambda: file.read(1 << 18), b"")

    headers = _saved_as(f"ratings-{name}.zip")
    return StreamingResponse(chunks(), headers=headers, media_type="application/zip")


def _saved_as(name: str) -> dict[str, str]:
    encoded = quote(name, safe="")
    value = f'filename="{name}"' if encoded == name else f"filename*=utf-8''{encoded}"
    return {"Content-Disposition": f"attachment; {value}"}
