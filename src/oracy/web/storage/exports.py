"""The class's results as tables, and its ratings as a manifest for `oracy calibrate`."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

import av

from oracy.formats.tables import write_csv
from oracy.reports.rows import Row, response_row, test_row
from oracy.web.storage.progress import counted_answers
from oracy.web.storage.records import Answer, RatingRole, Sitting
from oracy.web.storage.review import final_rating
from oracy.web.storage.store import Store

_EXTENSIONS = {"matroska": "webm", "mov": "m4a", "asf": "wma", "nistsphere": "sph", "mpeg": "mpg"}
_MINUTES = "%Y-%m-%d %H:%M"


def as_csv(rows: list[Row]) -> bytes:
    text = io.StringIO(newline="")
    write_csv(rows, text, None if rows else ["learner", "class"])
    return text.getvalue().encode("utf-8-sig")


def tests(store: Store) -> list[Row]:
    """A row for each sitting of a form. One that is not yet totalled has no scores."""
    rows = []
    answers = defaultdict(list)
    for answer in counted_answers(store.answers()):
        answers[answer.sitting].append(answer)
    for sitting in reversed(store.sittings()):
        if sitting.form is None:
            continue
        own = answers[sitting.id]
        row = _who(sitting) | {"date": sitting.started.strftime(_MINUTES), "status": "unfinished"}
        rows.append(
            row
            | (test_row(sitting.total) if sitting.total else {})
            | {
                "test": _test(sitting.id),
                "form": sitting.form.name,
                "responses": len(own),
                "scored": sum(each.score is not None for each in own),
                "model": ";".join(dict.fromkeys(each.model for each in own if each.model)),
            }
        )
    return rows


def responses(store: Store) -> list[Row]:
    """A row for each attempt that has been heard."""
    answers = store.answers()
    sittings = {each.id: each for each in store.sittings()}
    counted = {each.id for each in counted_answers(answers)}
    rows = []
    for answer in answers:
        if answer.status and (sitting := sittings.get(answer.sitting)):
            result = replace(store.result(answer, heard=False), id=_id(answer))
            row = response_row(result, test=_test(sitting.id), task=str(answer.task))
            rows.append(
                _who(sitting)
                | {"date": answer.received.strftime(_MINUTES)}
                | {"counted": "yes" if answer.id in counted else "no"}
                | row
                | {"audio": answer.name, "words": store.words(answer), "edition": answer.edition}
                | _ratings(answer)
            )
    return rows


def rated_sets(store: Store) -> dict[str, list[Answer]]:
    """Rated responses, apart for each kind of task and scale, since one model fits only one."""
    sets = defaultdict(list)
    for answer in store.for_review():
        rating = final_rating(answer)
        if rating and rating.score is not None and answer.scale:
            kind = "scripted" if answer.text else "spontaneous"
            sets[f"{kind}-{answer.scale[0]:g}-to-{answer.scale[1]:g}"].append(answer)
    return sets


def write_calibration_set(store: Store, answers: list[Answer], file: IO[bytes]) -> None:
    """A ZIP file of `manifest.csv` and its recordings, which names no learner."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("manifest.csv", as_csv(list(_manifest(store, answers, archive))))


def _manifest(store: Store, answers: list[Answer], archive: zipfile.ZipFile) -> Iterator[Row]:
    speakers: dict[tuple[str, str], str] = {}
    for answer in answers:
        sitting = store.sitting(answer.sitting)
        name = f"audio/{_id(answer)}.{_extension(store.audio(answer))}"
        archive.write(store.audio(answer), name)
        yield {
            "id": _id(answer),
            "audio": name,
            "speaker": speakers.setdefault(sitting.person, f"speaker-{len(speakers) + 1}"),
            "class": sitting.class_name,
            "date": answer.received.date().isoformat(),
            "prompt": answer.prompt,
            "text": answer.text,
            "sampled": "yes" if answer.sampled else "no",
        } | _ratings(answer)


def _extension(path: Path) -> str:
    with path.open("rb") as file, av.open(file, "r") as container:
        name = container.format.name.split(",")[0]
    return _EXTENSIONS.get(name, name)


def _ratings(answer: Answer) -> Row:
    ratings = {
        "human": final_rating(answer),
        "human2": answer.ratings.get(RatingRole.SECOND),
        "first_rating": answer.ratings.get(RatingRole.FIRST),
    }
    return {name: rating and rating.score for name, rating in ratings.items()}


def _who(sitting: Sitting) -> Row:
    return {"learner": sitting.learner, "class": sitting.class_name, "mode": sitting.mode.value}


def _id(answer: Answer) -> str:
    return f"response-{answer.id}"


def _test(sitting: int) -> str:
    return f"test-{sitting}"
