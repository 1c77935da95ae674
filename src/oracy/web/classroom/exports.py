"""The class's results as tables, and its ratings as a manifest for `oracy calibrate`."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import av

from oracy.formats.tables import write_csv
from oracy.reports.rows import Row, response_row, test_row
from oracy.scoring.duplicates import DUPLICATE
from oracy.web.classroom.review import final_rating
from oracy.web.classroom.trend import total_of
from oracy.web.storage.progress import counted_answers
from oracy.web.storage.records import Answer, RatingRole, Sitting
from oracy.web.storage.store import Store

_EXTENSIONS = {"matroska": "webm", "mov": "m4a", "asf": "wma", "nistsphere": "sph", "mpeg": "mpg"}
_MINUTES = "%Y-%m-%d %H:%M"


def as_csv(rows: list[Row]) -> bytes:
    text = io.StringIO(newline="")
    write_csv(rows, text, None if rows else ["learner", "class"])
    return text.getvalue().encode("utf-8-sig")


def tests(store: Store, sittings: Sequence[Sitting]) -> list[Row]:
    """A row for each, be it a test or a single response. One with no total yet has no scores."""
    rows, answers = [], store.answers_of(sittings)
    for sitting in sorted(sittings, key=lambda each: each.id):
        own = counted_answers(answers[sitting.id])
        total = total_of(store, sitting, own)
        row = _who(sitting) | {"date": sitting.started.strftime(_MINUTES), "status": "unfinished"}
        rows.append(
            row
            | (test_row(total) if total else {})
            | {
                "test": _test(sitting.id),
                "form": sitting.form.name if sitting.form else "",
                "responses": len(own),
                "scored": sum(each.score is not None for each in own),
                "model": ";".join(dict.fromkeys(each.model for each in own if each.model)),
            }
        )
    return rows


def responses(store: Store, sittings: Sequence[Sitting]) -> list[Row]:
    """A row for each of their attempts that has been heard."""
    by_id = {each.id: each for each in sittings}
    answers = [each for own in store.answers_of(sittings).values() for each in own]
    counted = {each.id for each in counted_answers(answers)}
    rows = []
    for answer in sorted(answers, key=lambda each: each.id):
        if answer.status:
            result = replace(store.result(answer, heard=False), id=_id(answer))
            row = response_row(result, test=_test(answer.sitting), task=str(answer.task))
            rows.append(
                _who(by_id[answer.sitting])
                | {"date": answer.received.strftime(_MINUTES)}
                | {"counted": "yes" if answer.id in counted else "no"}
                | row
                | {"audio": answer.name, "words": store.words(answer), "edition": answer.edition}
                | {"duplicate_of": _twins(store, answer)}
                | _ratings(answer)
            )
    return rows


def rated_sets(store: Store) -> dict[str, list[Answer]]:
    """Responses rated blind, apart for each kind of task and scale: one model fits only one."""
    sets = defaultdict(list)
    for answer in store.for_review():
        if answer.human_scores[0] is not None and answer.scale:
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
        sitting, task = store.sitting(answer.sitting), store.result(answer, heard=False).task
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
            "passage": task.passage,
            "key_points": "\n".join(" ".join(point.split()) for point in task.key_points),
            "speaking_seconds": task.expected_seconds if task.untimed else task.speaking_seconds,
            "sampled": "yes" if answer.sampled else "no",
        } | _ratings(answer)


def _extension(path: Path) -> str:
    """For whoever plays the file. oracy goes by its content."""
    try:
        with path.open("rb") as file, av.open(file, "r", metadata_errors="ignore") as container:
            name = container.format.name.split(",")[0]
    except av.FFmpegError:
        return "audio"
    return _EXTENSIONS.get(name, name)


def _ratings(answer: Answer) -> Row:
    first, final = answer.ratings.get(RatingRole.FIRST), final_rating(answer)
    return dict(zip(("human", "human2"), answer.human_scores, strict=True)) | {
        "first_rating": first and first.score,
        "final_rating": final and final.score,
    }


def _twins(store: Store, answer: Answer) -> str:
    twins = store.twins(answer) if DUPLICATE in answer.advisories else []
    return ";".join(_id(twin) for _, twin in twins)


def _who(sitting: Sitting) -> Row:
    return {"learner": sitting.learner, "class": sitting.class_name, "mode": sitting.mode.value}


def _id(answer: Answer) -> str:
    return f"response-{answer.id}"


def _test(sitting: int) -> str:
    return f"test-{sitting}"
