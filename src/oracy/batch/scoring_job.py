"""A worker's part of `score`: the result, row and page of one response, and of one test."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from oracy.batch.inputs.responses import Response
from oracy.core.analysis import Analysis
from oracy.core.errors import UnreadableError
from oracy.core.results import ResponseScore, Status
from oracy.formats.provenance import describes
from oracy.reports import rows
from oracy.reports.rows import Row

if TYPE_CHECKING:
    from oracy.scoring.forms import Form
    from oracy.scoring.model import Model


@dataclass(frozen=True)
class Marked:
    row: Row
    signature: dict[str, str] | None = None
    page: str | None = None
    """The report of a lone response."""
    result: ResponseScore | None = None
    """With `audio`, what the report of its test needs. None in a test means missing."""
    audio: tuple[bytes, str] | None = field(default=None, repr=False)


def mark_response(
    response: Response,
    analysis: Analysis,
    recording: Path | None,
    *,
    model: "Model | None",
    reports: bool,
    audio: bool,
) -> Marked:
    from oracy.scoring.duplicates import signature
    from oracy.scoring.scorer import score_response

    result = score_response(analysis, response.task, model)
    row = row_of(response, result)
    if result.status == Status.UNREADABLE:
        return Marked(row, result=result)
    sound = _playable(response, analysis, recording) if recording and audio else None
    if response.test:
        return Marked(row, signature(analysis), result=result, audio=sound)
    page = None
    if reports:
        from oracy.reports.learner import render_response

        page = render_response(result, sound)
    return Marked(row, signature(analysis), page)


def mark_test(
    test: str,
    marked: list[Marked | None],
    *,
    form: "Form | None",
    model: "Model | None",
    reports: bool,
) -> tuple[Row, str | None]:
    from oracy.scoring.totals import total

    result = total(test, [each.result if each else None for each in marked], form, model)
    page = None
    if reports:
        from oracy.reports.learner import render_test

        page = render_test(result, [each.audio if each else None for each in marked])
    return rows.test_row(result), page


def row_of(response: Response, result: ResponseScore) -> Row:
    audio = response.cells.get("audio", "") if response.manifest else response.name
    return rows.response_row(result, audio=audio, test=response.test, task=response.task_name)


def _playable(response: Response, analysis: Analysis, recording: Path) -> tuple[bytes, str] | None:
    from oracy.core.audio import embeddable

    # A saved analysis is scored as well without its recording.
    with suppress(UnreadableError):
        if response.is_recording or _is_of(analysis, recording):
            return embeddable(recording)
    return None


def _is_of(analysis: Analysis, recording: Path) -> bool:
    """Someone else's voice must not get into a report by having the same file name."""
    from oracy.core.audio import RATE, read_audio
    from oracy.speech.signal.loudness import frame_power

    samples = read_audio(recording)
    return describes(analysis, len(samples) / RATE, frame_power(samples).tolist())
